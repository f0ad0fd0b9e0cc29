"""Runs compiled functions under qemu-user."""

import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from difftest.engine.backend import BatchError, Fault, Memory
from difftest.errors import MissingBackendError, UserError
from difftest_backends.llvm import freestanding, jit
from difftest_backends.llvm.calls import Call, arity, caller, describe
from difftest_backends.llvm.targets import Emulator, Setup

INSTALL = "apt-get install qemu-user lld"
_LINKERS = (*(f"ld.lld-{version}" for version in range(22, 13, -1)), "ld.lld")
_DEATHS_OF_CODE = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGTRAP)


def _linker() -> str | None:
    return next(filter(shutil.which, _LINKERS), None)


def missing_tools(emulator: Emulator) -> list[str]:
    found = {emulator.command[0]: shutil.which(emulator.command[0]), "ld.lld": _linker()}
    return [tool for tool, path in found.items() if not path]


def require_tools(emulator: Emulator) -> None:
    if missing := missing_tools(emulator):
        raise MissingBackendError(
            f"the backend llvm needs {' and '.join(missing)} to run this target: "
            f"install with `{INSTALL}`, or add the option compile-only"
        )


@cache
def version(emulator: Emulator) -> str:
    """From a first line such as `qemu-aarch64 version 7.2.0`."""
    return subprocess.check_output([emulator.command[0], "--version"], text=True).split()[2]


def run(code: bytes, names: Sequence[str], calls: Sequence[Call], setup: Setup) -> list[Memory]:
    emulator, words = setup.target.emulator, arity(calls)
    assert emulator is not None
    heads = np.zeros((len(calls) + len(calls) % 2, words + 5), "<i8")  # a multiple of 16 bytes
    starts = np.cumsum([heads.nbytes, *(launch.memory.size for _, launch in calls)]).tolist()
    for at, (function, launch) in enumerate(calls):
        heads[at] = [function, starts[at], *describe(launch, words)]
    stream = b"".join([heads.tobytes(), *(launch.memory.tobytes() for _, launch in calls)])
    main = freestanding.main(names, words, len(calls), len(stream))
    driver = freestanding.runtime(emulator) + caller(words) + main
    with tempfile.TemporaryDirectory(prefix="difftest-") as folder:
        Path(folder, "batch.o").write_bytes(code)
        Path(folder, "driver.o").write_bytes(jit.compile_text(driver, setup.at_level(0).machine))
        link = [str(_linker()), "--threads=1", "batch.o", "driver.o", "-o", "batch"]
        _execute(link, folder, b"", setup)
        after = np.frombuffer(
            _execute([*emulator.command, "batch"], folder, stream, setup), np.uint8
        )
    return [
        after[start : start + launch.memory.size].reshape(launch.memory.shape)
        for start, (_, launch) in zip(starts, calls, strict=False)
    ]


def _execute(command: Sequence[str], folder: str, stream: bytes, setup: Setup) -> bytes:
    """Only the death of compiled code is a verdict. The rest is the tools' or the user's."""
    done = subprocess.run(command, input=stream, capture_output=True, cwd=folder, check=False)
    if not done.returncode:
        return done.stdout
    said = done.stderr.decode(errors="replace").strip()
    target, machine = setup.target, setup.machine
    chosen = (machine.cpu, machine.features) != (target.cpu, target.features)
    if chosen and (done.returncode == -signal.SIGILL or "undefined symbol" in said):
        raise UserError(
            f"{command[0]} cannot take code for {machine.cpu} with these features; "
            f"choose others, or add the option compile-only: {said}"
        )
    if stream and -done.returncode in _DEATHS_OF_CODE:
        death = signal.Signals(-done.returncode).name
        raise BatchError(Fault("crash", f"the compiled code died of {death} under {command[0]}"))
    raise RuntimeError(f"{command[0]} ended with status {done.returncode}: {said}")
