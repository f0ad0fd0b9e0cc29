"""Compiles the LLVM IR that MLIR gave, and runs it."""

import platform
import re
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
OVERHEAD = 14.0
"""Each compile starts three processes."""
JOBS_PER_WORKER = 1500
"""Bufferised programs never free what they allocate."""
CHANGED_SIGNATURE = Fault("rejected", "the passes changed the function's signature")


_SIZE = (
    r"ptrtoint \(ptr getelementptr \((?P<type>[^(),]+), ptr null, i\d+ (?P<count>\d+)\) to i64\)"
)
_PRODUCTS = (
    re.compile(rf"mul \(i64 {_SIZE}, i64 (?P<factor>\d+)\)"),
    re.compile(rf"mul \(i64 (?P<factor>\d+), i64 {_SIZE}\)"),
)


def without_constant_products(module: str) -> str:
    """Up to version 20 a copy's size may be a constant `mul`, which later LLVMs cannot read."""

    def size(product: re.Match[str]) -> str:
        count = int(product["count"]) * int(product["factor"])
        return f"ptrtoint (ptr getelementptr ({product['type']}, ptr null, i64 {count}) to i64)"

    while product := next(filter(None, (each.search(module) for each in _PRODUCTS)), None):
        module = product.re.sub(size, module)
    return module


_JUNK_MALLOC = """
define internal ptr @junk.malloc(i64 %size) {
  %memory = call ptr @malloc(i64 %size)
  call void @llvm.memset.p0.i64(ptr %memory, i8 165, i64 %size, i1 false)
  ret ptr %memory
}
"""


def _with_junk_on_the_heap(module: str) -> str:
    """Code that reads a buffer before writing it then fails in every run, and not by chance."""
    filled = module.replace("call ptr @malloc(", "call ptr @junk.malloc(")
    return module if filled == module else filled + _JUNK_MALLOC


def execute(module: str, boundary: Boundary, inputs: Sequence[Group], machine: str) -> Outcome:
    arguments = [port.type for port in boundary.argument_ports()]
    results = [port.type for port in boundary.result_ports()]
    module = _with_junk_on_the_heap(without_constant_products(module))
    driven = driver.with_driver(module, arguments, results)
    if driven is None:
        return CHANGED_SIGNATURE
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
