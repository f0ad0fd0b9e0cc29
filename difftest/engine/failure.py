"""What a backend reports of a failure: how it showed, and where the backend traced it to.

Backends may unpack a Fault as three values and a Blame as five. So, as in `os.stat_result`, their
further fields are attributes outside the tuple.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from difftest.ir.program import Program

FaultKind = Literal["mismatch", "crash", "timeout", "rejected", "unsupported"]
"""`unsupported` is for a program that turned out to give nothing that could be judged."""
Form = Literal["assertion", "misuse", "fatal", "error"]


@dataclass(frozen=True)
class Diagnostic:
    """A compiler's complaint, without what differs between two programs that provoke it."""

    form: Form
    """`misuse` is an assertion in support code, such as a container, that caught its caller's
    mistake. An `error` may be about anything that an earlier pass did."""
    text: str
    function: str = ""
    """The one whose assertion failed."""
    checks_types: bool = False
    """It asserts that two values have one type, so it blames whatever made one of them."""

    @property
    def locates_the_fault(self) -> bool:
        return self.form in ("assertion", "fatal") and not self.checks_types


class _Fault(NamedTuple):
    kind: FaultKind
    message: str
    """The compiler's own words, or all that it printed. `kit.diagnostics` parses them."""
    where: tuple[int, int] | None = None
    """The input, and the set in it, if known."""


class Fault(_Fault):
    """What a backend saw go wrong by itself. Wrong values are for the engine to find."""

    ending: str = ""
    """If a tool or the compiled code died: a signal's name such as `SIGSEGV`, or `exit N`."""
    stack: tuple[str, ...] = ()
    """The functions that it died in, innermost first."""
    silent: bool = False
    """It died without a complaint, so `message` is the backend's description and is not parsed."""
    words: str = ""
    """The compiler's part of `message`, if the backend has added to it. Only that is parsed."""
    stages: Sequence[tuple[str, Program]] = ()
    """As in `Ran`. If one is wrong, it is the failure: what stopped later had a broken program."""

    def __new__(
        cls,
        kind: FaultKind,
        message: str,
        where: tuple[int, int] | None = None,
        ending: str = "",
        stack: tuple[str, ...] = (),
        silent: bool = False,
        words: str = "",
        stages: Sequence[tuple[str, Program]] = (),
    ) -> Self:
        fault = super().__new__(cls, kind, message, where)
        fault.ending, fault.stack, fault.silent, fault.words = ending, stack, silent, words
        fault.stages = stages
        return fault

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**{**self._asdict(), **vars(self), **changes})


@dataclass(frozen=True)
class Clues:
    """What a backend's experiments showed, beyond the guilty stage. Every field is optional."""

    rewrite: str = ""
    """The rewrite pattern that cures the failure when it is switched off."""
    folder: str = ""
    """A name for the constant folder that the stage calls, if other stages call it too."""
    folded: tuple[str, ...] = ()
    """The program's ops, if folding them is enough to show the failure."""
    took_constant: bool = False
    """The stage took a constant out of the IR, so it may have folded one."""
    access: str = ""
    """`load` or `store`, if a copy goes wrong with that one alone."""
    caller: str = ""
    """For an assertion in support code, the function that called it."""
    unimplemented: bool = False
    """The stage says that it has no lowering for an op."""
    undefined: str = ""
    """The op in the stage's output that makes it undefined."""
    several_stages: bool = False
    """The name stands for several stages, so a smaller program may be blamed on one of them."""
    on_source: bool = False
    """The stage works on the program's own ops, so they say what it got wrong."""
    opcodes: tuple[str, ...] = ()
    """The arithmetic, in the compiler's own IR, that the stage got wrong."""
    lanes: int = 0
    lane_bits: int = 0
    """These two give the vector type with the narrowest lanes in that IR."""
    right_on: str = ""
    """The nearest CPU with fewer features for which the same IR is compiled rightly."""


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

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**{**self._asdict(), **vars(self), **changes})
