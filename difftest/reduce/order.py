"""What "simpler" means. Every step of a reduction goes down this order, so it ends."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from difftest.ir.affine import AffineMap, Input, Term
from difftest.ir.case import Bits, Case
from difftest.ir.ops import EXTENDED, LANGUAGE, arith, vector
from difftest.ir.ops.linalg_named import usual_attributes
from difftest.ir.program import Op, Program, captured, uses, walk
from difftest.ir.types import Element, Type
from difftest.reduce.editing import bounds_of, every_value
from difftest.reduce.trips import oddities

# Plain widths come first, so a narrow one that survives is one that matters. It also keeps a
# reduction from sliding into some other, common, fault of i1.
WIDTHS = (8, 16, 32, 64, 1, 2, 4, 3, 7, 24)
PLAIN_OPS = (
    *(arith.EXTUI, arith.EXTSI, arith.TRUNCI, arith.INDEX_CASTUI),
    *(arith.ADDI, arith.SUBI, arith.MULI, arith.ANDI, arith.ORI, arith.XORI),
    *(arith.SHLI, arith.SHRUI, arith.SHRSI, arith.MINUI, arith.MINSI),
    *(arith.DIVUI, arith.DIVSI, arith.REMUI, arith.REMSI, arith.CEILDIVSI),
    *(arith.ABSI, arith.CTLZ, arith.MULUI_EXTENDED, vector.SHUFFLE),
)
"""Where several ops show one fault, the reduced case has the first of these that does."""
PLAIN_ATTRIBUTES = {
    "predicate": ("eq", "slt", "ult", "sle", "ule"),
    "kind": ("add", "or", "and", "minui", "minsi"),
    "round": (False,),
    "rounding_mode": ("SINGLE_ROUND", "DOUBLE_ROUND"),
    "cast": ("cast_signed",),
}
POSITIONS = ("offsets", "position", "mask", "strides")

_WORD = 2**64
_OP_RANKS = {
    kind: rank
    for rank, kind in enumerate(dict.fromkeys((*PLAIN_OPS, *LANGUAGE.values(), *EXTENDED.values())))
}


def width_rank(element: Element) -> int:
    rank = WIDTHS.index(element.bits) if element.bits in WIDTHS else len(WIDTHS) + element.bits
    return rank + 100 * (element.kind != "int")


def _shape_rank(type_: Type) -> int:
    """One axis is simpler than none, so a 0-D value that survives is one that matters."""
    return 0 if type_.is_scalar else abs(type_.rank - 1) + 1 + (type_.container == "tensor")


def weight(value: object) -> int:
    """Of an attribute of a structured op: the numbers and the terms in it."""
    if isinstance(value, AffineMap):
        return len(value.results) + weight(value.results)
    if isinstance(value, Input):
        return 1
    if isinstance(value, Term):
        return 1 + weight(value.left) + weight(value.right)
    if isinstance(value, tuple):
        return sum(map(weight, value))
    return abs(value) if isinstance(value, int) else 0


def _attribute_rank(op: Op, name: str, value: object) -> int:
    if name in PLAIN_ATTRIBUTES:
        return (*PLAIN_ATTRIBUTES[name], value).index(value)
    if name == "indexing_maps" and value == usual_attributes(op.kind).get(name):
        # The op's text leaves them out.
        return 0
    if op.kind.structured:
        return 0 if name == "regions" else weight(value)
    if name in op.kind.attribute_types and isinstance(value, int):
        return abs(value)
    return sum(map(abs, value)) if isinstance(value, tuple) and name in POSITIONS else 0


def _attributes_rank(op: Op) -> int:
    if op.kind.choices:
        named = dict(op.attrs)
        return (*op.kind.choices(op.operands[0].type), named).index(named)
    return sum(_attribute_rank(op, *item) for item in op.attrs)


def _plainness(numbers: Sequence[int]) -> tuple[int, ...]:
    """Few bits are set, and low ones. A negative index that must stay so reads best as -1."""
    sizes = [min(number, _WORD - number) for number in numbers]
    negatives = sum(number > _WORD // 2 for number in numbers)
    return negatives, sum(map(int.bit_count, sizes)), sum(sizes)


def complexity(program: Program) -> tuple[int, ...]:
    """What a reader takes in sooner: fewer ops above all, then fewer and simpler values."""
    ops, types = list(walk(program.ops)), [value.type for value in every_value(program)]
    known = program.constants()
    constants = [element for value in known.values() for element in value]
    bounds = [known.get(bound, (_WORD,))[0] for op in ops for bound in bounds_of(op)]
    used = [value for op in program.ops for value in uses(op)]
    first_uses = [value.id for value in dict.fromkeys(used) if value in program.arguments]
    return (
        program.size,
        len(program.results),
        sum(not type_.is_static for type_ in types),
        sum(op.kind.broadcasts for op in ops),
        # TOSA's specification allows no region to use a value from outside.
        sum(op.kind.dialect == "tosa" and any(map(captured, op.regions)) for op in ops),
        # A loop reads best if it runs, with small bounds in plain sight.
        sum(oddities(op, known) for op in ops if op.kind.loops),
        sum(min(n, _WORD - n + 1) if n < _WORD else n for n in bounds),
        len(ops),
        sum(type_.count for type_ in types),
        sum(map(_shape_rank, types)),
        sum(len(set(op.operands)) + len(op.flags) for op in ops),
        sum(_OP_RANKS[op.kind] for op in ops),
        sum(width_rank(type_.element) for type_ in types),
        sum(map(_attributes_rank, ops)),
        len(constants),
        *_plainness(constants),
        sum(earlier > later for earlier, later in combinations(first_uses, 2)),
    )


def data_complexity(values: Iterable[Bits]) -> tuple[int, ...]:
    numbers = [number for value in values for number in value.ravel().tolist()]
    return len(numbers), *_plainness(numbers)


def input_complexity(case: Case) -> tuple[int, ...]:
    return case.sets, *data_complexity(value for group in case.inputs for value in group.values)
