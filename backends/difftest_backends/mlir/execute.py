"""Compiles the LLVM IR that MLIR gave, and runs it."""

import platform
from collections.abc import Sequence

from difftest.engine.backend import Fault, Outcome, Ran
from difftest.ir.case import Group
from difftest_backends.llvm.toolchain import LLVMLITE, InvalidIRError, Machine, loaded
from difftest_backends.mlir import driver
from difftest_backends.mlir.boundary import Boundary, WrongResultError

_NO_VECTORS = "+soft-float,-sse,-sse2" if platform.machine() == "x86_64" else ""

MACHINES = {
    "scalar": Machine(0, features=_NO_VECTORS),
    "O0": Machine(0),
    "O2": Machine(2),
}
"""LLVM's own faults are mostly in its optimiser and in its vector instructions, so programs run
with neither. The other two machines give blame a second opinion."""
USUAL_MACHINE = "scalar"


def execute(module: str, boundary: Boundary, inputs: Sequence[Group], machine: str) -> Outcome:
    arguments = [port.type for port in boundary.argument_ports()]
    results = [port.type for port in boundary.result_ports()]
    driven = driver.with_driver(module, arguments, results)
    if driven is None:
        return Fault("rejected", "the passes changed the function's signature")
    try:
        # LLVM's calling convention garbles some odd vectors, so the driver's call must go.
        code = LLVMLITE.compile(driven, MACHINES[machine], optimise=True, inline=True)
    except InvalidIRError as error:
        return Fault("rejected", f"invalid LLVM IR: {error}")
    outputs = []
    with loaded(code, [driver.ENTRY]) as (address,):
        for number, (sets, values) in enumerate(inputs):
            given = list(zip(arguments, boundary.encode_arguments(values, sets), strict=True))
            try:
                held = driver.call(address, given, results, sets)
                outputs.append(Group(sets, tuple(boundary.decode_results(held))))
            except WrongResultError as error:
                return Fault("mismatch", str(error), (number, error.input_set))
    return Ran(outputs)
