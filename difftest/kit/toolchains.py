"""Where a compiler's stages come from: a library in the worker, or a folder of programs."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar, Protocol

from difftest.errors import HostError
from difftest.kit.tools import run_tool


class Toolchain(Protocol):
    """One build of a compiler. Each compiler adds the methods that give its stages.

    It is pickled with its backend, so it holds only plain settings.
    """

    def versions(self) -> Mapping[str, str]:
        """For a finding to record."""

    def host_problem(self) -> str | None:
        """Why it cannot work on this machine, with the remedy."""


def find_program(names: Iterable[str], folder: str | None = None) -> Path | None:
    """The first of these that is in `folder`, or without one on PATH."""
    found = next(filter(None, (shutil.which(each, path=folder) for each in names)), None)
    return Path(found).absolute() if found else None


@cache
def version_line(program: str | Path) -> str:
    lines = run_tool([program, "--version"]).text.splitlines()
    return next((line.strip() for line in lines if "version" in line), "unknown")


def cannot_start(*programs: str | Path) -> str | None:
    """What keeps the first of these from running at all, with the remedy."""
    try:
        for program in programs:
            run_tool([program, "--version"])
    except HostError as error:
        return str(error)
    return None


@dataclass(frozen=True)
class BinFolder(Toolchain):
    """A toolchain whose stages are the programs in one folder."""

    programs: ClassVar[tuple[str, ...]]
    """Those that it needs. The first gives the version."""

    folder: Path
    suffix: str = ""
    """What follows each program's name, such as `-22`."""

    def program(self, name: str) -> Path:
        return self.folder / f"{name}{self.suffix}"

    def versions(self) -> Mapping[str, str]:
        return {self.programs[0]: version_line(self.program(self.programs[0]))}

    def host_problem(self) -> str | None:
        return cannot_start(*map(self.program, self.programs))
