"""The worker's side: a spawned process that forks a child to serve calls, again after each death.

The supervisor only imports modules and starts no driver, so forking it is safe and a crash costs
milliseconds. When its owner goes, however that happens, it ends the child and removes the scratch
folder.
"""

import os
import pickle
import resource
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import NoReturn

from difftest.engine import cost


def _serve(calls: Connection) -> NoReturn:
    try:
        while True:
            request = calls.recv_bytes()
            try:
                function, arguments = pickle.loads(request)
                reply = (False, function(*arguments))
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                reply = (True, error)
            sys.stdout.flush()
            calls.send((*reply, cost.spent()))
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
        control.close()
        _serve(Connection(descriptor))
    os.setpgid(child, child)
    os.close(descriptor)
    return child


def _reap(child: int) -> tuple[int, float]:
    # macOS refuses to signal a group that holds only a zombie.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child, signal.SIGKILL)
    _, status, usage = os.wait4(child, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def main(descriptor: str, scratch: str, *preload: str) -> None:
    control, child = Connection(int(descriptor)), None
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A service manager signals every process at once; the owner decides when this one ends.
    signal.signal(signal.SIGTERM, lambda *_: None)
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
