"""What a program has beyond straight-line code. Backends and passes opt in to each feature."""

from collections.abc import Collection
from typing import Literal

from difftest.ir.module import Module
from difftest.ir.program import Program, walk

Feature = Literal["regions", "memory"]
"""`regions` covers every structured op, since even those that are written without one are loops."""

_WORDS = {"regions": "loops, branches or other structured ops", "memory": "memrefs"}


def features_of(ir: Program | Module) -> set[Feature]:
    found: set[Feature] = set()
    for body in ir.kernels if isinstance(ir, Module) else [ir]:
        # A memref is made by a structured op, so no region is entered for straight-line code.
        for op in walk([op for op in body.ops if op.kind.structured]):
            found.add("regions")
            if any(value.type.container == "memref" for value in op.results):
                found.add("memory")
    return found


def refusal(who: str, ir: Program | Module, accepts: Collection[Feature]) -> str | None:
    lacking = sorted(features_of(ir).difference(accepts))
    return f"{who} does not take {_WORDS[lacking[0]]}" if lacking else None
