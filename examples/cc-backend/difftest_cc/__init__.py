"""The backend `cc`: kernels as C, built by the system's compiler and called through ctypes."""

import ctypes
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from difftest import (
    BatchError,
    Fault,
    Job,
    KernelBackend,
    Launch,
    MissingBackendError,
    Module,
    Ran,
    UserError,
    compiling,
)
from difftest_cc.emit import PRELUDE, emit

LEVELS = ("O0", "O1", "O2", "O3")


class CcBackend(KernelBackend):
    """`cc:O0` to `cc:O3`. The setting `compiler` names another compiler than `cc`."""

    def __init__(self, compiler: str, level: str) -> None:
        self.compiler, self.level = compiler, level
        self.label = self.resolved = f"cc:{level}"

    @classmethod
    def open(cls, options: Mapping[str, str], settings: Mapping[str, Any]) -> Sequence[Self]:
        for name in options.keys() - set(LEVELS):
            raise UserError(f"the backend cc has no option {name!r}; it takes O0 to O3")
        compiler = str(settings.get("compiler", "cc"))
        if not shutil.which(compiler):
            raise MissingBackendError(f"{compiler} is not on PATH: install gcc or clang")
        return [cls(compiler, level) for level in options or ["O2"]]

    def versions(self) -> Mapping[str, str]:
        banner = subprocess.check_output([self.compiler, "--version"], text=True)
        return {"compiler": banner.splitlines()[0]}

    def unsupported(self, subject: Module) -> str | None:
        values = (value for kernel in subject.kernels for op in kernel.ops for value in op.results)
        return None if all(value.type.is_scalar for value in values) else "C has no vector types"

    def translate(self, subject: Module, options: Mapping[str, str]) -> str:
        return emit(subject)

    def source(self, subject: Module, options: Mapping[str, str]) -> str:
        return _unit([emit(subject)])

    def neighbours(self) -> Sequence[str]:
        return [f"cc:{level}" for level in LEVELS if level != self.level]

    def run(self, jobs: Sequence[Job[Launch]]) -> Sequence[Ran]:
        library = self._build(_unit([job.code for job in jobs]))
        return [
            Ran([_call(library[f"program{number}"], launch) for launch in job.inputs])
            for number, job in enumerate(jobs)
        ]

    def _build(self, source: str) -> ctypes.CDLL:
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "batch.so")
            command = [self.compiler, f"-{self.level}", "-shared", "-fPIC", "-o", path, "-xc", "-"]
            with compiling():
                built = subprocess.run(command, input=source, capture_output=True, text=True)
            if built.returncode:
                crashed = built.returncode != 1 or "please submit" in built.stderr.lower()
                raise BatchError(Fault("crash" if crashed else "rejected", built.stderr))
            return ctypes.CDLL(path)


def _unit(bodies: Sequence[str]) -> str:
    parameters = "uint8_t *row, const uint32_t *at, const uint32_t *sizes, const uint32_t *items"
    functions = [f"void program{n}({parameters}) {{\n{body}}}\n" for n, body in enumerate(bodies)]
    return "\n".join([PRELUDE, *functions])


def _call(function: Any, launch: Launch) -> Any:
    """Run the kernels on a copy of each input set's row, and return the rows."""
    memory = launch.memory.copy()
    numbers = (launch.offsets, launch.sizes, launch.items)
    tables = [(ctypes.c_uint32 * len(table))(*table) for table in numbers]
    for row in memory:
        function(ctypes.c_void_p(row.ctypes.data), *tables)
    return memory
