"""Compiles many programs as one module, and runs them."""

from collections.abc import Sequence

from difftest.engine.backend import BatchError, Fault, Launch, Memory
from difftest_backends.llvm import emulate, native
from difftest_backends.llvm.emit import joined
from difftest_backends.llvm.steps import compile_module
from difftest_backends.llvm.targets import Setup
from difftest_backends.llvm.toolchain import LinkError


def run_module(
    module: str, names: Sequence[str], inputs: Sequence[Sequence[Launch]], setup: Setup
) -> list[list[Memory]]:
    """For each function, the memory after each of its launches, if the setup runs code."""
    code = compile_module(module, setup)
    calls = [(function, launch) for function, launches in enumerate(inputs) for launch in launches]
    if setup.runner == "nothing" or not calls:
        return [[] for _ in names]
    on_host = setup.runner == "host"
    after = iter(
        native.run(code, names, calls) if on_host else emulate.run(code, names, calls, setup)
    )
    return [[next(after) for _ in launches] for launches in inputs]


def run(
    texts: Sequence[str], inputs: Sequence[Sequence[Launch]], setup: Setup
) -> list[list[Memory]]:
    names = [f"f{number}" for number in range(len(texts))]
    try:
        return run_module(joined(texts, names), names, inputs, setup)
    except LinkError as error:
        if not setup.passes:
            raise
        # A user's pass may drop a function, or call one that does not exist.
        raise BatchError(Fault("rejected", f"the code cannot be linked: {error}")) from None
