"""Hypothesis strategies for types, programs and cases.

`ops`, `types` and `shapes` take the names and patterns of the command line.
"""

from collections.abc import Iterable

from hypothesis import reject
from hypothesis import strategies as st

from difftest.generate import ratios
from difftest.generate.choices import TAPE_BYTES, Choices
from difftest.generate.generator import Recipe, grow, grow_case
from difftest.generate.options import Options
from difftest.generate.type_picker import TypePicker
from difftest.ir.case import Case
from difftest.ir.program import Program
from difftest.ir.types import Type

__all__ = ["cases", "programs", "types"]

Names = Iterable[str] | None

_TAPES = st.binary(min_size=TAPE_BYTES, max_size=TAPE_BYTES)


def types(*, types: Names = None, shapes: Names = None) -> st.SearchStrategy[Type]:
    """Scalar, vector and tensor types, weighted to sub-byte elements and odd shapes."""
    subset = Options.parse((), types or (), shapes or ()).subset

    def build(tape: bytes) -> Type:
        choose = Choices(tape)
        types = TypePicker(subset, choose)
        return types.type(choose, types.shape_class(choose), types.element(choose))

    return _TAPES.map(build)


def programs(
    *, ops: Names = None, types: Names = None, shapes: Names = None, max_ops: int | None = None
) -> st.SearchStrategy[Program]:
    """Well-typed programs with no dead op, defined on most of their inputs."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops)
    return recipes(options.max_ops).map(lambda recipe: grow(recipe, options) or reject())


def cases(
    *, ops: Names = None, types: Names = None, shapes: Names = None, max_ops: int | None = None
) -> st.SearchStrategy[Case]:
    """Programs, each with at least 32 input sets on which it is defined, or with all of them."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops)
    return recipes(options.max_ops).map(
        lambda recipe: (grow_case(recipe, options) or reject()).case
    )


@st.composite
def recipes(draw: st.DrawFn, max_ops: int) -> Recipe:
    header = draw(_TAPES)
    steps = draw(st.integers(1, max(round(max_ops * ratios.STEPS_PER_OP), 1)))
    return Recipe(header, tuple(draw(_TAPES) for _ in range(steps)))
