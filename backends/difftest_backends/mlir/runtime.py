"""Binds lowered code to the runtime library of the build that made it."""

import ctypes
import re
from functools import cache
from pathlib import Path

from difftest.errors import HostError
from difftest_backends.mlir.toolchain import MlirToolchain

_DECLARED = re.compile(r"^declare .*? @(?!malloc\(|free\()(\w+)\(.*\n", re.MULTILINE)
_NOT_FOUND = re.compile(r"([^/\s]+): cannot open shared object file")


def _load(library: Path, folders: list[str]) -> ctypes.CDLL:
    """The loader's path was fixed when the worker started, so the build's libraries go first."""
    loaded = {library.name}
    while True:
        try:
            return ctypes.CDLL(str(library))
        except OSError as error:
            name = needed[1] if (needed := _NOT_FOUND.match(str(error))) else library.name
            found = [Path(folder, name) for folder in folders if Path(folder, name).exists()]
            if name in loaded or not found:
                raise HostError(
                    f"cannot load MLIR's runtime library: {error}; install it again"
                ) from None
            loaded.add(name)
            _load(found[0], folders)


@cache
def _runtime(tools: MlirToolchain) -> ctypes.CDLL:
    return _load(tools.runtime, tools.libraries("mlir-opt"))


def link_runtime(module: str, tools: MlirToolchain) -> str:
    """Calls go by address, since one worker may run the code of two builds."""
    for declared in _DECLARED.finditer(module):
        if function := getattr(_runtime(tools), declared[1], None):
            address = ctypes.cast(function, ctypes.c_void_p).value
            module = module.replace(declared[0], "")
            module = module.replace(f"@{declared[1]}(", f"inttoptr (i64 {address} to ptr)(")
    return module
