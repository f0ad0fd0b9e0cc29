import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
import pytest

from difftest.engine.worker import Worker, WorkerError
from tests.engine import mocks

OWNER = """
import sys
from difftest.engine.worker import Worker
from tests.engine import mocks
with Worker() as worker:
    worker.call(mocks.start_tool_and_hang, sys.argv[1])
"""


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_results_and_exceptions_come_back_from_one_warm_process():
    with Worker(lambda scratch: {"MOCK": "set"}) as worker:
        pid = worker.call(os.getpid)
        assert worker.call(os.getenv, "MOCK") == "set"
        with pytest.raises(ValueError, match="invalid literal"):
            worker.call(int, "x")
        assert worker.call(os.getpid) == pid != os.getpid()
        with pytest.raises(WorkerError, match="SIGABRT"):
            worker.call(os.abort)
        assert worker.call(os.getpid) != pid


def test_closing_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Worker() as worker:
        processes = [psutil.Process(worker.call(pid)) for pid in (os.getpid, os.getppid)]
        assert worker.call(tempfile.mkdtemp).startswith(str(tmp_path))
    assert not any(map(is_running, processes))
    assert not any(tmp_path.iterdir())


def test_a_worker_that_cannot_start_says_why():
    with Worker(preload=["no_such_module"]) as worker, pytest.raises(RuntimeError, match="no_such"):
        worker.call(mocks.hang)


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_a_killed_owner_leaves_nothing_behind(tmp_path, end):
    report, folder = tmp_path / "pids", tmp_path / "tmp"
    os.mkfifo(report)
    folder.mkdir()
    variables = {"TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", OWNER, report], env=os.environ | variables) as own:
        processes = [psutil.Process(int(pid)) for pid in report.read_text().split()]
        assert len(processes) == 3
        assert any(folder.glob("*/litter"))
        getattr(own, end)()
    patience = time.monotonic() + 30
    while any(map(is_running, processes)) and time.monotonic() < patience:
        time.sleep(0.02)
    assert not any(map(is_running, processes))
    assert not any(folder.iterdir())


def test_a_flood_of_output_is_capped_and_its_end_is_kept():
    with Worker() as worker:
        worker.call(print, "x" * 2**23 + "the end")
        log = worker.log()
    assert len(log) <= 2**18
    assert log.rstrip().endswith("the end")


@pytest.mark.parametrize("end", [Worker.restart, Worker.close])
def test_a_tool_that_left_the_workers_process_group_ends_with_it(end):
    with Worker() as worker:
        tool = psutil.Process(worker.call(mocks.start_detached_tool))
        end(worker)
        assert not is_running(tool)


def test_a_worker_whose_imports_block_is_given_up(tmp_path, monkeypatch):
    (tmp_path / "blocking.py").write_text("import time\ntime.sleep(600)\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("difftest.engine.worker._START_SECONDS", 0.1)
    with Worker(preload=["blocking"]) as worker, pytest.raises(RuntimeError, match="did not start"):
        worker.call(os.getpid)


def test_a_workers_tools_get_the_users_python_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "the-users")
    worker = Worker()
    try:
        assert worker.call(os.getenv, "PYTHONPATH") == "the-users"
    finally:
        worker.close()
