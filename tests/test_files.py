import errno
import os
from pathlib import Path

import pytest

from difftest.errors import UserError
from difftest.files import require_writable, write_atomically


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, error):
    def fail(descriptor):
        raise error

    path = tmp_path / "case.mlir"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(UserError if isinstance(error, OSError) else KeyboardInterrupt):
        write_atomically(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(pipe, "results")
        assert (reader.read(), pipe.is_fifo()) == ("results", True)


def test_a_link_stays_a_link(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    write_atomically(link, "results")
    assert (link.is_symlink(), target.read_text()) == (True, "results")


def test_the_check_takes_a_missing_folder_and_creates_nothing(tmp_path):
    require_writable(tmp_path / "a/b/results.json")
    assert list(tmp_path.iterdir()) == []


def test_the_check_refuses_a_read_only_folder(tmp_path, monkeypatch):
    # Permissions would not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path.resolve())
    with pytest.raises(UserError, match="is read-only"):
        require_writable(tmp_path / "a/results.json")


def test_a_descriptor_is_added_to_and_its_file_is_not_replaced(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        write_atomically(Path(f"/dev/fd/{file.fileno()}"), "results")
    assert log.read_text() == "earlier\nresults"


def test_the_check_refuses_the_empty_path_of_an_unset_variable():
    with pytest.raises(UserError, match="it is a folder"):
        require_writable(Path(""))  # noqa: PTH201
