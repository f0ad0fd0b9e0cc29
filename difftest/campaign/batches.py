"""Runs a batch of programs in a runner. What one backend does costs the others no verdict."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from random import Random
from typing import Any, NamedTuple

from difftest.campaign import probe
from difftest.campaign.plan import StreamCase
from difftest.campaign.runner import Runner
from difftest.campaign.steering import Likeness, Steering, traits
from difftest.campaign.work import NOT_REDUCED, Batch, Report, Suspect, Tally, pending
from difftest.engine.cells import Cell
from difftest.engine.problem import ProblemError
from difftest.engine.session import OutOfTimeError, StallError
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.triage.fingerprint import Fingerprint
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

_PATIENCE_IF_DEFERRED = 1 / 3
"""Of the learned timeouts. A wrong suspicion then costs only a file in `pending/`."""


class _Place(NamedTuple):
    cell: int
    program: int
    draw: int
    """Among the batch's, whichever cell made them."""


class BatchRun:
    def __init__(self, runner: Runner, report: Report, batch: Batch) -> None:
        self.runner, self.session, self.report, self.batch = runner, runner.session, report, batch
        self._tally = Tally()
        self.trials: dict[int, Trial] = {}
        self.verdicts: dict[_Place, Verdict] = {}
        self._cases: dict[int, StreamCase] = {}
        self._drawn: list[Cell] = []
        self._likenesses: dict[_Place, set[Likeness]] = {}
        self._left_out: set[tuple[int, int]] = set()
        self._raised: set[tuple[int, int]] = set()
        self._recognised: set[_Place] = set()

    def run(self) -> None:
        self.report.tally = self._tally
        self._generate()
        with self.session.hasty():
            try:
                for label in dict.fromkeys(map(self._label, self.batch.cells)):
                    self._run_backend(label)
            except OutOfTimeError:
                self.report.unfinished = True
                self._keep_overdue()
            self._sort_failures()
        self._count()

    def _label(self, cell: int) -> str:
        return self.runner.cells[cell].backend.label

    def _failure(self, place: _Place, verdict: Verdict) -> Failure:
        trial = self.trials[place.program]
        return Failure(trial.case, self._drawn[place.draw], trial.seed, verdict)

    def _origin(self, index: int, cell: Cell) -> dict[str, Any]:
        return self.runner.plan.origin(index, cell.backend, self._cases[index])

    def _generate(self) -> None:
        tally, stream = self._tally, self.runner.plan.stream
        options = self.runner.options[self.batch.cells[0]]
        for index in self.batch.indexes:
            self._cases[index] = stream.draw(index, options)
            case, dropped, expected, parents = self._cases[index]
            self.trials[index] = Trial(case, stream.trial_seed(index), expected)
            if self.batch.fresh:
                tally.programs += 1
                tally.mutants += bool(parents)
                tally.coverage.add(case.program)
                tally.ops += case.program.size
                tally.input_sets += case.sets
                tally.dropped_sets += dropped

    def _places(self, number: int) -> list[_Place]:
        """A cell's runs: each of its draws with that draw's programs, less what is avoided."""
        runner, indexes = self.runner, list(self.trials)
        cell, knowledge = runner.cells[number], runner.knowledge
        random = Random(f"{runner.plan.stream.seed}/{indexes[0]}/{cell}")
        programs = [trial.case.program for trial in self.trials.values()]
        guided = runner.plan.guides(cell.backend)
        known = [p for p in knowledge.patterns if guided and p.backend == cell.backend.label]
        steering = Steering(number, known, knowledge.chances, random)
        held = [traits(program) if known else frozenset() for program in programs]
        places = []
        for backend, positions, stages in cell.draws(programs, random):
            for at in positions:
                place = _Place(number, indexes[at], len(self._drawn))
                self._likenesses[place] = steering.likenesses(held[at], stages)
                if fault := steering.avoids(self._likenesses[place]):
                    self._tally.avoided[fault] += 1
                else:
                    places.append(place)
            self._drawn.append(Cell(backend, cell.pipeline))
        self._left_out |= {(number, index) for index in indexes} - {p[:2] for p in places}
        return places

    def _run_backend(self, label: str) -> None:
        numbers = [number for number in self.batch.cells if self._label(number) == label]
        if not self._looks_sound(label):
            self.report.doubted.add(label)
            return
        places: list[_Place] = []
        try:
            places = [place for number in numbers for place in self._places(number)]
            patience = _PATIENCE_IF_DEFERRED if self._defers(numbers[0]) else 1
            with self.session.hasty(patience=patience):
                suspected = self._run_places(places)
            self._judge_hangs(suspected)
        except StallError:
            self.report.stalled.update(p.cell for p in places if p not in self.verdicts)
            self.report.doubted.add(label)
        except ProblemError as error:
            self.report.problems.append(error.problem)
            if not places:  # Drawing failed, and would again if the programs came back.
                self._raised.update(product(numbers, self.trials))
        finally:
            self._drop_failures_if_broken(places)

    def _looks_sound(self, label: str) -> bool:
        runner = self.runner
        cells = [cell for cell in runner.cells if cell.backend.label == label]
        if cells[0].backend.isolated and label not in runner.probed | runner.knowledge.vetted:
            if not probe.looks_sound(self.session, cells):
                return False
            runner.probed.add(label)
        return True

    def _run_places(self, places: list[_Place]) -> dict[_Place, Verdict]:
        """Keeps the verdicts, and returns the timeouts that `--timeout` has yet to judge."""
        suspected = {}
        tasks = self.session.plan([(self._drawn[p.draw], self.trials[p.program]) for p in places])
        # Programs that go back to the campaign would come out again with other draws.
        explores = any(self.runner.cells[place.cell].backend.explores for place in places)
        try:
            self.session.settle(tasks, may_stall=not (self.batch.aside or explores))
        finally:
            for place, task in zip(places, tasks, strict=True):
                if isinstance(task.outcome, ProblemError):
                    self._raised.add(place[:2])
                    self.report.problems.append(task.outcome.problem)
                elif task.outcome and task.suspected:
                    suspected[place] = task.outcome
                elif task.outcome:
                    self.verdicts[place] = task.outcome
        return suspected

    def _judge_hangs(self, suspected: dict[_Place, Verdict]) -> None:
        """After one new hang the rest go back to the campaign, since its case may explain them."""
        deferred = {place for place in suspected if self._defers(place.cell)}
        self.report.stalled.update(place.cell for place in suspected.keys() - deferred)
        for index in dict.fromkeys(place.program for place in suspected):
            alike = {
                place: verdict for place, verdict in suspected.items() if place.program == index
            }
            first = next(iter(alike))
            failure, known = self._failure(first, alike[first]), Report()
            if self.runner.unexplained(known, failure, len(alike)) is None:
                self._note_repeats(list(alike), known.repeats)
                self.verdicts |= alike
                self._recognised |= alike.keys()
                continue
            if first in deferred:
                self._keep_unjudged(index, failure)
                continue
            with self.session.hasty(False):
                for place in alike:
                    self._run_places([place])
                    if (verdict := self.verdicts.get(place)) and verdict.kind == "timeout":
                        self.verdicts = dict.fromkeys(alike, verdict) | self.verdicts
                        return

    def _defers(self, cell: int) -> bool:
        return self.runner.knowledge.defers_hangs and self.runner.cells[cell].backend.explores

    def _keep_unjudged(self, index: int, failure: Failure) -> None:
        self.report.overdue.append(pending(failure, self._origin(index, failure.cell), NOT_REDUCED))

    def _note_repeats(self, places: list[_Place], repeats: Counter[Fingerprint]) -> None:
        self.report.repeats += repeats
        likenesses = (like for place in places for like in self._likenesses[place])
        self.report.odds.repeats.update(like for like in likenesses if like.fault in repeats)

    def _drop_failures_if_broken(self, places: list[_Place]) -> None:
        """A host that breaks in the night makes crashes, which are not the compiler's."""
        failed = [p for p in places if p in self.verdicts and self.verdicts[p].failed]
        if not any(self.verdicts[place].observed is None for place in failed):
            return
        backend = self.runner.cells[failed[0].cell].backend
        self.session.refresh(backend)  # A program may have spoilt the worker, and not the host.
        with suppress(OutOfTimeError):
            if probe.check_working(self.session, backend).problem:
                self.report.doubted.add(backend.label)
                for place in failed:
                    del self.verdicts[place]

    def _keep_overdue(self) -> None:
        if len(self.session.overdue) == 1:
            (task,) = self.session.overdue
            for index, trial in self.trials.items():
                if trial is task.trial:
                    failure = Failure(trial.case, task.cell, trial.seed, Verdict("timeout"))
                    self._keep_unjudged(index, failure)

    def _distinct_failures(self) -> list[list[_Place]]:
        """Cells that fail one program in the same way do so by the same fault."""
        alike: dict[object, list[_Place]] = {}
        for place, verdict in sorted(self.verdicts.items()):
            if verdict.failed and place not in self._recognised:
                values = verdict.observed.values if verdict.observed else ()
                way = Symptom.of(verdict), verdict.where, tuple(v.tobytes() for v in values)
                # Each backend has a baseline of its own to ask.
                backend = self.runner.cells[place.cell].backend
                gate = backend.label if self.session.gates(backend) else None
                alike.setdefault((place.program, way, gate), []).append(place)
        return list(alike.values())

    def _not_in_baseline(self, failures: list[list[_Place]]) -> Iterator[list[_Place]]:
        """One that the baseline cannot be asked about loses its verdict, and is run again."""
        firsts = [places[0] for places in failures]
        cells = self.runner.cells
        asked = [(self._drawn[p.draw], self.trials[p.program], self.verdicts[p]) for p in firsts]
        try:
            shared = self.session.fail_in_baseline(asked)
            flaky = [not too and self._is_luck(p) for p, too in zip(firsts, shared, strict=True)]
        except (OutOfTimeError, ProblemError) as error:
            self.report.problems += [error.problem] if isinstance(error, ProblemError) else []
            for places in failures:
                if not self.session.gates(cells[places[0].cell].backend):
                    yield places
                else:
                    self.verdicts = {p: v for p, v in self.verdicts.items() if p not in places}
            return
        for places, too, luck in zip(failures, shared, flaky, strict=True):
            if too or luck:
                failure = self._failure(places[0], self.verdicts[places[0]])
                self.report.excuse(failure, len(places), luck)
            else:
                yield places

    def _is_luck(self, place: _Place) -> bool:
        """The baseline was asked about the program alone, and it may fail only in company."""
        cell, trial = self._drawn[place.draw], self.trials[place.program]
        if not self.session.gates(cell.backend) or self.verdicts[place].kind == "timeout":
            return False
        return not (
            self.session.verdict(cell, trial).failed
            or self.session.is_steadily_new(cell, trial, list(self.trials.values()))
        )

    def _sort_failures(self) -> None:
        """Into those of the baseline, repeats of known faults, and suspects."""
        for place, *others in self._not_in_baseline(self._distinct_failures()):
            failure, hits = self._failure(place, self.verdicts[place]), 1 + len(others)
            known, explores = Report(), self.runner.cells[place.cell].backend.explores
            rest = self.runner.unexplained(known, failure, hits)
            self._note_repeats([place, *others], known.repeats)
            if rest:
                suspect = Suspect.of(
                    rest,
                    place.cell,
                    self._origin(place.program, failure.cell),
                    hits=hits,
                    batch=self.batch.indexes,
                    vector_bits=self.runner.vector_limits.get(self._label(place.cell)),
                    drawn=rest.cell.backend if explores else None,
                )
                self.report.suspects.append(suspect)

    def _count(self) -> None:
        tally = self._tally
        worst: dict[tuple[int, int], Verdict] = {}
        for place, verdict in sorted(self.verdicts.items(), key=lambda item: _gravity(item[1])):
            worst[place[:2]] = verdict
            if verdict.kind != "unsupported":
                tally.runs[place.cell] += 1
                self.report.odds.runs.update(self._likenesses[place])
        for cell, index in product(self.batch.cells, self.trials):
            if (cell, index) in self._raised:
                tally.raised[cell] += 1
            elif (cell, index) in self._left_out:
                tally.left_out[cell] += 1
            elif (cell, index) not in worst:
                self.report.unrun.setdefault(cell, []).append(index)
            else:
                verdict = worst[cell, index]
                tally.verdicts[cell, verdict.kind] += 1
                if verdict.kind == "unsupported":
                    tally.unsupported[verdict.message] += 1
                elif verdict.failed:
                    tally.last_failure[self._label(cell)] = probe.in_brief(verdict)


def _gravity(verdict: Verdict) -> tuple[bool, bool]:
    return verdict.failed, verdict.kind != "unsupported"
