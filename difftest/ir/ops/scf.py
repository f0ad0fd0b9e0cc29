"""Loops and branches. Kernels hold `for`, `if` and `while` too, on a kernel's own types."""

from collections.abc import Sequence
from dataclasses import replace

from difftest.ir.ops import tensor
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Types,
    require,
    require_container,
    require_indices,
    require_types,
    same_type,
    types_of,
)
from difftest.ir.program import Op, Region, Value, uses
from difftest.ir.types import I1, INDEX, Type

FORALL_BOUNDS = ("lower", "upper", "step")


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


def branch_types(regions: Sequence[Region]) -> Types:
    for region in regions:
        require(not region.arguments, "a branch takes no arguments")
        require_types("what each branch yields", region.results, types_of(regions[0].results))
    return types_of(regions[0].results)


def _if(operands: Types, _: Type | None, named: Named) -> Types:
    require(operands[0] is Type(I1), f"the condition must be i1, not {operands[0]}")
    return branch_types(regions_of(named, 2))


def _index_switch(operands: Types, _: Type | None, named: Named) -> Types:
    require_indices(operands, 1)
    require(len(set(named["cases"])) == len(named["cases"]), "a case is given twice")
    return branch_types(regions_of(named, 1 + len(named["cases"])))


def parallel_inserts(body: Region) -> list[tuple[Op, Value]]:
    """The inserts that end the body of a forall, each with the shared tensor that it writes."""
    shared = body.arguments[len(body.arguments) - len(body.results) :]
    written = dict(zip(body.results, shared, strict=True))
    inserts = []
    for op in reversed(body.ops):
        if op.kind is tensor.INSERT_SLICE and op.result in written:
            written[op.operands[1]] = written.pop(op.result)
            inserts.append((op, written[op.operands[1]]))
    chained = written == dict(zip(shared, shared, strict=True))
    require(chained, "the body must yield each shared tensor, with nothing but slices inserted")
    return inserts[::-1]


def forall_bounds(op: Op) -> list[tuple[int | Value, ...]]:
    """The lower bound, the upper bound and the step of each counter."""
    given = iter(op.operands)
    lists = ([next(given) if n is None else n for n in op.attr(name)] for name in FORALL_BOUNDS)
    return list(zip(*lists, strict=True))


def _forall(operands: Types, _: Type | None, named: Named) -> Types:
    (body,), (lower, upper, step) = regions_of(named, 1), (named[name] for name in FORALL_BOUNDS)
    require(0 < len(lower) == len(upper) == len(step), "each counter needs two bounds and a step")
    require(all(number is None or number > 0 for number in step), "a step must be positive")
    count = (lower + upper + step).count(None)
    require_indices(operands[:count], count)
    shared = operands[count:]
    require_container("tensor", *shared)
    require_types("the body's arguments", body.arguments, (*[Type(INDEX)] * len(step), *shared))
    require_types("what the body yields", body.results, shared)
    inserted = [insert.result for insert, _ in parallel_inserts(body)]
    used = [value for op in body.ops for value in uses(op)] + list(body.results)
    require(all(used.count(value) == 1 for value in inserted), "a parallel insert has no result")
    return shared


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

INDEX_SWITCH = OpKind(
    "scf.index_switch",
    CUSTOM,
    _index_switch,
    1,
    results=0,
    regions=True,
    attributes=("cases",),
    structured=True,
    branches=True,
)
"""The first region is the default, and then comes one for each of `cases`."""

FORALL = OpKind(
    "scf.forall",
    CUSTOM,
    _forall,
    0,
    variadic=True,
    results=0,
    regions=True,
    attributes=FORALL_BOUNDS,
    structured=True,
    loops=True,
)
"""None among the bounds and steps stands for the next operand. The shared tensors come last.

The body yields each shared tensor through any number of `tensor.insert_slice` ops, which the text
writes as the parallel inserts of its terminator.
"""

PARALLEL_INSERT = replace(
    tensor.INSERT_SLICE, name="tensor.parallel_insert_slice", results=0, in_programs=False
)
"""Only the text has it."""
