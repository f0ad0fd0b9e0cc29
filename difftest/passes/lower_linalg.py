"""Every op that stands for a loop nest becomes `linalg.generic`, on tensors."""

from collections.abc import Callable, Sequence
from functools import reduce

from difftest.ir.affine import AffineMap
from difftest.ir.builder import Builder, Operand
from difftest.ir.nests import Body, empty, generic, implied_body, loop_index, size_of
from difftest.ir.ops import arith, contraction, linalg, masks, tensor, transfers, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.ops.nests import nest_of
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import DYNAMIC, INDEX, Type
from difftest.passes.rewrite import lowering, rewrite


def _index(build: Builder, size: Operand) -> Value:
    return build.constant(size, Type(INDEX)) if isinstance(size, int) else size


def _as_tensor(build: Builder, value: Value) -> Value:
    type_ = Type(value.type.element, "tensor", value.type.shape)
    if value.type.is_scalar:
        return build.op(tensor.SPLAT, value, to=type_)
    into = build.op(tensor.EMPTY, to=type_)
    return build.op(vector.TRANSFER_WRITE, value, into, *[_index(build, 0)] * type_.rank)


def _from_tensor(build: Builder, value: Value, type_: Type) -> Value:
    if type_.is_scalar:
        return build.op(tensor.EXTRACT, value)
    origin, padding = [_index(build, 0)] * type_.rank, build.constant(0, Type(type_.element))
    return build.op(vector.TRANSFER_READ, value, *origin, padding, to=type_)


def _each_element(build: Builder, output: Value, body: Body) -> Value:
    """`body` takes an element's coordinates, and what `output` has there."""
    loops = range(output.type.rank)

    def with_coordinates(old: Value) -> Sequence[Value]:
        return [*body([loop_index(build, loop) for loop in loops], old)]

    return generic(build, [], [output], [AffineMap.identity(len(loops))], with_coordinates)[0]


def generalise(op: Op, build: Builder) -> Sequence[Value]:
    nest = nest_of(op)

    def own_body(*elements: Value) -> Sequence[Value]:
        return build.inline(op.regions[0], elements)

    body = own_body if op.regions else implied_body(build, op.kind, dict(op.attrs))
    inputs, outputs = op.operands[: -nest.outputs], op.operands[-nest.outputs :]
    return generic(build, inputs, outputs, nest.maps, body, nest.iterators)


def lower_contract(op: Op, build: Builder, mask: Value | None = None) -> Value:
    """A mask has one axis for each loop."""

    def body(x: Value, y: Value, *rest: Value) -> list[Value]:
        *active, total = rest
        product = build.muli(*(build.resize(each, op.type.bits, signed=True) for each in (x, y)))
        if active:
            product = build.select(
                active[0], product, vector.identity(op.attr("kind"), op.type.bits)
            )
        return [build.binary(vector.COMBINERS[op.attr("kind")], total, product)]

    nest, (*inputs, start) = nest_of(op), [_as_tensor(build, value) for value in op.operands]
    maps = list(nest.maps)
    if mask:
        inputs.append(_as_tensor(build, mask))
        maps.insert(2, AffineMap.identity(mask.type.rank))
    (result,) = generic(build, inputs, [start], maps, body, nest.iterators)
    return _from_tensor(build, result, op.type)


def lower_outerproduct(op: Op, build: Builder) -> Value:
    """A column times a row, each stretched to the result's shape."""
    first, second, *start = op.operands
    if op.type.rank == 2:
        first = build.op(vector.SHAPE_CAST, first, to=first.type.with_shape((first.type.count, 1)))
    product = build.muli(*(build.op(vector.BROADCAST, x, to=op.type) for x in (first, second)))
    return build.binary(vector.COMBINERS[op.attr("kind")], start[0], product) if start else product


def _filled_in(static: Sequence[int], dynamic: Sequence[Value]) -> list[Operand]:
    given = iter(dynamic)
    return [next(given) if entry == DYNAMIC else entry for entry in static]


def _generated(op: Op, build: Builder, sizes: Sequence[Operand]) -> Value:
    output = empty(build, sizes, op.type.element)
    return _each_element(build, output, lambda at, _: build.inline(op.regions[0], at))


def lower_generate(op: Op, build: Builder) -> Value:
    return _generated(op, build, _filled_in(op.type.shape, op.operands))


def lower_pad(op: Op, build: Builder) -> Value:
    """Generate padding everywhere, and insert the source."""
    source, *dynamic = op.operands
    rank, ends = source.type.rank, _filled_in(op.attr("low") + op.attr("high"), dynamic)
    inner = [size_of(build, source, axis) for axis in range(rank)]
    sizes = [
        reduce(build.addi, (_index(build, part) for part in parts)) if size == DYNAMIC else size
        for size, *parts in zip(op.type.shape, ends, inner, ends[rank:], strict=False)
    ]
    return build.op(
        tensor.INSERT_SLICE,
        source,
        _generated(op, build, sizes),
        *(entry for entry in (*ends[:rank], *inner) if isinstance(entry, Value)),
        offsets=op.attr("low"),
        sizes=source.type.shape,
        strides=(1,) * rank,
    )


def lower_reshape(op: Op, build: Builder) -> Value:
    """Collapse to one row, and expand that. An expansion's sizes are operands."""
    source, sizes = op.operands
    maker = next((each for each in build.ops if sizes in each.results), op)

    def size(axis: int) -> Value:
        if sizes in build.known:
            return _index(build, (build.known[sizes] * op.type.rank)[axis])
        if maker.kind is tensor.FROM_ELEMENTS:
            given = maker.operands[axis]
        else:
            given = build.op(tensor.EXTRACT, sizes, _index(build, axis))
        is_index = given.type.element == INDEX
        return given if is_index else build.op(arith.INDEX_CAST, given, to=Type(INDEX))

    if op.type.is_static:
        return build.copy(op)[0]
    row, rank = source.type.with_shape([DYNAMIC]), source.type.rank
    if source.type.is_static:
        flat = row.with_shape([source.type.count])
        count = build.constant(flat.count, Type(INDEX, "tensor", (1,)))
        source = build.op(tensor.CAST, build.op(tensor.RESHAPE, source, count, to=flat), to=row)
    else:
        source = build.op(tensor.COLLAPSE_SHAPE, source, to=row, reassociation=((*range(rank),),))
    dynamic = [size(axis) for axis, static in enumerate(op.type.shape) if static == DYNAMIC]
    named = {"output_shape": op.type.shape, "reassociation": ((*range(op.type.rank),),)}
    return build.op(tensor.EXPAND_SHAPE, source, *dynamic, to=op.type, **named)


def _guarded_read(
    build: Builder, source: Value, at: Sequence[Value], limits: Sequence[Operand | None]
) -> tuple[Value, list[Value]]:
    """An element, and whether each coordinate is below its limit. If not, 0 stands in for it."""
    safe, tests = [], []
    for coordinate, limit in zip(at, limits, strict=True):
        if limit is not None:
            tests.append(build.cmpi("ult", coordinate, limit))
        safe.append(coordinate if limit is None else build.select(tests[-1], coordinate, 0))
    return build.op(tensor.EXTRACT, source, *safe), tests


def _select_if_all(build: Builder, tests: Sequence[Value], new: Value, old: Value) -> list[Value]:
    return [build.select(reduce(build.andi, tests), new, old) if tests else new]


def _mask_at(build: Builder, mask: Value | None, at: Sequence[Value]) -> list[Value]:
    if mask is None:
        return []
    return [_guarded_read(build, mask, at or [_index(build, 0)], mask.type.shape)[0]]


def lower_read(op: Op, build: Builder) -> Value:
    """Each lane reads its element, unless that is past the end or masked."""
    whole, indices, padding, mask = transfers.parts_of(op)
    followed = transfers.followed_axes(op.attr("permutation_map"))
    limits: list[Operand | None] = [None] * len(indices)
    for axis, along in followed.items():
        if mask or not op.attr("in_bounds")[along]:
            limits[axis] = size_of(build, whole, axis)
    mask = mask and _as_tensor(build, mask)

    def body(lane: Sequence[Value], _: Value) -> list[Value]:
        at = list(indices)
        for axis, along in followed.items():
            at[axis] = build.addi(at[axis], lane[along])
        element, tests = _guarded_read(build, whole, at, limits)
        tests += _mask_at(build, mask, [lane[along] for along in followed.values()])
        return _select_if_all(build, tests, element, padding)

    lanes = _each_element(build, empty(build, op.type.shape, op.type.element), body)
    return _from_tensor(build, lanes, op.type)


def lower_write(op: Op, build: Builder) -> Value:
    """Each element of the tensor looks for its lane."""
    whole, indices, lanes, mask = transfers.parts_of(op)
    map_: AffineMap = op.attr("permutation_map")
    lanes, mask = _as_tensor(build, lanes), mask and _as_tensor(build, mask)
    followed = transfers.followed_axes(map_)

    def body(at: Sequence[Value], old: Value) -> list[Value]:
        # A distance before the window wraps round, so one unsigned test covers both ends.
        away = [build.subi(*pair) for pair in zip(at, indices, strict=True)]
        lane = [away[axis] for axis in map_.picks or ()]
        element, tests = _guarded_read(build, lanes, lane, lanes.type.shape)
        tests += [build.cmpi("eq", d, 0) for axis, d in enumerate(away) if axis not in followed]
        tests += _mask_at(build, mask, [away[axis] for axis in followed])
        return _select_if_all(build, tests, element, old)

    return _each_element(build, whole, body)


def lower_gather(op: Op, build: Builder) -> Value:
    """A lane that is off reads element 0, and drops it."""
    whole, *indices = op.operands[:-3]
    *inputs, fallback = (_as_tensor(build, value) for value in op.operands[-3:])

    def body(offset: Value, active: Value, old: Value) -> list[Value]:
        if offset.type.element != INDEX:
            offset = build.op(arith.INDEX_CAST, offset, to=Type(INDEX))
        at = [build.select(active, n, 0) for n in (*indices[:-1], build.addi(indices[-1], offset))]
        return [build.select(active, build.op(tensor.EXTRACT, whole, *at), old)]

    (lanes,) = generic(build, inputs, [fallback], [AffineMap.identity(op.type.rank)] * 3, body)
    return _from_tensor(build, lanes, op.type)


_RULES: dict[OpKind, Callable[[Op, Builder], Value]] = {
    contraction.CONTRACT: lower_contract,
    contraction.OUTERPRODUCT: lower_outerproduct,
    tensor.GENERATE: lower_generate,
    tensor.PAD: lower_pad,
    tensor.RESHAPE: lower_reshape,
    masks.GATHER: lower_gather,
    transfers.READ: lower_read,
    transfers.WRITE: lower_write,
}


def _is_lowered(op: Op) -> bool:
    return op.kind in _RULES or (op.kind.nest is not None and op.kind is not linalg.GENERIC)


def _lower(op: Op, build: Builder) -> Value | Sequence[Value] | None:
    return _RULES.get(op.kind, generalise)(op, build) if _is_lowered(op) else None


@lowering("lower-linalg", after=("lower-control", "lower-tosa"), before=("outline",))
def lower_linalg(program: Program) -> Program:
    return rewrite(program, _lower, _is_lowered)
