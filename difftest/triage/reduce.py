"""Minimises a failing case. It stays defined, and fails in the same cell with the same symptom."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from difftest.engine.cells import Cell
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, regroup
from difftest.ir.program import Program
from difftest.reference.evaluate import keep_defined
from difftest.triage import shrink
from difftest.triage.order import complexity, input_complexity
from difftest.triage.signature import Symptom
from difftest.triage.surgery import Specimen, is_valid

DEFAULT_SECONDS = 30.0
_PROPOSALS_PER_COMPILE = 8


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
    """Owns the test of "still fails" and the best case so far."""

    def __init__(self, session: Session, failure: Failure, seconds: float) -> None:
        self.session, self.best = session, failure
        self.symptom = Symptom.of(failure.verdict)
        self.deadline = time.monotonic() + seconds
        self._tried: set[tuple[Program, tuple[bytes, ...] | None]] = set()
        # A crash takes its batch with it, and the interpreter has no cost to share.
        batches = self.symptom.kind in ("mismatch", "rejected") and failure.cell.backend.isolated
        self._width = _PROPOSALS_PER_COMPILE if batches else 1

    def run(self) -> Reduction:
        self._narrow()
        self._exhaust(shrink.CUTS)
        core = self.best.case.program
        while self._exhaust(shrink.RESHAPES, explore=True) | self._exhaust(shrink.POLISH):
            self._exhaust(shrink.CUTS)
        return Reduction(self.best, core, self._in_time())

    def _in_time(self) -> bool:
        return time.monotonic() < self.deadline

    def _exhaust(self, passes: Sequence[shrink.Shrink], explore: bool = False) -> bool:
        """Run each pass until it finds nothing more. Says whether the program changed."""
        start = self.best.case.program
        while True:
            before = self.best
            for propose in passes:
                while self._take_first(self._candidates(propose, explore)):
                    self._narrow()
            if self.best is before:
                return self.best.case.program != start

    def _candidates(self, propose: shrink.Shrink, explore: bool) -> Iterator[Case]:
        best = self.best.case
        if len(best.inputs) > 1:
            return
        limit = (complexity(best.program), input_complexity(best))
        for case in propose(Specimen(best)):
            if not self._in_time():
                return
            if case is None or not is_valid(case):
                continue
            rank = complexity(case.program)
            if rank > limit[0] or (rank == limit[0] and input_complexity(case) >= limit[1]):
                continue
            fresh = explore and rank < limit[0]
            key = (
                case.program,
                None if fresh else tuple(v.tobytes() for v in case.inputs[0].values),
            )
            if key in self._tried:
                continue
            self._tried.add(key)
            inputs = keep_defined(case).inputs
            if fresh and (self.symptom.kind == "mismatch" or not inputs):
                inputs = regroup(case.program, (*inputs, *generate_inputs(case.program, 0)))
            if inputs:
                yield Case(case.program, inputs)

    def _take_first(self, candidates: Iterator[Case]) -> bool:
        while batch := list(islice(candidates, self._width)):
            trials = [Trial(case, self.best.seed) for case in batch]
            for case, verdict in zip(
                batch, self.session.run([self.best.cell], trials)[0], strict=True
            ):
                if Symptom.of(verdict) == self.symptom and not verdict.batch:
                    self.best = self.best._replace(case=case, verdict=verdict)
                    return True
        return False

    def _narrow(self) -> None:
        """Keep the one input set that fails or, if its junk matters, the sets up to it."""
        case = self.best.case
        if case.sets == 1:
            return
        group, at = self.best.verdict.where or (0, 0)
        narrower = [
            case.only(group, at),
            Case(case.program, (case.inputs[group].take(list(range(at + 1))),)),
        ]
        if self.best.verdict.where is None:
            narrower[1:] = _halves(case)
        if self._take_first(iter(narrower)) and self.best.verdict.where is None and self._in_time():
            self._narrow()


def _halves(case: Case) -> list[Case]:
    if len(case.inputs) > 1:
        return [Case(case.program, (group,)) for group in case.inputs]
    (group,) = case.inputs
    sets = list(range(group.sets))
    parts = (sets[: group.sets // 2], sets[group.sets // 2 :])
    return [Case(case.program, (group.take(part),)) for part in parts]


def reduce(session: Session, failure: Failure, seconds: float = DEFAULT_SECONDS) -> Reduction:
    return Reducer(session, failure, seconds).run()
