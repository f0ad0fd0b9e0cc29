"""Hypothesis strategies for types, programs and cases.

`ops`, `types` and `shapes` take the names and patterns of the command line.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from difftest.generate.choices import Choices
from difftest.generate.generator import generate_case, generate_program
from difftest.generate.options import Options
from difftest.generate.type_picker import TypePicker
from difftest.ir.case import Case
from difftest.ir.program import Program
from difftest.ir.types import Type

__all__ = ["cases", "programs", "types"]

T = TypeVar("T")
Names = Iterable[str] | None

_MOST_NESTED = 20
"""Hypothesis refuses draws that are nested 100 deep."""


@cache
def _below(bound: int) -> st.SearchStrategy[int]:
    return st.integers(0, bound - 1)


class _HypothesisChoices(Choices):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(_below(bound)) if bound > 1 else 0

    def repeat(self, body: Callable[[], bool]) -> None:
        while self._draw(_calls(body, _MOST_NESTED)):
            pass


@st.composite
def _calls(draw: st.DrawFn, body: Callable[[], bool], most: int) -> bool:
    """One call of `body`, with the later ones nested inside it. True if more are to come.

    The shrinker replaces a draw by one that is nested in it, which deletes the calls in between.
    """
    return body() and (most == 1 or draw(_calls(body, most - 1)))


@st.composite
def generated(draw: st.DrawFn, generate: Callable[[Choices], T | None]) -> T:
    """What `generate` makes when Hypothesis makes its choices. None is rejected."""
    return generate(_HypothesisChoices(draw)) or reject()


def types(*, types: Names = None, shapes: Names = None) -> st.SearchStrategy[Type]:
    """Scalar, vector and tensor types, weighted to sub-byte elements and odd shapes."""
    subset = Options.parse((), types or (), shapes or ()).subset

    def generate_type(choose: Choices) -> Type:
        picker = TypePicker(subset, choose)
        element = picker.element(choose)
        return picker.type(choose, picker.shape_class(choose), element)

    return generated(generate_type)


def programs(
    *, ops: Names = None, types: Names = None, shapes: Names = None, max_ops: int | None = None
) -> st.SearchStrategy[Program]:
    """Well-typed programs with no dead op, defined on most of their inputs."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops)
    return generated(lambda choose: generate_program(choose, options))


def cases(
    *, ops: Names = None, types: Names = None, shapes: Names = None, max_ops: int | None = None
) -> st.SearchStrategy[Case]:
    """Programs, each with at least 32 input sets on which it is defined, or with all of them."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops)
    return generated(lambda choose: (generate_case(choose, options) or reject()).case)
