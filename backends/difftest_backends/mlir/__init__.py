"""Upstream MLIR, or a user's own build of it, run on the program as written."""

from difftest_backends.mlir.backend import MlirBackend

__all__ = ["MlirBackend"]
