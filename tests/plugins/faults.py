"""Passes and backends that go wrong on `arith.xori`, until the variable MENDED is set."""

import hashlib
import os
import signal
import sys
import time
from pathlib import Path

from difftest import (
    Fault,
    MissingBackendError,
    Pass,
    ProgramBackend,
    Ran,
    format_program,
    rewrite,
)
from difftest.engine.session import widest_vector
from difftest.errors import HostError
from difftest.ir.subset import Subset
from difftest_backends.interp import InterpBackend

MENDED = "DIFFTEST_TEST_MENDED"
ABSENT = "DIFFTEST_TEST_ABSENT"
FOLDER = "DIFFTEST_TEST_FOLDER"


def is_broken():
    return MENDED not in os.environ


def xor_as_or(op, build):
    return build.ori(*op.operands) if op.kind.name == "arith.xori" and is_broken() else None


BAD_XOR = Pass("bad-xor", lambda ir: rewrite(ir, xor_as_or), before=("outline",))


def holding(*names):
    return lambda job: any(op.kind.name in names for k in job.code.kernels for op in k.ops)


TRIGGERS = {
    "xor": holding("arith.xori"),
    "nonadd": holding("arith.xori", "arith.subi"),
    "all": lambda job: True,
    "wide": lambda job: widest_vector(job.code) >= 512,
}


class Mock(InterpBackend):
    """`mock:ACT` interprets, but calls the method ACT first on a batch that holds the op.

    `on=` names another of the TRIGGERS. `tool=NAME` stands for a program to execute, and leaves a
    file of that name.
    """

    host_options = ("tool",)

    def __init__(self, act, on=None):
        self.act, self.on, self.isolated = act, on or "xor", act != "wrong"
        self.label = self.resolved = f"mock:{act}" + f",on={on}" * bool(on)

    @classmethod
    def open(cls, options, settings):
        if ABSENT in os.environ:
            raise MissingBackendError("the mock is not installed: unset the variable")
        if "quit" in options:
            sys.exit(0)
        if "tool" in options:
            Path(os.environ[FOLDER], options["tool"]).touch()
        acts = [name for name in options if name not in ("tool", "on")] or ["wrong"]
        return [cls(act, options.get("on")) for act in acts]

    def host_problem(self):
        return "install the linker" if self.act == "lack" and is_broken() else None

    def unsupported(self, subject):
        return "it takes nothing" if self.act == "refuse" else None

    def translate(self, subject, options):
        if self.act == "untranslatable":
            sys.exit("cannot translate")
        if self.act == "killed_in_runner":
            self.killed([])
        return rewrite(subject, xor_as_or) if self.act == "wrong" else subject

    def run(self, jobs):
        acts = self.isolated and is_broken() and any(map(TRIGGERS[self.on], jobs))
        if acts and (outcomes := getattr(self, self.act)(jobs)) is not None:
            return outcomes
        return super().run(jobs)

    def abort(self, jobs):
        print("void select(): Assertion `lanes > 0' failed.", file=sys.stderr, flush=True)
        os.abort()

    def hang(self, jobs):
        Path(os.environ[FOLDER], "hanging").touch()
        time.sleep(600)

    def eat(self, jobs):
        self.held = b"x" * (300 << 20)
        self.hang(jobs)

    def once(self, jobs):
        """Its batches abort until the program has been alone, once."""
        flag = Path(os.environ[FOLDER], "spent")
        if not flag.exists():
            if len(jobs) == 1:
                flag.touch()
            self.abort(jobs)

    def together(self, jobs):
        if len(jobs) > 1:
            self.abort(jobs)

    def jam(self, jobs):
        if len(jobs) > 1:
            self.hang(jobs)

    def lack(self, jobs):
        self.abort(jobs)

    def throw(self, jobs):
        raise KeyError("no such register")

    def drop(self, jobs):
        return super().run(jobs)[1:]

    def realtime(self, jobs):
        os.kill(os.getpid(), 40)

    def exhaust(self, jobs):
        raise HostError("the GPU is out of memory")

    def flicker(self, jobs):
        """It aborts two times in three, beginning with the second."""
        if self._count_call() % 3 != 1:
            self.abort(jobs)

    def leave(self, jobs):
        sys.exit(0)

    def killed(self, jobs):
        """Once, as by the kernel when another process has taken the memory."""
        if self._count_call() == 1:
            os.kill(os.getpid(), signal.SIGKILL)

    def killed_in_runner(self, jobs):
        """`translate` has done it, since that runs outside the backend's worker."""

    def spoil(self, jobs):
        """This worker refuses everything from now on."""
        TRIGGERS["xor"] = TRIGGERS["all"]
        return [Fault("rejected", "error: the context is lost")] * len(jobs)

    def _count_call(self):
        with Path(os.environ[FOLDER], "calls").open("a") as calls:
            calls.write(".")
            return calls.tell()


def fingerprint(program, groups):
    data = b"".join(value.tobytes() for group in groups for value in group.values)
    return hashlib.sha256(format_program(program).encode() + data).hexdigest()


class Recorder(ProgramBackend):
    """Logs each case that it is given. `recorder:gate` holds each batch until a file appears.

    `recorder:only=TYPE` takes just that element type.
    """

    isolated, compile_only = False, True
    accepts = ("regions", "sizes")

    def __init__(self, gated):
        self.gated = gated
        self.label = self.resolved = "recorder:gate" if gated else "recorder"

    @classmethod
    def open(cls, options, settings):
        recorder = cls("gate" in options)
        if "only" in options:
            recorder.takes = Subset(elements=frozenset([options["only"]]))
            recorder.label = recorder.resolved = f"recorder:only={options['only']}"
        return [recorder]

    def run(self, jobs):
        folder = Path(os.environ[FOLDER])
        (folder / f"runner-{os.getpid()}").touch()
        while self.gated and not (folder / "gate").exists():
            time.sleep(0.05)
        with (folder / "log").open("a") as log:
            log.write("".join(f"{fingerprint(job.code, job.inputs)}\n" for job in jobs))
        return [Ran([]) for _ in jobs]
