"""Failures that are no verdict on one program, and whose they are."""

import errno
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from difftest.engine.verdict import Owner
from difftest.errors import UserError

_EXHAUSTED = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM, errno.EMFILE, errno.EAGAIN)
_SCRATCH_BYTES = 4 * 2**20
"""More than a batch's sources and objects take."""


class Problem(NamedTuple):
    """What kept a backend from checking programs. With no `backend`, it concerns the whole run."""

    backend: str
    owner: Owner
    message: str
    traceback: str = ""
    known: bool = False
    """The corpus holds the compiler's fault as open, and the backend checked other programs."""


class ProblemError(Exception):
    """Work could not go on for a problem. Its `__cause__` is what the backend raised."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem.backend}: {self.problem.message}"


def note_origin(error: BaseException) -> None:
    """Keep where an exception was raised, since its traceback stays behind in a worker."""
    frames = traceback.extract_tb(error.__traceback__)
    if frames:
        place = f"{frames[-1].name}, {Path(frames[-1].filename).name}:{frames[-1].lineno}"
        vars(error).setdefault("_raised_in", place)


def problem_of(backend: str, error: BaseException) -> ProblemError:
    """For an exception out of a backend's code. A full TMPDIR can cause any of them."""
    if isinstance(error, UserError):
        problem = Problem(backend, "host", str(error))
    elif full := scratch_problem():
        problem = Problem(backend, "host", full)
    elif isinstance(error, OSError) and error.errno in _EXHAUSTED:
        problem = Problem(backend, "host", f"the machine ran short: {error}; try a lower --jobs")
    else:
        note_origin(error)
        place = vars(error).get("_raised_in", "its results")
        message = f"its own code failed in {place}: {type(error).__name__}: {error}"
        problem = Problem(backend, "backend", message, "".join(traceback.format_exception(error)))
    wrapped = ProblemError(problem)
    wrapped.__cause__ = error
    return wrapped


@contextmanager
def backend_code(backend: str, *expected: type[Exception]) -> Iterator[None]:
    """Whatever else a backend's code raises within it, `sys.exit` too, becomes a ProblemError."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, (ProblemError, *expected)):
            raise
        raise problem_of(backend, error) from error


def scratch_problem() -> str | None:
    """Compilers that cannot write their temporary files fail in every kind of way."""
    try:
        with tempfile.TemporaryFile() as file:
            file.write(bytes(_SCRATCH_BYTES))
    except OSError as error:
        return (
            f"{tempfile.tempdir or 'TMPDIR'}: cannot write: {error.strerror}; "
            "make room there, or set TMPDIR to another folder"
        )
    return None
