"""A campaign's cases: number i depends on the seed and the options, and on nothing else."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from math import gcd
from random import Random

from hypothesis import given, settings

from difftest.errors import UserError
from difftest.generate import ratios
from difftest.generate.choices import TAPE_BYTES
from difftest.generate.coverage_points import CoveragePoint, feasible
from difftest.generate.generator import Drawn, Recipe, grow_case
from difftest.generate.options import Options
from difftest.generate.strategies import recipes

__all__ = ["Drawn", "draw_case"]


def draw_case(seed: int, index: int, options: Options) -> Drawn:
    read_recipe, random = _recipe_reader(options), Random(f"{seed}/{index}")
    point = _sweep_point(index, options) if options.sweep else None
    for _ in range(ratios.DRAWS):
        # Room for the header, a tape for each op, and the few integers.
        recipe = read_recipe(random.randbytes(2 * TAPE_BYTES * (options.max_ops + 4)))
        if recipe and (drawn := grow_case(recipe, options, point)):
            return drawn
    raise UserError("the chosen ops, types and shapes give no program with enough defined inputs")


def _sweep_point(index: int, options: Options) -> CoveragePoint:
    """A long stride, so that a sweep cut short has still met many ops."""
    points = feasible(options.subset, options.max_ops)
    stride = next(n for n in count(len(points) * 3 // 8) if gcd(n, len(points)) == 1)
    return points[index * stride % len(points)]


@lru_cache(maxsize=16)
def _recipe_reader(options: Options) -> Callable[[bytes], Recipe | None]:
    """Hypothesis's own search depends on earlier examples and on the modules that are loaded.

    `fuzz_one_input` depends on its bytes alone.
    """
    options.check()
    read: list[Recipe] = []

    @settings(database=None)
    @given(recipes(options.max_ops))
    def collect(recipe: Recipe) -> None:
        read.append(recipe)

    def read_recipe(buffer: bytes) -> Recipe | None:
        collect.hypothesis.fuzz_one_input(buffer)  # type: ignore[attr-defined]
        return read.pop() if read else None

    return read_recipe
