"""A campaign's cases: number i depends on the seed, the options and NumPy's version."""

from contextlib import suppress
from functools import lru_cache
from itertools import count
from math import gcd
from random import Random

from difftest.errors import UserError
from difftest.generate import ratios
from difftest.generate.choices import ByteChoices, OutOfBytesError
from difftest.generate.coverage_points import CoveragePoint, feasible
from difftest.generate.generator import Drawn, generate_case
from difftest.generate.options import Options

__all__ = ["Drawn", "draw_case"]

BYTES = 8192
"""As much as Hypothesis will read for one example."""

_check_once = lru_cache(maxsize=16)(Options.check)


def draw_case(seed: int, index: int, options: Options) -> Drawn:
    own, random = options.at(index), Random(f"{seed}/{index}")
    _check_once(own)
    point = _sweep_point(index, options) if options.sweep else None
    for _ in range(ratios.DRAWS):
        with suppress(OutOfBytesError):
            if drawn := generate_case(ByteChoices(random.randbytes(BYTES)), own, point):
                return drawn
    raise UserError("the chosen ops, types and shapes give no program with enough defined inputs")


def _sweep_point(index: int, options: Options) -> CoveragePoint:
    """A long stride, so that a sweep cut short has still met many ops."""
    points = feasible(options.subset, options.max_ops)
    stride = next(n for n in count(len(points) * 3 // 8) if gcd(n, len(points)) == 1)
    return points[index * stride % len(points)]
