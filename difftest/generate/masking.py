"""Productions for masks, and for the ops that they govern on values."""

from collections.abc import Callable, Sequence
from functools import partial

from difftest.generate import bodies, operands
from difftest.generate.builder import ProgramBuilder
from difftest.generate.constraints import Constraint
from difftest.generate.counting import run_time_index
from difftest.generate.productions import Productions, is_integer, is_tensor, is_vector
from difftest.generate.type_picker import Rejected
from difftest.ir import types
from difftest.ir.affine import AffineMap
from difftest.ir.ops import contraction, masks, transfers, vector
from difftest.ir.ops.kind import Named, OpKind
from difftest.ir.program import Value
from difftest.ir.types import I1, I8, I32, I64, INDEX, Type, scalar

PRODUCTIONS = Productions("control")


def of_shape(shape: Sequence[int]) -> Type:
    return types.vector(shape, I1)


def _bound(build: ProgramBuilder, extent: int) -> Value:
    """It may lie past either end."""
    if build.constants_only or build.choose.chance(0.2):
        return build.index(build.choose.between(-1, extent + 1))
    bound = run_time_index(build, extent + 1)
    return build.subi(bound, build.index(1)) if build.choose.chance(0.15) else bound


def _corner(kind: OpKind, build: ProgramBuilder, shape: Sequence[int]) -> Value:
    if kind is masks.CREATE_MASK:
        return build.op(kind, *(_bound(build, size) for size in shape), to=of_shape(shape))
    is_empty = build.choose.chance(0.06)
    sizes = tuple(0 if is_empty else build.choose.between(1, size) for size in shape)
    return build.op(kind, to=of_shape(shape), mask_dim_sizes=sizes)


def any_mask(build: ProgramBuilder, shape: Sequence[int]) -> Value:
    kinds = list(filter(build.has, (masks.CREATE_MASK, masks.CREATE_MASK, masks.CONSTANT_MASK)))
    if kinds and build.choose.chance(0.65):
        return _corner(build.choose.pick(kinds), build, shape)
    return operands.conditions(build, of_shape(shape))


def _has_lanes(type_: Type) -> bool:
    return is_integer(type_) and is_vector(type_) and 1 <= type_.rank <= 3


def _is_row(type_: Type) -> bool:
    return _has_lanes(type_) and type_.rank == 1


def _is_array(type_: Type) -> bool:
    return is_integer(type_) and is_tensor(type_) and type_.is_static and 1 <= type_.rank <= 3


def _blend(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    """The mask may be cut, or joined to another, before it is used: both have folders."""
    choose, mask = build.choose, _corner(kind, build, x.type.shape)
    if x.type.rank > 1 and choose.chance(0.3):
        row = {"position": (choose.below(x.type.shape[0]),)}
        mask = build.op(vector.EXTRACT, mask, to=of_shape(x.type.shape[1:]), **row)
        mask = build.op(vector.BROADCAST, mask, to=of_shape(x.type.shape))
    elif choose.chance(0.25):
        mask = choose.pick((build.andi, build.xori))(mask, any_mask(build, x.type.shape))
    return build.select(mask, x, operands.second_operand(build, x))


@PRODUCTIONS.op(masks.STEP, _is_row)
def _with_lane_numbers(build: ProgramBuilder, x: Value) -> Value:
    lanes = build.op(masks.STEP, to=x.type.with_element(INDEX))
    if build.choose.chance(0.5):
        return bodies.mix(build, x, lanes)
    limit = build.choose.between(0, x.type.count)
    test = build.cmpi(build.choose.pick(("ult", "ule", "ugt", "uge", "slt")), lanes, limit)
    return build.select(test, x, operands.second_operand(build, x))


@PRODUCTIONS.op(masks.GATHER, _is_array)
def _gather(build: ProgramBuilder, x: Value) -> Value:
    choose, (*leading, extent) = build.choose, x.type.shape
    shape = choose.pick(([4], [3], [8], [5], [1], [2, 3]))
    start = choose.pick((0, 0, choose.below(extent)))
    element = choose.pick((I32, I32, INDEX, I64, I8))
    inside = Constraint(below=min(extent - start, 2 ** (element.bits - 1)))
    make = operands.constant if build.constants_only else operands.of_type
    offsets = make(build, types.vector(shape, element), inside)
    at = [build.index(number) for number in (*map(choose.below, leading), start)]
    fallback = operands.of_type(build, types.vector(shape, x.type.element))
    return build.op(masks.GATHER, x, *at, offsets, any_mask(build, shape), fallback)


def _masked(build: ProgramBuilder, shape: Sequence[int], op: Callable[[], Value]) -> Value:
    mask = any_mask(build, shape)
    return build.op(masks.MASK, mask, regions=(build.region((), lambda: [op()]),))


def _reduction(build: ProgramBuilder, x: Value) -> Value:
    start = [operands.of_type(build, scalar(x.type.element))] if build.choose.chance(0.4) else []
    kind = build.choose.pick(list(vector.COMBINERS))
    return _masked(build, x.type.shape, lambda: build.op(vector.REDUCTION, x, *start, kind=kind))


def _outer_product(build: ProgramBuilder, x: Value) -> Value:
    other = operands.of_type(build, x.type.with_shape([build.choose.between(1, 3)]))
    start = operands.of_type(build, x.type.with_shape(x.type.shape + other.type.shape))
    product = partial(build.op, contraction.OUTERPRODUCT, x, other, start, kind="add")
    return _masked(build, start.type.shape, product)


def _matrix_times_row(build: ProgramBuilder, x: Value) -> Value:
    row, start = (operands.of_type(build, x.type.with_shape([n])) for n in x.type.shape[::-1])
    named: Named = {
        "indexing_maps": tuple(AffineMap.projection(2, kept) for kept in ((0, 1), (1,), (0,))),
        "iterator_types": ("parallel", "reduction"),
        "kind": "add",
    }
    return _masked(
        build, x.type.shape, lambda: build.op(contraction.CONTRACT, x, row, start, **named)
    )


def _transfer(build: ProgramBuilder, x: Value) -> Value:
    """The window may reach past the tensor's end."""
    choose, whole = build.choose, x.type.shape
    shape = [choose.between(1, min(size + 2, 8)) for size in whole[-choose.between(1, 2) :]]
    lanes = types.vector(shape, x.type.element)
    at = [build.index(choose.pick((0, 0, choose.below(size)))) for size in whole]
    named: Named = {
        "permutation_map": transfers.minor_identity(x.type, lanes),
        "in_bounds": (False,) * len(shape),
    }
    if choose.chance(0.5):
        padding = operands.constant(build, scalar(x.type.element))
        op = partial(build.op, transfers.READ, x, *at, padding, to=lanes, **named)
    else:
        op = partial(build.op, transfers.WRITE, operands.of_type(build, lanes), x, *at, **named)
    return _masked(build, shape, op)


@PRODUCTIONS.op(masks.MASK, lambda type_: _has_lanes(type_) or _is_array(type_))
def _under_a_mask(build: ProgramBuilder, x: Value) -> Value:
    if is_tensor(x.type):
        return _transfer(build, x)
    if x.type.rank == 1:
        return build.choose.pick((_reduction, _reduction, _outer_product))(build, x)
    if x.type.rank > 2:
        raise Rejected
    return _matrix_times_row(build, x)


for _kind in (masks.CREATE_MASK, masks.CONSTANT_MASK):
    PRODUCTIONS.op(_kind, _has_lanes)(partial(_blend, _kind))
