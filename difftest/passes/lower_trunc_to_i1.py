"""For targets that cannot convert to or from a boolean."""

from difftest.ir.builder import Builder
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import Form, lowering, rewrite

CASTS = {arith.TRUNCI, arith.EXTUI, arith.EXTSI}


def is_boolean_cast(op: Op) -> bool:
    return op.kind in CASTS and 1 in (op.type.bits, op.operands[0].type.bits)


def lower_boolean_cast(op: Op, build: Builder) -> Value | None:
    """trunci x to i1  ->  select((x & 1) == 1, true, false). Extension is a select too."""
    if not is_boolean_cast(op):
        return None
    (x,), bits = op.operands, op.type.bits
    if bits == 1:
        return build.select(build.cmpi("eq", build.andi(x, 1), 1), build.full(1, x, 1), 0)
    return build.select(x, build.full(-1 if op.kind.signed else 1, x, bits), 0)


@lowering("lower-trunc-to-i1", before=("adjust-width",))
def lower_trunc_to_i1(ir: Form) -> Form:
    return rewrite(ir, lower_boolean_cast, is_boolean_cast)
