"""Productions for the TOSA ops with parameters, whose ranges only their specification gives."""

from functools import partial

from difftest.generate import derived, operands
from difftest.generate.builder import ProgramBuilder
from difftest.generate.productions import Productions
from difftest.ir.ops import tosa
from difftest.ir.program import Value
from difftest.ir.types import I8, Element, tensor

PRODUCTIONS = Productions()


def parameter(build: ProgramBuilder, value: int, element: Element) -> Value:
    with build.outside_subset():
        return operands.literal(build, [value], tensor((1,), element), in_tosa=True)


@PRODUCTIONS.op(tosa.MUL, partial(derived.fits, tosa.MUL))
def _mul(build: ProgramBuilder, x: Value) -> Value:
    """Only a product of i32 may be shifted."""
    choose, shift = build.choose, 0
    if x.type.bits == 32 and choose.chance(0.5):
        shift = choose.pick((31, 32, choose.between(1, 63)))
    return derived.broadcasting(tosa.MUL, build, x, [parameter(build, shift, I8)])


@PRODUCTIONS.op(tosa.NEGATE, partial(derived.fits, tosa.NEGATE))
def _negate(build: ProgramBuilder, x: Value) -> Value:
    """Only i8 has zero points."""

    def zero_point() -> Value:
        is_set = x.type.bits == 8 and build.choose.chance(0.6)
        return parameter(build, operands.number(build.choose, I8) if is_set else 0, x.type.element)

    return derived.broadcasting(tosa.NEGATE, build, x, [zero_point(), zero_point()])
