"""Chooses which drivers the OpenCL loader sees, so that each origin gets a process to itself."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.device import Origin


def wheel_library() -> Path | None:
    """pocl-binary-distribution puts its driver in PyOpenCL's folder."""
    spec = find_spec("pyopencl")
    if spec is None or spec.origin is None:
        return None
    return next(Path(spec.origin).parent.glob(".libs/libpocl*.so"), None)


def library(origin: Origin) -> Path | None:
    """The one driver of an origin other than the system."""
    return wheel_library() if origin == "wheel" else oclgrind.library()


@contextmanager
def showing_only(origin: Origin) -> Iterator[None]:
    """For a process's first call into OpenCL, which is when the loader reads its variables."""
    saved = dict(os.environ)
    # PyOpenCL sets this so that its loader adds the wheel's PoCL to the system's drivers.
    os.environ.pop("PYOPENCL_HOME", None)
    if origin != "system":
        os.environ.pop("OCL_ICD_FILENAMES", None)
        os.environ["OCL_ICD_VENDORS"] = str(library(origin))
    try:
        yield
    finally:
        os.environ.pop("OCL_ICD_VENDORS", None)
        os.environ.update(saved)
