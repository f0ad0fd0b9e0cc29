"""Compiles many programs as one module, and runs them. Only workers import this."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from difftest.engine.backend import BatchError, Fault, Job, Outcome, Ran
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest_backends.iree import compiler
from difftest_backends.iree.config import Config
from difftest_backends.iree.runtime import RUNTIME_ERRORS, LoadedModule, WrongShape
from difftest_backends.iree.translate import Function

Functions = Mapping[int, Function]
"""By the position of the job."""

_STATUS = re.compile(r"\b[A-Z_]{4,}; [^;\n]*")


def _compile(
    functions: Functions, flags: Sequence[str]
) -> Iterator[tuple[Functions, bytes | Fault]]:
    """The functions that errors point at are tried alone, and the others together again."""
    texts = [function.text(f"f{number}") for number, function in functions.items()]
    source = "".join(texts)
    compiled = compiler.compile_module(source, flags)
    if isinstance(compiled, bytes):
        yield functions, compiled
    elif len(functions) == 1:
        yield functions, _with_pass(compiled.fault, source, flags)
    else:
        spans = pairwise(accumulate((text.count("\n") for text in texts), initial=1))
        suspects = [
            number
            for number, span in zip(functions, spans, strict=True)
            if not compiled.lines.isdisjoint(range(*span))
        ]
        if not suspects:
            raise BatchError(compiled.fault)
        alone = [part for at in suspects for part in _compile({at: functions[at]}, flags)]
        if all(isinstance(result, bytes) for _, result in alone):
            raise BatchError(compiled.fault)
        yield from alone
        if others := {at: function for at, function in functions.items() if at not in suspects}:
            yield from _compile(others, flags)


def _with_pass(fault: Fault, source: str, flags: Sequence[str]) -> Fault:
    """A release build dies without a word, so only the pass tells two crashes apart."""
    guilty = compiler.failing_pass(source, flags) if fault.kind == "crash" else None
    return fault._replace(message=f"{fault.message} in {guilty.name}") if guilty else fault


def _runtime_fault(error: Exception) -> Fault:
    status = _STATUS.search(str(error))
    words = status[0] if status else str(error).partition("\n")[0]
    return Fault("crash", "runtime: " + re.sub(r"\b\d+\b", "N", compiler.stable(words)))


def _call(module: LoadedModule, number: int, function: Function, job: Job[Group]) -> Outcome:
    outputs = []
    for position, group in enumerate(job.inputs):
        try:
            outputs.append(module.call(f"f{number}", function, group))
        except WrongShape as error:
            return Fault("mismatch", str(error), (position, 0))
        except RUNTIME_ERRORS as error:
            return _runtime_fault(error)
    return Ran(outputs)


def _company(number: int, program: Program, function: Function) -> Hashable:
    """Programs share a module only if this is equal.

    IREE refuses late, which wastes the whole module's compile, and nearly always over i2 or i4.
    So those programs stay apart, and the likeliest to be refused stay alone. One TOSA op would
    put the whole module through the TOSA importer.
    """
    sub_byte = {value for value in program.values() if value.type.bits in (2, 4)}
    tables = {value for value, elements in program.constants().items() if len(elements) > 1}
    if sub_byte & tables or any(value.type.count % 8 for value in sub_byte):
        return number
    return bool(sub_byte), function.uses_tosa


def run_batch(jobs: Sequence[Job[Group]], configs: Sequence[Config]) -> list[Outcome]:
    modules: dict[tuple[tuple[str, ...], Hashable], dict[int, Function]] = defaultdict(dict)
    for number, (job, config) in enumerate(zip(jobs, configs, strict=True)):
        function = config.function(job.code)
        modules[config.flags, _company(number, job.code, function)][number] = function
    # Compiling comes first, since a Vulkan device keeps a core busy from its first use.
    parts = [part for (flags, _), same in modules.items() for part in _compile(same, flags)]
    outcomes: dict[int, Outcome] = {}
    for functions, compiled in parts:
        first = next(iter(functions))
        if isinstance(compiled, Fault):
            outcomes[first] = compiled
            continue
        try:
            module = LoadedModule(compiled, configs[first].driver)
        except RUNTIME_ERRORS as error:
            if len(functions) > 1:
                raise BatchError(_runtime_fault(error)) from None
            outcomes[first] = _runtime_fault(error)
            continue
        for number, function in functions.items():
            outcomes[number] = _call(module, number, function, jobs[number])
    return [outcomes[number] for number in range(len(jobs))]
