"""Bitcasts: to rows of lanes before `vectorize`, and to loads and shifts after `outline`."""

from functools import partial
from itertools import product
from math import gcd, prod

from difftest.ir.builder import Builder
from difftest.ir.expr import Size, combine
from difftest.ir.module import Module
from difftest.ir.ops import kernel, vector
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import Type, integer
from difftest.passes.rewrite import lowering, rewrite

MAX_ROWS = 64
"""Each row costs a shuffle of the whole value. Past this, `vectorize` casts all rows at once."""


def unroll_rows(op: Op, build: Builder) -> Value | None:
    """A 0-D bitcast goes through one lane. An N-D one becomes a 1-D one for each row."""
    if op.kind is not vector.BITCAST or op.type.rank == 1 or prod(op.type.shape[:-1]) > MAX_ROWS:
        return None
    (source,) = op.operands
    row_in, row_out = (
        type_.with_shape(type_.shape[-1:] or (1,)) for type_ in (source.type, op.type)
    )
    if op.type.rank == 0:
        lane = build.op(vector.BITCAST, build.op(vector.BROADCAST, source, to=row_in), to=row_out)
        element = build.op(vector.EXTRACT, lane, to=Type(op.type.element), position=(0,))
        return build.op(vector.BROADCAST, element, to=op.type)
    result = build.constant(0, op.type)
    for position in product(*map(range, op.type.shape[:-1])):
        row = build.op(vector.EXTRACT, source, to=row_in, position=position)
        cast = build.op(vector.BITCAST, row, to=row_out)
        result = build.op(vector.INSERT, cast, result, position=position)
    return result


@lowering("unroll-bitcast", before=("outline",))
def unroll_bitcast(program: Program) -> Program:
    return rewrite(program, unroll_rows, {vector.BITCAST})


def gather_bits(module: Module, op: Op, build: Builder) -> Value | None:
    """Element j is bits j * new onward of the source, whose element 0 has the lowest bits."""
    if op.kind is not kernel.LOAD_BITS:
        return None
    number = op.attr("buffer")
    source = module.buffers[number]
    old, new, j = source.view.bits, op.type.bits, build.symbol(op.operands[0])
    common = gcd(old, new)
    start = j * (new // common)
    first, skipped = start // (old // common), start % (old // common) * common

    def load(index: Size) -> Value:
        return build.load(number, build.compute(index), Type(integer(old)))

    def amount(size: Size, bits: int) -> Value | int:
        return size if isinstance(size, int) else build.resize(build.compute(size), bits)

    lowest = load(first)
    result = build.resize(build.shrui(lowest, amount(skipped, old)) if skipped else lowest, new)
    for step in range(1, (old - common + new + old - 1) // old):
        shift = step * old - skipped
        reaches = 1 if step * old < new else combine("<", shift, new)
        if reaches != 0:
            index = (
                first + step if reaches == 1 else combine("min", first + step, source.elements - 1)
            )
            part = build.shli(build.resize(load(index), new), amount(shift, new))
            kept = part if reaches == 1 else build.select(build.compute(reaches), part, 0)
            result = build.ori(result, kept)
    return result


@lowering("lower-bitcast", after=("outline",))
def lower_bitcast(module: Module) -> Module:
    return rewrite(module, partial(gather_bits, module), {kernel.LOAD_BITS})
