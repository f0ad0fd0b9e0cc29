"""Oclgrind, a simulated device that reports races and bad accesses."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from difftest.engine.backend import BatchError, Fault

HOW_TO_GET = "install it with `apt-get install oclgrind`"

CHECKS = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNIFORM_WRITES": "1"}

NOT_IMPLEMENTED = "Undefined external function"
"""What it says of an intrinsic or a built-in that it lacks."""

_LIBRARY = "liboclgrind-rt-icd.so"
_FOLDERS = ("lib/oclgrind", "lib64/oclgrind", "lib", "lib64")

FIND_IN_SHELL = (
    "need oclgrind readlink",
    "command=$(command -v oclgrind)",
    f"for folder in {' '.join(_FOLDERS)}; do",
    f'  export OCL_ICD_VENDORS="$(dirname "$(readlink -f "$command")")/../$folder/{_LIBRARY}"',
    '  [ -e "$OCL_ICD_VENDORS" ] && break',
    "done",
)
"""As `library` does, for a script that runs on another host."""

_PLACE = re.compile(r" at (\w+ memory )address 0x\w+")
_INPUT_SET = re.compile(r"Global\(\d+,(\d+),\d+\)")


def library() -> Path | None:
    """Its driver, which packages install beside the command and do not register."""
    command = shutil.which("oclgrind")
    if command is None:
        return None
    prefix = Path(command).resolve().parent.parent
    paths = (prefix / folder / _LIBRARY for folder in _FOLDERS)
    return next((path for path in paths if path.exists()), None)


def environment(scratch: Path) -> dict[str, str]:
    return {
        **CHECKS,
        "OCLGRIND_LOG": str(scratch / "oclgrind.log"),
        # It counts errors for the life of the process, and falls silent at this limit.
        "OCLGRIND_MAX_ERRORS": str(2**31 - 1),
        "OCLGRIND_NUM_THREADS": "1",
    }


def _fault(report: str, group: int) -> Fault:
    lines = report.strip().splitlines()
    if "FATAL ERROR" in lines[0]:
        return Fault("crash", f"Oclgrind: {lines[1].strip()}")
    entity = _INPUT_SET.search(report)
    where = (group, int(entity[1])) if entity else None
    return Fault("mismatch", "Oclgrind: " + _PLACE.sub(r" in \1", lines[0]).strip(), where)


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Why it cannot make a kernel, it says only on standard error."""
    saved = os.dup(2)
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        os.dup2(said.fileno(), 2)
        try:
            yield
        except BatchError as error:
            said.seek(0)
            report = said.read().strip()
            raise BatchError(_fault(report, 0) if report else error.fault) from None
        finally:
            os.dup2(saved, 2)
            os.close(saved)


class Log:
    """The reports of one context. Making a context empties the file."""

    def __init__(self) -> None:
        self._path, self._read = Path(os.environ["OCLGRIND_LOG"]), 0

    def fault(self, group: int) -> Fault | None:
        """The first report since the last call."""
        with self._path.open("rb") as file:
            file.seek(self._read)
            report = file.read(4096).decode(errors="replace").strip()
            self._read = file.seek(0, os.SEEK_END)
        return _fault(report, group) if report else None
