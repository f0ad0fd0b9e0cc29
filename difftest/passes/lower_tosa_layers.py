"""Rules of `lower-tosa`: layers become `linalg.generic`, and TOSA's control flow becomes scf's."""

from collections.abc import Callable, Sequence
from functools import partial

from difftest.ir import nests
from difftest.ir.affine import AffineExpr, AffineMap, Input, Term, weighted_sum
from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.ops import arith, scf, tensor, tosa_control, tosa_layers, tosa_layout
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Op, Value
from difftest.ir.types import I8, I32, INDEX, Type, scalar
from difftest.passes.rewrite import Rule

Access = tuple[Value, Sequence[AffineExpr]]
"""A tensor, and the position in it that a nest reads at each point."""


def saturate(build: Builder, x: Value, low: int, high: int) -> Value:
    return build.binary(arith.MINSI, build.binary(arith.MAXSI, x, low), high)


def _least(type_: Type) -> int:
    return -(1 << type_.bits - 1)


def _loops(count: int) -> list[AffineExpr]:
    return [Input(loop) for loop in range(count)]


def _nest(
    build: Builder, loops: int, inputs: Sequence[Access], start: Value, body: Callable[..., Value]
) -> Value:
    """The first loops go over `start`, and the others reduce into it."""
    maps = [AffineMap(loops, tuple(at)) for _, at in inputs]
    maps.append(AffineMap.projection(loops, range(start.type.rank)))
    values = [value for value, _ in inputs]
    return nests.generic(build, values, [start], maps, lambda *elements: [body(*elements)])[0]


def _each(build: Builder, to: Type, inputs: Sequence[Access], body: Callable[..., Value]) -> Value:
    empty = nests.empty(build, to.shape, to.element)
    return _nest(build, to.rank, inputs, empty, lambda *elements: body(*elements[:-1]))


def _filled(build: Builder, type_: Type, number: int) -> Value:
    return nests.filled(build, type_.shape, build.constant(number, scalar(type_.element)))


def _zero_point(build: Builder, point: Value, signed: bool = True) -> int:
    (bits,) = build.known[point]
    return as_signed(bits, point.type.bits) if signed else bits


def _centred(build: Builder, x: Value, point: Value, bits: int, signed: bool = True) -> Value:
    wide, zero = build.resize(x, bits, signed=signed), _zero_point(build, point, signed)
    return build.subi(wide, zero) if zero else wide


def _scale(build: Builder, x: Value, multiplier: Value, shift: Value, twice: bool = False) -> Value:
    """(x * multiplier + half) >> shift in 64 bits, as an i32."""
    x, multiplier, shift = (build.resize(each, 64, signed=True) for each in (x, multiplier, shift))
    half = build.shli(build.like(1, x), build.subi(shift, 1))
    if twice:
        away = build.select(build.cmpi("sge", x, 0), build.like(1 << 30, x), -(1 << 30))
        half = build.addi(half, build.select(build.cmpi("sgt", shift, 31), away, 0))
    return build.resize(build.shrsi(build.addi(build.muli(x, multiplier), half), shift), 32)


def _quantised(build: Builder, x: Value, point: Value, signed: bool = True) -> Value:
    """An i32 plus the zero point, saturated to the zero point's type."""
    bits, low = point.type.bits, _least(point.type) if signed else 0
    if zero := _zero_point(build, point, signed):
        x = build.addi(x, zero)
    return x if bits == 32 else build.resize(saturate(build, x, low, low + (1 << bits) - 1), bits)


def _rescale(op: Op, build: Builder) -> Value:
    """Rounding once is among the results that INEXACT_ROUND allows."""
    (source, multipliers, shifts, before, after), at = op.operands, _loops(op.type.rank)
    channel = at[-1:] if op.attr("per_channel") else [0]

    def body(x: Value, multiplier: Value, shift: Value) -> Value:
        x = _centred(build, x, before, max(32, x.type.bits), not op.attr("input_unsigned"))
        x = _scale(build, x, multiplier, shift, op.attr("rounding_mode") == "DOUBLE_ROUND")
        return _quantised(build, x, after, not op.attr("output_unsigned"))

    return _each(build, op.type, [(source, at), (multipliers, channel), (shifts, channel)], body)


def _products(op: Op, build: Builder, loops: int, factors: Sequence[Access], start: Value) -> Value:
    def body(a: Value, b: Value, total: Value) -> Value:
        a = _centred(build, a, op.operands[-2], op.type.bits)
        b = _centred(build, b, op.operands[-1], op.type.bits)
        return build.addi(total, build.muli(a, b))

    return _nest(build, loops, factors, start, body)


def _matmul(op: Op, build: Builder) -> Value:
    (a, b, *_), (batch, row, column, k) = op.operands, _loops(4)
    factors = [(a, (batch, row, k)), (b, (batch, k, column))]
    return _products(op, build, 4, factors, _filled(build, op.type, 0))


def _windows(op: Op, build: Builder, padding: Value, channel: AffineExpr) -> Access:
    """The padded input. Loops 1 and 2 move the window, and loops 4 and 5 go through it."""
    images, dilation = op.operands[0], op.attr("dilation") or (1, 1)
    if any(op.attr("pad")):
        images = build.op(tosa_layout.PAD, images, padding, padding=(0, 0, *op.attr("pad"), 0, 0))

    y, x = (
        weighted_sum([(1 + axis, stride), (4 + axis, dilation[axis])])
        for axis, stride in enumerate(op.attr("stride"))
    )
    return images, (Input(0), y, x, channel)


def _bias(op: Op, build: Builder) -> Value:
    bias = op.operands[2]
    return _each(build, op.type, [(bias, [Input(3) if bias.type.count > 1 else 0])], lambda b: b)


def _conv2d(op: Op, build: Builder) -> Value:
    """The input's zero point as padding adds nothing to the sum."""
    factors = [_windows(op, build, op.operands[3], Input(6)), (op.operands[1], _loops(7)[3:])]
    return _products(op, build, 7, factors, _bias(op, build))


def _depthwise_conv2d(op: Op, build: Builder) -> Value:
    weights, each = op.operands[1], op.operands[1].type.shape[3]
    channel: AffineExpr = Term("floordiv", Input(3), each) if each > 1 else Input(3)
    at = Input(4), Input(5), channel, Term("mod", Input(3), each) if each > 1 else 0
    factors = [_windows(op, build, op.operands[3], channel), (weights, at)]
    return _products(op, build, 6, factors, _bias(op, build))


def _pool(
    op: Op, build: Builder, padding: Value, start: Value, body: Callable[[Value, Value], Value]
) -> Value:
    """The kernel is a tensor that nothing reads, which gives the last two loops their sizes."""
    kernel = build.constant(0, Type(I8, "tensor", op.attr("kernel")))
    inputs = [_windows(op, build, padding, Input(3)), (kernel, _loops(6)[4:])]
    return _nest(build, 6, inputs, start, lambda x, _, so_far: body(so_far, x))


def _max_pool2d(op: Op, build: Builder) -> Value:
    least = _least(op.type)
    padding = build.constant(least, op.type.with_shape((1,)))
    return _pool(op, build, padding, _filled(build, op.type, least), partial(build.op, arith.MAXSI))


def _pixels_in_windows(op: Op, axis: int) -> list[int]:
    size, kernel, before = op.operands[0].type.shape[1 + axis], op.attr("kernel"), op.attr("pad")
    step, count = op.attr("stride")[axis], op.type.shape[1 + axis]
    starts = (window * step - before[2 * axis] for window in range(count))
    return [min(start + kernel[axis], size) - max(start, 0) for start in starts]


def _avg_pool2d(op: Op, build: Builder) -> Value:
    """Each window's reciprocal is a constant, so no kernel divides."""
    _, before, after = op.operands

    def add(total: Value, x: Value) -> Value:
        return build.addi(total, _centred(build, x, before, 32))

    def mean(total: Value, multiplier: Value, shift: Value) -> Value:
        return _quantised(build, _scale(build, total, multiplier, shift), after)

    sums = _pool(op, build, before, _filled(build, op.type.with_element(I32), 0), add)
    counts = [
        high * wide for high in _pixels_in_windows(op, 0) for wide in _pixels_in_windows(op, 1)
    ]
    shifts = [30 + (count - 1).bit_length() for count in counts]
    multipliers = [
        ((1 << 30) + 1 << n - 30) // count for n, count in zip(shifts, counts, strict=True)
    ]
    plane, at = Type(I32, "tensor", op.type.shape[1:3]), _loops(4)
    scales = [(build.constant(numbers, plane), at[1:3]) for numbers in (multipliers, shifts)]
    return _each(build, op.type, [(sums, at), *scales], mean)


def _reduce(combine: OpKind, neutral: Callable[[Type], int], op: Op, build: Builder) -> Value:
    at = _loops(op.type.rank)
    at[op.attr("axis")] = Input(len(at))
    start = _filled(build, op.type, neutral(op.type))
    return _nest(build, len(at) + 1, [(op.operands[0], at)], start, partial(build.op, combine))


def _argmax(op: Op, build: Builder) -> Value:
    """Of equal elements the earlier wins, in whichever order they are met."""
    (source,), axis, rank = op.operands, op.attr("axis"), op.operands[0].type.rank

    def body(x: Value, where: Value, best: Value) -> Sequence[Value]:
        here = build.op(arith.INDEX_CAST, nests.loop_index(build, axis), to=scalar(I32))
        earlier = build.andi(build.cmpi("eq", x, best), build.cmpi("slt", here, where))
        wins = build.ori(build.cmpi("sgt", x, best), earlier)
        return build.select(wins, here, where), build.select(wins, x, best)

    least = _filled(build, op.type.with_element(source.type.element), _least(source.type))
    kept = AffineMap.projection(rank, (loop for loop in range(rank) if loop != axis))
    maps = AffineMap.identity(rank), kept, kept
    return nests.generic(build, [source], [_filled(build, op.type, 0), least], maps, body)[0]


def _gather(op: Op, build: Builder) -> Value:
    values, indices = op.operands

    def body(index: Value) -> Value:
        row = build.op(arith.INDEX_CAST, index, to=scalar(INDEX))
        batch, column = nests.loop_index(build, 0), nests.loop_index(build, 2)
        return build.op(tensor.EXTRACT, values, batch, row, column)

    return _each(build, op.type, [(indices, _loops(2))], body)


def _only_element(build: Builder, condition: Value) -> Value:
    origin = [build.constant(0, scalar(INDEX)) for _ in condition.type.shape]
    return build.op(tensor.EXTRACT, condition, *origin)


def _cond_if(op: Op, build: Builder) -> Sequence[Value]:
    condition = _only_element(build, op.operands[0])
    regions = [build.region((), partial(build.inline, old, op.operands[1:])) for old in op.regions]
    return build.multiple(scf.IF, condition, regions=tuple(regions))


def _while_loop(op: Op, build: Builder) -> Sequence[Value]:
    test, body = op.regions

    def go_on(*carried: Value) -> Sequence[Value]:
        return _only_element(build, build.inline(test, carried)[0]), *carried

    regions = build.region(types_of(op.operands), go_on), body
    return build.multiple(scf.WHILE, *op.operands, regions=regions)


RULES: dict[OpKind, Rule] = {
    tosa_layers.RESCALE: _rescale,
    tosa_layers.MATMUL: _matmul,
    tosa_layers.CONV2D: _conv2d,
    tosa_layers.DEPTHWISE_CONV2D: _depthwise_conv2d,
    tosa_layers.MAX_POOL2D: _max_pool2d,
    tosa_layers.AVG_POOL2D: _avg_pool2d,
    tosa_layers.REDUCE_SUM: partial(_reduce, arith.ADDI, lambda _: 0),
    tosa_layers.REDUCE_PRODUCT: partial(_reduce, arith.MULI, lambda _: 1),
    tosa_layers.REDUCE_MAX: partial(_reduce, arith.MAXSI, _least),
    tosa_layers.REDUCE_MIN: partial(_reduce, arith.MINSI, lambda type_: ~_least(type_)),
    tosa_layers.REDUCE_ALL: partial(_reduce, arith.ANDI, lambda _: 1),
    tosa_layers.REDUCE_ANY: partial(_reduce, arith.ORI, lambda _: 0),
    tosa_layers.ARGMAX: _argmax,
    tosa_layout.GATHER: _gather,
    tosa_control.COND_IF: _cond_if,
    tosa_control.WHILE_LOOP: _while_loop,
}
