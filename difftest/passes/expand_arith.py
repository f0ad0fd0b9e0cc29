"""Divisions that round up or down become the division that every target has."""

from difftest.ir.builder import Builder
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import Form, lowering, rewrite

ROUNDING = {arith.CEILDIVUI, arith.CEILDIVSI, arith.FLOORDIVSI}


def expand_rounding(op: Op, build: Builder) -> Value | None:
    """Truncate, then step by one if that dropped something and went the wrong way."""
    if op.kind not in ROUNDING:
        return None
    a, b = op.operands
    quotient = build.binary(arith.DIVSI if op.kind.signed else arith.DIVUI, a, b)
    steps = build.cmpi("ne", build.muli(quotient, b), a)
    if op.kind.signed:
        signs = "slt" if op.kind is arith.FLOORDIVSI else "sge"
        steps = build.andi(steps, build.cmpi(signs, build.xori(a, b), 0))
    stepped = build.addi(quotient, -1 if op.kind is arith.FLOORDIVSI else 1)
    return build.select(steps, stepped, quotient)


@lowering("expand-arith")
def expand_arith(ir: Form) -> Form:
    return rewrite(ir, expand_rounding, ROUNDING)
