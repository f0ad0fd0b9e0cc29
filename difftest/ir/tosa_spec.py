"""Says why a program is outside the TOSA specification, though MLIR accepts and lowers it."""

from collections.abc import Container

from difftest.ir.program import Op, Program, Value
from difftest.ir.types import I8

_I8_TABLE_ENTRIES = 256
_CONSTANT_TYPES = ("i1", "i4", "i8", "i16", "i32", "i48", "f16", "f32")


def outside_tosa(program: Program) -> str:
    """A sentence for a reader, or "" if each TOSA op in the program conforms to version 1.0."""
    constants = program.constants()
    ops = [op for op in program.ops if op.kind.dialect == "tosa"]
    for op in ops:
        if reason := _breach(op):
            return f"The program is outside the TOSA specification: {op.kind.name} {reason}."
    for op in ops:
        if _needs_dynamic_extension(op, constants):
            return (
                "The program is outside the TOSA specification without its dynamic extension: "
                f"{op.kind.name} has a table that is not a constant."
            )
    return ""


def _breach(op: Op) -> str:
    for value in (*op.operands, *op.results):
        if not value.type.is_static:
            return f"has a dynamic size in {value.type}"
    if op.kind.constant:
        element = str(op.type.element)
        return "" if element in _CONSTANT_TYPES else f"is not defined for {element}"
    source = op.operands[op.kind.main_operand].type
    if op.kind.widths and (source.bits, op.type.bits) not in op.kind.widths:
        return f"is not defined from {source.element} to {op.type.element}"
    if op.kind.looks_up and source.element == I8:
        entries = op.operands[1].type.count
        if entries != _I8_TABLE_ENTRIES:
            return f"has an i8 table of {entries} entries, not {_I8_TABLE_ENTRIES}"
    return ""


def _needs_dynamic_extension(op: Op, constants: Container[Value]) -> bool:
    return op.kind.looks_up and op.operands[1] not in constants
