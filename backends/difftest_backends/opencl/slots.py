"""Limits how many workers, of all of a user's campaigns, run kernels on one device at once."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path


@contextmanager
def slot(folder: Path, name: str, limit: int) -> Iterator[None]:
    """Waits for one of `limit` file locks, which the system frees if its holder dies."""
    for number in cycle(range(limit)):
        path = folder / f"difftest-{os.getuid()}-{name}-{number}.lock"
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)) as file:
            if _locked(file.fileno(), path):
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return
        if number == limit - 1:
            time.sleep(0.002)


def _locked(descriptor: int, path: Path) -> bool:
    with suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have removed this file after it was opened here.
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False
