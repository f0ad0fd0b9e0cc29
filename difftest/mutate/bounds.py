"""What a mutant must be, besides valid: small, within the subset, and surely defined."""

from collections.abc import Sequence
from math import prod

from difftest.generate import ratios
from difftest.generate.inputs import Inputs, search_inputs
from difftest.ir.ops import arith
from difftest.ir.ops.memref import as_tensor
from difftest.ir.ops.nests import REDUCTION, extents, nest_of
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.subset import Subset
from difftest.ir.types import DYNAMIC, I1, INDEX, Type
from difftest.ir.verify import VerifyError, verify_program
from difftest.reduce.editing import every_value
from difftest.reference.nests import EVERY_ORDER_UP_TO, combiners_of
from difftest.reference.scope import step_limit

MOST_OPS = 60
MOST_ELEMENTS = 640
"""A TOSA table has 513."""
MOST_LANES = 128
MOST_POINTS = 2048
MOST_STEPS = 4096
"""For one input set. A seed's loop may run as long as its inputs say, or never end."""
USUAL_RUN_TIME_SIZE = 8

_FOR_CONTROL = (Type(INDEX), Type(I1))


def is_valid(program: Program) -> bool:
    try:
        verify_program(program)
    except VerifyError:
        return False
    return True


def _loop_sizes(op: Op) -> list[int]:
    return extents(nest_of(op), [operand.type.shape for operand in op.operands])


def is_small(program: Program, run_time_size: int = USUAL_RUN_TIME_SIZE) -> bool:
    """It costs the reference and the compilers about what a generated program does."""

    def count(sizes: Sequence[int]) -> int:
        return prod(run_time_size if size == DYNAMIC else size for size in sizes)

    types = dict.fromkeys(value.type for value in every_value(program))
    return all(
        count(type_.shape) <= (MOST_LANES if type_.container == "vector" else MOST_ELEMENTS)
        for type_ in types
    ) and all(count(_loop_sizes(op)) <= MOST_POINTS for op in walk(program.ops) if op.kind.nest)


def quick_inputs(program: Program, seed: int, sets: int = ratios.SETS) -> Inputs:
    """Sets on which it is defined, and soon ends."""
    with step_limit(MOST_STEPS):
        return search_inputs(program, seed, sets)


def _may_depend_on_order(op: Op) -> bool:
    if not (op.kind.nest and op.regions):
        return False
    loops = zip(_loop_sizes(op), nest_of(op).iterators, strict=True)
    reduced = [size for size, iterator in loops if iterator == REDUCTION]
    return (DYNAMIC in reduced or prod(reduced) > EVERY_ORDER_UP_TO) and not combiners_of(op)


def has_sure_reductions(program: Program) -> bool:
    """The reference only samples the orders of an unusual reduction, and might miss the bad one."""
    return not any(map(_may_depend_on_order, walk(program.ops)))


def has_ops_of(subset: Subset, program: Program) -> bool:
    structured = not subset.is_straight_line
    return all(
        op.kind is arith.CONSTANT
        or (op.kind.name in subset.ops and (structured or not op.kind.structured))
        for op in walk(program.ops)
    )


def may_be_parent(program: Program, subset: Subset, max_ops: int) -> bool:
    """Its types need not be in the subset, since a mutant gets others."""
    return program.size <= max_ops and has_ops_of(subset, program)


def values_outside(subset: Subset, program: Program) -> list[Value]:
    """As in generated programs, the indices, conditions and parameters that ops need are free."""
    ops, free = list(walk(program.ops)), set[Value]()
    for op in ops:
        roles = op.kind.roles.items()
        free.update(op.operands[at] for at, role in roles if role in ("parameter", "table"))
        if op.kind.compares or (op.kind.elementwise and len(op.results) > 1):
            free.update(value for value in op.results if value.type.element == I1)
        if op.kind.selects:
            free.add(op.operands[0])
        elif not op.kind.elementwise:
            free.update(v for v in (*op.operands, *op.results) if v.type in _FOR_CONTROL)
    structured = any(op.kind.structured for op in ops)

    def fits(type_: Type) -> bool:
        if structured and type_.is_scalar:
            return type_ in _FOR_CONTROL or str(type_.element) in subset.elements
        return subset.allows(as_tensor(type_) if type_.container == "memref" else type_)

    values = (value for value in every_value(program) if value.type.container != "shape")
    return [value for value in values if value not in free and not fits(value.type)]
