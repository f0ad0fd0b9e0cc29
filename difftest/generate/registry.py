"""Every production, in a fixed order. The structured ones fill their regions with the others."""

from functools import lru_cache

from difftest.generate import branches, loops, nests, straight_line, tosa_layers, tosa_layout
from difftest.generate.productions import Groups, grouped

_STRUCTURED = (
    *nests.PRODUCTIONS,
    *(*loops.PRODUCTIONS, *branches.PRODUCTIONS),
    *(*tosa_layers.PRODUCTIONS, *tosa_layout.PRODUCTIONS),
)
PRODUCTIONS = (*_STRUCTURED, *straight_line.PRODUCTIONS)
PRODUCTION_FOR_OP = {each.kind.name: each for each in PRODUCTIONS if each.kind}


@lru_cache(maxsize=16)
def themes(ops: frozenset[str]) -> Groups:
    """Those that have an op among `ops`."""
    every = grouped(_STRUCTURED, ops)
    return {theme: own for theme, own in every.items() if any(each.kind for each in own)}
