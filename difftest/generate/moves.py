"""A move is one way to grow a program: from a subject value, to one or two new ones."""

from collections.abc import Callable
from typing import NamedTuple

from difftest.generate.draft import Draft
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import Type

Build = Callable[[Draft, Value], Value | list[Value]]
Fits = Callable[[Type], object]


class Move(NamedTuple):
    build: Build
    fits: Fits
    """Which subjects it takes. `build` may still raise Rejected."""
    group: str
    """A key of `ratios.GROUPS`."""
    weight: float = 1
    """Within its group."""
    kind: OpKind | None = None
    """The op that it is there to make. An idiom has none."""

    def results(self, draft: Draft, subject: Value) -> list[Value]:
        made = self.build(draft, subject)
        return made if isinstance(made, list) else [made]


class Moves(list[Move]):
    def op(self, kind: OpKind, fits: Fits, weight: float = 1) -> Callable[[Build], Build]:
        group = kind.family if kind.family not in ("size", "empty") else "move"
        return self._register(fits, group, weight, kind)

    def idiom(
        self, fits: Fits, weight: float = 1, group: str = "idiom"
    ) -> Callable[[Build], Build]:
        return self._register(fits, group, weight, None)

    def _register(
        self, fits: Fits, group: str, weight: float, kind: OpKind | None
    ) -> Callable[[Build], Build]:
        def register(build: Build) -> Build:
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
