"""A move is one way to grow a program: from a subject value, to one or two new ones."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from difftest.generate import ratios
from difftest.generate.draft import Draft
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import Type

Build = Callable[[Draft, Value], Value | list[Value]]
B = TypeVar("B", bound=Build)
Fits = Callable[[Type], object]


class Move(NamedTuple):
    build: Build
    fits: Fits
    """Which subjects it takes. `build` may still raise Rejected."""
    group: str
    """A key of `ratios.GROUPS`."""
    weight: float
    """Within its group."""
    kind: OpKind | None
    """The op that it is there to make. An idiom has none."""

    def results(self, draft: Draft, subject: Value) -> list[Value]:
        made = self.build(draft, subject)
        return made if isinstance(made, list) else [made]


class Moves(list[Move]):
    def op(self, kind: OpKind, fits: Fits, group: str | None = None) -> Callable[[B], B]:
        return self._register(fits, group or kind.family, kind)

    def idiom(self, fits: Fits, group: str = "idiom") -> Callable[[B], B]:
        return self._register(fits, group, None)

    def _register(self, fits: Fits, group: str, kind: OpKind | None) -> Callable[[B], B]:
        def register(build: B) -> B:
            weight = ratios.MOVES.get(kind.name if kind else build.__name__, 1)
            self.append(Move(build, fits, group, weight, kind))
            return build

        return register


def is_integer(type_: Type) -> bool:
    return type_.element.kind == "int"


def is_number(type_: Type) -> bool:
    return type_.element.kind != "float"


def is_vector(type_: Type) -> bool:
    return type_.container == "vector"


def is_tensor(type_: Type) -> bool:
    return type_.container == "tensor"
