"""What "simpler" means. Every step of a reduction goes down this order, so it ends."""

import numpy as np

from difftest.ir.case import Case
from difftest.ir.ops import LANGUAGE
from difftest.ir.program import Program
from difftest.ir.types import Element

# Plain widths come first, so a narrow one that survives is one that matters. It also keeps a
# reduction from sliding into some other, common, fault of i1.
WIDTHS = (8, 16, 32, 64, 1, 2, 4, 3, 7, 24)
_OP_RANKS = {
    kind: rank
    for rank, kind in enumerate(sorted(LANGUAGE.values(), key=lambda k: k.family == "tosa"))
}
POSITIONS = ("offsets", "position", "mask", "strides")
PLAIN_ATTRIBUTES = {"predicate": ("eq", "slt", "ult"), "kind": ("add", "or", "minui", "minsi")}


def width_rank(element: Element) -> int:
    rank = WIDTHS.index(element.bits) if element.bits in WIDTHS else len(WIDTHS) + element.bits
    return rank + 100 * (element.kind != "int")


def _attribute_rank(name: str, value: object) -> int:
    if name in PLAIN_ATTRIBUTES:
        return (*PLAIN_ATTRIBUTES[name], value).index(value)
    return sum(map(abs, value)) if isinstance(value, tuple) and name in POSITIONS else 0


def complexity(program: Program) -> tuple[int, ...]:
    """What a reader takes in sooner: fewer ops above all, then fewer and plainer values."""
    types = [value.type for value in program.values()]
    constants = [element for value in program.constants().values() for element in value]
    return (
        program.size,
        len(program.results),
        sum(not type_.is_static for type_ in types),
        sum(op.kind.family == "tosa" for op in program.ops),
        len(program.ops),
        sum(len(op.operands) + len(op.flags) for op in program.ops),
        sum(type_.count for type_ in types),
        sum(type_.rank + ("scalar", "vector", "tensor").index(type_.container) for type_ in types),
        sum(width_rank(type_.element) for type_ in types),
        sum(_OP_RANKS[op.kind] for op in program.ops),
        sum(_attribute_rank(*item) for op in program.ops for item in op.attrs),
        len(constants),
        sum(element.bit_count() for element in constants),
        sum(constants),
    )


def input_complexity(case: Case) -> tuple[int, ...]:
    values = [value for group in case.inputs for value in group.values]
    set_bits = sum(int(np.bitwise_count(value).sum()) for value in values)
    return (
        case.sets,
        sum(value.size for value in values),
        set_bits,
        sum(sum(v.ravel().tolist()) for v in values),
    )
