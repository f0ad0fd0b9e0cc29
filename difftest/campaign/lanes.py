"""Where a campaign's work runs: in processes on this host, or on a Dask cluster."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Protocol
from uuid import uuid4

import psutil

from difftest.engine.worker import Worker
from difftest.errors import UserError

_lanes: dict[tuple[str, int], Worker] = {}
"""By campaign and thread. A lane is a process, so that threads share no interpreter."""
_ended: set[str] = set()
_lock = threading.Lock()


def in_lane(campaign: str, function: Callable[..., Any], *arguments: Any) -> Any:
    key = (campaign, threading.get_ident())
    with _lock:
        if campaign in _ended:
            raise RuntimeError("the campaign has ended")
        if key not in _lanes:
            _lanes[key] = Worker()
        lane = _lanes[key]
    return lane.call(function, *arguments)


def end_lanes(campaign: str) -> None:
    """Stop whatever the campaign's lanes are doing, and wait until their workers are gone too."""
    with _lock:
        _ended.add(campaign)
        lanes = [_lanes.pop(key) for key in list(_lanes) if key[0] == campaign]
    family = [process for lane in lanes for process in lane.processes()]
    for lane in lanes:
        lane.stop()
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


class Lanes(Protocol):
    def slots(self) -> int: ...
    def submit(self, function: Callable[..., Any], *arguments: Any) -> Pending: ...
    def close(self) -> None: ...


class LocalLanes:
    def __init__(self, campaign: str, jobs: int) -> None:
        self._campaign, self._jobs, self._threads = campaign, jobs, ThreadPoolExecutor(jobs)

    def slots(self) -> int:
        return self._jobs

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Pending:
        return self._threads.submit(in_lane, self._campaign, function, *arguments)

    def close(self) -> None:
        end_lanes(self._campaign)
        self._threads.shutdown(cancel_futures=True)


class ClusterLanes:
    """One lane for each thread of each Dask worker. Dask runs a lost worker's tasks again."""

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

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Pending:
        # In a partial, since Dask would search plain arguments for tasks of its own.
        task = partial(in_lane, self._campaign, function, *arguments)
        future: Pending = self._client.submit(task, key=f"difftest-{uuid4().hex}")
        return future

    def close(self) -> None:
        self._client.run(end_lanes, self._campaign, on_error="ignore")
        self._client.close()
