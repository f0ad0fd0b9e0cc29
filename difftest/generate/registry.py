"""Every production, in a fixed order."""

from difftest.generate import derived, tensors, vectors
from difftest.generate.idioms import arithmetic, bits, lanes
from difftest.ir.ops import LANGUAGE

_WRITTEN = (*vectors.PRODUCTIONS, *tensors.PRODUCTIONS)
_OTHER_OPS = [kind for kind in LANGUAGE.values() if all(kind is not p.kind for p in _WRITTEN)]

PRODUCTIONS = (
    *derived.derive(_OTHER_OPS),
    *_WRITTEN,
    *(*arithmetic.PRODUCTIONS, *bits.PRODUCTIONS, *lanes.PRODUCTIONS),
)
PRODUCTION_FOR_OP = {each.kind.name: each for each in PRODUCTIONS if each.kind}
