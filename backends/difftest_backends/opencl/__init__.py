"""Builds OpenCL C with PyOpenCL and launches real work items."""

from difftest_backends.opencl.backend import OpenclBackend

__all__ = ["OpenclBackend"]
