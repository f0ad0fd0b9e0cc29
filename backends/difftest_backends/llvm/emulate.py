"""Runs compiled functions under qemu-user."""

import shutil
from collections.abc import Sequence

import numpy as np

from difftest.engine.backend import BatchError, Fault, Memory
from difftest.errors import MissingBackendError, UserError
from difftest.kit.toolchains import cannot_start, find_program, version_line
from difftest.kit.tools import Finished, run_tool
from difftest_backends.llvm import freestanding
from difftest_backends.llvm.calls import Call, arity, caller, describe
from difftest_backends.llvm.targets import Emulator, Setup
from difftest_backends.llvm.toolchain import LLVMLITE, LinkError

INSTALL = "apt-get install qemu-user lld"
_LINKERS = (*(f"ld.lld-{version}" for version in range(22, 13, -1)), "ld.lld")
_DEATHS_OF_CODE = ("SIGSEGV", "SIGBUS", "SIGILL", "SIGTRAP", "SIGXCPU")


def linker() -> str:
    return str(find_program(_LINKERS) or "ld.lld")


def missing_tools(emulator: Emulator) -> list[str]:
    return [tool for tool in (emulator.command[0], linker()) if not shutil.which(tool)]


def host_problem(emulator: Emulator) -> str | None:
    return cannot_start(emulator.command[0], linker())


def require_tools(emulator: Emulator) -> None:
    if missing := missing_tools(emulator):
        raise MissingBackendError(
            f"the backend llvm needs {' and '.join(missing)} to run this target: "
            f"install with `{INSTALL}`, or add the option compile-only"
        )


def version(emulator: Emulator) -> str:
    """From a first line such as `qemu-aarch64 version 7.2.0`."""
    return version_line(emulator.command[0]).rpartition("version ")[2].partition(" ")[0]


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
    started = LLVMLITE.compile(driver, setup.at_level(0).with_flags(()).machine, optimise=False)
    objects = {"batch.o": code, "driver.o": started}
    linked = run_tool([linker(), "--threads=1", *objects, "-o", "-"], files=objects.items())
    _require_success(linked, "ld.lld", setup)
    ran = run_tool([*emulator.command, "batch"], stream, [("batch", linked.output)], compiles=False)
    _require_success(ran, emulator.command[0], setup, _DEATHS_OF_CODE)
    after = np.frombuffer(ran.output, np.uint8)
    return [
        after[start : start + launch.memory.size].reshape(launch.memory.shape)
        for start, (_, launch) in zip(starts, calls, strict=False)
    ]


def _require_success(done: Finished, tool: str, setup: Setup, verdicts: Sequence[str] = ()) -> None:
    """Only the endings in `verdicts` are the compiler's fault. The rest is ours or the user's."""
    if not done.status:
        return
    said, target, machine = done.log.strip(), setup.target, setup.machine
    chosen = (machine.cpu, machine.features) != (target.cpu, target.features)
    if chosen and (done.ending == "SIGILL" or "undefined symbol" in said):
        raise UserError(
            f"{tool} cannot take code for {machine.cpu} with these features; "
            f"choose others, or add the option compile-only: {said}"
        )
    if done.ending in verdicts:
        message = f"the compiled code died of {done.ending} under {tool}"
        raise BatchError(Fault("crash", message, ending=done.ending, silent=True))
    raise (LinkError if "undefined symbol" in said else RuntimeError)(
        f"{tool} ended with {done.ending}: {said}"
    )
