"""Minimises a failing case. It stays defined, and fails with the same symptom.

The cell stays too, except that a drawn backend gives way to the simplest that fails alike.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from math import inf, sqrt
from typing import NamedTuple

from difftest.engine.backend import Blame, ProgramBackend
from difftest.engine.cells import AnyBackend, Cell
from difftest.engine.problem import backend_code
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.ir.case import Case
from difftest.ir.program import Program
from difftest.kit.stages import first_bad
from difftest.reduce.candidates import Candidate, Candidates, Round
from difftest.reduce.editing import CaseEditor, runnable
from difftest.reduce.schedule import CUTS, FIRST_TURN, Turn
from difftest.reduce.simplify_ops import lowered
from difftest.triage.symptom import Symptom

DEFAULT_SECONDS = 120.0
_WINDOW = 6
"""So many batches of proposals are put in order before any is tried."""
_LONG_SHOTS = 3
"""So many take one place in a batch."""
_WIDE = 10
"""In a batch up to this size, the candidates cost more than the compile itself."""
_CRASHES_IN_A_BATCH = 0.35
"""To be expected. Each costs its batch further compiles."""
_CANDIDATES_PER_STEP = 10
"""About one in so many fails."""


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
    blame: Blame | None = None
    """The backend's own for `failure`, if the reduction had to ask."""


def _batch_size(backend: AnyBackend) -> int:
    """A batch of k costs overhead / k a candidate, and wastes about k / 2 at each step."""
    ideal = sqrt(2 * _CANDIDATES_PER_STEP * backend.overhead)
    return max(1, round(ideal)) if backend.isolated else 1


class Reducer:
    """Owns the test of "still fails" and the steps taken so far."""

    def __init__(self, session: Session, failure: Failure, deadline: float) -> None:
        self.session, self.deadline = session, deadline
        self.symptom = Symptom.of(failure.verdict)
        self.steps = [failure]
        self.same_fault: Callable[[Failure], bool] = lambda _: True
        """A further, dearer test for a smaller case that has the right symptom."""
        self._ran_alone = [failure]
        self._cuts_end: int | None = None
        """The last step whose ops are all as they were given, once it is not the last of all."""
        self._sets_stand_alone = True
        """Until one passes without the others, the set that a verdict names is taken to fail."""
        self._kept_the_fault: list[Candidate] = []
        """The last batch's other failures, whose changes may suit the one that was taken."""
        self._start_batches(
            1 if self.symptom.kind == "timeout" else _batch_size(failure.cell.backend)
        )

    def _start_batches(self, width: int) -> None:
        self._width, window = width, _WINDOW * width if width > 1 else 1
        self._candidates = Candidates(self.symptom.kind, window, self._in_time)
        self._candidates.shares_runs &= self._sets_stand_alone

    @property
    def best(self) -> Failure:
        return self.steps[-1]

    def go_back(self, step: int) -> None:
        del self.steps[step + 1 :]
        self._kept_the_fault = []
        if self._cuts_end is not None and self._cuts_end >= step:
            self._cuts_end = None

    def run(self) -> Reduction:
        self._simplify_backend()
        given = self.best.case.program
        self._descend()
        core = self.steps[-1 if self._cuts_end is None else self._cuts_end].case.program
        if any(op.kind.structured for op in self.best.case.program.ops):
            self._try_lowering()
        if self.best.case.program != given:
            # Some passes were needed only by ops that have now gone.
            self._simplify_backend()
        return Reduction(self.best, core, self._in_time())

    def _simplify_backend(self) -> None:
        """Follow `simpler` for as long as one of its backends fails alike."""
        seen = {self.best.cell.backend.resolved}

        def take_one() -> bool:
            cell = self.best.cell
            with backend_code(cell.backend.label):
                offers = list(cell.backend.simpler())
            if offers and len(seen) == 1:
                self.narrow()
            for backend in offers:
                if backend.resolved not in seen and self._in_time():
                    seen.add(backend.resolved)
                    if self._keep(*self._run([self.best.case], cell._replace(backend=backend))):
                        return True
            return False

        while take_one():
            pass

    def _try_lowering(self) -> None:
        """A layer's lowering is longer, but may reduce to as little, and many layers share it."""
        before, step = self.best.case, len(self.steps) - 1
        if len(before.inputs) > 1 or not self._in_time():
            return
        longer = lowered(CaseEditor(before))
        longer = longer and runnable(longer)
        if longer and longer.program != before.program and self._take([longer]):
            self._descend()
            # A nest needs one op in its body to say what a layer says by its name.
            if self.best.case.program.size > before.program.size + 1:
                self.go_back(step)

    def narrow(self) -> None:
        """Keep the one input set that fails or, if its junk matters, the sets up to it."""
        case, where = self.best.case, self.best.verdict.where
        if case.sets == 1:
            return
        group, at = where or (0, 0)
        if self._take([case.only(group, at)]):
            return
        if where and at + 1 < case.sets:
            self._take([Case(case.program, (case.inputs[group].take(list(range(at + 1))),))])
        while not where and self.best.case.sets > 1 and self._in_time():
            if not self._take(_halves(self.best.case)):
                return

    def _in_time(self) -> bool:
        return time.monotonic() < self.deadline

    def _descend(self) -> None:
        """Take steps until no pass finds another."""
        turn: Turn | None = FIRST_TURN
        while turn and self._in_time():
            turn = self._step(turn)
        if self._sets_stand_alone:
            self.narrow()
        if not self._fails_alone():
            # A neighbour in its batch was at fault, as when wrong code writes to another's memory.
            self.go_back(len(self.steps) - 2)
            while not self._fails_alone():
                self.go_back(len(self.steps) - 2)
            self._start_batches(1)
            self._descend()

    def _fails_alone(self) -> bool:
        if not any(self.best is each for each in self._ran_alone):
            (again,) = self._run([self.best.case])
            if not self._is_alike(again):
                return False
            self.steps[-1] = again
        return True

    def _step(self, turn: Turn) -> Turn | None:
        """Take the simplest that fails, from the first batch in which any does.

        Gives the pass to go on from, if there is more to try.
        """
        if not self._sets_stand_alone:
            self.narrow()
        case = self.best.case
        # To save a compile, the test of this one set shares a batch with the edits made of it.
        assumed = self._sets_stand_alone and case.sets > 1
        case = case.only(*self.best.verdict.where or (0, 0)) if assumed else case
        if len(case.inputs) > 1:
            return None
        hints, self._kept_the_fault = self._kept_the_fault, []
        combined = self._candidates.combined(case, hints)
        if combined and self._cuts_end is not None:
            if self._go_beyond(combined):
                return turn
            combined = None
        proposed = self._candidates.simpler_than(case, turn, self._cuts_end is None, combined)
        while (batch := self._batch(proposed, taken=assumed)) or assumed:
            steps = self._run([case] * assumed + [each.case for each in batch])
            if assumed and not self._keep(steps.pop(0)):
                self._distrust_single_sets()
                return turn
            if taken := self._simplest_alike(batch, steps):
                return taken.turn
            if not self._in_time():
                break
            assumed = False
        return None

    def _go_beyond(self, combined: Candidate) -> bool:
        """It will probably keep the fault, so the rest of its batch are edits of it."""
        batch = self._batch(
            self._candidates.simpler_than(combined.case, combined.turn, False, combined)
        )
        steps = self._run([each.case for each in batch])
        if not self._is_alike(steps[0]):
            # The other changes are then not to blame for passing.
            return any(map(self._keep, steps[1:]))
        return self._simplest_alike(batch, steps) is not None

    def _batch(self, proposed: Round, taken: int = 0) -> list[Candidate]:
        batch: list[Candidate] = []
        places, crashes = float(taken), float(taken)
        most_crashes = _CRASHES_IN_A_BATCH if self.symptom.kind == "crash" else inf
        while places < self._width and crashes < most_crashes:
            candidate = next(proposed.likely, None)
            # A likely one that fails would waste the long shots, which only a dear compile repays.
            if candidate is None and (self._width > _WIDE or all(c.is_long_shot for c in batch)):
                candidate = next(proposed.long_shots, None)
            if candidate is None:
                break
            batch.append(candidate)
            places += 1 / _LONG_SHOTS if candidate.is_long_shot and self._width > 1 else 1
            crashes += self._chance(candidate)
        return batch

    def _chance(self, candidate: Candidate) -> float:
        """Roughly, that it fails. Few ops seldom do."""
        kept = (1 + candidate.case.program.size) / (1 + self.best.case.program.size)
        return 0.02 if candidate.is_long_shot else 0.02 + 0.4 * kept**2

    def _distrust_single_sets(self) -> None:
        self._sets_stand_alone = self._candidates.shares_runs = False
        # Simpler inputs that were run together have not replaced those that failed alone.
        before = self.steps[-2:][0]
        if before.case.sets == 1 and _differ_in_inputs_only(before, self.best):
            self.go_back(max(len(self.steps) - 2, 0))

    def _simplest_alike(
        self, batch: Sequence[Candidate], steps: Sequence[Failure]
    ) -> Candidate | None:
        before, size, taken = len(self.steps) - 1, self.best.case.program.size, None

        def shortens_core(each: Candidate) -> bool:
            is_cut = self._cuts_end is None and each.turn.phase is CUTS
            return is_cut and each.case.program.size < size

        others = []
        pairs = zip(batch, steps, strict=True)
        for candidate, step in sorted(pairs, key=lambda p: (not shortens_core(p[0]), p[0].rank)):
            if taken is None and self._keep(step):
                taken = candidate
            elif taken is None or not self._is_alike(step):
                self._candidates.rule_out(candidate)
            else:
                others.append(candidate)
        if taken and self._cuts_end is None:
            if shortens_core(taken) or all(each.turn.phase is CUTS for each in (taken, *others)):
                others = [each for each in others if each.turn.phase is CUTS]
            else:
                self._cuts_end = before
        self._kept_the_fault = others
        return taken

    def _run(self, cases: Sequence[Case], cell: Cell | None = None) -> list[Failure]:
        cell, seed = cell or self.best.cell, self.best.seed
        (verdicts,) = self.session.run([cell], [Trial(case, seed) for case in cases])
        steps = [Failure(c, cell, seed, v) for c, v in zip(cases, verdicts, strict=True)]
        if len(steps) == 1 and self._is_alike(steps[0]):
            self._ran_alone += steps
        return steps

    def _take(self, cases: Iterable[Case]) -> bool:
        """Take the first that fails."""
        return any(self._keep(*self._run([case])) for case in cases)

    def _is_alike(self, step: Failure) -> bool:
        return Symptom.of(step.verdict) == self.symptom and not step.verdict.batch

    def _keep(self, step: Failure) -> bool:
        """Make it the best, if it fails alike."""
        if not (self._is_alike(step) and self.same_fault(step)):
            return False
        self.steps.append(step)
        return True


def _differ_in_inputs_only(first: Failure, second: Failure) -> bool:
    return (first.case.program, first.cell) == (second.case.program, second.cell)


def _halves(case: Case) -> list[Case]:
    if len(case.inputs) > 1:
        return [Case(case.program, (group,)) for group in case.inputs]
    (group,) = case.inputs
    sets = list(range(group.sets))
    parts = (sets[: group.sets // 2], sets[group.sets // 2 :])
    return [Case(case.program, (group.take(part),)) for part in parts]


def _own_blame(session: Session, failure: Failure) -> Blame | None:
    """The backend's, where many faults share the symptom."""
    case, cell, seed, verdict = failure
    if verdict.kind == "mismatch":
        ask = verdict.where is not None
    else:
        ask = verdict.kind != "timeout" and isinstance(cell.backend, ProgramBackend)
    return session.blame(cell, Trial(case, seed), verdict) if ask else None


def _culprit(guilty: Blame | None) -> tuple[str, ...] | None:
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

    So if the blame has changed at the end, go back to where it had not and check it at every step.
    """
    reducer = Reducer(session, failure, deadline)
    reduction, steps = reducer.run(), reducer.steps
    # The given program is blamed on as few of its own input sets as are known to fail.
    first = 0
    while steps[first + 1 :] and _is_narrowing(steps[first], steps[first + 1]):
        first += 1
    if not steps[first + 1 :]:
        return reduction
    reduction = reduction._replace(blame=_own_blame(session, reduction.failure))
    culprit = _culprit(reduction.blame) and _culprit(_own_blame(session, steps[first]))

    def agrees(guilty: Blame | None) -> bool:
        found = _culprit(guilty)
        # Where the load and the store were both wrong, either may be kept.
        return not (culprit and found) or culprit in (found, (*found[:-1], ""))

    if agrees(reduction.blame):
        return reduction
    reducer.same_fault = lambda step: agrees(_own_blame(session, step))
    later = steps[first:]
    slip = first_bad(len(later) - 1, lambda at: reducer.same_fault(later[at]), bisect=True)
    reducer.go_back(first + slip.start)
    return reducer.run()


def _is_narrowing(before: Failure, after: Failure) -> bool:
    return _differ_in_inputs_only(before, after) and after.case.sets < before.case.sets


def with_one_set(session: Session, failure: Failure) -> Failure:
    """The same program, with as few of its input sets as still fail."""
    reducer = Reducer(session, failure, time.monotonic() + DEFAULT_SECONDS)
    reducer.narrow()
    return reducer.best
