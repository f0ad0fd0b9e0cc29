"""Says why a program is outside the TOSA specification, though MLIR accepts and lowers it.

The specification is version 1.0's integer profile, with the extensions int16, int4, doubleround,
inexactround and controlflow, and no level.
"""

from collections.abc import Container, Mapping

from difftest.ir.ops import tosa, tosa_layers, tosa_layout
from difftest.ir.program import Op, Program, Value, captured, walk
from difftest.ir.types import I8

_I8_TABLE_ENTRIES = 256
_CONSTANT_TYPES = ("i1", "i4", "i8", "i16", "i32", "i48", "f16", "f32")
_WEIGHTS = {8: (4, 8), 16: (8,)}
"""The widths of a convolution's weights, by that of its input."""
_KNOWN_WHEN_COMPILING = {
    tosa.TABLE: {1: "table"},
    tosa_layers.RESCALE: {1: "multiplier", 2: "shift"},
    tosa_layout.PAD: {1: "pad value"},
}


def outside_tosa(program: Program) -> str:
    """A sentence for a reader, or "" if each TOSA op in the program conforms to version 1.0."""
    constants = program.constants()
    ops = [op for op in walk(program.ops) if op.kind.dialect == "tosa"]
    for op in ops:
        if reason := _breach(op, constants):
            return f"The program is outside the TOSA specification: {op.kind.name} {reason}."
    for op in ops:
        if operand := _needs_dynamic_extension(op, constants):
            return (
                "The program is outside the TOSA specification without its dynamic extension: "
                f"{op.kind.name} has a {operand} that is not a constant."
            )
    return ""


def _breach(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> str:
    for value in (*op.operands, *op.results):
        if not value.type.is_static:
            return f"has a dynamic size in {value.type}"
    if op.kind.constant:
        element = str(op.type.element)
        return "" if element in _CONSTANT_TYPES else f"is not defined for {element}"
    if op.kind.regions:
        return "has a region that uses a value from outside" * any(map(captured, op.regions))
    source = op.operands[op.kind.main_operand].type
    if source.element.kind == "int" and (source.bits, op.type.bits) not in op.kind.widths:
        return f"is not defined from {source.element} to {op.type.element}"
    if op.kind.looks_up and source.element == I8:
        entries = op.operands[1].type.count
        if entries != _I8_TABLE_ENTRIES:
            return f"has an i8 table of {entries} entries, not {_I8_TABLE_ENTRIES}"
    if op.kind in (tosa_layers.CONV2D, tosa_layers.DEPTHWISE_CONV2D):
        weights = op.operands[1].type
        if weights.bits not in _WEIGHTS[source.bits]:
            return f"is not defined on {source.element} with weights of {weights.element}"
        if weights.bits == 4 and 8 in constants.get(op.operands[1], ()):
            return "has a weight of -8, and TOSA's i4 goes from -7 to 7"
    unsigned = [op.attr("input_unsigned"), op.attr("output_unsigned")]
    if all(unsigned):
        return "is not defined from one unsigned type to another"
    if any(unsigned) and max(source.bits, op.type.bits) > 16:
        return "is not defined between an unsigned type and one of over 16 bits"
    return ""


def _needs_dynamic_extension(op: Op, constants: Container[Value]) -> str:
    operands = _KNOWN_WHEN_COMPILING.get(op.kind, {})
    return next((name for at, name in operands.items() if op.operands[at] not in constants), "")
