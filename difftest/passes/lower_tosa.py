"""TOSA's elementwise ops become arith ops. Tables, and ops that move elements, stay."""

from math import prod

from difftest.ir import limits
from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import INDEX, Type, scalar
from difftest.passes.rewrite import lowering, rewrite

_SAME_AS = {
    tosa.ADD: arith.ADDI,
    tosa.SUB: arith.SUBI,
    tosa.INTDIV: arith.DIVSI,
    tosa.MINIMUM: arith.MINSI,
    tosa.MAXIMUM: arith.MAXSI,
    tosa.ABS: arith.ABSI,
    tosa.CLZ: arith.CTLZ,
    tosa.SELECT: arith.SELECT,
    tosa.BITWISE_AND: arith.ANDI,
    tosa.BITWISE_OR: arith.ORI,
    tosa.BITWISE_XOR: arith.XORI,
    tosa.LOGICAL_AND: arith.ANDI,
    tosa.LOGICAL_OR: arith.ORI,
    tosa.LOGICAL_XOR: arith.XORI,
    tosa.LOGICAL_LEFT_SHIFT: arith.SHLI,
    tosa.LOGICAL_RIGHT_SHIFT: arith.SHRUI,
}
_PREDICATES = {tosa.EQUAL: "eq", tosa.GREATER: "sgt", tosa.GREATER_EQUAL: "sge"}


def _repeat(build: Builder, value: Value, axis: int, times: int) -> Value:
    """Grow an axis of size 1 by doubling."""
    while (have := value.type.shape[axis]) < times:
        more = min(have, times - have)
        before, after, rank = value.type.shape[:axis], value.type.shape[axis + 1 :], value.type.rank
        added, joined = (value.type.with_shape((*before, n, *after)) for n in (more, have + more))
        window = {"offsets": (0,) * rank, "sizes": added.shape, "strides": (1,) * rank}
        part = build.op(tensor.EXTRACT_SLICE, value, to=added, **window)
        value = build.op(tensor.CONCAT, value, part, to=joined, dim=axis)
    return value


def _stretch(build: Builder, value: Value, shape: tuple[int, ...]) -> Value:
    """Tensors have no broadcast of their own, so go through a vector if one can be that large."""
    if value.type.shape == shape:
        return value
    if prod(shape) > limits.MAX_VECTOR_ELEMENTS:
        for axis, size in enumerate(shape):
            value = _repeat(build, value, axis, size)
        return value
    element = value.type.element
    origin = [build.constant(0, scalar(INDEX))] * len(shape)
    padding = build.constant(0, scalar(element))
    small = Type(element, "vector", value.type.shape)
    lanes = build.op(vector.TRANSFER_READ, value, *origin, padding, to=small)
    stretched = build.op(vector.BROADCAST, lanes, to=small.with_shape(shape))
    empty = build.op(tensor.EMPTY, to=value.type.with_shape(shape))
    return build.op(vector.TRANSFER_WRITE, stretched, empty, *origin)


def _clamp(build: Builder, x: Value, low: int, high: int) -> Value:
    return build.binary(arith.MINSI, build.binary(arith.MAXSI, x, low), high)


def _multiply(build: Builder, a: Value, b: Value, shift: int, bits: int) -> Value:
    """With a shift, (a * b + half) >> shift in 64 bits."""
    wide = 64 if shift else bits
    product = build.muli(build.resize(a, wide, signed=True), build.resize(b, wide, signed=True))
    if not shift:
        return product
    # Adding the half last cannot overflow, even for a shift of 63.
    return build.resize(build.shrsi(build.addi(build.shrsi(product, shift - 1), 1), 1), bits)


def _negate(build: Builder, x: Value, zero_points: int) -> Value:
    """in_zp + out_zp - x, saturated."""
    wide, half = build.resize(x, 32, signed=True), 1 << x.type.bits - 1
    negated = build.subi(build.like(zero_points, wide), wide)
    if x.type.bits == 32:
        return negated
    return build.resize(_clamp(build, negated, -half, half - 1), x.type.bits)


def _rounding_shift(build: Builder, x: Value, amount: Value) -> Value:
    """Add the last bit shifted out, which is bit `amount` of x * 2."""
    return build.addi(build.shrsi(x, amount), build.andi(build.shrui(build.addi(x, x), amount), 1))


def _is_lowered(op: Op) -> bool:
    return (op.kind.elementwise or op.kind.constant) and op.kind.dialect == "tosa"


def lower_tosa_op(op: Op, build: Builder) -> Value | None:
    if not _is_lowered(op):
        return None
    if op.kind.constant:
        return build.constant(op.attr("value"), op.type)
    data, parameters = [], []
    for position, operand in enumerate(op.operands):
        if op.kind.roles.get(position) == "parameter":
            parameters.append(as_signed(build.known[operand][0], operand.type.bits))
        else:
            data.append(_stretch(build, operand, op.type.shape))
    x, bits = data[0], op.type.bits
    if op.kind in _SAME_AS:
        return build.op(_SAME_AS[op.kind], *data)
    if op.kind in _PREDICATES:
        return build.cmpi(_PREDICATES[op.kind], x, data[1])
    if op.kind is tosa.MUL:
        return _multiply(build, x, data[1], parameters[0], bits)
    if op.kind is tosa.NEGATE:
        return _negate(build, x, sum(parameters))
    if op.kind is tosa.CLAMP:
        return _clamp(build, x, op.attr("min_val"), op.attr("max_val"))
    if op.kind is tosa.CAST:
        return (
            build.cmpi("ne", x, 0) if bits == 1 else build.resize(x, bits, signed=x.type.bits > 1)
        )
    if op.kind is tosa.ARITHMETIC_RIGHT_SHIFT:
        return _rounding_shift(build, x, data[1]) if op.attr("round") else build.shrsi(x, data[1])
    assert op.kind in (tosa.BITWISE_NOT, tosa.LOGICAL_NOT), op.kind
    return build.xori(x, -1)


@lowering("lower-tosa", before=("outline",))
def lower_tosa(program: Program) -> Program:
    return rewrite(program, lower_tosa_op, _is_lowered)
