"""What a program has beyond straight-line code. Backends and passes opt in to each feature."""

from collections.abc import Collection
from typing import Literal

from difftest.ir.module import Module
from difftest.ir.program import Program, walk
from difftest.ir.sizes import ops_with_late_sizes

Feature = Literal["regions", "memory", "sizes"]
"""`regions` covers every structured op, since even those that are written without one are loops.

`sizes` are those that the host cannot compute before the program runs.
"""

_WORDS = {
    "regions": "loops, branches or other structured ops",
    "memory": "memrefs",
    "sizes": "a size that is known only as the program runs",
}


def features_of(ir: Program | Module) -> set[Feature]:
    found: set[Feature] = set()
    for body in ir.kernels if isinstance(ir, Module) else [ir]:
        # A memref is made by a structured op, so no region is entered for straight-line code.
        for op in walk([op for op in body.ops if op.kind.structured]):
            found.add("regions")
            if any(value.type.container == "memref" for value in op.results):
                found.add("memory")
    if found and isinstance(ir, Program) and any(ops_with_late_sizes(ir)):
        found.add("sizes")
    return found


def refusal(who: str, ir: Program | Module, accepts: Collection[Feature]) -> str | None:
    if isinstance(ir, Module) and "regions" in accepts:  # A module has no other feature.
        return None
    lacking = sorted(features_of(ir).difference(accepts))
    return f"{who} does not take {_WORDS[lacking[0]]}" if lacking else None
