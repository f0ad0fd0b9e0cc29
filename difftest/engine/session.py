"""Runs trials in cells, in batches, and pins each crash or hang on the program that caused it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Any, Self, TypeVar

from difftest.engine.backend import Backend, BatchError, Blame, Job, Memory, Options, Outcome
from difftest.engine.cells import AnyBackend, Cell
from difftest.engine.layout import LayoutError
from difftest.engine.memo import with_memo
from difftest.engine.problem import ProblemError, backend_code, problem_of
from difftest.engine.timings import Timings
from difftest.engine.trial import Trial, verdict_of
from difftest.engine.verdict import Verdict
from difftest.engine.worker import Worker, WorkerError
from difftest.ir.features import refusal
from difftest.ir.module import Module
from difftest.ir.program import Program, walk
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


class StallError(Exception):
    """Finding out what is wrong with a batch would keep other cells waiting."""


@dataclass(eq=False)
class Task:
    """One program's compile. Cells whose pipelines lower a program alike share it."""

    cell: Cell
    trial: Trial
    subject: Any = None
    job: Job[Any] | None = None
    """None if the program never reaches the backend."""
    outcome: Verdict | ProblemError | None = None
    suspected: bool = False
    """It outlasted its learned timeout, which is shorter than the session's."""

    @property
    def verdict(self) -> Verdict:
        if isinstance(self.outcome, ProblemError):
            raise self.outcome
        assert self.outcome is not None
        return self.outcome


def widest_vector(subject: IR) -> int:
    """In bits."""
    bodies = subject.kernels if isinstance(subject, Module) else [subject]
    values = (v for body in bodies for op in walk(body.ops) for v in (*op.operands, *op.results))
    return max(
        (v.type.count * v.type.bits for v in values if v.type.container == "vector"), default=0
    )


class Session:
    """Keeps one warm worker for each backend. `batch` bounds the programs in one compile."""

    def __init__(
        self,
        timeout: float = DEFAULT_TIMEOUT,
        batch: int = DEFAULT_BATCH,
        memory_mb: int = DEFAULT_MEMORY_MB,
    ) -> None:
        self.timeout, self.batch, self.memory_mb = timeout, batch, memory_mb
        self.deadline = inf
        """On the clock of `time.monotonic`."""
        self.timings = Timings()
        self.vector_limits: dict[AnyBackend, int] = {}
        """A program with a vector of so many bits, or more, is unsupported on that backend."""
        self.overdue: Sequence[Task] = ()
        """What the deadline cut short after it had outlasted its learned timeout."""
        self._hasty, self._patience, self._has_memo = False, 1.0, False
        self._workers: dict[str, Worker] = {}
        self._served: Counter[str] = Counter()
        self._tried: Counter[str] = Counter()
        self._fatal: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.keep_workers(0)

    def keep_workers(self, most: int) -> None:
        """Close the others, which have been idle longest."""
        while len(self._workers) > most:
            self._close_worker(next(iter(self._workers)))

    def rest(self, backend: AnyBackend) -> None:
        """Keep only the supervisor of this backend's worker, which is the slow part to start."""
        self.refresh(backend)
        for key in self._workers.keys() - {backend.worker_key}:
            self._close_worker(key)

    def _close_worker(self, key: str) -> None:
        self._workers.pop(key).close()
        del self._served[key]

    @contextmanager
    def hasty(self, hasty: bool = True, patience: float = 1.0) -> Iterator[None]:
        """Within it that share of the learned timeouts applies, so `timeout` is a suspicion."""
        before, self._hasty, self._patience = (self._hasty, self._patience), hasty, patience
        try:
            yield
        finally:
            self._hasty, self._patience = before

    @contextmanager
    def with_memo(self) -> Iterator[None]:
        """Within it a worker runs a tool only once on the same input."""
        before, self._has_memo = self._has_memo, True
        try:
            yield
        finally:
            self._has_memo = before

    def learned_timeout(self, cell: Cell) -> float:
        return min(self.timeout, self.timings.limit([cell]))

    def run(self, cells: Sequence[Cell], trials: Sequence[Trial]) -> list[list[Verdict]]:
        """The verdicts by cell, then by trial. Raises ProblemError."""
        verdicts = iter(self.run_pairs([(cell, trial) for cell in cells for trial in trials]))
        return [[next(verdicts) for _ in trials] for _ in cells]

    def run_pairs(self, pairs: Sequence[tuple[Cell, Trial]]) -> list[Verdict]:
        tasks = self.plan(pairs)
        self.settle(tasks)
        return [task.verdict for task in tasks]

    def verdict(self, cell: Cell, trial: Trial) -> Verdict:
        return self.run([cell], [trial])[0][0]

    def plan(self, pairs: Sequence[tuple[Cell, Trial]]) -> list[Task]:
        """A task for each pair, lowered and translated."""
        planned: dict[tuple[AnyBackend, Trial], list[Task]] = {}
        return [
            self._plan(cell, trial, planned.setdefault((cell.backend, trial), []))
            for cell, trial in pairs
        ]

    def settle(self, tasks: Sequence[Task], may_stall: bool = False) -> None:
        """Give each task its outcome. Those that have one keep it if this raises.

        With `may_stall`, raises StallError on a timeout, and when crashes have taken too long.
        """
        waiting = [task for task in dict.fromkeys(tasks) if task.outcome is None]
        for backend in dict.fromkeys(task.cell.backend for task in waiting):
            own = [task for task in waiting if task.cell.backend is backend]
            allowance = self.timings.limit([task.cell for task in own]) if may_stall else inf
            for chunk in self._chunks(own):
                start = time.monotonic()
                if self._settle(chunk, start + allowance):
                    allowance -= time.monotonic() - start

    def cancel(self) -> None:
        """From another thread: make the work in flight end with OutOfTimeError."""
        self.deadline = -inf
        for worker in list(self._workers.values()):
            worker.interrupt()

    def evidence(self, cell: Cell, trial: Trial, verdict: Verdict) -> "CaseEvidence":
        """For a failure that the backend, and not a pass or the layout, gave."""
        return CaseEvidence(self, self._plan(cell, trial, []), verdict)

    def blame(self, cell: Cell, trial: Trial, verdict: Verdict) -> Blame:
        """The backend's own, or just its name if one of its experiments crashes or hangs."""
        evidence = self.evidence(cell, trial, verdict)
        try:
            with backend_code(cell.backend.label, WorkerError, OutOfTimeError):
                return cell.backend.blame(evidence)
        except WorkerError:
            return Backend.blame(cell.backend, evidence)

    def refresh(self, backend: AnyBackend) -> None:
        """Give the backend's next job a worker that has run nothing."""
        if backend.worker_key in self._workers:
            self._workers[backend.worker_key].restart()
            self._served[backend.worker_key] = 0

    def call(
        self, backend: AnyBackend, timeout: float, function: Callable[..., Result], *arguments: Any
    ) -> Result:
        left = self._time_left()
        if not backend.isolated:
            return function(*arguments)
        key, modules = backend.worker_key, (type(backend).__module__, *backend.preload)
        if key not in self._workers:
            self._workers[key] = Worker(backend.environment, modules, self.memory_mb << 20)
        worker = self._workers[key] = self._workers.pop(key)  # The last is the latest used.
        if self._has_memo:
            function, arguments = with_memo, (function, *arguments)
        try:
            return worker.call(function, *arguments, timeout=min(timeout, left))
        except WorkerError as error:
            if error.kind == "timeout" and left < timeout:
                raise OutOfTimeError from None
            raise

    def _time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError
        return left

    def _plan(self, cell: Cell, trial: Trial, planned: list[Task]) -> Task:
        self._time_left()
        task, backend = Task(cell, trial), cell.backend
        try:
            task.subject = trial.lowering.through(cell.passes(trial.seed))
            for alike in planned:
                if alike.subject == task.subject:
                    return alike
            with backend_code(backend.label, UnsupportedError):
                self._require_support(backend, task.subject)
            inputs: Sequence[Any] = trial.inputs(task.subject)
            options = cell.options(trial.seed)
            with backend_code(backend.label, UnsupportedError):
                task.job = Job(backend.translate(task.subject, options), options, inputs)
            planned.append(task)
        except UnsupportedError as error:
            task.outcome = Verdict("unsupported", str(error))
        except (PassError, LayoutError) as error:
            task.outcome = verdict_of(error)
        except ProblemError as error:
            task.outcome = error
        return task

    def _require_support(self, backend: AnyBackend, subject: IR) -> None:
        if reason := refusal(backend.label, subject, backend.accepts) or backend.unsupported(
            subject
        ):
            raise UnsupportedError(reason)
        limit = self.vector_limits.get(backend)
        if limit and widest_vector(subject) >= limit:
            raise UnsupportedError(f"{backend.label} fails on any vector of {limit} bits or more")

    def _chunks(self, tasks: list[Task]) -> Iterator[list[Task]]:
        """A cell that often crashes gets small batches, so that each crash wastes little."""
        chunk: list[Task] = []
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

    def _settle(self, tasks: list[Task], stall_at: float) -> bool:
        """Says whether the batch had to be taken apart."""
        stop = self._attempt(tasks)
        if isinstance(stop, Verdict) and stop.ending == "SIGKILL":
            # A person or the kernel sent it, and perhaps for another process's sake.
            stop = self._attempt(tasks)
        if stop is None:
            return False
        if isinstance(stop, ProblemError) and stop.problem.owner == "host":
            raise stop
        hung = _is_timeout(stop)
        if stall_at < inf and (hung or time.monotonic() > stall_at):
            raise StallError
        if len(tasks) == 1:
            task = tasks[0]
            task.outcome = stop
            task.suspected = hung and self._hasty and self.learned_timeout(task.cell) < self.timeout
            self._fatal[str(task.cell)] += 1
            return True
        # Halving would wait out a hang once for each level.
        for part in [[task] for task in tasks] if hung else _halves(tasks):
            self._settle(part, stall_at)
        # Wrong values alone do not explain why the whole batch stopped.
        if not any(map(_stopped, tasks)):
            self._blame_batch(tasks, stop)
        return True

    def _blame_batch(self, tasks: list[Task], stop: Verdict | ProblemError) -> None:
        """Every program has run alone, so it is their company that fails."""
        if _is_timeout(stop):
            # Only --timeout can tell a hang from a busy host, and it is least for a small batch.
            with self.hasty():
                while len(tasks) > 3 and (half := next(filter(self._hangs, _halves(tasks)), None)):
                    tasks = half
            with self.hasty(False):
                if (again := self._attempt(list(map(replace, tasks)))) is None:
                    return
            stop = again
        seeds = tuple(task.trial.seed for task in tasks)
        if passed := next((task for task in tasks if not task.verdict.failed), None):
            passed.outcome = replace(stop, batch=seeds) if isinstance(stop, Verdict) else stop

    def _hangs(self, tasks: list[Task]) -> bool:
        return _is_timeout(self._attempt(list(map(replace, tasks))))

    def _attempt(self, tasks: list[Task]) -> Verdict | ProblemError | None:
        """Give each task its verdict, or return what stopped the whole batch."""
        backend, cells = tasks[0].cell.backend, [task.cell for task in tasks]
        ceiling, learned = self.timeout * (1 + (len(tasks) - 1) / 32), self.timings.limit(cells)
        timeout = min(ceiling, learned * self._patience if self._hasty else inf)
        start = time.monotonic()
        try:
            outcomes = list(self.call(backend, timeout, backend.run, [task.job for task in tasks]))
            if len(outcomes) != len(tasks):
                raise ValueError(f"run gave {len(outcomes)} results for {len(tasks)} jobs")
            verdicts = [
                task.trial.judge(task.subject, outcome, backend.compile_only)
                for task, outcome in zip(tasks, outcomes, strict=True)
            ]
        except OutOfTimeError:
            self.overdue = tasks if time.monotonic() - start > learned else self.overdue
            raise
        except WorkerError as error:
            return verdict_of(error)
        except BatchError as error:
            verdicts = [verdict_of(error.fault)]
            if len(tasks) > 1:
                self._tend(backend, verdicts)
                return verdicts[0]
        except (Exception, SystemExit) as error:
            self.refresh(backend)
            return problem_of(backend.label, error)
        if worker := self._workers.get(backend.worker_key):
            if all(verdict.kind != "timeout" for verdict in verdicts):
                self.timings.record(cells, worker.seconds)
            if len(tasks) == 1:
                verdicts = [replace(verdicts[0], log=worker.log())]
        for task, verdict in zip(tasks, verdicts, strict=True):
            task.outcome = verdict
        self._tend(backend, verdicts)
        return None

    def _tend(self, backend: AnyBackend, verdicts: Sequence[Verdict]) -> None:
        """Replace the backend's worker if it is worn out or cannot be trusted."""
        if worker := self._workers.get(backend.worker_key):
            self._served[backend.worker_key] += len(verdicts)
            worn = self._served[backend.worker_key] >= backend.jobs_per_worker
            # Wrong code may have written anywhere, and a GPU's context does not outlive a fault.
            damaged = any(verdict.stray_write or verdict.kind == "crash" for verdict in verdicts)
            if worn or damaged or worker.memory() > _LEAKED_BYTES:
                self.refresh(backend)


def _halves(tasks: list[Task]) -> list[list[Task]]:
    return [tasks[: len(tasks) // 2], tasks[len(tasks) // 2 :]]


def _is_timeout(outcome: Verdict | ProblemError | None) -> bool:
    return isinstance(outcome, Verdict) and outcome.kind == "timeout"


def _stopped(task: Task) -> bool:
    outcome = task.outcome
    return not isinstance(outcome, Verdict) or (outcome.failed and outcome.observed is None)


class CaseEvidence:
    """The engine's side of `backend.Evidence`."""

    def __init__(self, session: Session, task: Task, verdict: Verdict) -> None:
        assert task.job is not None, task.outcome
        self._session, self._task = session, task
        self.case, self.expected, self.verdict = task.trial.case, task.trial.expected, verdict
        self.subject: Any = task.subject
        self.job = task.job

    def retry(self, options: Options) -> Verdict:
        merged = {**self.job.options, **options}
        code = self._task.cell.backend.translate(self.subject, merged)
        task = replace(self._task, job=Job(code, merged, self.job.inputs))
        task.outcome = self._session._attempt([task]) or task.outcome
        return task.verdict

    def judge(self, outcome: Outcome) -> Verdict:
        return self._task.trial.judge(self.subject, outcome, self._task.cell.backend.compile_only)

    def isolated(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return self._session.call(
            self._task.cell.backend, self._session.timeout, function, *arguments
        )

    def restart(self) -> str:
        backend = self._task.cell.backend
        worker = self._session._workers.get(backend.worker_key)
        log = worker.log() if worker else ""
        self._session.refresh(backend)
        return log

    def judge_program(self, program: Program) -> Verdict:
        return self._task.trial.judge_stage("the pass", program)

    def wanted(self, group: int) -> tuple[Memory, Memory]:
        assert isinstance(self.subject, Module)
        arena = self._task.trial.arenas(self.subject)[group]
        return arena.wanted, arena.counts
