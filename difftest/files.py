"""Writes files whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from difftest.errors import HostError, UserError

_FULL = (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        failure = f"{path}: cannot write: {error.strerror}"
        if error.errno in _FULL:
            raise HostError(f"{failure}; free some space, or write to another disk") from None
        raise UserError(failure) from None


def _is_stream(path: Path) -> bool:
    """A rename would replace a pipe or a device, or the log that `/dev/stdout` leads to."""
    return path.is_fifo() or path.is_char_device() or str(path.parent) in ("/dev", "/dev/fd")


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old file or the new one, whatever happens to this process or the disk.

    Raises HostError if the disk is full, and UserError if the path cannot be written.
    """
    with _writing(path):
        if _is_stream(path):
            with path.open("a", encoding="utf-8", newline="") as stream:
                stream.write(text)
            return
        target = Path(os.path.realpath(path))
        partial = target.with_name(f".{secrets.token_hex(8)}.partial")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("x", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def require_writable(path: Path, is_folder: bool = False) -> None:
    """Raises UserError now, and creates nothing, if a later write could not succeed."""
    with _writing(path):
        if _is_stream(path) and not is_folder:
            return
        target = Path(os.path.realpath(path))
        if target.is_dir() and not is_folder:
            raise OSError(errno.EISDIR, "it is a folder")
        folders = [target] * is_folder + list(target.parents)
        nearest = next(folder for folder in folders if folder.exists())
        if not nearest.is_dir():
            raise OSError(errno.ENOTDIR, f"{nearest} is not a folder")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise OSError(errno.EACCES, f"{nearest} is read-only")
