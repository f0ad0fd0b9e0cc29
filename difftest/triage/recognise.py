"""Recognises a known fault in a failing program without reducing it, and cuts it out.

A match counts only if the matched ops fail by themselves, with the same blame. The rest of the
program is then run again, so that a second fault in it is not hidden.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from difftest.engine.backend import Blame, Clues, KernelBackend
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import OK
from difftest.ir.case import Case
from difftest.ir.program import Op, Program, Value, uses
from difftest.reduce.editing import CaseEditor, is_buffer, runnable
from difftest.triage.blame import blame
from difftest.triage.fingerprint import Facts, Fingerprint, fingerprint, platform_of
from difftest.triage.op_classes import (
    depends_on_sign,
    is_working,
    op_class,
    width_class,
    working_ops,
)
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

_MOST_MATCHES = 6


class Culprit(NamedTuple):
    """What blame found by experiment, without what changes as a program's types are reduced."""

    name: str
    labels: tuple[str, str]
    clues: Clues

    @staticmethod
    def of(guilty: Blame) -> "Culprit":
        clues = replace(
            guilty.clues,
            took_constant=False,
            several_stages=False,
            opcodes=(),
            lanes=0,
            lane_bits=0,
        )
        return Culprit(guilty.name, (guilty.root, guilty.cause), clues)


class Pattern(NamedTuple):
    """Ops that have been seen to meet a fault on one backend."""

    fingerprint: Fingerprint
    backend: str
    symptom: Symptom
    culprit: Culprit
    program: Program

    @staticmethod
    def of(fault: Fingerprint, backend: str, facts: Facts) -> "Pattern":
        return Pattern(fault, backend, facts.symptom, Culprit.of(facts.blame), facts.program)


class Recognition(NamedTuple):
    fingerprints: list[Fingerprint]
    rest: Failure | None
    """What still fails once the known faults are cut out."""


def _is_like(op: Op, other: Op) -> bool:
    return op_class(op) == op_class(other) and depends_on_sign(op) == depends_on_sign(other)


def _held(ops: Iterable[Op]) -> list[Op]:
    """The working ops of one block, without those in their regions."""
    return [op for op in ops if is_working(op)]


def _matches(
    wanted: Sequence[tuple[Op, Sequence[Op]]], bound: dict[Value, Value], taken: tuple[Op, ...] = ()
) -> Iterator[tuple[Op, ...]]:
    """Ops of the same classes as those wanted, which feed and hold each other as those do.

    Each wanted op comes with the ops among which to look for it.
    """
    if not wanted:
        yield taken
        return
    (first, ops), *others = wanted
    needs = {bound[operand] for operand in first.operands if operand in bound}
    for op in ops:
        if _is_like(op, first) and needs.issubset(op.operands) and all(op is not o for o in taken):
            regions = zip(first.regions, op.regions, strict=False)
            inner = [(each, _held(new.ops)) for old, new in regions for each in _held(old.ops)]
            results = dict(zip(first.results, op.results, strict=False))
            yield from _matches([*inner, *others], bound | results, (*taken, op))


def _outputs(block: Program, matched: Sequence[Op], others: Sequence[Op]) -> list[Value]:
    """The values that the rest of the block takes from the matched ops."""
    outside = {*block.results, *(value for op in others for value in uses(op))}
    own = [result for op in block.ops if op in matched for result in op.results]
    return [result for result in own if result in outside and not is_buffer(result)]


def _splits(
    editor: CaseEditor, bodies: Sequence[CaseEditor], pattern: Program
) -> Iterator[tuple[Case, Case | None]]:
    """Each match alone, with the program that is left without it."""
    program, wanted = editor.program, _held(pattern.ops)
    if not wanted:
        # The fault is in loading or storing a type, and no cut takes that out.
        like = width_class(pattern.results[0].type.bits)
        for value in {v.type: v for v in (*program.arguments, *program.results)}.values():
            if width_class(value.type.bits) == like:
                yield editor.edited([], [value]), None
        return
    for block in (editor, *bodies):
        working, among = working_ops(block.program), _held(block.program.ops)
        for matched in _matches([(op, among) for op in wanted], {}):
            others = [op for op in working if op not in matched]
            part = block.without(others, _outputs(block.program, matched, others))
            made = {r for op in _held(program.ops) if op not in matched for r in op.results}
            ends = [*program.results, *(value for op in matched for value in uses(op))]
            kept = [value for value in ends if value in made and not is_buffer(value)]
            yield part, runnable(editor.without(matched, kept)) if kept else None


def _alone(session: Session, failure: Failure, part: Case) -> Failure | None:
    """None unless `part` fails by itself, and in the same way."""
    case = runnable(part)
    verdict = session.verdict(failure.cell, Trial(case, failure.seed)) if case else OK
    if case is None or Symptom.of(verdict) != Symptom.of(failure.verdict):
        return None
    return failure._replace(case=case, verdict=verdict)


def _needs_blame(failure: Failure) -> bool:
    """A hang behind a pipeline does not, since each step of its blame would be waited out."""
    return failure.verdict.kind != "timeout" or not isinstance(failure.cell.backend, KernelBackend)


def _facts(session: Session, failure: Failure) -> Facts:
    return Facts(Symptom.of(failure.verdict), blame(session, failure), failure.case.program)


def _agrees(facts: Facts, pattern: Pattern, spec: str) -> bool:
    """An older case has fewer clues, which does not matter if its fingerprint needs no more."""
    known = pattern.fingerprint
    same_key = known.holds_unreduced and fingerprint(facts, spec) == known
    return same_key or Culprit.of(facts.blame) == pattern.culprit


def _candidates(failure: Failure, patterns: Sequence[Pattern]) -> list[Pattern]:
    symptom, backend = Symptom.of(failure.verdict), failure.cell.backend.label
    platforms = ("", platform_of(failure.cell.backend.resolved))
    here = (p for p in patterns if p.backend == backend and p.fingerprint.platform in platforms)
    return [p for p in here if p.symptom == symptom]


def named_fault(failure: Failure, patterns: Sequence[Pattern]) -> Fingerprint | None:
    """The known fault that the compiler's message identifies, for when nothing more can be run.

    A compiler that takes the program as written has many passes for one message to come from.
    """
    is_lowered = isinstance(failure.cell.backend, KernelBackend)
    if not (is_lowered and Symptom.of(failure.verdict).names_the_fault):
        return None
    return next((pattern.fingerprint for pattern in _candidates(failure, patterns)), None)


def _as_a_whole(
    session: Session, failure: Failure, patterns: Sequence[Pattern]
) -> Fingerprint | None:
    """Some crashes and refusals have a known fingerprint before they are reduced."""
    settled = {p.fingerprint for p in patterns if p.fingerprint.holds_unreduced}
    symptom = Symptom.of(failure.verdict)
    if not (settled and (symptom.diagnostic or symptom.function)):
        return None
    found = fingerprint(_facts(session, failure), failure.cell.backend.resolved)
    return found if found in settled else None


def _by_its_stage(
    session: Session, failure: Failure, patterns: Sequence[Pattern]
) -> Fingerprint | None:
    """If the run names the pass, and the backend has named a fault of that pass without its ops."""
    stage, backend = failure.verdict.stage, failure.cell.backend
    named = (p for p in patterns if p.backend == backend.label and p.culprit.labels[0])
    known = {p.fingerprint for p in named if p.culprit.name.partition(":")[2] == stage}
    found = fingerprint(_facts(session, failure), backend.resolved) if stage and known else None
    return found if found in known else None


def _cut(
    session: Session, failure: Failure, patterns: Sequence[Pattern]
) -> tuple[Fingerprint, Case | None] | None:
    """A known fault that the program meets, and the program without it."""
    if whole := _by_its_stage(session, failure, patterns):
        return whole, None
    group, at = failure.verdict.where or (0, 0)
    editor = CaseEditor(Case(failure.case.program, (failure.case.inputs[group],)))
    # A body has an input set for each turn, so it gets the turns of the one set that fails.
    bodies = list(CaseEditor(failure.case.only(group, at)).bodies())
    tried: dict[Program, Failure | None] = {}
    blamed: dict[Program, Facts] = {}
    for pattern in _candidates(failure, patterns):
        for part, rest in islice(_splits(editor, bodies, pattern.program), _MOST_MATCHES):
            if part.program not in tried and len(tried) < _MOST_MATCHES:
                tried[part.program] = _alone(session, failure, part)
            if (alone := tried.get(part.program)) is None:
                continue
            if _needs_blame(alone) and part.program not in blamed:
                blamed[part.program] = _facts(session, alone)
            facts = blamed.get(part.program)
            if facts is None or _agrees(facts, pattern, failure.cell.backend.resolved):
                return pattern.fingerprint, rest
    whole = _as_a_whole(session, failure, patterns)
    return (whole, None) if whole else None


def recognise(session: Session, failure: Failure, patterns: Sequence[Pattern]) -> Recognition:
    faults: list[Fingerprint] = []
    while found := _cut(session, failure, patterns):
        fault, rest = found
        faults += [fault] * (fault not in faults)
        verdict = session.verdict(failure.cell, Trial(rest, failure.seed)) if rest else None
        if rest is None or verdict is None or not verdict.failed:
            return Recognition(faults, None)
        failure = failure._replace(case=rest, verdict=verdict)
    return Recognition(faults, failure)
