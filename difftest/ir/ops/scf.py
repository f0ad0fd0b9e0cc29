"""Loops and branches. Kernels hold them too, on a kernel's own types."""

from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_types,
    same_type,
    types_of,
)
from difftest.ir.program import Region
from difftest.ir.types import I1, Type


def regions_of(named: Named, count: int) -> tuple[Region, ...]:
    regions: tuple[Region, ...] = named["regions"]
    require(len(regions) == count, f"it takes {count} regions, not {len(regions)}")
    return regions


def _for(operands: Types, _: Type | None, named: Named) -> Types:
    (body,), counter, carried = regions_of(named, 1), same_type(operands[:3]), operands[3:]
    require(counter.is_scalar and counter.element.kind != "float", f"it cannot count in {counter}")
    require_types("the body's arguments", body.arguments, (counter, *carried))
    require_types("what the body yields", body.results, carried)
    return carried


def _if(operands: Types, _: Type | None, named: Named) -> Types:
    require(operands[0] is Type(I1), f"the condition must be i1, not {operands[0]}")
    then, otherwise = regions_of(named, 2)
    require(not (then.arguments or otherwise.arguments), "a branch takes no arguments")
    require_types("what the else branch yields", otherwise.results, types_of(then.results))
    return types_of(then.results)


def _while(operands: Types, _: Type | None, named: Named) -> Types:
    before, after = regions_of(named, 2)
    require_types("the first region's arguments", before.arguments, operands)
    require_types("the condition", before.results[:1], [Type(I1)])
    require_types("the body's arguments", after.arguments, types_of(before.results[1:]))
    require_types("what the body yields", after.results, operands)
    return types_of(after.arguments)


FOR = OpKind(
    "scf.for",
    CUSTOM,
    _for,
    3,
    variadic=True,
    results=0,
    regions=True,
    in_kernels=True,
    structured=True,
    loops=True,
)
"""Operands: the signed lower bound, upper bound and step, then the values that it carries."""

IF = OpKind(
    "scf.if",
    CUSTOM,
    _if,
    1,
    results=0,
    regions=True,
    in_kernels=True,
    structured=True,
    branches=True,
)
"""It always has both regions. One that the text leaves out is empty."""

WHILE = OpKind(
    "scf.while",
    CUSTOM,
    _while,
    0,
    variadic=True,
    results=0,
    regions=True,
    in_kernels=True,
    structured=True,
    loops=True,
)
"""The first region yields the condition, and then the values for the body or the results."""
