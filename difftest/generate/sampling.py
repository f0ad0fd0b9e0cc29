"""Random bits that are rich in boundary values."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import prod

import numpy as np

from difftest.generate.constraints import ANYTHING, Constraint
from difftest.ir.case import Bits
from difftest.ir.types import F16, F32, Element

# Infinities, signalling and quiet NaNs, one, and the largest subnormal: what a detour through
# float registers would change.
_FLOATS = {
    F16: (0x7C00, 0xFC00, 0x7C01, 0xFD55, 0x7E00, 0x7E01, 0x3C00, 0x03FF),
    F32: (0x7F800000, 0xFF800000, 0x7F800001, 0xFFA55555, 0x7FC00001, 0x3F800000, 0x007FFFFF),
}
_RANDOM, _BOUNDARY, _MIXED, _SPLAT, _ONE_HOT, _SHORT = range(6)
_WEIGHTED = [_RANDOM] * 3 + [_BOUNDARY] * 3 + [_MIXED] * 2 + [_SPLAT, _ONE_HOT, _SHORT]
_STYLES = np.resize(_WEIGHTED, 256)
"""By a random byte, as are the tables after it."""
_EDGES_IN_256 = np.array([0, 256, 128, 256, 0, 0])[_STYLES]
_IS_SPLAT, _IS_ONE_HOT = _STYLES == _SPLAT, _STYLES == _ONE_HOT
_IS_SHORT = (_STYLES == _SHORT).astype(np.int64)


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
    wraps_at = 2**element.bits
    near = [
        number % wraps_at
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
    if constraint == ANYTHING:
        return bits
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
    raw = rng.bit_generator.random_raw((2, sets, count))
    noise, dice = raw[0], raw[1].view("<u2").reshape(sets, count, 4)
    # Each die has 16 bits, and is scaled to the number of its outcomes.
    throws = (dice * _outcomes(len(pool), width) >> _DIE_BITS).transpose(2, 0, 1)
    style, picks = throws[0, :, :1], throws[1]
    if count > 1:
        picks = np.where(_IS_SPLAT.take(style), picks[:, :1], picks)
    spare, mask = _spare_and_mask(width)
    shifts = throws[2] * _IS_SHORT.take(style) + spare
    bits: Bits = (noise.view(np.int64) >> shifts).view(np.uint64) & mask
    np.putmask(bits, throws[3] < _EDGES_IN_256.take(style), pool.take(picks))
    for row in _IS_ONE_HOT.take(style).nonzero()[0].tolist():
        # One bit of one element differs from a background of zeros or of ones.
        rest, place = divmod(noise.item(row, 0), count * width)
        bits[row] = background = 0 if rest % 4 else 2**width - 1
        bits[row, place // width] = background ^ 1 << place % width
    return bits.reshape(sets, *shape)


# NumPy takes far longer over a Python number than over an array that holds one.
_DIE_BITS = np.array(16)
_outcomes = lru_cache(maxsize=1024)(lambda pool, width: np.array([len(_STYLES), pool, width, 256]))
_spare_and_mask = cache(lambda width: (np.array(64 - width), np.array(2**width - 1, np.uint64)))


def soften(rng: np.random.Generator, bits: Bits, width: int) -> Bits:
    """Make sets likelier to be defined: small, often not negative, often equal in all elements."""
    flat = bits.reshape(len(bits), -1)
    shift, splat, positive = rng.integers((width, 2, 2), size=(len(bits), 3)).T[:, :, None]
    by = np.maximum(shift, width - 1 - shift).astype(np.uint64)
    flat = np.where(positive, flat >> by, _shortened(flat, width, by))
    return np.where(splat, flat[:, :1], flat).reshape(bits.shape)
