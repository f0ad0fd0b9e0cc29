"""Where a compiler's stages come from: a library in the worker, or a folder of programs."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol

from difftest.engine.memo import recalled
from difftest.errors import HostError
from difftest.kit.tools import Command, Files, Finished, run_tool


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


class Build(NamedTuple):
    """What a program of LLVM's family says of itself."""

    version: str
    commit: str
    """Empty if it is not known."""
    assertions: bool

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0]) if self.version[0].isdigit() else 0

    def facts(self) -> dict[str, str]:
        """What follows the compiler's version in `versions()`."""
        commit = {"commit": self.commit[:12]} if self.commit else {}
        return {**commit, "assertions": "on" if self.assertions else "off"}


@cache
def _library_folders(programs: tuple[Path, ...]) -> list[str]:
    """Beside each program's real place. Debian keeps `libLLVM` one level further up."""
    folders = []
    for prefix in (program.resolve().parent.parent for program in programs):
        folders.append(prefix / "lib")
        if prefix.name.startswith("llvm-"):
            folders += sorted(prefix.parent.glob("*-linux-gnu*"))
    return [str(folder) for folder in dict.fromkeys(folders) if folder.is_dir()]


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

    def libraries(self, name: str) -> list[str]:
        """Where a program's shared libraries are. A wrapper script gets those of its neighbours."""
        return _library_folders(tuple(map(self.program, (name, *self.programs))))

    def run(
        self,
        name: str,
        arguments: Command,
        given: str | bytes = "",
        files: Files = (),
        variables: Mapping[str, str] | None = None,
    ) -> Finished:
        """`run_tool` for one of its programs, with this build's libraries before any other's."""
        path = [*self.libraries(name), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        variables = {"LD_LIBRARY_PATH": os.pathsep.join(path), **(variables or {})}
        command, contents = (self.program(name), *arguments), tuple(files)
        run = partial(run_tool, command, given, contents, variables)
        return recalled((command, given, contents, *variables.items()), run)

    @property
    def build(self) -> Build:
        return _build(self)

    def versions(self) -> Mapping[str, str]:
        return {self.programs[0]: self.build.version, **self.build.facts()}

    def host_problem(self) -> str | None:
        try:
            for name in self.programs:
                self.run(name, ["--version"])
        except HostError as error:
            return str(error)
        return None


@cache
def _build(tools: BinFolder) -> Build:
    name = tools.programs[0]
    said = tools.run(name, ["--version"]).text
    # `opt` does not print its commit, but its build tree has it in a header.
    header = tools.program(name).resolve().parent.parent / "include/llvm/Support/VCSRevision.h"
    noted = header.read_text(errors="replace") if header.is_file() else ""
    version = re.search(r"version (\d[\w.]*)", said)
    # conda-forge's builds give the commit of their recipe.
    commit = None if "-feedstock" in said + noted else re.search(r"\b[0-9a-f]{40}\b", said + noted)
    assertions = bool(re.search(r"with assertions|\+assertions", said))
    return Build(version[1] if version else "unknown", commit[0] if commit else "", assertions)
