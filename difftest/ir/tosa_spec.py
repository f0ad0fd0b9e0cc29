"""Says why a program is outside the TOSA specification, though MLIR accepts and lowers it."""

from difftest.ir.ops.tosa import TABLE
from difftest.ir.program import Op, Program
from difftest.ir.types import I8

_I8_TABLE_ENTRIES = 256


def outside_tosa(program: Program) -> str:
    """A sentence for a reader, or "" if each TOSA op in the program conforms."""
    for op in program.ops:
        if op.kind.name.startswith("tosa.") and (reason := _breach(op)):
            return f"The program is outside the TOSA specification: {op.kind.name} {reason}."
    return ""


def _breach(op: Op) -> str:
    for value in (*op.operands, *op.results):
        if not value.type.is_static:
            return f"has the dynamic size of {value.type}"
    if op.kind is TABLE:
        table = op.operands[1].type
        if table.element == I8 and table.count != _I8_TABLE_ENTRIES:
            return f"has an i8 table of {table.count} entries, not {_I8_TABLE_ENTRIES}"
    return ""
