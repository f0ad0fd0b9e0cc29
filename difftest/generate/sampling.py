"""Random bits that are rich in boundary values."""

from collections.abc import Iterable
from functools import cache
from math import prod

import numpy as np

from difftest.generate.constraints import Constraint
from difftest.ir.case import Bits
from difftest.ir.types import F16, F32, Element

# Infinities, signalling and quiet NaNs, one, and the largest subnormal: what a detour through
# float registers would change.
_FLOATS = {
    F16: (0x7C00, 0xFC00, 0x7C01, 0xFD55, 0x7E00, 0x7E01, 0x3C00, 0x03FF),
    F32: (0x7F800000, 0xFF800000, 0x7F800001, 0xFFA55555, 0x7FC00001, 0x3F800000, 0x007FFFFF),
}
_RANDOM, _BOUNDARY, _MIXED, _SPLAT, _ONE_HOT, _SHORT = range(6)
_STYLES = np.array([_RANDOM] * 3 + [_BOUNDARY] * 3 + [_MIXED] * 2 + [_SPLAT, _ONE_HOT, _SHORT])


@cache
def boundaries(element: Element) -> tuple[int, ...]:
    """The edges of `element` and of the types inside it. The likeliest are listed repeatedly."""
    bits = element.bits
    half = 1 << bits - 1
    numbers = [0, 1, -1, half, half - 1] * 3
    numbers += [2, -2, 3, half + 1, half - 2, half >> 1, bits - 1, bits]
    numbers += [0x5555_5555_5555_5555, 0xAAAA_AAAA_AAAA_AAAA, *_FLOATS.get(element, ()) * 2]
    for inner in (4, 8, 16, 32):
        if inner < bits:
            edge = 1 << inner - 1
            numbers += [edge - 1, edge, -edge, -edge - 1, 2 * edge - 1, 2 * edge]
    return tuple(number % 2**bits for number in numbers)


def interesting(element: Element, constants: Iterable[int] = ()) -> Bits:
    """Boundary values, and the neighbours of a program's own constants."""
    near = [
        number % 2**element.bits
        for constant in constants
        for number in (constant - 1, constant, constant, constant + 1, -constant)
    ]
    return np.array([*boundaries(element), *near], np.uint64)


def _shortened(bits: Bits, width: int, by: Bits | np.uint64) -> Bits:
    """Shift right, keeping the sign."""
    mask = np.uint64(2**width - 1)
    sign: Bits = (bits >> np.uint64(width - 1)) * mask
    shortened: Bits = ((bits ^ sign) >> by) ^ sign
    return shortened


def satisfy(bits: Bits, width: int, constraint: Constraint, least_size: int = 1) -> Bits:
    """Change only the elements that break `constraint`. `least_size` is that of run-time sizes."""
    if constraint.seldom_minus_one:
        tamed = np.where(bits == 2**width - 1, np.uint64(2**width - 2), bits)
        tamed[::8] = bits[::8]
        bits = tamed
    if constraint.inside:
        bits = bits % np.uint64(least_size)
    if constraint.signed_bits < width:
        short = _shortened(bits, width, np.uint64(width - constraint.signed_bits))
        high = _shortened(bits, width, np.uint64(constraint.signed_bits - 1))
        bits = np.where((high == 0) | (high == 2**width - 1), bits, short)
    if constraint.bounds(width):
        bits = bits % np.uint64(constraint.below)
    if constraint.nonzero:
        bits = np.maximum(bits, np.uint64(1))
    return bits


def sample(
    rng: np.random.Generator, shape: tuple[int, ...], width: int, pool: Bits, sets: int
) -> Bits:
    """Each set has one style: random, boundary, mixed, splat, one-hot or small magnitudes."""
    count = prod(shape)
    noise, picks = rng.bit_generator.random_raw((2, sets, count))
    style = _STYLES[picks[:, :1] % np.uint64(len(_STYLES))]
    bits = noise >> np.uint64(64 - width)
    edges = pool[(picks >> np.uint64(16)) % np.uint64(len(pool))]
    bits = np.where(style == _SHORT, _shortened(bits, width, picks % np.uint64(width)), bits)
    bits = np.where((style == _BOUNDARY) | ((style == _MIXED) & (picks < 2**63)), edges, bits)
    bits = np.where(style == _SPLAT, edges[:, :1], bits)
    # One bit of one element differs from a background of zeros or of ones.
    hot = np.arange(count) == noise[:, :1] % np.uint64(count)
    background = (picks[:, :1] >= 3 * 2**62) * np.uint64(2**width - 1)
    one_hot = background ^ (hot * (np.uint64(1) << (picks >> np.uint64(8)) % np.uint64(width)))
    chosen: Bits = np.where(style == _ONE_HOT, one_hot, bits).reshape(sets, *shape)
    return chosen


def soften(rng: np.random.Generator, bits: Bits, width: int) -> Bits:
    """Make sets likelier to be defined: small, often not negative, often equal in all elements."""
    flat = bits.reshape(len(bits), -1)
    shift, splat, positive = rng.integers((width, 2, 2), size=(len(bits), 3)).T[:, :, None]
    by = np.maximum(shift, width - 1 - shift).astype(np.uint64)
    flat = np.where(positive, flat >> by, _shortened(flat, width, by))
    return np.where(splat, flat[:, :1], flat).reshape(bits.shape)
