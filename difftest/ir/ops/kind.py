"""What a declaration of an op holds: its form, its traits, and how to rebuild it.

Code that works on any op asks for a trait, never for a name. An op's meaning is in `reference/`.

`syntax` is the op's custom MLIR form after its name. The printer and the reader both follow it:

    $            the next operand
    $*           as many operands as remain, with commas between
    {name}       the attribute `name`
    {@name}      a list attribute whose DYNAMIC entries are the next operands
    {attributes} the op's attributes as a dictionary
    {t0} {r0}    the type of an operand, or of a result; {t-1} is the last operand's
    {signature}  (operand types) -> result types
    {other}      a form of its own, which the printer and the reader each know by name

Anything else stands for itself. A form that these cannot describe is `CUSTOM`, and has its code
in `syntax/dialects/`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from difftest.ir.affine import Nest
from difftest.ir.expr import Size
from difftest.ir.ops.positions import PositionMap, Shape
from difftest.ir.ops.rebuild import Rebuild, as_it_is
from difftest.ir.program import Op, Value, type_of
from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

DIRECTIVE = re.compile(r"\$\*?|\{@?[\w-]+\}")
"""Matches the parts of an op's syntax that do not stand for themselves."""
CUSTOM = "{custom}"

Types = Sequence[Type]
Named = Mapping[str, Any]

Signature = Callable[[Types, Type | None, Named], Types]
"""From operand types, the first result's type as written and attributes, to the result types.

The written type is None where the syntax leaves it out. Raises SignatureError.
"""

Choices = Callable[[Type], Iterable[Named]]
"""Every valid set of attributes for an operand type, simplest first. Empty if it is refused."""

AttributeType = Literal["i32", "i64", "element"]
"""The type that MLIR writes after an integer attribute. `element` is that of the op's result."""

Role = Literal["amount", "divisor", "table", "parameter"]
"""What an operand must be for the op to be defined: below the width, not zero, a table whose
slopes fit, or a constant."""

ResultShape = Callable[[Op, Callable[[Value], Shape]], Sequence[Size]]
"""From the shapes of the operands, the shape of the results."""

KINDS: dict[str, OpKind] = {}


class SignatureError(Exception):
    """An op's operands, results or attributes do not fit its declaration."""


def require(holds: object, cause: str) -> None:
    if not holds:
        raise SignatureError(cause)


@dataclass(frozen=True, eq=False, repr=False)
class OpKind:
    # Its form.
    name: str
    syntax: str
    signature: Signature
    arity: int
    """The number of operands, or the least number if `variadic`."""
    variadic: bool = False
    results: int = 1
    """The least number, for an op whose regions or operands decide it."""
    regions: bool = False
    """Its attribute `regions` is a tuple of them."""
    attributes: tuple[str, ...] = ()
    attribute_types: Mapping[str, AttributeType] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    widths: tuple[tuple[int, int], ...] = ()
    """The operand and result widths that its specification allows, if that lists them."""
    in_programs: bool = True
    in_kernels: bool = False
    structured: bool = False
    """It is no part of the straight-line language, so backends and passes must opt in to it."""
    extends: OpKind | None = None
    """The straight-line op of the same name that stands for its simplest case."""

    # What it does. An op has at most one of these traits.
    constant: bool = False
    """Its elements are its attribute `value`."""
    uninitialised: bool = False
    """Its elements have no value yet."""
    reads_size: bool = False
    """It gives the size of one of its operand's axes, and reads no element."""
    computes_index: bool = False
    """It gives an index, by the affine map in its attribute `map`."""
    by_position: bool = False
    """Each element depends on its own coordinates, and on no operand's elements."""
    gathers: bool = False
    """A vector operand says where in operand 0 each lane comes from."""
    allocates: bool = False
    views: bool = False
    """It gives a memref whose elements are operand 0's own, and not copies."""
    masks: bool = False
    """Its region is one op, of which it runs only the lanes that operand 0 sets."""
    elementwise: bool = False
    """Each result element depends only on the operands' elements at the same position."""
    looks_up: bool = False
    """Each element of operand 0 picks from the table that is operand 1."""
    reshapes: bool = False
    """It gives operand 0's elements in the same order."""
    regroups_bits: bool = False
    """It gives operand 0's bits in the same order, cut into other elements."""
    moves: PositionMap | None = None
    """Each result element is some operand's element, and this says which."""
    reduces: Callable[[Op], OpKind] | None = None
    """It combines all the operands' elements into one, and this says by which binary op."""
    layer: bool = False
    """It is one step of a model, such as a convolution, whose loops only its lowering knows."""
    nest: Callable[[Types, Named], Nest] | None = None
    """It computes on its operands' elements at each point of some loops, and this gives those."""
    reads_point: bool = False
    """It gives the counter of one loop of the nest in whose body it stands."""
    transfers: bool = False
    """It copies between a vector and a window of a tensor, but not past the end or a mask."""
    generates: bool = False
    """Its region computes an element from its coordinates."""

    # More about an elementwise op.
    same_type: bool = False
    """Its operands and its one result all have one type."""
    casts: bool = False
    """It converts one operand to another element type, and keeps each value that fits."""
    compares: bool = False
    selects: bool = False
    """Operand 0 is a condition that picks one of the other two."""
    broadcasts: bool = False
    """An operand's axes of size 1 stretch to the result's."""
    commutative: bool = False
    signed: bool = False
    """It reads its operands as signed."""
    must_fit: bool = False
    """It is undefined if its exact result does not fit in i32."""

    # More about a moving op.
    extracts: bool = False
    """It gives a part of operand 0."""
    inserts: bool = False
    """It gives operand 1, with operand 0 in place of a part."""
    repeats: bool = False
    """It stretches operand 0 to a larger shape."""
    joins: bool = False
    """It lays its operands end to end, however many there are."""

    # More about an op with regions.
    loops: bool = False
    """Its regions run any number of times, and pass values from one turn to the next."""
    branches: bool = False
    """Its operands pick one region to run, whose results are the op's."""
    isolated: bool = False
    """Its regions capture nothing. If it neither loops nor branches, it is a call."""

    # Its effects. In a kernel, an op that has either names a buffer in its attribute `buffer`.
    reads_memory: bool = False
    writes_memory: bool = False

    # Its operands.
    roles: Mapping[int, Role] = field(default_factory=dict)
    indices: slice | None = None
    """The operands that are one index for each axis of operand 0."""
    mask_shape: Callable[[Op], tuple[int, ...]] | None = None
    """If `vector.mask` may hold it, the shape of that mask."""
    sizes: Callable[[Op], tuple[Value, ...]] | None = None
    """The operands that give run-time sizes. They come last."""
    check_constants: Callable[[Op, Mapping[Value, tuple[int, ...]]], None] | None = None
    """Given the program's constants, raises SignatureError if an operand's value is not allowed."""

    # How to make one.
    result_shape: ResultShape | None = None
    """Needed only if the run-time shape is neither `main_operand`'s nor given by `sizes`."""
    choices: Choices | None = None
    """For an op of one operand. The generator and the reducer pick its attributes from these."""
    rebuild: Rebuild = as_it_is

    def __post_init__(self) -> None:
        KINDS[self.key] = self

    @cached_property
    def key(self) -> str:
        return f"{self.name}+" if self.extends else self.name

    @cached_property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @cached_property
    def main_operand(self) -> int:
        """The position of the operand that it works on: not a condition, nor a part to insert."""
        return int(self.selects or self.inserts)

    @cached_property
    def converts(self) -> bool:
        """It gives operand 0 at another type, and so does nothing if the two types are equal."""
        return self.casts or self.reshapes or self.regroups_bits or self.repeats

    @cached_property
    def accesses_memory(self) -> bool:
        return self.reads_memory or self.writes_memory

    @cached_property
    def needs_memory(self) -> bool:
        """A program cannot hold it without a memref."""
        return self.accesses_memory or self.dialect in ("memref", "bufferization")

    @cached_property
    def shifts(self) -> bool:
        return self.roles.get(1) == "amount"

    @cached_property
    def divides(self) -> bool:
        return self.roles.get(1) == "divisor"

    @cached_property
    def family(self) -> str:
        """A coarse class, derived from the traits."""
        classes = {
            "loop": self.loops,
            "branch": self.branches,
            "nest": self.nest,
            "memory": self.structured and (self.accesses_memory or self.allocates or self.views),
            "structured": self.structured,
            "constant": self.constant,
            "empty": self.uninitialised,
            "size": self.reads_size,
            "table": self.looks_up,
            "reshape": self.reshapes,
            "bitcast": self.regroups_bits,
            "move": self.moves,
            "reduce": self.reduces,
            "tosa": self.broadcasts,
            "cast": self.casts,
            "compare": self.compares,
            "select": self.selects,
            "extended": self.results == 2,
            "unary" if self.arity == 1 else "binary": self.same_type,
        }
        return next((name for name, holds in classes.items() if holds), "kernel")

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.key,)

    def __repr__(self) -> str:
        return self.name


def _named(name: str) -> OpKind:
    return KINDS[name]


def written(result: Type | None) -> Type:
    if result is None:
        raise SignatureError("the result type is missing")
    return result


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple(map(type_of, values))


def require_types(what: str, values: Iterable[Value], types: Iterable[Type]) -> None:
    """For a region's arguments or results."""
    found, wanted = list(map(type_of, values)), list(types)
    if found != wanted:
        raise SignatureError(f"{what} must be {wanted}, not {found}")


def same_type(types: Types) -> Type:
    for other in types:
        if other is not types[0]:
            raise SignatureError(f"the operand types {types[0]} and {other} differ")
    return types[0]


def require_container(container: str, *types: Type) -> None:
    for type_ in types:
        if type_.container != container:
            raise SignatureError(f"expected a {container}, not {type_}")


def require_same_element(*types: Type) -> None:
    for other in types:
        if other.element != types[0].element:
            raise SignatureError(f"{types[0]} and {other} differ in element type")


def require_indices(types: Types, count: int) -> None:
    require(len(types) == count, f"expected {count} index operands, not {len(types)}")
    for type_ in types:
        require(type_ is scalar(INDEX), f"expected an index, not {type_}")


def require_inside(offset: int, size: int, stride: int, extent: int) -> None:
    """As far as is known before run time, the slice lies inside its dimension."""
    require(offset >= DYNAMIC, f"the offset {offset} is negative")
    require(size >= 1 or size == DYNAMIC, f"a size must be at least 1, not {size}")
    require(1 <= stride < 2**15, f"a stride must be a constant from 1 to 32767, not {stride}")
    last = max(offset, 0) + (max(size, 1) - 1) * stride
    require(extent == DYNAMIC or last < extent, f"position {last} is outside a size of {extent}")
