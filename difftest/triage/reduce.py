"""Minimises a failing case. It stays defined, and fails with the same symptom.

The cell stays too, except that a drawn backend gives way to the simplest that fails alike.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from difftest.engine.backend import ProgramBackend
from difftest.engine.cells import Cell
from difftest.engine.problem import backend_code
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, regroup
from difftest.ir.program import Program
from difftest.reduce import schedule
from difftest.reduce.editing import CaseEditor, is_valid, runnable
from difftest.reduce.order import complexity, input_complexity
from difftest.reduce.simplify_ops import lowered
from difftest.reference.evaluate import keep_defined
from difftest.reference.scope import step_limit
from difftest.triage.symptom import Symptom

DEFAULT_SECONDS = 120.0
_PROPOSALS_PER_COMPILE = 12
_SPARE_STEPS = 200


class Failure(NamedTuple):
    case: Case
    cell: Cell
    seed: int
    verdict: Verdict


class Reduction(NamedTuple):
    failure: Failure
    core: Program
    """The ops of the original that matter, before their types and kinds were simplified."""
    complete: bool


class Reducer:
    """Owns the test of "still fails" and the best case so far.

    `same_fault` is a further, dearer test for a smaller case that has the right symptom.
    """

    def __init__(
        self,
        session: Session,
        failure: Failure,
        deadline: float,
        same_fault: Callable[[Failure], bool] = lambda _: True,
    ) -> None:
        self.session, self.best = session, failure
        self.deadline, self.same_fault = deadline, same_fault
        self.symptom = Symptom.of(failure.verdict)
        self._editor: CaseEditor | None = None
        self._tried: set[tuple[Program, tuple[bytes, ...] | None]] = set()
        # A crash takes its batch with it, and the interpreter has no cost to share.
        batches = self.symptom.kind in ("mismatch", "rejected") and failure.cell.backend.isolated
        self._width = _PROPOSALS_PER_COMPILE if batches else 1

    def run(self) -> Reduction:
        self.narrow()
        self._simplify_backend()
        self._exhaust(schedule.CUTS)
        core = self.best.case.program
        self._settle()
        if any(op.kind.structured for op in self.best.case.program.ops):
            self._try_lowering()
        # Some passes were needed only by ops that have now gone.
        self._simplify_backend()
        return Reduction(self.best, core, self._in_time())

    def _simplify_backend(self) -> None:
        """Follow `simpler` for as long as one of its backends fails alike."""
        trial, seen = Trial(self.best.case, self.best.seed), {self.best.cell.backend.resolved}

        def take_one() -> bool:
            cell = self.best.cell
            with backend_code(cell.backend.label):
                offers = list(cell.backend.simpler())
            for backend in offers:
                if backend.resolved not in seen and self._in_time():
                    seen.add(backend.resolved)
                    simpler = cell._replace(backend=backend)
                    verdict = self.session.verdict(simpler, trial)
                    if self._keep(self.best._replace(cell=simpler, verdict=verdict)):
                        return True
            return False

        while take_one():
            pass

    def _settle(self) -> None:
        while self._simplify():
            self._exhaust(schedule.CUTS)

    def _try_lowering(self) -> None:
        """A layer's lowering is longer, but may reduce to as little, and many layers share it."""
        before = self.best
        if len(before.case.inputs) > 1 or not self._in_time():
            return
        longer = lowered(CaseEditor(before.case))
        longer = longer and runnable(longer)
        if longer and longer.program != before.case.program and self._take([longer]):
            self._exhaust(schedule.CUTS)
            self._settle()
            # A nest needs one op in its body to say what a layer says by its name.
            if self.best.case.program.size > before.case.program.size + 1:
                self.best = before

    def _simplify(self) -> bool:
        changed = self._exhaust(schedule.SIMPLIFY_PROGRAM, explore=True)
        return self._exhaust(schedule.SIMPLIFY_VALUES) or changed

    def narrow(self) -> None:
        """Keep the one input set that fails or, if its junk matters, the sets up to it."""
        case, where = self.best.case, self.best.verdict.where
        if case.sets == 1:
            return
        group, at = where or (0, 0)
        up_to_it = Case(case.program, (case.inputs[group].take(list(range(at + 1))),))
        narrower = [case.only(group, at), *([up_to_it] if where else _halves(case))]
        if self._take(c for c in narrower if c.sets < case.sets) and self._in_time():
            self.narrow()

    def _in_time(self) -> bool:
        return time.monotonic() < self.deadline

    def _exhaust(self, passes: Sequence[schedule.Shrink], explore: bool = False) -> bool:
        """Go round the passes until none finds more. Says whether the case changed."""
        start, turns = self.best, deque(passes)

        def one_round() -> Iterator[Case]:
            # One stream for all the passes keeps the batches full.
            for _ in passes:
                yield from self._candidates(turns[0], explore)
                turns.rotate(-1)

        while self._take(one_round()):
            self.narrow()
        return self.best is not start

    def _candidates(self, propose: schedule.Shrink, explore: bool) -> Iterator[Case]:
        best = self.best.case
        if len(best.inputs) > 1 or not self._in_time():
            return
        if self._editor is None or self._editor.case is not best:
            self._editor = CaseEditor(best)
        editor, limit = self._editor, _rank(best)
        for case in propose(editor):
            if not self._in_time():
                return
            if case is None or not is_valid(case) or _rank(case) >= limit:
                continue
            fresh = explore and case.program != best.program
            key = case.program, None if fresh else _input_bytes(case)
            if key in self._tried:
                continue
            self._tried.add(key)
            # Many edits make a loop endless, and the usual limit is slow to reach.
            with step_limit(2 * editor.trace.steps + _SPARE_STEPS):
                inputs = keep_defined(case).inputs
                if fresh and (self.symptom.kind == "mismatch" or not inputs):
                    inputs = regroup(case.program, (*inputs, *generate_inputs(case.program, 0)))
            if inputs:
                yield Case(case.program, inputs)

    def _take(self, candidates: Iterable[Case]) -> bool:
        """Take the simplest that fails, from the first batch in which any does."""
        best, remaining = self.best, iter(candidates)
        while batch := sorted(islice(remaining, self._width), key=_rank):
            (verdicts,) = self.session.run([best.cell], [Trial(case, best.seed) for case in batch])
            for case, verdict in zip(batch, verdicts, strict=True):
                if self._keep(best._replace(case=case, verdict=verdict)):
                    return True
        return False

    def _keep(self, step: Failure) -> bool:
        """Make it the best, if it fails alike."""
        alike = Symptom.of(step.verdict) == self.symptom and not step.verdict.batch
        if alike and self.same_fault(step):
            self.best = step
        return self.best is step


def _rank(case: Case) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return complexity(case.program), input_complexity(case)


def _input_bytes(case: Case) -> tuple[bytes, ...]:
    return tuple(value.tobytes() for value in case.inputs[0].values)


def _halves(case: Case) -> list[Case]:
    if len(case.inputs) > 1:
        return [Case(case.program, (group,)) for group in case.inputs]
    (group,) = case.inputs
    sets = list(range(group.sets))
    parts = (sets[: group.sets // 2], sets[group.sets // 2 :])
    return [Case(case.program, (group.take(part),)) for part in parts]


def _culprit(session: Session, failure: Failure) -> tuple[str, ...] | None:
    """The pass and the pattern that the backend blames, where many faults share the symptom."""
    case, cell, seed, verdict = failure
    if verdict.kind == "mismatch":
        ask = verdict.where is not None
    else:
        ask = verdict.kind != "timeout" and isinstance(cell.backend, ProgramBackend)
    guilty = session.blame(cell, Trial(case, seed), verdict) if ask else None
    if guilty is None or guilty.clues.several_stages:
        return None
    return guilty.name, guilty.root, guilty.clues.rewrite, guilty.clues.access


def reduce(session: Session, failure: Failure, seconds: float = DEFAULT_SECONDS) -> Reduction:
    deadline = time.monotonic() + seconds
    if failure.verdict.kind != "timeout":
        return _reduce(session, failure, deadline)
    # Every step of a hang's reduction is waited out, even the choice of one input set.
    if seconds <= 0:
        return Reduction(failure, failure.case.program, complete=False)
    with session.hasty():
        hasty = _reduce(session, failure, deadline)
    # The shorter limit also lets through programs that are only slow.
    with session.hasty(False):
        verdict = session.verdict(hasty.failure.cell, Trial(hasty.failure.case, failure.seed))
        if verdict.kind == "timeout":
            return hasty._replace(failure=hasty.failure._replace(verdict=verdict))
        return _reduce(session, failure, deadline)


def _reduce(session: Session, failure: Failure, deadline: float) -> Reduction:
    """A rare fault tends to slide into a common one as it shrinks, and would then be lost.

    So if the blame has changed at the end, start again and check it at every step.
    """
    reducer = Reducer(session, failure, deadline)
    reducer.narrow()
    start = reducer.best
    reduction = reducer.run()
    if not reduction.complete or reduction.failure is start:
        return reduction
    culprit = _culprit(session, start)

    def same_fault(step: Failure) -> bool:
        found = culprit and _culprit(session, step)
        # Where the load and the store were both wrong, either may be kept.
        return not found or culprit in (found, (*found[:-1], ""))

    if same_fault(reduction.failure):
        return reduction
    return Reducer(session, start, deadline, same_fault).run()


def with_one_set(session: Session, failure: Failure) -> Failure:
    """The same program, with as few of its input sets as still fail."""
    reducer = Reducer(session, failure, time.monotonic() + DEFAULT_SECONDS)
    reducer.narrow()
    return reducer.best
