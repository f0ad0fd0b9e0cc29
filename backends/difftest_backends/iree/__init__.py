"""IREE's compiler and runtime. The package imports without them."""

from difftest_backends.iree.backend import IreeBackend

__all__ = ["IreeBackend"]
