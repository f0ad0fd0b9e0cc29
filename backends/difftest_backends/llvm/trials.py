"""Experiments on one function, each in a fork of the worker.

Most are expected to abort, and `-opt-bisect-limit` can be neither reset nor turned off.
"""

import os
import pickle
import re
import resource
import tempfile
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from llvmlite import binding

from difftest.engine.backend import Launch, Memory
from difftest_backends.llvm import batch, jit, stack
from difftest_backends.llvm.jit import Machine
from difftest_backends.llvm.targets import Setup

_CPU_SECONDS = 3
"""After this a trial counts as hung. A reduced case takes milliseconds."""
_RUNNING_PASS = re.compile(r"^BISECT: running pass \(\d+\) (.+?) on ", re.MULTILINE)
_LAST_WORDS = re.compile(r".*Assertion .*|LLVM ERROR: .*|UNREACHABLE executed.*")
_PRINTER_NOISE = re.compile(r"^(;.*|source_filename.*)\n", re.MULTILINE)

Result = TypeVar("Result")


class Optimised(NamedTuple):
    text: str | None
    """None if the optimiser died or left invalid IR."""
    passes: list[str]
    """Those that started, in order."""


class Abort(NamedTuple):
    words: str = ""
    """The assertion or the fatal error."""
    stack: tuple[str, ...] = ()


def _in_fork(work: Callable[[], Result]) -> tuple[Result | None, str]:
    """The result, or None if the work failed in any way, and its standard error."""
    jit.initialise()
    with tempfile.TemporaryFile() as result, tempfile.TemporaryFile("w+", errors="replace") as log:
        child = os.fork()
        if not child:
            try:
                os.dup2(log.fileno(), 2)
                resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                pickle.dump(work(), result)
                result.flush()
                os._exit(0)
            finally:
                os._exit(1)
        _, status = os.waitpid(child, 0)
        result.seek(0)
        log.seek(0)
        return None if status else pickle.load(result), log.read()


def _printed(module: jit.ModuleRef) -> str:
    return _PRINTER_NOISE.sub("", str(module))


def optimise(text: str, machine: Machine, limit: int) -> Optimised:
    """Run the first `limit` passes, or all if it is -1."""

    def work() -> str:
        binding.set_option("difftest", f"-opt-bisect-limit={limit}")
        with jit.parsed(text, machine) as module:
            jit.optimise(module, machine)
            jit.verify(module)
            return _printed(module)

    after, log = _in_fork(work)
    return Optimised(after, _RUNNING_PASS.findall(log))


def run(text: str, setup: Setup, launch: Launch) -> list[Memory] | None:
    """Generate code for the IR as it stands. Gives no memory if the setup runs nothing."""

    def work() -> list[Memory]:
        with jit.parsed(text, setup.machine) as module:
            code = batch.generate(module, setup)
        return batch.execute(code, ["f"], [[launch]], setup)[0]

    return _in_fork(work)[0]


def abort(text: str, machine: Machine, optimises: bool) -> Abort:
    """How the optimiser or else the code generator stops, if it does."""

    def work() -> None:
        stack.print_on_abort()
        with jit.parsed(text, machine) as module:
            (jit.optimise if optimises else jit.emit_object)(module, machine)

    _, log = _in_fork(work)
    words = _LAST_WORDS.search(log)
    return Abort(words[0], tuple(stack.functions(log))) if words else Abort()


def fold(text: str, machine: Machine) -> str | None:
    """Inline and unroll everything, and fold constants, with no pass that matches patterns."""

    def pipeline(_: object) -> object:
        passes = binding.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        for _ in range(2):
            passes.add_sccp_pass()
            passes.add_simplify_cfg_pass()
            passes.add_loop_unroll_pass()
            passes.add_sccp_pass()
            passes.add_new_gvn_pass()
        passes.add_global_dead_code_eliminate_pass()
        return passes

    def work() -> str:
        binding.set_option("difftest", "-unroll-threshold=20000")
        with jit.parsed(text, machine) as module:
            module.get_function("original").linkage = "internal"
            module.get_function("original").add_function_attribute("alwaysinline")
            jit.run_passes(module, machine, pipeline)
            return _printed(module)

    return _in_fork(work)[0]
