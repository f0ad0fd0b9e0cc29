"""Takes one failure all the way: reduced, blamed, and given its fingerprint."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.reduce.editing import CaseEditor
from difftest.triage.blame import blame
from difftest.triage.fingerprint import Facts, Fingerprint, fingerprint
from difftest.triage.recognise import Pattern
from difftest.triage.reduce import Failure, reduce
from difftest.triage.symptom import Symptom
from difftest.triage.telling import with_telling_inputs


class Finding(NamedTuple):
    failure: Failure
    blame: Blame
    fingerprint: Fingerprint
    patterns: list[Pattern]
    """To recognise it by next time."""
    complete: bool
    """False if the reducer ran out of time."""

    def is_among(self, patterns: Iterable[Pattern]) -> bool:
        return any(pattern.fingerprint == self.fingerprint for pattern in patterns)


def _may_be_another_fault(failure: Failure, on_other_inputs: Failure) -> bool:
    """Not where the compiler stops before it has any inputs, or has made the same op undefined."""
    old, new = failure.verdict, on_other_inputs.verdict
    same_op = old.undefined_op and old.undefined_op == new.undefined_op
    return new is not old and new.where is not None and not same_op


def reduce_and_blame(session: Session, failure: Failure, seconds: float) -> Finding:
    """The finding has the failure's own symptom. With no seconds, nothing is reduced."""
    with session.with_memo():
        reduced, core, complete, own_blame = reduce(session, failure, seconds)
        backend, program = reduced.cell.backend, reduced.case.program
        facts = Facts(Symptom.of(reduced.verdict), blame(session, reduced, own_blame), program)
        telling = with_telling_inputs(session, reduced) if complete and seconds else reduced
        if not _may_be_another_fault(reduced, telling) or blame(session, telling) == facts.blame:
            reduced = telling
    key = fingerprint(facts, backend.resolved)
    patterns = [
        Pattern.of(key, backend.label, facts._replace(program=each))
        for each in dict.fromkeys((core, program))
    ]
    return Finding(reduced, facts.blame, key, patterns, complete)


def _wrong_before_dividing(session: Session, trap: Failure) -> Failure | None:
    """The program up to its last division, if that is given a wrong value."""
    editor = CaseEditor(trap.case.only(0, 0))
    for division in [op for op in editor.program.ops if op.kind.divides][-1:]:
        case = editor.without([division], division.operands)
        verdict = session.verdict(trap.cell, Trial(case, trap.seed))
        if verdict.kind == "mismatch":
            return trap._replace(case=case, verdict=verdict)
    return None


def investigate(session: Session, failure: Failure, seconds: float) -> Finding:
    """As `reduce_and_blame`, but a division trap gives way to the wrong value that caused it."""
    deadline = time.monotonic() + seconds
    finding = reduce_and_blame(session, failure, seconds)
    # Only in a fully reduced program is every op known to matter to the trap.
    if not (finding.complete and Symptom.of(failure.verdict).is_division_trap):
        return finding
    wrong = _wrong_before_dividing(session, finding.failure)
    if wrong is None:
        return finding
    cause = reduce_and_blame(session, wrong, deadline - time.monotonic())
    traps = [pattern._replace(fingerprint=cause.fingerprint) for pattern in finding.patterns]
    return cause._replace(patterns=cause.patterns + traps)
