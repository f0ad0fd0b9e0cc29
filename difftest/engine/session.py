"""Runs trials in cells, in batches, and pins each crash or hang on the program that caused it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import Any, Self, TypeVar

from difftest.engine.backend import Backend, BatchError, Blame, Job, Memory, Options
from difftest.engine.cells import AnyBackend, Cell
from difftest.engine.layout import LayoutError
from difftest.engine.trial import Trial, verdict_of
from difftest.engine.verdict import Verdict
from difftest.engine.worker import Worker, WorkerError
from difftest.ir.module import Module
from difftest.passes.lower import PassError
from difftest.passes.rewrite import IR, UnsupportedError

Result = TypeVar("Result")

DEFAULT_TIMEOUT = 20.0
DEFAULT_BATCH = 64
DEFAULT_MEMORY_MB = 4096
_LEAKED_BYTES = 600 * 2**20
"""A worker that still holds this much between batches is replaced."""


class OutOfTimeError(Exception):
    """The session's deadline passed before the work was done."""


@dataclass(eq=False)
class _Task:
    """One compile. Cells whose pipelines lower a program alike share it."""

    cell: Cell
    trial: Trial
    subject: IR
    job: Job[Any]
    verdict: Verdict = field(init=False)


class Session:
    """Keeps one warm worker for each backend. `batch` bounds the programs in one compile."""

    def __init__(
        self,
        timeout: float = DEFAULT_TIMEOUT,
        batch: int = DEFAULT_BATCH,
        memory_mb: int = DEFAULT_MEMORY_MB,
    ) -> None:
        self.timeout, self.batch, self.memory_mb = timeout, batch, memory_mb
        self.deadline = float("inf")
        """On the clock of `time.monotonic`."""
        self._workers: dict[str, Worker] = {}
        self._served: Counter[str] = Counter()
        self._tried: Counter[str] = Counter()
        self._fatal: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def run(self, cells: Sequence[Cell], trials: Sequence[Trial]) -> list[list[Verdict]]:
        """The verdicts by cell, then by trial."""
        verdicts = iter(self.run_pairs([(cell, trial) for cell in cells for trial in trials]))
        return [[next(verdicts) for _ in trials] for _ in cells]

    def run_pairs(self, pairs: Sequence[tuple[Cell, Trial]]) -> list[Verdict]:
        planned: dict[tuple[AnyBackend, Trial], list[_Task]] = {}
        items = [
            self._plan(cell, trial, planned.setdefault((cell.backend, trial), []))
            for cell, trial in pairs
        ]
        tasks = dict.fromkeys(item for item in items if isinstance(item, _Task))
        for backend in dict.fromkeys(cell.backend for cell, _ in pairs):
            for chunk in self._chunks([task for task in tasks if task.cell.backend is backend]):
                self._settle(chunk)
        return [item.verdict if isinstance(item, _Task) else item for item in items]

    def cancel(self) -> None:
        """From another thread: make the work in flight end with OutOfTimeError."""
        self.deadline = float("-inf")
        for worker in list(self._workers.values()):
            worker.interrupt()

    def verdict(self, cell: Cell, trial: Trial) -> Verdict:
        return self.run([cell], [trial])[0][0]

    def evidence(self, cell: Cell, trial: Trial, verdict: Verdict) -> "CaseEvidence":
        """For a failure that the backend, and not a pass or the layout, gave."""
        task = self._plan(cell, trial, [])
        assert isinstance(task, _Task), task
        return CaseEvidence(self, task, verdict)

    def blame(self, cell: Cell, trial: Trial, verdict: Verdict) -> Blame:
        """The backend's own, or just its name if one of its experiments crashes or hangs."""
        evidence = self.evidence(cell, trial, verdict)
        try:
            return cell.backend.blame(evidence)
        except WorkerError:
            return Backend.blame(cell.backend, evidence)

    def refresh(self, backend: AnyBackend) -> None:
        """Give the backend's next job a worker that has run nothing."""
        if backend.resolved in self._workers:
            self._workers[backend.resolved].restart()
            self._served[backend.resolved] = 0

    def call(
        self, backend: AnyBackend, timeout: float, function: Callable[..., Result], *arguments: Any
    ) -> Result:
        left = self._time_left()
        if not backend.isolated:
            return function(*arguments)
        if backend.resolved not in self._workers:
            preload = (type(backend).__module__, *backend.preload)
            self._workers[backend.resolved] = Worker(
                backend.environment, preload, self.memory_mb << 20
            )
        try:
            return self._workers[backend.resolved].call(
                function, *arguments, timeout=min(timeout, left)
            )
        except WorkerError as error:
            if error.kind == "timeout" and left < timeout:
                raise OutOfTimeError from None
            raise

    def _time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError
        return left

    def _plan(self, cell: Cell, trial: Trial, planned: list[_Task]) -> _Task | Verdict:
        self._time_left()
        try:
            subject = trial.lowering.through(cell.passes(trial.seed))
            for task in planned:
                if task.subject == subject:
                    return task
            if reason := cell.backend.unsupported(subject):
                return Verdict("unsupported", reason)
            inputs: Sequence[Any] = trial.inputs(subject)
        except UnsupportedError as error:
            return Verdict("unsupported", str(error))
        except (PassError, LayoutError) as error:
            return verdict_of(error)
        options = cell.options(trial.seed)
        job = Job(cell.backend.translate(subject, options), options, inputs)
        planned.append(_Task(cell, trial, subject, job))
        return planned[-1]

    def _chunks(self, tasks: list[_Task]) -> Iterator[list[_Task]]:
        """A cell that often crashes gets small batches, so that each crash wastes little."""
        chunk: list[_Task] = []
        load = 0.0
        for task in tasks:
            name = str(task.cell)
            self._tried[name] += 1
            # A batch of k costs overhead / k a program, and its crashes waste about rate * k.
            rate = self._fatal[name] / self._tried[name]
            share = max(1 / self.batch, sqrt(rate / task.cell.backend.overhead))
            if chunk and load + share > 1 + 1e-9:
                yield chunk
                chunk, load = [], 0.0
            chunk.append(task)
            load += share
        if chunk:
            yield chunk

    def _settle(self, tasks: list[_Task]) -> None:
        fault = self._attempt(tasks)
        if fault is None:
            return
        if len(tasks) == 1:
            tasks[0].verdict = fault
            self._fatal[str(tasks[0].cell)] += 1
            return
        # Halving would wait out a hang once for each level.
        half = len(tasks) // 2
        parts = [[t] for t in tasks] if fault.kind == "timeout" else [tasks[:half], tasks[half:]]
        for part in parts:
            self._settle(part)
        # Wrong values alone do not explain why the whole batch stopped.
        explained = any(task.verdict.failed and task.verdict.observed is None for task in tasks)
        passed = [task for task in tasks if not task.verdict.failed]
        if passed and not explained and fault.kind != "timeout":
            passed[0].verdict = replace(fault, batch=tuple(task.trial.seed for task in tasks))

    def _attempt(self, tasks: list[_Task]) -> Verdict | None:
        """Give each task its verdict, or return what stopped the whole batch."""
        backend = tasks[0].cell.backend
        timeout = self.timeout * (1 + (len(tasks) - 1) / 32)
        try:
            outcomes = self.call(backend, timeout, backend.run, [task.job for task in tasks])
        except WorkerError as error:
            return verdict_of(error)
        except BatchError as error:
            outcomes = [error.fault]
            if len(tasks) > 1:
                return verdict_of(error.fault)
        worker = self._workers.get(backend.resolved)
        for task, outcome in zip(tasks, outcomes, strict=True):
            task.verdict = task.trial.judge(task.subject, outcome, backend.compile_only)
        if worker:
            if len(tasks) == 1:
                tasks[0].verdict = replace(tasks[0].verdict, log=worker.log())
            self._served[backend.resolved] += len(tasks)
            worn = self._served[backend.resolved] >= backend.jobs_per_worker
            # Wrong code may have written anywhere in the worker.
            strayed = any(t.verdict.stray_write for t in tasks)
            if worn or strayed or worker.memory() > _LEAKED_BYTES:
                self.refresh(backend)
        return None


class CaseEvidence:
    """The engine's side of `backend.Evidence`."""

    def __init__(self, session: Session, task: _Task, verdict: Verdict) -> None:
        self._session, self._task = session, task
        self.case, self.expected, self.verdict = task.trial.case, task.trial.expected, verdict
        self.subject: Any = task.subject
        self.job = task.job

    def retry(self, options: Options) -> Verdict:
        merged = {**self.job.options, **options}
        code = self._task.cell.backend.translate(self.subject, merged)
        task = _Task(
            self._task.cell, self._task.trial, self.subject, Job(code, merged, self.job.inputs)
        )
        return self._session._attempt([task]) or task.verdict

    def isolated(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self._session.call(
            self._task.cell.backend, self._session.timeout, function, *arguments
        )

    def restart(self) -> str:
        backend = self._task.cell.backend
        worker = self._session._workers.get(backend.resolved)
        log = worker.log() if worker else ""
        self._session.refresh(backend)
        return log

    def wanted(self, group: int) -> tuple[Memory, Memory]:
        assert isinstance(self.subject, Module)
        arena = self._task.trial.arenas(self.subject)[group]
        return arena.wanted, arena.counts
