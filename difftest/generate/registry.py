"""Every production, in a fixed order."""

from difftest.generate import derived, tensors, tosa, vectors
from difftest.generate.idioms import arithmetic, bits, regrouping
from difftest.ir.ops import STRAIGHT_LINE

_WRITTEN = (*vectors.PRODUCTIONS, *tensors.PRODUCTIONS, *tosa.PRODUCTIONS)
_OTHER_OPS = [kind for kind in STRAIGHT_LINE.values() if all(kind is not p.kind for p in _WRITTEN)]

PRODUCTIONS = (
    *derived.derive(_OTHER_OPS),
    *_WRITTEN,
    *(*arithmetic.PRODUCTIONS, *bits.PRODUCTIONS, *regrouping.PRODUCTIONS),
)
PRODUCTION_FOR_OP = {each.kind.name: each for each in PRODUCTIONS if each.kind}
