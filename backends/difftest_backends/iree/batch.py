"""Compiles many programs as one module, and runs them."""

import re
from collections.abc import Hashable, Sequence
from functools import cache, partial
from typing import Protocol

from difftest.engine.backend import BatchError, Fault, Job, Outcome, Ran
from difftest.ir.case import Group
from difftest.ir.program import Program, walk
from difftest.kit.batches import compile_batch, in_groups
from difftest_backends.iree.abi import WrongShape
from difftest_backends.iree.config import Config
from difftest_backends.iree.run_module import ModuleFile, RunnerDied
from difftest_backends.iree.toolchain import RUNNER, IreeToolchain, stable
from difftest_backends.iree.translate import Function, uses_tosa

_STATUS = re.compile(r"\b[A-Z_]{4,}; [^;\n]*")
RUNTIME_ERRORS = (RuntimeError, ValueError, IndexError)
"""What IREE's statuses become in Python."""


class _Module(Protocol):
    def call(self, name: str, function: Function, group: Group) -> Group: ...


def _load(tools: IreeToolchain, compiled: bytes, driver: str) -> _Module:
    if not tools.is_wheel:
        return ModuleFile(tools, compiled, driver)
    from difftest_backends.iree.runtime import LoadedModule

    return LoadedModule(compiled, driver)


def _runtime_fault(error: Exception) -> Fault:
    status = _STATUS.search(str(error))
    words = status[0] if status else str(error).partition("\n")[0]
    return Fault("crash", "runtime: " + re.sub(r"\b\d+\b", "N", stable(words)))


def _call(module: _Module, number: int, function: Function, job: Job[Group]) -> Outcome:
    outputs = []
    for position, group in enumerate(job.inputs):
        try:
            outputs.append(module.call(f"f{number}", function, group))
        except WrongShape as error:
            return Fault("mismatch", str(error), (position, 0))
        except RunnerDied as error:
            return error.done.crash(f"{RUNNER} died of {error.done.ending}")
        except RUNTIME_ERRORS as error:
            return _runtime_fault(error)
    return Ran(outputs)


def module_key(program: Program) -> Hashable:
    """Programs share a module only if this is equal.

    One failure wastes the whole module's compile, and IREE fails most on loops and branches on
    the host, and on i2 and i4. One TOSA op would put the whole module through the TOSA importer.
    """
    if any(op.kind.loops or op.kind.branches for op in walk(program.ops)):
        return "control", uses_tosa(program)
    return any(value.type.bits in (2, 4) for value in program.values()), uses_tosa(program)


def run_batch(
    tools: IreeToolchain, jobs: Sequence[Job[Group]], configs: Sequence[Config]
) -> list[Outcome]:
    functions = [config.function(job.code) for job, config in zip(jobs, configs, strict=True)]
    modules = [(configs[at].flags, module_key(job.code)) for at, job in enumerate(jobs)]
    # Compiling comes first, since a Vulkan device keeps a core busy from its first use.
    compiled = in_groups(
        [function.text(f"f{number}") for number, function in enumerate(functions)],
        modules,
        lambda module, texts: compile_batch(texts, partial(tools.compile, module[0]), halves=True),
    )
    load = cache(partial(_load, tools))

    def run(number: int) -> Outcome:
        if isinstance(code := compiled[number], Fault):
            return code
        try:
            module = load(code, configs[number].driver)
        except RUNTIME_ERRORS as error:
            if compiled.count(code) > 1:
                raise BatchError(_runtime_fault(error)) from None
            return _runtime_fault(error)
        return _call(module, number, functions[number], jobs[number])

    return list(map(run, range(len(jobs))))
