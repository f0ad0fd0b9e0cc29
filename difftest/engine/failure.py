"""What a backend reports of a failure: how it showed, and where the backend traced it to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Fault(NamedTuple):
    """What a backend saw go wrong by itself. Wrong values are for the engine to find."""

    kind: Literal["mismatch", "crash", "timeout", "rejected"]
    message: str
    """The compiler's own words, or all that it printed. The engine parses them."""
    where: tuple[int, int] | None = None
    """The input, and the set in it, if known."""
    ending: str = ""
    """If a tool or the compiled code died: a signal's name such as `SIGSEGV`, or `exit N`."""
    stack: tuple[str, ...] = ()
    """The functions that it died in, innermost first."""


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


class Blame(NamedTuple):
    name: str
    """Such as `llvm:instcombine`, `llvm:codegen` or `pass:lower-table`."""
    before: str = ""
    after: str = ""
    """The IR on each side of the guilty pass, where known."""
    cause: str = ""
    """Any label that tells this fault from the pass's others, in place of the program's ops."""
    root: str = ""
    """Any label. Failures that share it are one fault, whatever their verdicts and passes."""
    clues: Clues = Clues()
