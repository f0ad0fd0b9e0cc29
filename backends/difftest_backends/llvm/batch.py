"""Compiles many programs as one module, and runs them."""

from collections.abc import Sequence

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault, Launch, Memory
from difftest_backends.llvm import emulate, jit, native
from difftest_backends.llvm.emit import joined
from difftest_backends.llvm.targets import Setup


def generate(module: jit.ModuleRef, setup: Setup) -> bytes:
    if setup.target.name != "nvptx":
        return jit.emit_object(module, setup.machine)
    with cost.compiling():  # PTX has no object format.
        return str(jit.target_machine(setup.machine).emit_assembly(module)).encode()


def execute(
    code: bytes, names: Sequence[str], inputs: Sequence[Sequence[Launch]], setup: Setup
) -> list[list[Memory]]:
    """For each function, the memory after each of its launches."""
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
    with jit.parsed(joined(texts, names), setup.machine) as module:
        if setup.optimises:
            jit.optimise(module, setup.machine)
            try:
                jit.verify(module)
            except jit.InvalidIRError as error:
                message = f"the optimiser produced invalid IR: {error}"
                raise BatchError(Fault("rejected", message)) from None
        code = generate(module, setup)
    return execute(code, names, inputs, setup)
