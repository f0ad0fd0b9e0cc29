"""A campaign: hands batches and studies to lanes, and files what comes back."""

import time
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from uuid import uuid4

from difftest.campaign.backlog import Backlog
from difftest.campaign.known import Known
from difftest.campaign.lanes import ClusterLanes, Lanes, LocalLanes, Pending
from difftest.campaign.pacing import Pacing, Track
from difftest.campaign.plan import Plan, generator_options
from difftest.campaign.summary import CellCount, Summary
from difftest.campaign.work import Report, Suspect, perform
from difftest.corpus import store
from difftest.errors import UserError
from difftest.files import require_writable

_OVERTIME = 1.06
"""Studies may go on this far past the time limit, so that the last failures get explained."""
_LAST_REPORT = 1.09
"""Lanes that the overtime stopped have until then to hand in what they had seen."""
_HEAD_START_SECONDS = 120.0
"""Study gets its share of this time in advance, since at first every failure is new."""
_MOST_ERRORS = 5
_TICK_SECONDS = 0.2


class Campaign:
    """Raises UserError from the start if the plan or the corpus is bad."""

    def __init__(self, plan: Plan, started: float | None = None) -> None:
        for folder in (store.REGRESSIONS, store.PENDING):
            require_writable(plan.corpus / folder, is_folder=True)
        self.plan, self.cells = plan, plan.rig.cells()
        self._started = started or time.monotonic()
        options = generator_options(plan.stream.options, self.cells)
        self.summary = Summary(
            [CellCount.of(cell) for cell in self.cells], plan.stream.seed, options
        )
        self._known = Known(plan.corpus / store.REGRESSIONS)
        self._backlog = Backlog(plan, self.cells, self.summary)
        self._pacing = Pacing(plan, len(self.cells))
        self._running: dict[Pending, Suspect | tuple[Track, range]] = {}
        self._finished: SimpleQueue[Pending] = SimpleQueue()
        self._study_seconds = 0.0

    def interrupt(self) -> None:
        """Safe in a signal handler. `run` returns soon after, with everything saved."""
        self.summary.interrupted = True

    def run(self, show: Callable[[Summary], None] = lambda summary: None) -> Summary:
        plan, name, cpu_before = self.plan, uuid4().hex, time.process_time()
        lanes = (
            ClusterLanes(name, plan.scheduler)
            if plan.scheduler
            else LocalLanes(name, plan.rig.jobs)
        )
        try:
            with closing(lanes):
                self._loop(lanes, show)
        finally:
            for work in self._running.values():
                if isinstance(work, Suspect):
                    self._backlog.abandon(work)
                else:
                    self.summary.unfinished += len(work[1])
            self._backlog.close()
            self.summary.spent.total += time.process_time() - cpu_before
            self.summary.seconds = self._elapsed
        return self.summary

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def _left(self, stretch: float = 1.0) -> float:
        return (self.plan.seconds or float("inf")) * stretch - self._elapsed

    def _loop(self, lanes: Lanes, show: Callable[[Summary], None]) -> None:
        summary = self.summary
        while (
            not summary.interrupted
            and len(summary.errors) < _MOST_ERRORS
            and self._left(_LAST_REPORT) > 0
        ):
            slots = lanes.slots()
            while len(self._running) < slots and (work := self._choose(slots)):
                task = work if isinstance(work, Suspect) else (work[1], work[0].cells)
                pending = lanes.submit(
                    perform, self.plan, self._left(_OVERTIME), self._known.patterns, task
                )
                self._running[pending] = work
                pending.add_done_callback(self._finished.put)
            if not self._running:
                return
            with suppress(Empty):
                self._collect(self._finished.get(timeout=_TICK_SECONDS))
            summary.seconds = self._elapsed
            show(summary)

    def _choose(self, slots: int) -> Suspect | tuple[Track, range] | None:
        if self._left(_OVERTIME) <= 0:
            return None
        backlog, share = self._backlog, self.plan.reduce_share
        owed = share * self._elapsed * slots - self._study_seconds
        may_study = owed + share * _HEAD_START_SECONDS > 0
        if may_study and (suspect := backlog.take()):
            return suspect
        # With the head start, leftovers could keep a short campaign from running any program.
        if owed > 0 and self._pacing.programs and (suspect := backlog.take_leftover()):
            return suspect
        if batch := self._pacing.next(self._left(), slots):
            return batch
        # Lanes with no batch to run may as well study, while there is a limit to end it.
        if may_study or self.plan.seconds is not None:
            return backlog.take() or backlog.take_leftover()
        return None

    def _collect(self, pending: Pending) -> None:
        work, summary = self._running.pop(pending), self.summary
        try:
            report: Report = pending.result()
        except UserError:
            raise
        except Exception as error:
            programs = work.unreduced.name if isinstance(work, Suspect) else f"programs {work[1]}"
            summary.errors.append(f"on {programs}: {''.join(traceback.format_exception(error))}")
            report = Report(out_of_time=True)
        summary.spent.add(report.spent)
        if report.confirmed:
            self._known.file(report.confirmed)
            report.repeats[report.confirmed.signature] += report.confirmed.hits
        self._known.learn(report.patterns)
        for signature, hits in report.repeats.items():
            sighting = self._known.sighting(signature)
            assert sighting is not None
            if not sighting.hits:
                sighting.seconds = self._elapsed
                summary.findings.append(sighting)
            sighting.hits += hits
        if isinstance(work, Suspect):
            self._study_seconds += report.seconds
            self._backlog.settle(work, report)
            return
        for suspect in report.suspects:
            self._backlog.add(suspect)
        self._pacing.finish(work[0], len(work[1]) if report.tally else 0, report.seconds)
        if report.tally:
            summary.add(report.tally)
            summary.programs = self._pacing.programs
        else:
            summary.unfinished += len(work[1])
