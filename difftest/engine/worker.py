"""Calls functions in a process that may abort, hang or eat memory without harm to the caller."""

import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import psutil

from difftest.engine import cost
from difftest.engine.output import Output

Result = TypeVar("Result")

_START_SECONDS = 60
_POLL_SECONDS = 0.25
_POLLS_PER_SCAN = 4
"""Finding a worker's tools reads every process on the host, so it is done less often."""


class WorkerError(Exception):
    """The worker died or was stopped. `log` is what it wrote during the call.

    `ending` is a signal's name such as `SIGSEGV`, `exit N`, `memory` or `time`.
    """

    def __init__(
        self, kind: Literal["crash", "timeout"], cause: str, log: str, ending: str = ""
    ) -> None:
        super().__init__(kind, cause, log, ending)
        self.kind, self.cause, self.log, self.ending = kind, cause, log, ending

    def __str__(self) -> str:
        return f"{self.cause}\n{self.log}".strip()


class Worker:
    """A spawned supervisor (see `supervisor`), and the child of it that serves the calls."""

    def __init__(
        self,
        environment: Callable[[Path], Mapping[str, str]] = lambda scratch: {},
        preload: Sequence[str] = (),
        memory_limit: int | None = None,
    ) -> None:
        self._environment, self._preload, self._memory_limit = environment, preload, memory_limit
        self._child: tuple[psutil.Process, Connection] | None = None
        self._reported = cost.Cost()
        self._counted = 0.0
        self.seconds = 0.0
        """How long the last call that returned took, without the worker's own start."""
        self._spawn()

    def _spawn(self) -> None:
        self._scratch = scratch = Path(tempfile.mkdtemp(prefix="difftest-"))
        self._output = Output()
        self._control, theirs = Pipe()
        own = {"TMPDIR": str(scratch), "OPENBLAS_NUM_THREADS": "1"}
        variables = {**os.environ, **own, **self._environment(scratch)}
        given_path = variables.get("PYTHONPATH", "")
        command = ["-P", "-m", "difftest.engine.supervisor", str(theirs.fileno()), str(scratch)]
        self._supervisor = subprocess.Popen(
            [sys.executable, *command, given_path, *self._preload],
            env=variables | {"PYTHONPATH": os.pathsep.join(filter(None, [*sys.path, given_path]))},
            stdin=subprocess.DEVNULL,
            stdout=self._output.writer,
            stderr=self._output.writer,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(
        self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None
    ) -> Result:
        """Raises what the function raises, or WorkerError. The next call gets a new child."""
        request = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        _, calls = self._child or self._fork()
        self._output.clear()
        start = time.monotonic()
        try:
            calls.send_bytes(request)
            self._await(calls, timeout)
            raised, value, spent = calls.recv()
        except (EOFError, ConnectionError):
            raise _death(self.restart(), self.log()) from None
        except BaseException:
            self.restart()
            raise
        self.seconds = time.monotonic() - start
        self._count(spent.since(self._reported))
        self._reported = spent
        if raised:
            raise value
        result: Result = value
        return result

    def log(self) -> str:
        """The end of what the last call wrote to standard output and standard error."""
        return self._output.text()

    def memory(self) -> int:
        """Resident bytes of the child itself."""
        return _resident([self._child[0]]) if self._child else 0

    def restart(self) -> int:
        """End the child and all that it started. Gives its exit status, negative for a signal."""
        if self._child is None:
            return 0
        (_, calls), self._child = self._child, None
        with calls:
            try:
                self._control.send("reap")
                status, seconds = self._control.recv()
            except (EOFError, ConnectionError):  # The child went with its supervisor.
                return int(self._supervisor.wait())
        # What a child has not reported, it spent on the compile that ended it.
        lost = max(0.0, seconds - self._reported.total)
        self._count(cost.Cost(lost, lost))
        return int(status)

    def interrupt(self) -> None:
        """From another thread: make the call in flight raise WorkerError."""
        if child := self._child:
            with suppress(psutil.NoSuchProcess):
                child[0].kill()

    def processes(self) -> list[psutil.Process]:
        """All that have been started below the supervisor, workers of workers included."""
        with suppress(psutil.NoSuchProcess):
            return list(psutil.Process(self._supervisor.pid).children(recursive=True))
        return []

    def stop(self) -> None:
        """From another thread: end the worker for good. A call in flight raises."""
        with socket.socket(fileno=os.dup(self._control.fileno())) as control, suppress(OSError):
            control.shutdown(socket.SHUT_RDWR)
        self._supervisor.wait()

    def close(self) -> None:
        if self._control.closed:
            return
        self._control.close()
        self._supervisor.wait()
        if self._child:
            self._child[1].close()
        self._output.close()
        shutil.rmtree(self._scratch, ignore_errors=True)  # A killed supervisor has left it.
        # From here on the system counts this time among our children's.
        cost.in_workers.total -= self._counted
        self._counted, self._child = 0.0, None

    def _count(self, spent: cost.Cost) -> None:
        cost.in_workers.add(spent)
        self._counted += spent.total

    def _fork(self) -> tuple[psutil.Process, Connection]:
        if self._supervisor.poll() == -signal.SIGKILL:
            self.close()
            self._spawn()
        calls, theirs = Pipe()
        try:
            self._control.send("fork")
            with socket.socket(fileno=os.dup(self._control.fileno())) as control:
                socket.send_fds(control, [b"."], [theirs.fileno()])
            if not self._output.await_reply(self._control, _START_SECONDS):
                self._supervisor.kill()
                self._supervisor.wait()
                raise RuntimeError(f"a worker did not start in {_START_SECONDS} s:\n{self.log()}")
            self._child = (psutil.Process(self._control.recv()), calls)
        except (EOFError, ConnectionError):
            raise RuntimeError(f"a worker could not start:\n{self.log()}") from None
        finally:
            theirs.close()
        self._reported = cost.Cost()
        return self._child

    def _await(self, calls: Connection, timeout: float | None) -> None:
        assert self._child
        child, end = (
            self._child[0],
            time.monotonic() + (float("inf") if timeout is None else timeout),
        )
        family, polls = [child], 0
        while not self._output.await_reply(calls, min(_POLL_SECONDS, end - time.monotonic())):
            if time.monotonic() >= end:
                raise WorkerError("timeout", f"no result within {timeout:g} s", self.log(), "time")
            limit, polls = self._memory_limit, polls + 1
            if limit and polls % _POLLS_PER_SCAN == 0:
                family = [child, *child.children(recursive=True)]
            if limit and _resident(family) > limit:
                cause = f"over the memory limit of {limit >> 20} MB"
                raise WorkerError("crash", cause, "", "memory")


def signal_name(number: int) -> str:
    """Real-time signals have no name of their own."""
    return signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"


def _death(status: int, log: str) -> WorkerError:
    if status < 0:
        return WorkerError("crash", f"killed by {signal_name(-status)}", log, signal_name(-status))
    return WorkerError("crash", f"exit status {status}", log, f"exit {status}")


def _resident(processes: Sequence[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total
