"""Tells the PoCL that pip installs which CPU to compile for.

Its LLVM 14 calls every newer AMD processor `generic`, and then refuses to build anything for that
name. Later PoCLs take the name from POCL_LLVM_CPU_NAME. This one has no such setting, so the name
is written into its record of the device, in this process only.
"""

import ctypes
import os
from pathlib import Path

import pyopencl as cl

_BUILD = "OpenCL 3.0 PoCL 3.0-rc2  Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG"
_CPU_NAME_OFFSET = 640
"""Of `llvm_cpu` in that one build's `struct _cl_device_id`."""


def _library_cpu() -> str:
    """The CPU for which the built-in functions that PoCL picks on this host were compiled."""
    return "skylake-avx512" if "avx512f" in Path("/proc/cpuinfo").read_text().split() else "haswell"


def set_cpu(device: cl.Device) -> str | None:
    """Gives the name that was set, or None if the device is left as it is."""
    if device.platform.version != _BUILD or "x86_64-unknown-linux-gnu" not in device.version:
        return None
    name = os.environ.get("POCL_LLVM_CPU_NAME")
    if not name and not device.version.endswith("-generic"):
        return None
    name = name or _library_cpu()
    copy = ctypes.CDLL(None).strdup  # PoCL owns the string
    copy.restype = ctypes.c_void_p
    ctypes.c_void_p.from_address(device.int_ptr + _CPU_NAME_OFFSET).value = copy(name.encode())
    return name
