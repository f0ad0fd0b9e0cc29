"""Reads what the passes made of a program, for the reference to check."""

import re

from difftest.engine.backend import Fault
from difftest.errors import UserError
from difftest.ir.program import Program, walk
from difftest.ir.reader import read_program
from difftest_backends.mlir.boundary import Boundary, Port

UNREADABLE = Fault("unsupported", "the build runs no code, and its output is outside our language")

# Wide-integer emulation's casts at the edge of a function, in ops of our language.
_RESPELLED = {
    r"%(\w+) = llvm.bitcast (%\w+) : i64 to (vector<2xi32>)": (
        r"%row\1 = vector.broadcast \2 : i64 to vector<1xi64>\n"
        r"%\1 = vector.bitcast %row\1 : vector<1xi64> to \3"
    ),
    r"%(\w+) = llvm.bitcast (%\w+ : vector<2xi32>) to i64": (
        r"%row\1 = vector.bitcast \2 to vector<1xi64>\n"
        r"%\1 = vector.extract %row\1[0] : i64 from vector<1xi64>"
    ),
}


def _memory_casts(program: Program) -> int:
    return sum(op.kind.dialect == "bufferization" for op in walk(program.ops))


def read_back(text: str, boundary: Boundary) -> Program | None:
    """None if the module has left our language or changed its signature."""
    for pattern, spelling in _RESPELLED.items():
        text = re.sub(pattern, spelling, text)
    try:
        function = read_program(text)
    except UserError:
        return None
    # Bufferisation writes through these casts, which the reference allows no program to do.
    if _memory_casts(function) > _memory_casts(boundary.program):
        return None
    ports = [[Port(type_) for _, type_ in side] for side in (function.arguments, function.results)]
    if ports != [boundary.argument_ports(), boundary.result_ports()]:
        return None
    return boundary.unwrap(function)
