"""LLVM, through llvmlite."""

from difftest_backends.llvm.backend import LlvmBackend

__all__ = ["LlvmBackend"]
