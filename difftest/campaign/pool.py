"""Where a campaign's work runs: in processes on this host, or on a Dask cluster."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol
from uuid import uuid4

import psutil

from difftest.engine.worker import Worker, WorkerError
from difftest.errors import UserError

_EXTRA_THREADS = 2
"""For the work that runs aside."""


@dataclass
class _Runners:
    """One campaign's, in this process. Each is a process, so that they share no interpreter."""

    all: list[Worker] = field(default_factory=list)
    idle: list[Worker] = field(default_factory=list)
    ended: bool = False


_runners: defaultdict[str, _Runners] = defaultdict(_Runners)
_lock = threading.Lock()


def in_runner(campaign: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    with _lock:
        runners = _runners[campaign]
        if runners.ended:
            raise RuntimeError("the campaign has ended")
        if not runners.idle:
            runners.idle.append(Worker())
            runners.all += runners.idle
        runner = runners.idle.pop()
    try:
        return runner.call(function, *arguments)
    except WorkerError as error:
        if error.ending != "SIGKILL" or runners.ended:
            raise
        # A person or the kernel sent it. A runner writes nothing, so its work can be done again.
        return runner.call(function, *arguments)
    finally:
        with _lock:
            runners.idle.append(runner)


def aside_on_dask(work: Callable[[], Any]) -> Any:
    """Leaves the Dask worker's thread to other work."""
    import distributed

    distributed.secede()
    return work()


def end_runners(campaign: str) -> None:
    """Stop whatever the campaign's runners are doing, and wait until their workers are gone too."""
    with _lock:
        runners, _runners[campaign] = _runners[campaign], _Runners(ended=True)
        runners.ended = True
    family = [process for runner in runners.all for process in runner.processes()]
    for runner in runners.all:
        runner.stop()
    give_up = time.monotonic() + 5
    while any(map(_is_running, family)) and time.monotonic() < give_up:
        time.sleep(0.01)


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


class Pending(Protocol):
    def result(self) -> Any: ...
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...


class Pool(Protocol):
    def slots(self) -> int: ...
    def submit(
        self, function: Callable[..., Any], arguments: Sequence[Any], aside: bool
    ) -> Pending: ...
    def close(self) -> None: ...


class LocalPool:
    def __init__(self, campaign: str, jobs: int) -> None:
        self._campaign, self._jobs, self._threads = (
            campaign,
            jobs,
            ThreadPoolExecutor(jobs + _EXTRA_THREADS),
        )

    def slots(self) -> int:
        return self._jobs

    def submit(
        self, function: Callable[..., Any], arguments: Sequence[Any], aside: bool
    ) -> Pending:
        return self._threads.submit(in_runner, self._campaign, function, arguments)

    def close(self) -> None:
        end_runners(self._campaign)
        self._threads.shutdown(cancel_futures=True)


class ClusterPool:
    """One slot for each thread of each Dask worker. Dask runs a lost worker's tasks again."""

    def __init__(self, campaign: str, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UserError(
                "--scheduler needs Dask: in a clone, pip install '.[cluster]'"
            ) from None
        try:
            self._client = distributed.Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler answers at {address}: {error}") from None
        self._campaign = campaign

    def slots(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(
        self, function: Callable[..., Any], arguments: Sequence[Any], aside: bool
    ) -> Pending:
        # In a partial, since Dask would search plain arguments for tasks of its own.
        task = partial(in_runner, self._campaign, function, arguments)
        task = partial(aside_on_dask, task) if aside else task
        future: Pending = self._client.submit(task, key=f"difftest-{uuid4().hex}")
        return future

    def close(self) -> None:
        self._client.run(end_runners, self._campaign, on_error="ignore")
        self._client.close()
