"""Makes the PoCL that pip installs compile for the same CPU as its built-in functions.

It picks those functions by the host's features, and the kernels' CPU by a name from LLVM 14.
That calls a Zen 4 `znver3`, which lacks AVX-512, so a kernel and a built-in disagree on how to pass
a 512-bit vector. It calls a Zen 5 `generic`, for which nothing builds. This PoCL has no setting for
the name, so the name is written into its record of the device, in this process only.
"""

import ctypes
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyopencl as cl

UNKNOWN_CPU = "generic"

_BUILD = "OpenCL 3.0 PoCL 3.0-rc2  Linux, Release, RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG"
_CPU_NAME_OFFSET = 640
"""Of `llvm_cpu` in that one build's `struct _cl_device_id`."""
_CPUS = {"avx512f": "skylake-avx512", "avx2": "haswell", "avx": "sandybridge"}


def builtins_cpu() -> str:
    """The CPU for which the built-in functions that PoCL picks on this host were compiled."""
    features = Path("/proc/cpuinfo").read_text().split()
    return next((cpu for feature, cpu in _CPUS.items() if feature in features), "x86-64")


def detected_cpu(device: "cl.Device") -> str:
    """Empty for any other driver."""
    is_the_build = device.platform.version == _BUILD
    return device.version.partition("x86_64-unknown-linux-gnu-")[2] if is_the_build else ""


def is_misjudged(cpu: str) -> bool:
    return cpu == UNKNOWN_CPU or (cpu.startswith("znver") and builtins_cpu() == _CPUS["avx512f"])


def set_cpu(device: "cl.Device", name: str) -> None:
    """Any other driver is left as it is."""
    if detected_cpu(device):
        copy = ctypes.CDLL(None).strdup  # PoCL owns the string
        copy.restype = ctypes.c_void_p
        ctypes.c_void_p.from_address(device.int_ptr + _CPU_NAME_OFFSET).value = copy(name.encode())
