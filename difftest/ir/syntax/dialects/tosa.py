"""How TOSA's structured ops are written."""

from typing import Any

from difftest.ir.case import as_signed
from difftest.ir.ops import tosa_control, tosa_layers, tosa_layout
from difftest.ir.ops.kind import CUSTOM, KINDS, OpKind, require
from difftest.ir.program import Op, Region, Value
from difftest.ir.syntax import attributes
from difftest.ir.syntax.constants import read_constant
from difftest.ir.syntax.dialects.scf import read_assignments, read_while, write_assignments
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.tokens import Cursor
from difftest.ir.syntax.types import read_function_type, read_type
from difftest.ir.types import I32, INDEX, Element, Type, tensor

CONST_SHAPE = "tosa.const_shape"

_SHAPE_OPERANDS = {
    tosa_layout.RESHAPE: ("shape",),
    tosa_layout.SLICE: ("start", "size"),
    tosa_layout.TILE: ("multiples",),
    tosa_layout.PAD: ("padding",),
}
"""The attributes that the text gives as the operands after the first."""
_ACCUMULATING = (tosa_layers.CONV2D, tosa_layers.DEPTHWISE_CONV2D, tosa_layers.AVG_POOL2D)


class _Shape(Value):
    """What a `tosa.const_shape` gives. It is no value of the program: its users take `sizes`."""

    sizes: tuple[int, ...]


def read_const_shape(cursor: Cursor) -> Value:
    """From the op's name on, in either form."""
    start, entries = cursor.token, attributes.Dictionary()
    cursor.at += 1
    if start.kind == "STRING":
        cursor.expect("(", ")")
        attributes.read_properties(cursor, entries)
    if cursor.sees("{"):
        attributes.read_dictionary(cursor, entries)
    cursor.expect(":")
    operands, results = read_function_type(cursor)
    if operands or [type_.container for type_ in results] != ["shape"] or "values" not in entries:
        cursor.fail(f"{CONST_SHAPE}: it needs `values`, and gives one !tosa.shape", start)
    shape, values = _Shape(-1, results[0]), entries["values"][1]
    shape.sizes = ()
    if shape.type.count:
        bits, type_ = read_constant(values)
        if type_ is not tensor(shape.type.shape, INDEX):
            cursor.fail(f"{CONST_SHAPE}: {type_} does not give {shape.type}", start)
        shape.sizes = tuple(as_signed(each, 64) for each in bits) * (type_.count // len(bits))
    cursor.skip_location()
    return shape


def _shapes(op: Op, out: Writer) -> list[tuple[str, tuple[int, ...]]]:
    """Each shape operand's name and sizes."""
    suffix = out.name(op.result).removeprefix("%")
    return [
        (f"%{name}_{suffix}", op.attr(name) or op.type.shape)
        for name in _SHAPE_OPERANDS.get(op.kind, ())
    ]


def _write_shapes(op: Op, out: Writer) -> str:
    return "".join(
        f"{name} = {CONST_SHAPE} {{values = dense<{list(sizes) or ''}> : "
        f"tensor<{len(sizes)}xindex>}} : () -> !tosa.shape<{len(sizes)}>\n"
        for name, sizes in _shapes(op, out)
    )


def _accumulator(kind: OpKind, result: Type) -> Element:
    return I32 if kind is tosa_layers.AVG_POOL2D else result.element


def _write_attribute(name: str, value: Any) -> str:
    if isinstance(value, tuple):
        return f"array<{'i32' if name == 'perms' else 'i64'}: {commas(value)}>"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value} : i32" if isinstance(value, int) else str(value)


def _write(op: Op, out: Writer) -> str:
    operands = [(out.name(value), str(value.type)) for value in op.operands]
    operands[1:1] = [(name, f"!tosa.shape<{len(sizes)}>") for name, sizes in _shapes(op, out)]
    entries = [f"acc_type = {_accumulator(op.kind, op.type)}"] * (op.kind in _ACCUMULATING)
    entries += [
        f"{name} = {_write_attribute(name, value)}"
        for name, value in op.attrs
        if op.kind not in _SHAPE_OPERANDS
    ]
    names, types = map(commas, zip(*operands, strict=True))
    return f" {names}{f' {{{commas(entries)}}}' * bool(entries)} : ({types}) -> {op.type}"


def _read(op: OpReader) -> None:
    op.cursor.separated(op.operand)
    op.dictionary()
    op.cursor.expect(":")
    op.signature()


def _take_shapes(op: OpReader, names: tuple[str, ...]) -> None:
    """A size of -1 stands for what the result's type says."""
    shapes = [value for value, _ in op.uses[1 : 1 + len(names)] if isinstance(value, _Shape)]
    require(len(shapes) == len(names), f"its {' and '.join(names)} must come from {CONST_SHAPE}")
    del op.uses[1 : 1 + len(names)]
    result = op.written[0]
    for name, shape in zip(names, shapes, strict=True):
        sizes = shape.sizes
        if name in ("shape", "size") and len(sizes) == result.rank:
            sizes = tuple(n if n != -1 else m for n, m in zip(sizes, result.shape, strict=True))
        if name == "shape":
            require(sizes == result.shape, f"the shape {list(sizes)} is not that of {result}")
        else:
            op.named[name] = sizes


def _finish(op: OpReader) -> None:
    if op.kind in _SHAPE_OPERANDS:
        _take_shapes(op, _SHAPE_OPERANDS[op.kind])
    if op.kind in _ACCUMULATING:
        op.take_entry("local_bound")  # It matters only to floats.
        entry, expected = op.take_entry("acc_type"), _accumulator(op.kind, op.written[0])
        require(entry and read_type(entry) is Type(expected), f"its acc_type must be {expected}")


def _write_region(out: Writer, region: Region, label: bool = True) -> str:
    return out.region(region, f"tosa.yield{out.typed(region.results)}", label=label)


def _write_cond_if(op: Op, out: Writer) -> str:
    (condition, *_), passed, (then, otherwise) = op.operands, op.operands[1:], op.regions
    names = f" {write_assignments(out, then.arguments, passed)}" * bool(passed)
    types = f" ({listed_types(passed)})" * bool(passed)
    return (
        f" {out.name(condition)}{names} : {condition.type}{types} -> ({listed_types(op.results)}) "
        f"{_write_region(out, then)} else {_write_region(out, otherwise)}"
    )


def _read_cond_if(op: OpReader) -> None:
    """The regions name their arguments again, in their labels."""
    cursor = op.cursor
    op.operand()
    if cursor.sees("("):
        read_assignments(op)
    if cursor.accept(":"):
        op.note_type("t", 0, read_type(cursor))
    if cursor.sees("("):
        for position, type_ in enumerate(cursor.bracketed("(", lambda: read_type(cursor)), 1):
            op.note_type("t", position, type_)
    op.arrow_results()
    op.region()
    cursor.expect("else")
    op.region()


def _write_while_loop(op: Op, out: Writer) -> str:
    (test, body), types = op.regions, listed_types(op.operands)
    return (
        f" {write_assignments(out, test.arguments, op.operands)} : ({types}) -> ({types}) "
        f"{_write_region(out, test, label=False)} do {_write_region(out, body)}"
    )


FORMS.update(
    (kind, Form(_write, _read, _finish, before=_write_shapes))
    for kind in KINDS.values()
    if kind.dialect == "tosa" and kind.syntax == CUSTOM
)
FORMS[tosa_control.COND_IF] = Form(_write_cond_if, _read_cond_if)
FORMS[tosa_control.WHILE_LOOP] = Form(_write_while_loop, read_while)
