"""Every straight-line production, in a fixed order."""

from functools import lru_cache

from difftest.generate import derived, tensors, tosa, vectors
from difftest.generate.idioms import arithmetic, bits, regrouping
from difftest.generate.productions import Groups, grouped
from difftest.ir.ops import STRAIGHT_LINE

_WRITTEN = (*vectors.PRODUCTIONS, *tensors.PRODUCTIONS, *tosa.PRODUCTIONS)
_OTHER_OPS = [kind for kind in STRAIGHT_LINE.values() if all(kind is not p.kind for p in _WRITTEN)]

PRODUCTIONS = (
    *derived.derive(_OTHER_OPS),
    *_WRITTEN,
    *(*arithmetic.PRODUCTIONS, *bits.PRODUCTIONS, *regrouping.PRODUCTIONS),
)


@lru_cache(maxsize=16)
def groups(ops: frozenset[str]) -> Groups:
    return grouped(PRODUCTIONS, ops)
