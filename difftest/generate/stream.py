"""A campaign's cases: number i depends on the seed, the options and Hypothesis's version."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from math import gcd
from random import Random

from hypothesis import given, settings

from difftest.errors import UserError
from difftest.generate import ratios
from difftest.generate.coverage_points import CoveragePoint, feasible
from difftest.generate.generator import Drawn, generate_case
from difftest.generate.options import Options
from difftest.generate.strategies import generated

__all__ = ["Drawn", "draw_case"]

_BYTES = 8192
"""As much as Hypothesis will read for one example."""


def draw_case(seed: int, index: int, options: Options) -> Drawn:
    read_case, random = _case_reader(options.at(index)), Random(f"{seed}/{index}")
    point = _sweep_point(index, options) if options.sweep else None
    for _ in range(ratios.DRAWS):
        if drawn := read_case(random.randbytes(_BYTES), point):
            return drawn
    raise UserError("the chosen ops, types and shapes give no program with enough defined inputs")


def _sweep_point(index: int, options: Options) -> CoveragePoint:
    """A long stride, so that a sweep cut short has still met many ops."""
    points = feasible(options.subset, options.max_ops)
    stride = next(n for n in count(len(points) * 3 // 8) if gcd(n, len(points)) == 1)
    return points[index * stride % len(points)]


@lru_cache(maxsize=16)
def _case_reader(options: Options) -> Callable[[bytes, CoveragePoint | None], Drawn | None]:
    """Hypothesis's own search depends on earlier examples and on the modules that are loaded.

    `fuzz_one_input` takes every choice from its bytes alone.
    """
    options.check()
    read: list[Drawn] = []
    start: CoveragePoint | None = None

    @settings(database=None, deadline=None)
    @given(generated(lambda choose: generate_case(choose, options, start)))
    def collect(drawn: Drawn) -> None:
        read.append(drawn)

    def read_case(buffer: bytes, point: CoveragePoint | None) -> Drawn | None:
        nonlocal start
        start = point
        collect.hypothesis.fuzz_one_input(buffer)  # type: ignore[attr-defined]
        return read.pop() if read else None

    return read_case
