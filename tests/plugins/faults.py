"""Passes and backends that go wrong on `arith.xori`, until the variable MENDED is set."""

import hashlib
import os
import sys
import time
from pathlib import Path

from difftest import (
    MissingBackendError,
    Pass,
    ProgramBackend,
    Ran,
    format_program,
    rewrite,
)
from difftest_backends.interp import InterpBackend

MENDED = "DIFFTEST_TEST_MENDED"
ABSENT = "DIFFTEST_TEST_ABSENT"
FOLDER = "DIFFTEST_TEST_FOLDER"


def is_broken():
    return MENDED not in os.environ


def xor_as_or(op, build):
    return build.ori(*op.operands) if op.kind.name == "arith.xori" and is_broken() else None


BAD_XOR = Pass("bad-xor", lambda ir: rewrite(ir, xor_as_or), before=("outline",))


def holds_xor(job):
    return any(op.kind.name == "arith.xori" for kernel in job.code.kernels for op in kernel.ops)


class Mock(InterpBackend):
    """`mock:ACT` interprets, but calls the method ACT first on a batch that holds the op.

    `tool=NAME` stands for a program to execute, and leaves a file of that name.
    """

    host_options = ("tool",)

    def __init__(self, act):
        self.act, self.isolated = act, act != "wrong"
        self.label = self.resolved = f"mock:{act}"

    @classmethod
    def open(cls, options, settings):
        if ABSENT in os.environ:
            raise MissingBackendError("the mock is not installed: unset the variable")
        if "tool" in options:
            Path(os.environ[FOLDER], options["tool"]).touch()
        return [cls(act) for act in [name for name in options if name != "tool"] or ["wrong"]]

    def unsupported(self, subject):
        return "it takes nothing" if self.act == "refuse" else None

    def translate(self, subject, options):
        return rewrite(subject, xor_as_or) if self.act == "wrong" else subject

    def run(self, jobs):
        if self.isolated and is_broken() and any(map(holds_xor, jobs)):
            getattr(self, self.act)(jobs)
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


def fingerprint(program, groups):
    data = b"".join(value.tobytes() for group in groups for value in group.values)
    return hashlib.sha256(format_program(program).encode() + data).hexdigest()


class Recorder(ProgramBackend):
    """Logs each case that it is given. `recorder:gate` holds each batch until a file appears."""

    isolated, compile_only = False, True

    def __init__(self, gated):
        self.gated = gated
        self.label = self.resolved = "recorder:gate" if gated else "recorder"

    @classmethod
    def open(cls, options, settings):
        return [cls("gate" in options)]

    def run(self, jobs):
        folder = Path(os.environ[FOLDER])
        (folder / f"lane-{os.getpid()}").touch()
        while self.gated and not (folder / "gate").exists():
            time.sleep(0.05)
        with (folder / "log").open("a") as log:
            log.write("".join(f"{fingerprint(job.code, job.inputs)}\n" for job in jobs))
        return [Ran([]) for _ in jobs]
