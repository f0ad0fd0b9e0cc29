"""Every production, in a fixed order. The structured ones fill their regions with the others."""

from functools import lru_cache

from difftest.generate import (
    branches,
    loops,
    masking,
    memory,
    nests,
    straight_line,
    tosa_layers,
    tosa_layout,
)
from difftest.generate.nests import layouts
from difftest.generate.productions import Groups, Production, grouped
from difftest.ir.ops import affine, memref, scf

_STRUCTURED = (
    *nests.PRODUCTIONS,
    *(*loops.PRODUCTIONS, *branches.PRODUCTIONS, *masking.PRODUCTIONS, *memory.PRODUCTIONS),
    *(*tosa_layers.PRODUCTIONS, *tosa_layout.PRODUCTIONS),
)
PRODUCTIONS = (*_STRUCTURED, *straight_line.PRODUCTIONS)
PRODUCTION_FOR_OP = {each.kind.name: each for each in PRODUCTIONS if each.kind}


@lru_cache(maxsize=16)
def themes(ops: frozenset[str]) -> Groups:
    """Those that have an op among `ops`, other than the loops that ops on memory bring along."""
    every = grouped(_STRUCTURED, ops)
    brought = (None, scf.FOR, affine.FOR) if memref.ALLOC.name in ops else (None,)
    return {name: own for name, own in every.items() if any(p.kind not in brought for p in own)}


@lru_cache(maxsize=16)
def new_layouts(ops: frozenset[str]) -> dict[Production, float]:
    """Those among `ops` that lay a tensor's elements out anew."""
    return grouped(layouts.PRODUCTIONS, ops).get("linalg", {})
