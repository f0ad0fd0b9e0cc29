"""TOSA's integer ops.

Signatures take what `mlir-opt` parses, up to 32 bits. `widths` lists what the specification
allows, which is all that the generator makes.
"""

from collections.abc import Callable, Mapping
from typing import Any

from difftest.ir.expr import Size
from difftest.ir.ops.arith import constant_signature
from difftest.ir.ops.kind import (
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    require_same_element,
    written,
)
from difftest.ir.ops.positions import Shape, by_coordinates
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, I1, I8, I16, I32, Element, Type, tensor

_SYNTAX = "$*{attributes} : {signature}"
_BOOL, _WORD, _NARROW = ((1, 1),), ((32, 32),), ((8, 8), (16, 16))
_ALL = _NARROW + _WORD


def _require_integers(*types: Type) -> None:
    require_container("tensor", *types)
    for type_ in types:
        fits = type_.element.kind == "int" and type_.bits <= 32
        require(fits, f"expected integers of at most 32 bits, not {type_}")


def _broadcast(operands: Types, element: Element) -> Types:
    """A dimension of size 1 stretches to match the other operands'."""
    _require_integers(*operands)
    require(len({type_.rank for type_ in operands}) == 1, "the operands' ranks differ")
    shapes = {type_.shape for type_ in operands}
    static = all(DYNAMIC not in shape for shape in shapes)
    require(static or len(shapes) == 1, "broadcasting is supported only for static shapes")
    for sizes in zip(*shapes, strict=True):
        require(len(set(sizes) - {1}) <= 1, f"the sizes {sizes} do not broadcast")
    return (tensor(map(max, zip(*shapes, strict=True)), element),)


def _same(operands: Types, _: Type | None, __: Named) -> Types:
    require_same_element(*operands)
    return _broadcast(operands, operands[0].element)


def _compare(operands: Types, _: Type | None, __: Named) -> Types:
    require_same_element(*operands)
    return _broadcast(operands, I1)


def _logical(operands: Types, result: Type | None, named: Named) -> Types:
    require(operands[0].element == I1, f"expected i1 elements, not {operands[0]}")
    return _same(operands, result, named)


def _select(operands: Types, _: Type | None, __: Named) -> Types:
    require(operands[0].element == I1, f"{operands[0]} is no condition")
    require_same_element(*operands[1:])
    return _broadcast(operands, operands[1].element)


def _cast(operands: Types, result: Type | None, _: Named) -> Types:
    _require_integers(written(result))
    return _broadcast(operands, written(result).element)


def _mul(operands: Types, result: Type | None, _: Named) -> Types:
    result = written(result)
    _require_integers(result)
    require_same_element(*operands[:2])
    require(result.bits >= operands[0].bits, "the result may not be narrower than the operands")
    require(operands[2] is tensor((1,), I8), f"the shift must be tensor<1xi8>, not {operands[2]}")
    return _broadcast(operands[:2], result.element)


def _check_shift(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> None:
    most = 63 if op.operands[0].type.bits == 32 else 0
    require(constants[op.operands[2]][0] <= most, "the shift is too large")


def _negate(operands: Types, result: Type | None, named: Named) -> Types:
    point = tensor((1,), operands[0].element)
    require(operands[1] is operands[2] is point, f"the zero points must be {point}")
    return _same(operands[:1], result, named)


def _check_zero_points(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> None:
    points = [constants[operand][0] for operand in op.operands[1:]]
    require(op.type.bits == 8 or not any(points), "only i8 may have zero points")


def _clamp(operands: Types, result: Type | None, named: Named) -> Types:
    """The bounds are signed."""
    half = 1 << operands[0].bits - 1
    ordered = -half <= named["min_val"] <= named["max_val"] < half
    require(ordered, f"the bounds must be ordered and fit {operands[0].element}")
    return _same(operands, result, named)


def _rebuild_clamp(op: Op, wanted: Type) -> tuple[Op, Type]:
    half = 1 << wanted.bits - 1
    wrapped = {name: (bound + half) % (2 * half) - half for name, bound in op.attrs}
    return op.with_attrs(**wrapped), wanted


def _table(operands: Types, _: Type | None, __: Named) -> Types:
    source, table = operands
    require_container("tensor", source, table)
    require(source.element in (I8, I16), f"it looks up i8 or i16, not {source.element}")
    require(table.element == source.element, f"{source} needs a table of {source.element}")
    require(table.rank == 1 and table.is_static, "the table needs one static dimension")
    if source.element == I8:
        require(table.count >= 256, f"an i8 table needs 256 entries, not {table.count}")
        return (source,)
    require(table.count == 513, f"an i16 table needs 513 entries, not {table.count}")
    return (source.with_element(I32),)


def _const(operands: Types, result: Type | None, named: Named) -> Types:
    require_container("tensor", written(result))
    return constant_signature(operands, result, named)


def _elementwise(arity: int) -> Callable[..., OpKind]:
    def declare(name: str, signature: Signature, widths: Any, **traits: Any) -> OpKind:
        traits |= {"elementwise": True, "broadcasts": True}
        return OpKind(f"tosa.{name}", _SYNTAX, signature, arity, widths=widths, **traits)

    return declare


_unary, _binary, _ternary = map(_elementwise, (1, 2, 3))

CONST = OpKind("tosa.const", "{generic_constant}", _const, 0, attributes=("value",), constant=True)
TABLE = OpKind(
    "tosa.table", _SYNTAX, _table, 2, looks_up=True, roles={1: "table"}, widths=((8, 8), (16, 32))
)

ADD = _binary("add", _same, _WORD, must_fit=True, commutative=True)
SUB = _binary("sub", _same, _WORD, must_fit=True)
INTDIV = _binary("intdiv", _same, _WORD, signed=True, roles={1: "divisor"})
MINIMUM = _binary("minimum", _same, _WORD, commutative=True)
MAXIMUM = _binary("maximum", _same, _WORD, commutative=True)
MUL = _ternary(
    "mul", _mul, ((8, 32), (16, 32), (32, 32)), roles={2: "parameter"}, check_constants=_check_shift
)
NEGATE = _ternary(
    "negate",
    _negate,
    _ALL,
    must_fit=True,
    roles={1: "parameter", 2: "parameter"},
    check_constants=_check_zero_points,
)
ABS = _unary("abs", _same, _WORD, must_fit=True)
CLAMP = _unary(
    "clamp",
    _clamp,
    _NARROW,
    attributes=("max_val", "min_val"),
    attribute_types={"max_val": "element", "min_val": "element"},
    rebuild=_rebuild_clamp,
)
CAST = _unary(
    "cast", _cast, tuple((a, b) for a in (1, 8, 16, 32) for b in (1, 8, 16, 32) if a != b)
)
SELECT = _ternary("select", _select, _BOOL + _ALL, selects=True)

EQUAL = _binary("equal", _compare, ((32, 1),), compares=True, commutative=True)
GREATER = _binary("greater", _compare, ((32, 1),), compares=True)
GREATER_EQUAL = _binary("greater_equal", _compare, ((32, 1),), compares=True)

BITWISE_AND = _binary("bitwise_and", _same, _ALL, commutative=True)
BITWISE_OR = _binary("bitwise_or", _same, _ALL, commutative=True)
BITWISE_XOR = _binary("bitwise_xor", _same, _ALL, commutative=True)
BITWISE_NOT = _unary("bitwise_not", _same, _ALL)
LOGICAL_AND = _binary("logical_and", _logical, _BOOL, commutative=True)
LOGICAL_OR = _binary("logical_or", _logical, _BOOL, commutative=True)
LOGICAL_XOR = _binary("logical_xor", _logical, _BOOL, commutative=True)
LOGICAL_NOT = _unary("logical_not", _logical, _BOOL)
CLZ = _unary("clz", _same, _WORD)

LOGICAL_LEFT_SHIFT = _binary("logical_left_shift", _same, _ALL, roles={1: "amount"})
LOGICAL_RIGHT_SHIFT = _binary("logical_right_shift", _same, _ALL, roles={1: "amount"})
ARITHMETIC_RIGHT_SHIFT = _binary(
    "arithmetic_right_shift", _same, _ALL, roles={1: "amount"}, attributes=("round",)
)


def _reverse(operands: Types, _: Type | None, named: Named) -> Types:
    _require_integers(*operands)
    require(0 <= named["axis"] < operands[0].rank, f"{operands[0]} has no axis {named['axis']}")
    return operands


@by_coordinates
def _reverse_sources(op: Op, at: list[Size], shape: Shape) -> list[Size]:
    axis = op.attr("axis")
    return [*at[:axis], shape[axis] - 1 - at[axis], *at[axis + 1 :]]


def _axes(source: Type) -> list[Named]:
    return [{"axis": axis} for axis in range(source.rank) if source.container == "tensor"]


REVERSE = OpKind(
    "tosa.reverse",
    _SYNTAX,
    _reverse,
    1,
    attributes=("axis",),
    attribute_types={"axis": "i32"},
    widths=_BOOL + _ALL,
    moves=_reverse_sources,
    choices=_axes,
)
