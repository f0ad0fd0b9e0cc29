"""What a cell says of a program."""

from dataclasses import dataclass
from typing import Literal, get_args

from difftest.engine.failure import Diagnostic
from difftest.ir.case import Group

Kind = Literal["ok", "mismatch", "crash", "timeout", "rejected", "unsupported"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Owner = Literal["compiler", "host", "backend"]
"""Whose failure it is: the compiler's under test, the machine's, or the backend's own code's."""
WRONG_VALUES = "wrong values"


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    message: str = ""
    """For people. Code decides by the other fields, and never by this."""
    where: tuple[int, int] | None = None
    """The group, and the input set in it, on which a mismatch first shows."""
    observed: Group | None = None
    """The results for that one set, where they differ from the reference's."""
    log: str = ""
    """What the worker wrote to standard error, if the program ran alone."""
    batch: tuple[int, ...] = ()
    """If it failed only together with other programs, their seeds and its own."""
    stray_write: bool = False
    """The code wrote outside its results, so it may have damaged its worker too."""
    stage: str = ""
    """The pass that stopped, or whose own output is wrong, where the run itself showed that."""
    undefined_op: str | None = None
    """If that output is undefined: the op that makes it so, or "" if no one op does."""
    breach: str = ""
    """The rule that this op breaks. Empty if it only gives poison or an unwritten element."""
    unwritten: bool = False
    """It reads memory, or a tensor, that nothing may have written."""
    ending: str = ""
    """How the process ended, if it did: a signal's name, `exit N`, `memory` or `time`."""
    stack: tuple[str, ...] = ()
    """The functions that it died in, innermost first, if the backend knows them."""
    diagnostic: Diagnostic | None = None
    """For a crash or a refusal, the compiler's complaint if it made one."""

    @property
    def failed(self) -> bool:
        return self.kind not in ("ok", "unsupported")


OK = Verdict("ok")
