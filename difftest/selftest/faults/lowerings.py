"""Faults in the lowering of tables, bitcasts, booleans, rounding division and TOSA."""

from collections.abc import Sequence
from functools import partial

from difftest.ir.builder import Builder
from difftest.ir.module import Module
from difftest.ir.ops import arith, kernel, tosa, vector
from difftest.ir.program import Op, Value
from difftest.passes.lower_bitcast import gather_bits
from difftest.passes.lower_table import gather
from difftest.passes.lower_tosa import lower_tosa_op
from difftest.passes.lower_trunc_to_i1 import CASTS, lower_boolean_cast
from difftest.passes.rewrite import rewrite
from difftest.selftest.plant import ahead_of, instead_of


def look_up_unbiased(op: Op, build: Builder) -> Value | None:
    """An i8 table is read at x, with no + 128."""
    if op.type.bits != 8:
        return None
    return gather(build, op.attr("buffer"), build.resize(op.operands[0], 32), 8)


def look_up_short(op: Op, build: Builder) -> Value | None:
    """An i8 table's index is clamped one too low, which is wrong only for x = 127."""
    if op.type.bits != 8:
        return None
    index = build.addi(build.resize(op.operands[0], 32, signed=True), 128)
    return gather(build, op.attr("buffer"), build.binary(arith.MINUI, index, 254), 8)


def _interpolate(op: Op, build: Builder, *, signed: bool, mask: int) -> Value | None:
    if op.type.bits == 8:
        return None
    x = build.resize(op.operands[0], 32, signed=True)
    k = build.shrui(build.addi(x, 32768), 7)
    base, following = (
        build.resize(gather(build, op.attr("buffer"), index, 16), 32, signed=signed)
        for index in (k, build.addi(k, 1))
    )
    rise = build.muli(build.subi(following, base), build.andi(x, mask))
    return build.addi(build.shli(base, 7), rise)


def zero_extend_entries(op: Op, build: Builder) -> Value | None:
    """An i16 table's entries are zero-extended."""
    return _interpolate(op, build, signed=False, mask=127)


def mask_eight_bits(op: Op, build: Builder) -> Value | None:
    """An i16 table's fraction is x & 255."""
    return _interpolate(op, build, signed=True, mask=255)


def assume_a_last_axis(op: Op, build: Builder) -> Value | None:
    """The pass raises on a 0-D bitcast, since it asks for the last size."""
    return op.operands[0] if op.type.shape[-1] and op.type is op.operands[0].type else None


def _highest_lane_first(module: Module, op: Op, build: Builder) -> Value | None:
    if op.kind is not kernel.LOAD_BITS:
        return None
    parts, spare = divmod(module.buffers[op.attr("buffer")].view.bits, op.type.bits)
    if parts > 1 and not spare:
        lane = build.symbol(op.operands[0])
        op = op._replace(operands=(build.compute(lane + (parts - 1) - lane % parts * 2),))
    return gather_bits(module, op, build)


def reverse_lanes(module: Module) -> Module:
    """A bitcast to narrower lanes puts the highest bits first."""
    return rewrite(module, partial(_highest_lane_first, module), {kernel.LOAD_BITS})


def compare_with_zero(op: Op, build: Builder) -> Value | None:
    """Truncation to i1 is x != 0."""
    return build.cmpi("ne", op.operands[0], 0) if op.type.bits == 1 else None


def drop_truncations(module: Module) -> Module:
    """Truncation to i1 is dropped as a no-op, which leaves a select with an invalid condition."""

    def drop(op: Op, build: Builder) -> Value | None:
        dropped = op.kind is arith.TRUNCI and op.type.bits == 1
        return op.operands[0] if dropped else lower_boolean_cast(op, build)

    return rewrite(module, drop, CASTS)


def extend_true_to_one(op: Op, build: Builder) -> Value | None:
    """Sign extension from i1 gives 1 for true."""
    (x,) = op.operands
    return build.resize(x, op.type.bits) if x.type.bits == 1 else None


def round_up_from_below(op: Op, build: Builder) -> Value | None:
    """ceildivui a, b is (a - 1) / b + 1, which is wrong only for a = 0."""
    a, b = op.operands
    return build.addi(build.binary(arith.DIVUI, build.subi(a, 1), b), 1)


def negate_wrapping(op: Op, build: Builder) -> Value | None:
    """tosa.negate on i16 wraps, which is wrong only for -32768."""
    (x, *_) = op.operands
    return build.subi(build.like(0, x), x) if op.type.bits == 16 else None


def shift_without_rounding(op: Op, build: Builder) -> Value | Sequence[Value] | None:
    """tosa.arithmetic_right_shift ignores `round`."""
    return lower_tosa_op(op.with_attrs(round=False), build)


FAULTS = (
    ahead_of("table-no-bias", "lower-table", look_up_unbiased, kernel.TABLE),
    ahead_of("table-last-entry", "lower-table", look_up_short, kernel.TABLE),
    ahead_of("table-zero-extended", "lower-table", zero_extend_entries, kernel.TABLE),
    ahead_of("table-fraction-mask", "lower-table", mask_eight_bits, kernel.TABLE),
    ahead_of("bitcast-0d-raises", "unroll-bitcast", assume_a_last_axis, vector.BITCAST),
    instead_of("bitcast-lanes-reversed", "lower-bitcast", reverse_lanes),
    ahead_of("trunc-tests-nonzero", "lower-trunc-to-i1", compare_with_zero, arith.TRUNCI),
    instead_of("trunc-dropped", "lower-trunc-to-i1", drop_truncations),
    ahead_of("true-extends-to-one", "lower-trunc-to-i1", extend_true_to_one, arith.EXTSI),
    ahead_of("ceildiv-of-zero", "expand-arith", round_up_from_below, arith.CEILDIVUI),
    ahead_of("negate-wraps", "lower-tosa", negate_wrapping, tosa.NEGATE),
    ahead_of(
        "shift-not-rounded", "lower-tosa", shift_without_rounding, tosa.ARITHMETIC_RIGHT_SHIFT
    ),
)
