"""A production is one way to extend a program: an op or an idiom, applied to a subject value."""

from collections.abc import Callable, Container, Iterable
from typing import NamedTuple, TypeVar

from difftest.generate import ratios
from difftest.generate.builder import ProgramBuilder
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import Type

Apply = Callable[[ProgramBuilder, Value], Value | list[Value]]
B = TypeVar("B", bound=Apply)
Fits = Callable[[Type], object]


class Production(NamedTuple):
    apply: Apply
    fits: Fits
    """Which subjects it takes. `apply` may still raise Rejected."""
    group: str
    """A key of `ratios.GROUPS` or of `ratios.THEMES`."""
    weight: float
    """Within its group."""
    kind: OpKind | None
    """The op that it is there to make. An idiom has none."""

    def results(self, build: ProgramBuilder, subject: Value) -> list[Value]:
        made = self.apply(build, subject)
        return made if isinstance(made, list) else [made]


def _group_of(kind: OpKind) -> str:
    """The first group whose trait the op has."""
    traits = {
        "constant": kind.constant,
        "table": kind.looks_up,
        "bitcast": kind.regroups_bits,
        "reshape": kind.reshapes,
        "reduce": kind.reduces,
        "move": not kind.elementwise,
        "tosa": kind.broadcasts,
        "cast": kind.casts,
        "compare": kind.compares,
        "select": kind.selects,
        "extended": kind.results > 1,
        "shift": kind.shifts,
        "division": kind.divides,
        "unary": kind.arity == 1,
    }
    return next((group for group, holds in traits.items() if holds), "binary")


class Productions(list[Production]):
    def __init__(self, theme: str = "") -> None:
        """Structured productions have a theme, a key of `ratios.THEMES`, as their group."""
        super().__init__()
        self._theme = theme

    def op(self, kind: OpKind, fits: Fits) -> Callable[[B], B]:
        return self._register(fits, _group_of(kind), kind)

    def idiom(self, fits: Fits, group: str = "idiom") -> Callable[[B], B]:
        return self._register(fits, group, None)

    def _register(self, fits: Fits, group: str, kind: OpKind | None) -> Callable[[B], B]:
        def register(apply: B) -> B:
            weight = ratios.PRODUCTIONS.get(kind.name if kind else apply.__name__, 1)
            self.append(Production(apply, fits, self._theme or group, weight, kind))
            return apply

        return register


Groups = dict[str, dict[Production, float]]
"""By group, the productions with their weights."""


def grouped(productions: Iterable[Production], ops: Container[str]) -> Groups:
    """Those that `ops` allow."""
    groups: Groups = {}
    for production in productions:
        if production.kind is None or production.kind.name in ops:
            groups.setdefault(production.group, {})[production] = production.weight
    return groups


def is_integer(type_: Type) -> bool:
    return type_.element.kind == "int"


def is_static_integer(type_: Type) -> bool:
    return is_integer(type_) and type_.is_static


def is_number(type_: Type) -> bool:
    return type_.element.kind != "float"


def is_vector(type_: Type) -> bool:
    return type_.container == "vector"


def is_tensor(type_: Type) -> bool:
    return type_.container == "tensor"
