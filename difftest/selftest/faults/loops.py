"""Faults in the lowering of loops, and in tiling."""

from collections.abc import Sequence

from difftest.ir.builder import Builder
from difftest.ir.nests import loop_index
from difftest.ir.ops import affine, arith, linalg, packing, scf
from difftest.ir.ops.nests import REDUCTION, extents, nest_of
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import INDEX
from difftest.selftest.plant import ahead_of

Values = Sequence[Value]

_TILE = 4


def _up_to(upper: Value, op: Op, build: Builder) -> Values:
    return build.copy(op._replace(operands=(op.operands[0], upper, *op.operands[2:])))


def check_after_the_body(op: Op, build: Builder) -> Values | None:
    """A loop tests its counter after the body, so an empty range runs once."""
    lower, upper, *_ = op.operands
    if lower.type.element != INDEX:
        return None
    return _up_to(build.binary(arith.MAXSI, upper, build.addi(lower, 1)), op, build)


def count_whole_steps(op: Op, build: Builder) -> Values | None:
    """A trip count is rounded down, so a last turn of less than a step is lost."""
    _, upper, step, *_ = op.operands
    if step.type.element != INDEX or build.splat_of(step) == 1:
        return None
    return _up_to(build.subi(upper, build.subi(step, 1)), op, build)


def step_by_one(op: Op, build: Builder) -> Values:
    """An affine loop's step is taken to be 1."""
    return build.copy(op.with_attrs(step=1))


def drop_the_last_tile(op: Op, build: Builder) -> Values | None:
    """A reduction is cut into tiles of 4, and a last tile that is not whole is left out."""
    nest = nest_of(op)
    size = extents(nest, [operand.type.shape for operand in op.operands])[-1:]
    if nest.iterators[-1:] != (REDUCTION,) or size[0] < _TILE or not size[0] % _TILE:
        return None

    def in_whole_tiles(body: Region, elements: Values) -> Values:
        counter = loop_index(build, len(nest.iterators) - 1)
        is_inside = build.cmpi("ult", counter, size[0] // _TILE * _TILE)
        pairs = zip(build.inline(body, elements), elements[-nest.outputs :], strict=True)
        return [build.select(is_inside, new, old) for new, old in pairs]

    return build.copy(build.with_regions(op, in_whole_tiles))


def fill_tiles_with_zero(op: Op, build: Builder) -> Values | None:
    """linalg.pack fills a tile that is not whole with 0, whatever its padding value."""
    source, destination, *rest = op.operands
    if len(rest) == len(packing.tile_operands(op)):
        return None
    return build.copy(
        op._replace(operands=(source, destination, build.like(0, rest[0]), *rest[1:]))
    )


FAULTS = (
    ahead_of("empty-loop-runs-once", "outline", check_after_the_body, scf.FOR),
    ahead_of("trips-rounded-down", "outline", count_whole_steps, scf.FOR),
    ahead_of("affine-step-ignored", "lower-control", step_by_one, affine.FOR),
    ahead_of("last-tile-dropped", "outline", drop_the_last_tile, linalg.GENERIC),
    ahead_of("tile-padded-with-zero", "outline", fill_tiles_with_zero, packing.PACK),
)
