"""A campaign: hands work to a pool of runners, and files what comes back."""

import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import reduce
from operator import or_
from queue import Empty, SimpleQueue
from uuid import uuid4

from difftest.campaign.backlog import Backlog
from difftest.campaign.dispatch import perform
from difftest.campaign.health import Health
from difftest.campaign.known import Known
from difftest.campaign.pacing import Cursor, Pacing
from difftest.campaign.plan import Plan, generator_options
from difftest.campaign.pool import ClusterPool, LocalPool, Pending, Pool
from difftest.campaign.probe import require_baselines
from difftest.campaign.steering import Odds
from difftest.campaign.summary import CellCount, Summary
from difftest.campaign.work import Batch, Checkup, Knowledge, Report, Suspect, Work
from difftest.corpus import store
from difftest.engine.cells import takes_bin
from difftest.engine.problem import Problem, scratch_problem
from difftest.engine.timings import Timings
from difftest.errors import UserError
from difftest.files import require_writable

_OVERTIME = 1.06
"""Investigations go on this far past the time limit, so that the last failures get explained."""
_LAST_REPORT = 1.09
"""Runners that the overtime stopped have until then to hand in what they had seen."""
_HEAD_START_SECONDS = 120.0
"""Investigation gets its share of this time in advance, since at first every failure is new."""
_TIMEOUTS_FOR_A_HANG = 25
"""Filing a hang takes about five timeouts, in which an explorer would meet several other faults."""
_MOST_ERRORS = 5
_TICK_SECONDS = 0.2


def _is_aside(work: Work) -> bool:
    """Such work is mostly waiting for hangs, so it runs beside the pool's slots."""
    if isinstance(work, Suspect):
        return work.waits
    return isinstance(work, Checkup) or work.aside


class Campaign:
    """Raises UserError from the start if the plan or the corpus is bad."""

    def __init__(self, plan: Plan, started: float | None = None) -> None:
        for folder in (store.REGRESSIONS, store.PENDING):
            require_writable(plan.corpus / folder, is_folder=True)
        self.plan, self.cells = plan, plan.rig.cells()
        require_baselines(plan.rig, (cell.backend for cell in self.cells))
        self._started = started or time.monotonic()
        options = generator_options(plan.stream.options, self.cells)
        self.languages = {c.backend.label: own for c, own in zip(self.cells, options, strict=True)}
        language = reduce(or_, (own.subset for own in options))
        self.summary = Summary([CellCount.of(cell) for cell in self.cells], plan.stream, language)
        self._known = Known(plan.corpus / store.REGRESSIONS)
        self.summary.unreadable = self._known.unreadable
        self._health, self._timings, self._odds = Health(self.summary), Timings(), Odds()
        self._backlog = Backlog(plan, self.cells, self.summary, self._health.vector_limits)
        streams = zip(self.cells, map(options.index, options), strict=True)
        self._pacing = Pacing(plan, [Cursor(cell.backend.label, at) for cell, at in streams])
        self._running: dict[Pending, Work] = {}
        self._finished: SimpleQueue[Pending] = SimpleQueue()
        self._investigating_seconds = 0.0

    def interrupt(self) -> None:
        """Safe in a signal handler. `run` returns soon after, with everything saved."""
        self.summary.interrupted = True

    def run(self, show: Callable[[Summary], None] = lambda summary: None) -> Summary:
        """Whatever ends it early is in the summary, so that no report of it looks clean."""
        plan, name, cpu_before, summary = self.plan, uuid4().hex, time.process_time(), self.summary
        try:
            try:
                pool = (
                    ClusterPool(name, plan.scheduler)
                    if plan.scheduler
                    else LocalPool(name, plan.rig.jobs)
                )
                with closing(pool):
                    self._loop(pool, show)
            finally:
                self._save_what_is_left()
        except UserError as error:
            summary.add_problem(Problem("", "host", str(error)))
        except Exception:
            summary.errors.append(f"in the campaign: {traceback.format_exc()}")
        summary.spent.total += time.process_time() - cpu_before
        summary.seconds = self._elapsed
        summary.unfinished = max(self._lags())
        if not (summary.interrupted or summary.errors or summary.has_problem("")):
            self._health.close(self._long_stalled())
        return summary

    def _save_what_is_left(self) -> None:
        for work in self._running.values():
            if isinstance(work, Suspect):
                self._backlog.abandon(work)
        self._backlog.close()

    def _lags(self) -> list[int]:
        """For each cell, the programs of its stream that it has given no verdict on."""
        cells = zip(self._pacing.cursors, self.summary.cells, strict=True)
        return [self._pacing.front(at.stream) - cell.programs - cell.left_out for at, cell in cells]

    def _long_stalled(self) -> list[str]:
        """Backends that finished nothing in the second half of a campaign that ran out of time."""
        stalls = ((cursor.backend, cursor.stalled_since) for cursor in self._pacing.cursors)
        return [
            backend
            for backend, since in stalls
            if since is not None and since < self._elapsed / 2 and self._left() <= 0
        ]

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def _left(self, stretch: float = 1.0) -> float:
        return (self.plan.seconds or float("inf")) * stretch - self._elapsed

    def _loop(self, pool: Pool, show: Callable[[Summary], None]) -> None:
        summary = self.summary
        while (
            not summary.interrupted
            and len(summary.errors) < _MOST_ERRORS
            and self._left(_LAST_REPORT) > 0
        ):
            slots = pool.slots()
            while self._left(_OVERTIME) > 0 and (work := self._choose(slots)):
                self._submit(pool, work)
            if not self._running and not self._may_resume():
                return
            with suppress(Empty):
                self._collect(self._finished.get(timeout=_TICK_SECONDS))
            summary.seconds = self._elapsed
            show(summary)

    def _may_resume(self) -> bool:
        """Whether to wait, with nothing to do, until a stopped backend is tried again."""
        timed = self.plan.seconds is not None and self._left() > 0
        everything = self._health.held == {cell.backend for cell in self.summary.cells}
        return timed and everything and self._health.worth_waiting_for()

    def _submit(self, pool: Pool, work: Work) -> None:
        health = self._health
        knowledge = Knowledge(
            self._known.patterns,
            self._timings,
            health.vetted,
            dict(health.vector_limits),
            self._odds.chances(),
            self._defers_hangs(),
        )
        arguments = self.plan, self._left(_OVERTIME), knowledge, work
        pending = pool.submit(perform, arguments, _is_aside(work))
        self._running[pending] = work
        pending.add_done_callback(self._finished.put)

    def _defers_hangs(self) -> bool:
        """Only once there is a new finding, so that a hang never hides behind exit status 0."""
        is_short = self._left() < _TIMEOUTS_FOR_A_HANG * self.plan.rig.timeout
        return is_short and any(sighting.new for sighting in self.summary.findings)

    def _choose(self, slots: int) -> Work | None:
        """One checkup, and one other piece of work that is aside, take up no slot."""
        checkups = sum(isinstance(work, Checkup) for work in self._running.values())
        aside = sum(map(_is_aside, self._running.values())) - checkups
        free = len(self._running) - min(checkups, 1) - min(aside, 1) < slots
        work: Work | None = self._checkup() if not checkups else None
        if work is None and (not aside or (free and aside < slots * self._pacing.share_behind)):
            work = self._aside_work(slots)
        if work is None and free:
            work = self._main_work(slots) or self._checkup() or self._aside_work(slots)
        return work

    def _checkup(self) -> Checkup | None:
        goes_on = any(isinstance(work, Batch) for work in self._running.values())
        only_urgent = self._left() <= 0 or not (goes_on or self._may_resume())
        return self._health.take_checkup(self._elapsed, only_urgent)

    def _aside_work(self, slots: int) -> Suspect | Batch | None:
        held = self._health.held
        suspect = self._backlog.take(waits=True, held=held) if self.plan.reduce_share else None
        return suspect or self._pacing.next(self._left(), slots, aside=True, held=held)

    def _main_work(self, slots: int) -> Suspect | Batch | None:
        backlog, share, held = self._backlog, self.plan.reduce_share, self._health.held
        # A backend that fails nearly everything is stopped, and its failures still want explaining.
        unfit = {label for label in held if not self._health.fails_on_programs(label)}
        owed = share * self._elapsed * slots - self._investigating_seconds
        may_investigate = owed + share * _HEAD_START_SECONDS > 0
        if may_investigate and (suspect := backlog.take(waits=False, held=unfit)):
            return suspect
        # With the head start, leftovers could keep a short campaign from running any program.
        if owed > 0 and self.summary.programs and (suspect := backlog.take_leftover(held)):
            return suspect
        if batch := self._pacing.next(self._left(), slots, held=held):
            return batch
        # Runners with no batch to run may as well investigate, while there is a limit to end it.
        if may_investigate or self.plan.seconds is not None:
            return backlog.take(waits=None, held=unfit) or backlog.take_leftover(held)
        return None

    def _collect(self, pending: Pending) -> None:
        work, health, now = self._running[pending], self._health, self._elapsed
        report = self._report_of(pending, work)
        self.summary.spent.add(report.spent)
        self._timings = self._timings.joined(report.timings)
        is_known = self._file(report)
        del self._running[pending]  # Not before: a suspect that could not be filed stays pending.
        match work:
            case Batch():
                self._count(work, report)
            case Checkup():
                self._after_checkup(work.backend, report)
            case Suspect():
                health.after_work(report, now)
                self._investigating_seconds += 0 if work.waits else report.seconds
                self._backlog.settle(work, report)
                if work.is_probe:
                    label = self.summary.cells[work.cell].backend
                    health.after_probe_case(label, is_known, disproved=bool(report.unstable))

    def _report_of(self, pending: Pending, work: Work) -> Report:
        try:
            report: Report = pending.result()
        except UserError:
            raise
        except Exception as error:
            if full := scratch_problem():
                raise UserError(full) from error
            what = work.unreduced.name if isinstance(work, Suspect) else work
            self.summary.errors.append(f"on {what}: {''.join(traceback.format_exception(error))}")
            report = Report(unfinished=True)
        return report

    def _file(self, report: Report) -> bool:
        """Files its finding and counts its repeats. Says whether none of them is news."""
        if report.confirmed:
            self._known.file(report.confirmed)
            report.repeats[report.confirmed.fingerprint] += report.confirmed.hits
        self._known.learn(report.patterns)
        self.summary.in_baseline += report.in_baseline
        sightings = []
        for fingerprint, hits in report.repeats.items():
            sighting = self._known.sighting(fingerprint)
            assert sighting is not None
            if not sighting.hits:
                # The baseline is right, so the gate stays shut even once the corpus holds the case.
                record = sighting.record
                if self.plan.rig.baseline and takes_bin(record.cell.backend):
                    sighting.new = not record.details.get("muted")
                sighting.seconds = self._elapsed
                self.summary.findings.append(sighting)
            sighting.hits += hits
            sightings.append(sighting)
        return bool(sightings or report.in_baseline) and not any(
            sighting.new for sighting in sightings
        )

    def _count(self, batch: Batch, report: Report) -> None:
        now = self._elapsed
        self._pacing.finish(batch, report, now)
        self._health.after_work(report, now)
        self._odds.add(report.odds)
        if report.tally:
            self.summary.add(report.tally)
            for fault, runs in report.tally.avoided.items():
                sighting = self._known.sighting(fault)
                assert sighting is not None
                self.summary.avoided[sighting.path] += runs
            self._health.after_batch(batch, report.tally, now)
        for suspect in report.suspects:
            self._backlog.add(suspect)
        for case in report.overdue:
            self._backlog.keep(case, slow=True)

    def _after_checkup(self, label: str, report: Report) -> None:
        was_stopped = self._health.is_stopped(label)
        if self._health.after_checkup(label, report, self._elapsed):
            self._backlog.add(report.suspects[0])
        if report.unstable and not was_stopped:
            self._backlog.keep(report.unstable)
        if was_stopped and label not in self._health.held:
            self._pacing.skip_ahead(label)
