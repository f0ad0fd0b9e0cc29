"""What a backend reports of a failure: how it showed, and where the backend traced it to.

Backends may unpack a Fault as three values and a Blame as five. So, as in `os.stat_result`, their
further fields are attributes outside the tuple.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

FaultKind = Literal["mismatch", "crash", "timeout", "rejected"]


class _Fault(NamedTuple):
    kind: FaultKind
    message: str
    """The compiler's own words, or all that it printed. The engine parses them."""
    where: tuple[int, int] | None = None
    """The input, and the set in it, if known."""


class Fault(_Fault):
    """What a backend saw go wrong by itself. Wrong values are for the engine to find."""

    ending: str = ""
    """If a tool or the compiled code died: a signal's name such as `SIGSEGV`, or `exit N`."""
    stack: tuple[str, ...] = ()
    """The functions that it died in, innermost first."""

    def __new__(
        cls,
        kind: FaultKind,
        message: str,
        where: tuple[int, int] | None = None,
        ending: str = "",
        stack: tuple[str, ...] = (),
    ) -> Self:
        fault = super().__new__(cls, kind, message, where)
        fault.ending, fault.stack = ending, stack
        return fault

    def _replace(self, **changes: Any) -> Self:  # type: ignore[override]
        return type(self)(**{**self._asdict(), **vars(self), **changes})


@dataclass(frozen=True)
class Clues:
    """What a backend's experiments showed, beyond the guilty stage. Every field is optional."""

    rewrite: str = ""
    """The rewrite pattern that cures the failure when it is switched off."""
    shared: str = ""
    """Code that many stages call, such as `folder`, if the failure shows with that code alone."""
    caller: str = ""
    """For an assertion in support code, the function that called it."""
    opcodes: tuple[str, ...] = ()
    """The instructions of the compiler's own IR that the stage got wrong."""
    lanes: str = ""
    """The width class of the narrowest vector lanes among them."""
    needs: tuple[str, ...] = ()
    """Settings without which the failure goes away, such as a CPU's extensions."""


NO_CLUES = Clues()


class _Blame(NamedTuple):
    name: str
    """Such as `llvm:instcombine`, `llvm:codegen` or `pass:lower-table`."""
    before: str = ""
    after: str = ""
    """The IR on each side of the guilty pass, where known."""
    cause: str = ""
    """Any label that tells this fault from the pass's others, in place of the program's ops."""
    root: str = ""
    """Any label. Failures that share it are one fault, whatever their verdicts and passes."""


class Blame(_Blame):
    """Where in a compiler a case first goes wrong."""

    clues: Clues = NO_CLUES

    def __new__(
        cls,
        name: str,
        before: str = "",
        after: str = "",
        cause: str = "",
        root: str = "",
        clues: Clues = NO_CLUES,
    ) -> Self:
        blame = super().__new__(cls, name, before, after, cause, root)
        blame.clues = clues
        return blame

    def _replace(self, **changes: Any) -> Self:  # type: ignore[override]
        return type(self)(**{**self._asdict(), **vars(self), **changes})
