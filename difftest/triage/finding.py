"""Takes one failure all the way: reduced, blamed, and given its signature."""

from collections.abc import Iterable
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.session import Session
from difftest.triage.blame import blame
from difftest.triage.recognise import Pattern
from difftest.triage.reduce import Failure, reduce
from difftest.triage.signature import Signature, signature


class Finding(NamedTuple):
    failure: Failure
    blame: Blame
    signature: Signature
    patterns: list[Pattern]
    """To recognise it by next time."""
    complete: bool
    """False if the reducer ran out of time."""

    def is_among(self, patterns: Iterable[Pattern]) -> bool:
        return any(self.signature.same_fault(pattern.signature) for pattern in patterns)


def investigate(session: Session, failure: Failure, seconds: float) -> Finding:
    reduced, core, complete = reduce(session, failure, seconds)
    guilty = blame(session, reduced)
    key = signature(reduced.verdict, guilty, reduced.case.program, failure.cell.backend.resolved)
    programs = dict.fromkeys((core, reduced.case.program))
    patterns = [Pattern(key, failure.cell.backend.label, program) for program in programs]
    return Finding(reduced, guilty, key, patterns, complete)
