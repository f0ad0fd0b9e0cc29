"""What drivers need of the machine. Each function gives what is lacking, with the remedy."""

import os
import shutil
import tempfile

from difftest_backends.opencl.device import Device

_BYTES_FOR_A_BUILD = 4 << 20


def room_to_build() -> str | None:
    """A trial write also notices a quota, or a lack of inodes."""
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_BYTES_FOR_A_BUILD))
    except OSError as error:
        return (
            f"OpenCL drivers build in the temporary folder, which takes no more files "
            f"({error.strerror}); free some space there, or set TMPDIR to another folder"
        )
    return None


def means_to_link(device: Device) -> str | None:
    """PoCL links each kernel as a shared library, and loads it from the temporary folder."""
    if device.platform != "portable-computing-language":
        return None
    if not shutil.which("ld"):
        return "PoCL needs the linker ld on PATH; install it, as with `apt-get install binutils`"
    folder = tempfile.gettempdir()
    if os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
        return f"PoCL cannot load kernels from {folder}, a noexec mount; set TMPDIR to another"
    return None
