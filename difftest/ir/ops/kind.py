"""What a declaration of an op holds.

`syntax` is the op's custom MLIR form after its name. The printer and the reader both follow it:

    $            the next operand
    $*           as many operands as remain, with commas between
    {name}       the attribute `name`
    {@name}      a list attribute whose DYNAMIC entries are the next operands
    {attributes} the op's attributes as a dictionary
    {t0} {r0}    the type of an operand, or of a result
    {signature}  (operand types) -> result types
    {other}      a form of its own, which the printer and the reader each know by name

Anything else stands for itself.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from difftest.ir.types import DYNAMIC, INDEX, Type, scalar

Types = Sequence[Type]
Named = Mapping[str, Any]

Signature = Callable[[Types, Type | None, Named], Types]
"""From operand types, the first result's type as written and attributes, to the result types.

The written type is None where the syntax leaves it out. Raises SignatureError.
"""

Family = Literal[
    "constant",
    "unary",  # T -> T, element by element
    "binary",  # T, T -> T
    "compare",  # T, T -> i1 in T's shape
    "select",
    "cast",  # changes the element type and keeps the shape
    "extended",  # T, T -> two results
    "tosa",  # element by element, with broadcasting
    "table",
    "bitcast",
    "reshape",  # the same elements in the same order
    "move",  # each result element is some operand's element
    "reduce",
    "size",
    "empty",
    "kernel",
]

Role = Literal["amount", "divisor", "table", "parameter"]
"""What an operand must be for the op to be defined: below the width, not zero, a table whose
slopes fit, or a constant."""

KINDS: dict[str, OpKind] = {}


class SignatureError(Exception):
    """An op's operands, results or attributes do not fit its declaration."""


def require(holds: object, cause: str) -> None:
    if not holds:
        raise SignatureError(cause)


@dataclass(frozen=True, eq=False, repr=False)
class OpKind:
    name: str
    family: Family
    syntax: str
    signature: Signature
    arity: int
    """The number of operands, or the least number if `variadic`."""
    variadic: bool = False
    attributes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    roles: Mapping[int, Role] = field(default_factory=dict)
    commutative: bool = False
    signed: bool = False
    """Whether it reads its operands as signed."""
    widths: tuple[tuple[int, int], ...] = ()
    """The operand and result widths that its specification allows, if that lists them."""
    in_programs: bool = True
    in_kernels: bool = False

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)

    def __repr__(self) -> str:
        return self.name


def _named(name: str) -> OpKind:
    return KINDS[name]


def written(result: Type | None) -> Type:
    if result is None:
        raise SignatureError("the result type is missing")
    return result


def same_type(types: Types) -> Type:
    for other in types:
        require(other is types[0], f"the operand types {types[0]} and {other} differ")
    return types[0]


def require_container(container: str, *types: Type) -> None:
    for type_ in types:
        require(type_.container == container, f"expected a {container}, not {type_}")


def require_same_element(*types: Type) -> None:
    for other in types:
        require(other.element == types[0].element, f"{types[0]} and {other} differ in element type")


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
