"""Recognises a known fault in a failing program without reducing it, and cuts it out.

A match counts only if the matched ops fail by themselves, with the same blame. The rest of the
program is then run again, so that a second fault in it is not hidden.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from difftest.engine.backend import KernelBackend
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import OK
from difftest.ir.case import Case
from difftest.ir.program import Op, Program, Value
from difftest.reduce.editing import Specimen, runnable
from difftest.triage.blame import blame
from difftest.triage.reduce import Failure
from difftest.triage.signature import (
    Signature,
    Symptom,
    op_class,
    platform_of,
    width_class,
    working_ops,
)

_MOST_MATCHES = 6
_ANYONE = ""


class Pattern(NamedTuple):
    """Ops that have been seen to meet a fault on one backend."""

    signature: Signature
    backend: str
    program: Program


class Recognition(NamedTuple):
    signatures: list[Signature]
    rest: Failure | None
    """What still fails once the known faults are cut out."""


def _matches(
    wanted: Sequence[Op], ops: Sequence[Op], bound: dict[Value, Value]
) -> Iterator[list[Op]]:
    """Ops of the same classes as `wanted`, which feed each other as those do."""
    if not wanted:
        yield []
        return
    first = wanted[0]
    needs = {bound[operand] for operand in first.operands if operand in bound}
    for op in ops:
        if op_class(op) == op_class(first) and needs.issubset(op.operands):
            results = dict(zip(first.results, op.results, strict=True))
            for others in _matches(wanted[1:], [o for o in ops if o is not op], bound | results):
                yield [op, *others]


def _splits(specimen: Specimen, pattern: Program) -> Iterator[tuple[Case, Case | None]]:
    """Each match alone, with the program that is left without it."""
    program, wanted = specimen.program, working_ops(pattern)
    if not wanted:
        # The fault is in loading or storing a type, and no cut takes that out.
        like = width_class(pattern.results[0].type.bits)
        for value in {v.type: v for v in (*program.arguments, *program.results)}.values():
            if width_class(value.type.bits) == like:
                yield specimen.edited([], [value]), None
        return
    working = working_ops(program)
    for matched in _matches(wanted, working, {}):
        others = [op for op in working if op not in matched]
        outside = {*program.results, *(operand for op in others for operand in op.operands)}
        part = specimen.without(others, [r for op in matched for r in op.results if r in outside])
        made = {result for op in others for result in op.results}
        ends = [*program.results, *(operand for op in matched for operand in op.operands)]
        kept = [value for value in ends if value in made]
        yield part, runnable(specimen.without(matched, kept)) if kept else None


def _culprit_alone(session: Session, failure: Failure, part: Case) -> str | None:
    """None unless `part` fails by itself, and in the same way."""
    alone = runnable(part)
    verdict = session.verdict(failure.cell, Trial(alone, failure.seed)) if alone else OK
    if alone is None or Symptom.of(verdict) != Symptom.of(failure.verdict):
        return None
    # Behind a pipeline, one op can meet faults of a pass, the optimiser and the code generator.
    if verdict.kind != "mismatch" or not isinstance(failure.cell.backend, KernelBackend):
        return _ANYONE
    return blame(session, failure._replace(case=alone, verdict=verdict)).name


def _candidates(failure: Failure, patterns: Sequence[Pattern]) -> list[Pattern]:
    symptom, backend = Symptom.of(failure.verdict), failure.cell.backend.label
    platforms = ("", platform_of(failure.cell.backend.resolved))
    here = (p for p in patterns if p.backend == backend and p.signature.platform in platforms)
    return [p for p in here if p.signature.symptom == symptom]


def named_fault(failure: Failure, patterns: Sequence[Pattern]) -> Signature | None:
    """The known fault that the compiler's message identifies, with nothing run."""
    signatures = (pattern.signature for pattern in _candidates(failure, patterns))
    return next((s for s in signatures if s.symptom.names_the_fault), None)


def _cut(
    session: Session, failure: Failure, patterns: Sequence[Pattern]
) -> tuple[Signature, Case | None] | None:
    group, _ = failure.verdict.where or (0, 0)
    specimen = Specimen(Case(failure.case.program, (failure.case.inputs[group],)))
    here = _candidates(failure, patterns)
    splits = ((p.signature, *split) for p in here for split in _splits(specimen, p.program))
    culprits: dict[Program, str | None] = {}
    for signature, part, rest in islice(splits, _MOST_MATCHES):
        if part.program not in culprits:
            culprits[part.program] = _culprit_alone(session, failure, part)
        if culprits[part.program] in (_ANYONE, signature.culprit):
            return signature, rest
    named = named_fault(failure, patterns)
    return (named, None) if named else None


def recognise(session: Session, failure: Failure, patterns: Sequence[Pattern]) -> Recognition:
    signatures: list[Signature] = []
    while found := _cut(session, failure, patterns):
        signature, rest = found
        signatures += [signature] * (signature not in signatures)
        verdict = session.verdict(failure.cell, Trial(rest, failure.seed)) if rest else None
        if rest is None or verdict is None or not verdict.failed:
            return Recognition(signatures, None)
        failure = failure._replace(case=rest, verdict=verdict)
    return Recognition(signatures, failure)
