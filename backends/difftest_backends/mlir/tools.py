"""Finds MLIR's command-line tools."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from difftest.errors import MissingBackendError

INSTALL = "apt-get install mlir-22-tools libmlir-22 llvm-22"
_NAMES = ("mlir-opt", *(f"mlir-opt-{major}" for major in range(30, 21, -1)))
_RUNTIME = "libmlir_c_runner_utils.*"


class Tools(NamedTuple):
    opt: Path
    translate: Path
    runtime: Path
    """The library that lowered code calls to copy a strided memref."""


def find_tools(folder: str | None) -> Tools:
    """The tools in `folder`, or else those that lie beside the `mlir-opt` on PATH."""
    found = next(filter(None, (shutil.which(name, path=folder) for name in _NAMES)), None)
    if found is None:
        raise MissingBackendError(
            f"there is no mlir-opt in {folder or 'PATH'}; install it with `{INSTALL}`, "
            "or name the bin folder of your own build with mlir:bin=DIR"
        )
    opt = Path(found).resolve()
    translate = opt.with_name(opt.name.replace("mlir-opt", "mlir-translate"))
    libraries = opt.parent.parent / "lib"
    runtime = min(libraries.glob(_RUNTIME), default=libraries / _RUNTIME)
    for needed in (translate, runtime):
        if not needed.exists():
            raise MissingBackendError(
                f"{opt} needs {needed}; install it with `{INSTALL}`, "
                "or build the targets mlir-translate and mlir_c_runner_utils"
            )
    return Tools(opt, translate, runtime)


@cache
def version(tools: Tools) -> str:
    banner = subprocess.run([tools.opt, "--version"], capture_output=True, text=True).stdout
    return next((line.strip() for line in banner.splitlines() if "version" in line), "unknown")
