"""A backend that interprets, but misbehaves on programs that hold certain ops."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from difftest.engine.backend import BatchError, Fault
from difftest_backends.interp import InterpBackend


def abort():
    print("Assertion `lanes > 0' failed.", file=sys.stderr, flush=True)
    os.abort()


def segfault():
    ctypes.string_at(0)


def hang():
    time.sleep(600)


def eat_memory():
    held = b"x" * (300 << 20)
    hang()
    return held


def leave():
    os._exit(7)


def refuse():
    raise BatchError(Fault("rejected", "cannot select"))


def start_tool_and_hang(report):
    tool = subprocess.Popen(["sleep", "600"])
    Path(os.environ["TMPDIR"], "litter").touch()
    with open(report, "w") as pipe:  # noqa: PTH123
        print(os.getppid(), os.getpid(), tool.pid, file=pipe)
    hang()


def _names(job):
    return {op.kind.name for body in job.code.kernels for op in body.ops}


class Misbehaving(InterpBackend):
    """Calls `act` on a batch that holds all of `triggers`. Gets `arith.ori` wrong."""

    isolated = True
    label = resolved = "mock"

    def __init__(self, act, *triggers):
        self.act, self.triggers = act, set(triggers)

    def run(self, jobs):
        if self.triggers <= set().union(*map(_names, jobs)):
            self.act()
        outcomes = super().run(jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if "arith.ori" in _names(job):
                outcome.outputs[0][:, job.inputs[0].offsets[2]] ^= 1
        return outcomes


class Counting(InterpBackend):
    def __init__(self):
        self.batches = []

    def run(self, jobs):
        self.batches.append(len(jobs))
        return super().run(jobs)


def start_detached_tool():
    return subprocess.Popen(["sleep", "600"], start_new_session=True).pid
