"""Hypothesis strategies for types, programs and cases.

`ops`, `types` and `shapes` take the names and patterns of the command line. Programs are
straight-line, unless `structured` is set or `ops` names a structured op.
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
    # Not `integers`, which favours both ends of a range.
    return st.sampled_from(range(bound))


class _HypothesisChoices(Choices):
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        return self._draw(_below(bound)) if bound > 1 else 0

    def repeat(self, body: Callable[[], bool]) -> None:
        """Each call is a draw, with the later calls nested in it.

        The shrinker replaces a draw by one that is nested in it, which deletes the calls between.
        """
        count = 0

        def call_and_continue(draw: st.DrawFn) -> bool:
            nonlocal count
            count += 1
            return body() and (count % _MOST_NESTED == 0 or draw(calls))

        calls = _calling(call_and_continue)
        while self._draw(calls):
            pass


@st.composite
def _calling(draw: st.DrawFn, function: Callable[[st.DrawFn], bool]) -> bool:
    return function(draw)


@st.composite
def generated(draw: st.DrawFn, generate: Callable[[Choices], T | None]) -> T:
    """What `generate` makes when Hypothesis makes its choices. None is rejected."""
    return generate(_HypothesisChoices(draw)) or reject()


@st.composite
def _without_mutation(draw: st.DrawFn, strategy: st.SearchStrategy[T]) -> T:
    """Hypothesis follows each example with several in which one choice is copied over another.

    Most of those would be the same program again. It leaves the elements of a unique list alone.
    """
    return draw(st.lists(strategy, min_size=1, max_size=1, unique_by=id))[0]


def types(*, types: Names = None, shapes: Names = None) -> st.SearchStrategy[Type]:
    """Scalar, vector and tensor types, weighted to sub-byte elements and odd shapes."""
    subset = Options.parse((), types or (), shapes or (), structured=False).subset

    def generate_type(choose: Choices) -> Type:
        picker = TypePicker(subset, choose)
        element = picker.element(choose)
        return picker.type(choose, picker.shape_class(choose), element)

    return generated(generate_type)


def programs(
    *,
    ops: Names = None,
    types: Names = None,
    shapes: Names = None,
    max_ops: int | None = None,
    structured: bool = False,
) -> st.SearchStrategy[Program]:
    """Well-typed programs with no dead op, defined on most of their inputs."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops, structured=structured)
    return _without_mutation(generated(lambda choose: generate_program(choose, options)))


def cases(
    *,
    ops: Names = None,
    types: Names = None,
    shapes: Names = None,
    max_ops: int | None = None,
    structured: bool = False,
) -> st.SearchStrategy[Case]:
    """Programs, each with at least 32 input sets on which it is defined, or with all of them."""
    options = Options.parse(ops or (), types or (), shapes or (), max_ops, structured=structured)

    def generate(choose: Choices) -> Case | None:
        drawn = generate_case(choose, options)
        return drawn.case if drawn else None

    return _without_mutation(generated(generate))
