"""The end of what a worker writes, held in memory so that a flood cannot fill a disk."""

import os
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait

_KEPT_BYTES = 2**18


class Output:
    """A pipe for standard output and standard error. Give the process `writer`."""

    def __init__(self) -> None:
        self._reader, self.writer = os.pipe()
        os.set_blocking(self._reader, False)
        self._kept = b""

    def await_reply(self, replies: Connection, seconds: float) -> bool:
        """Whether one came in time. The pipe is emptied meanwhile, or the writer would block."""
        end = time.monotonic() + seconds
        while replies not in wait([replies, self._reader], max(0.0, end - time.monotonic())):
            self._drain()
            if time.monotonic() >= end:
                return False
        return True

    def text(self) -> str:
        self._drain()
        return self._kept.decode(errors="replace")

    def clear(self) -> None:
        self._drain()
        self._kept = b""

    def close(self) -> None:
        os.close(self._reader)
        os.close(self.writer)

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            self._kept = (self._kept + os.read(self._reader, _KEPT_BYTES))[-_KEPT_BYTES:]
