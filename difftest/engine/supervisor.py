"""The worker's side: a spawned process that forks a child to serve calls, again after each death.

The supervisor only imports modules and starts no driver, so forking it is safe and a crash costs
milliseconds. When its owner goes, however that happens, it ends the child and removes the scratch
folder.
"""

import ctypes
import os
import pickle
import resource
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import NoReturn

import psutil

from difftest.engine import cost
from difftest.engine.problem import note_origin

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


def _portable(raised: BaseException) -> Exception:
    """The error, or its words if it would not survive the way to the owner."""
    note_origin(raised)
    error: Exception = RuntimeError(f"{type(raised).__name__}: {raised}")
    vars(error)["_raised_in"] = vars(raised)["_raised_in"]
    with suppress(Exception):
        pickle.loads(pickle.dumps(raised))
        error = raised if isinstance(raised, Exception) else error
    error.add_note(f"In the worker:\n{traceback.format_exc()}")
    return error


def _serve(calls: Connection) -> NoReturn:
    try:
        while True:
            request = calls.recv_bytes()
            try:
                function, arguments = pickle.loads(request)
                reply = pickle.dumps((False, function(*arguments), cost.spent()))
            except (Exception, SystemExit) as error:
                reply = pickle.dumps((True, _portable(error), cost.spent()))
            sys.stdout.flush()
            calls.send_bytes(reply)
    except (EOFError, ConnectionError):
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def _fork(control: Connection) -> int:
    with socket.socket(fileno=os.dup(control.fileno())) as stream:
        _, (descriptor,), _, _ = socket.recv_fds(stream, 1, 1)
    os.set_inheritable(descriptor, False)
    child = os.fork()
    if child == 0:
        os.setpgid(0, 0)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        control.close()
        _serve(Connection(descriptor))
    os.setpgid(child, child)
    os.close(descriptor)
    return child


def _reap_orphans() -> None:
    """Those that left the child's process group. Linux hands them to this process."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for orphan in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    orphan.kill()
            os.wait()


def _reap(child: int) -> tuple[int, float]:
    # macOS refuses to signal a group that holds only a zombie.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child, signal.SIGKILL)
    _, status, usage = os.wait4(child, 0)
    _reap_orphans()
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def main(descriptor: str, scratch: str, given_path: str, *preload: str) -> None:
    # A tool from another Python environment would import our packages in place of its own.
    os.environ["PYTHONPATH"] = given_path
    control, child = Connection(int(descriptor)), None
    # Once it is full, Python would quietly take another folder, and compilers would not.
    tempfile.tempdir = scratch
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A service manager signals every process at once; the owner decides when this one ends.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    try:
        for module in preload:
            import_module(module)
        while True:
            if control.recv() == "fork":
                child = _fork(control)
                control.send(child)
            elif child is not None:
                ending, child = _reap(child), None
                control.send(ending)
    except (EOFError, ConnectionError):
        pass
    finally:
        if child is not None:
            _reap(child)
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)
