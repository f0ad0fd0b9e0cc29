"""Productions that work in memory: loop nests, copies, and loads and stores of vectors."""

from collections.abc import Callable, Sequence
from functools import partial

from difftest.generate import bodies, masking, operands, ratios
from difftest.generate.buffers import Buffers
from difftest.generate.builder import ProgramBuilder
from difftest.generate.counting import (
    bounds_within,
    counted_loop,
    position,
    run_time_index,
    subscript,
    trip_count,
)
from difftest.generate.productions import Productions, is_integer, is_tensor, is_vector
from difftest.ir.affine import AffineExpr, AffineMap, Input, Term
from difftest.ir.ops import affine, arith, masks, memref, scf, transfers
from difftest.ir.ops.kind import Named, OpKind
from difftest.ir.program import Value
from difftest.ir.types import I32, INDEX, Type, scalar, vector

PRODUCTIONS = Productions("memory")

_AFFINE = (affine.LOAD, affine.STORE)


def _fills_its_cells(type_: Type) -> bool:
    """MLIR packs a vector's lanes, but gives each element of a memref whole bytes."""
    return type_.bits in (8, 16, 32, 64)


def _fits_a_buffer(type_: Type) -> bool:
    is_row = is_vector(type_) and type_.rank == 1 and _fills_its_cells(type_)
    is_array = is_tensor(type_) and type_.is_static and 1 <= type_.rank <= 3
    return is_integer(type_) and (is_row or is_array)


def _has_rows(type_: Type) -> bool:
    return _fits_a_buffer(type_) and _fills_its_cells(type_) and type_.shape[-1] > 1


def _on_input(expr: AffineExpr, number: int) -> AffineExpr:
    if isinstance(expr, Term):
        return expr._replace(left=_on_input(expr.left, number))
    return Input(number) if isinstance(expr, Input) else expr


class _Nests:
    """Loops and accesses, either all affine or all plain."""

    def __init__(self, buffers: Buffers) -> None:
        self.build, self.choose = buffers.build, buffers.choose
        store = buffers.pick(affine.STORE, affine.STORE, memref.STORE)
        self.is_affine = buffers.wanted in _AFFINE or store is affine.STORE
        self.is_affine &= buffers.wanted is not memref.LOAD
        self.loop = affine.FOR if self.is_affine else scf.FOR

    def loops(
        self, shape: Sequence[int], body: Callable[[list[Value]], object], whole: bool = False
    ) -> None:
        """Unless it must be `whole`, the outermost may skip some of its range."""

        def level(at: list[Value]) -> list[Value]:
            if len(at) == len(shape):
                body(at)
                return []
            extent = shape[len(at)]
            bounds = (0, extent, 1) if at or whole else bounds_within(self.build, extent)
            return list(counted_loop(self.loop, self.build, bounds, (), lambda i: level([*at, i])))

        level([])

    def _subscripts(self, buffer: Value, at: list[Value], bent: bool) -> tuple[list[Value], Named]:
        """One axis of a `bent` access is reversed, strided or shifted."""
        axis = self.choose.below(len(at)) if bent else None
        results: list[AffineExpr] = [*map(Input, range(len(at)))]
        if axis is not None and self.is_affine:
            results[axis] = _on_input(subscript(self.choose, buffer.type.shape[axis]), axis)
        elif axis is not None:
            moved = position(self.build, at[axis], buffer.type.shape[axis])
            at = [*at[:axis], moved, *at[axis + 1 :]]
        return at, {"map": AffineMap(len(at), tuple(results))} if self.is_affine else {}

    def load(self, buffer: Value, at: list[Value], bent: bool = False) -> Value:
        at, named = self._subscripts(buffer, at, bent)
        return self.build.op(affine.LOAD if self.is_affine else memref.LOAD, buffer, *at, **named)

    def store(self, x: Value, buffer: Value, at: list[Value], bent: bool = False) -> None:
        at, named = self._subscripts(buffer, at, bent)
        kind = affine.STORE if self.is_affine else memref.STORE
        self.build.multiple(kind, x, buffer, *at, **named)

    def transform(self, source: Value, target: Value, whole: bool = False) -> None:
        """A turn may read what another writes. A `whole` nest writes every element, and once."""
        build, choose = self.build, self.choose
        bends = partial(choose.chance, ratios.BENT_ACCESS)

        def turn(at: list[Value]) -> list[Value]:
            values = [self.load(source, at, bends())]
            if not whole and choose.chance(0.35):
                values.append(self.load(target, at, bends()))
            made = bodies.compute(build, values, target.type.element)
            if choose.chance(0.15):
                made = bodies.mix(build, made, at[-1])
            self.store(made, target, at, not whole and bends())
            return []

        def guarded(at: list[Value]) -> None:
            test = Term("+", Input(0), -choose.between(1, 3))
            is_equality = choose.chance(0.3)
            map_ = AffineMap(1, (Term("mod", test, 2) if is_equality else test,))
            regions = build.region((), partial(turn, at)), build.region((), list)
            build.multiple(affine.IF, at[-1], map=map_, equalities=(is_equality,), regions=regions)

        guards = not whole and self.is_affine and build.has(affine.IF) and choose.chance(0.12)
        self.loops(target.type.shape, guarded if guards else turn, whole)


def _of_loop_length(build: ProgramBuilder, x: Value) -> Value:
    """A row that no op has made gives way to one of a loop's length."""
    if is_tensor(x.type) and x.type.rank == 1 and not build.ops and x not in build.unused:
        return operands.fresh(build, x.type.with_shape([max(trip_count(build.choose), 2)]))
    return x


def _elements(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    """A nest from one buffer to another, or within one, or two nests with a buffer between."""
    buffers, choose, x = Buffers(build, kind), build.choose, _of_loop_length(build, x)
    nests, shape = _Nests(buffers), buffers.part_shape(x.type.shape)
    needs_source = kind in (memref.TO_BUFFER, memref.ALLOCA, memref.DEALLOC)
    start = x if not needs_source and choose.chance(0.35) else buffers.start_like(x)
    if not _fits_a_buffer(start.type):
        start = x
    result = buffers.holding(start, returned=True)
    source = buffers.view(result if start == x and not needs_source else buffers.to_read(x), shape)
    if choose.chance(ratios.TWO_NESTS):
        between = buffers.new(source.type.with_shape(shape))
        nests.transform(source, between, whole=True)
        source = between
    nests.transform(source, buffers.view(result, shape))
    return buffers.result(result, start.type)


@PRODUCTIONS.idiom(lambda type_: _fits_a_buffer(type_) and is_tensor(type_) and type_.rank == 2)
def product_in_memory(build: ProgramBuilder, x: Value) -> Value:
    """A matrix times a matrix or a row, summed in the result's buffer, in any order of loops."""
    buffers, choose = Buffers(build, memref.TO_BUFFER), build.choose
    nests, (rows, depth) = _Nests(buffers), x.type.shape
    columns = [choose.weighted(ratios.SIZES)] * choose.chance(0.6)
    wide = I32 if x.type.bits < 32 and I32 in build.types.weights else x.type.element
    left = buffers.to_read(x)
    right = buffers.to_read(operands.of_type(build, x.type.with_shape((depth, *columns))))
    start = operands.of_type(build, Type(wide, "tensor", (rows, *columns)))
    sums, extents = buffers.holding(start, returned=True), (rows, depth, *columns)
    order = choose.shuffled(range(len(extents)))

    def turn(at: list[Value]) -> None:
        i, k, *j = (at[order.index(loop)] for loop in range(len(at)))
        factors = nests.load(left, [i, k]), nests.load(right, [k, *j])
        term = build.muli(*(operands.convert(build, factor, wide) for factor in factors))
        nests.store(build.addi(nests.load(sums, [i, *j]), term), sums, [i, *j])

    nests.loops([extents[loop] for loop in order], turn)
    return buffers.result(sums, start.type)


@PRODUCTIONS.idiom(lambda type_: is_integer(type_) and type_.is_scalar)
def variable(build: ProgramBuilder, x: Value) -> Value:
    """One cell that loops and branches update, which passes turn back into a value."""
    buffers, choose = Buffers(build, memref.ALLOCA), build.choose
    nests, cell = _Nests(buffers), buffers.holding(x)

    def update(*counters: Value) -> list[Value]:
        made = bodies.compute(build, [nests.load(cell, [])], x.type.element)
        nests.store(bodies.mix(build, made, counters[0]) if counters else made, cell, [])
        return []

    def branch(*counters: Value) -> None:
        test = build.cmpi(choose.pick(arith.PREDICATES), nests.load(cell, []), x)
        regions = build.region((), partial(update, *counters)), build.region((), list)
        build.multiple(scf.IF, test, regions=regions)

    turn = choose.pick((update, update, branch))
    nests.loops([trip_count(choose)], lambda at: turn(*at))
    return buffers.result(cell, x.type)


@PRODUCTIONS.idiom(_fits_a_buffer)
def threads_in_memory(build: ProgramBuilder, x: Value) -> Value:
    """Each thread writes one element, which may share a byte with another thread's."""
    buffers = Buffers(build, memref.STORE)
    shape, start = buffers.part_shape(x.type.shape), operands.of_type(build, x.type)
    result = buffers.holding(start, returned=True)
    source, target = buffers.view(buffers.to_read(x), shape), buffers.view(result, shape)

    def thread(*at: Value) -> list[Value]:
        made = bodies.compute(build, [build.op(memref.LOAD, source, *at)], x.type.element)
        return list(build.multiple(memref.STORE, made, target, *at))

    body, rank = build.region([scalar(INDEX)] * len(shape), thread), len(shape)
    build.multiple(scf.FORALL, regions=(body,), lower=(0,) * rank, upper=shape, step=(1,) * rank)
    return buffers.result(result, x.type)


@PRODUCTIONS.op(memref.COPY, _fits_a_buffer)
def _copy(build: ProgramBuilder, x: Value) -> Value:
    buffers = Buffers(build, memref.SUBVIEW if build.has(memref.SUBVIEW) else memref.COPY)
    shape = buffers.part_shape(x.type.shape)
    result = buffers.holding(operands.opaque(build, x), returned=True)
    views = buffers.view(buffers.to_read(x), shape), buffers.view(result, shape)
    build.multiple(memref.COPY, *views)
    return buffers.result(result, x.type)


@PRODUCTIONS.op(memref.DIM, lambda t: is_integer(t) and not t.is_static and t.rank <= 2)
def _of_run_time_size(build: ProgramBuilder, x: Value) -> Value:
    buffers = Buffers(build, memref.DIM)
    nests, buffer = _Nests(buffers), buffers.holding(x, returned=True)
    sizes = [build.op(memref.DIM, buffer, build.index(axis)) for axis in range(x.type.rank)]

    def level(*at: Value) -> list[Value]:
        if len(at) == len(sizes):
            made = bodies.compute(build, [nests.load(buffer, [*at])], x.type.element)
            nests.store(made, buffer, [*at])
            return []
        bounds = (build.choose.pick((0, 0, 1)), sizes[len(at)], build.choose.pick((1, 1, 2)))
        return list(counted_loop(nests.loop, build, bounds, (), partial(level, *at)))

    level()
    return buffers.result(buffer, x.type)


class _Rows:
    """Moves vectors from and to the last axis of buffers."""

    def __init__(self, buffers: Buffers, lanes: int) -> None:
        self.build, self.choose, self.lanes = buffers.build, buffers.choose, lanes
        self.reader = buffers.pick(masks.LOAD, masks.MASKED_LOAD, masks.GATHER, transfers.READ)
        self.writer = buffers.pick(masks.STORE, masks.MASKED_STORE, masks.SCATTER, transfers.WRITE)
        self.takes_a_tail = masks.LOAD is not self.reader and masks.STORE is not self.writer

    def _offsets(self, may_repeat: bool, past_the_end: bool) -> Value:
        if past_the_end or self.choose.chance(0.2):
            return self.build.op(masks.STEP, to=vector([self.lanes], INDEX))
        order = self.choose.shuffled(range(self.lanes))
        return self.build.constant(
            [n // 2 for n in order] if may_repeat and self.choose.chance(0.3) else order,
            vector([self.lanes], I32),
        )

    def _transfer(self, buffer: Value, in_bounds: bool) -> Named:
        map_ = AffineMap.projection(buffer.type.rank, [buffer.type.rank - 1])
        return {"permutation_map": map_, "in_bounds": (in_bounds and self.choose.chance(0.5),)}

    def read(self, buffer: Value, at: Sequence[Value], tail: Value | None) -> Value:
        """`tail` is a mask of the lanes that are inside, unless all are."""
        build, type_ = self.build, vector([self.lanes], buffer.type.element)
        if self.reader is masks.LOAD:
            return build.op(masks.LOAD, buffer, *at, to=type_)
        if self.reader is transfers.READ:
            padding = operands.constant(build, scalar(type_.element))
            named = self._transfer(buffer, tail is None)
            return build.op(self.reader, buffer, *at, padding, to=type_, **named)
        offsets = [self._offsets(True, bool(tail))] if self.reader is masks.GATHER else []
        mask = tail or masking.any_mask(build, type_.shape)
        return build.op(self.reader, buffer, *at, *offsets, mask, operands.of_type(build, type_))

    def write(self, x: Value, buffer: Value, at: Sequence[Value], tail: Value | None) -> None:
        build = self.build
        if self.writer is masks.STORE:
            build.multiple(masks.STORE, x, buffer, *at)
        elif self.writer is transfers.WRITE:
            build.multiple(self.writer, x, buffer, *at, **self._transfer(buffer, tail is None))
        else:
            offsets = [self._offsets(False, bool(tail))] if self.writer is masks.SCATTER else []
            mask = tail or masking.any_mask(build, x.type.shape)
            build.multiple(self.writer, buffer, *at, *offsets, mask, x)


def _vectors(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    """One vector from anywhere in a row, or a loop over the row that may end in a masked tail."""
    buffers, choose, x = Buffers(build, kind), build.choose, _of_loop_length(build, x)
    *leading, extent = x.type.shape
    rows = _Rows(buffers, min(choose.pick((2, 3, 4, 4, 5, 8, 8, 16)), extent))
    in_place = choose.chance(0.4)
    result = buffers.holding(x if in_place else operands.opaque(build, x), returned=True)
    source = result if in_place else buffers.to_read(x, dense=True)
    row, room = [build.index(choose.below(size)) for size in leading], extent - rows.lanes

    def move(first: Value, second: Value, tail: Value | None = None) -> list[Value]:
        made = bodies.compute_here(build, rows.read(source, [*row, first], tail))
        rows.write(made, result, [*row, second], tail)
        return []

    def turn(has_tail: bool, at: Value) -> list[Value]:
        if not has_tail:
            return move(at, at)
        left = build.subi(build.index(extent), at)
        return move(at, at, build.op(masks.CREATE_MASK, left, to=masking.of_shape([rows.lanes])))

    def anywhere() -> Value:
        is_given = room and not build.constants_only and choose.chance(0.4)
        return run_time_index(build, room) if is_given else build.index(choose.between(0, room))

    if build.has(scf.FOR) and choose.chance(0.5):
        has_tail = rows.takes_a_tail and choose.chance(0.8)
        bounds = (0, extent if has_tail else room + 1, rows.lanes)
        counted_loop(scf.FOR, build, bounds, (), partial(turn, has_tail))
    else:
        move(anywhere(), anywhere())
    return buffers.result(result, x.type)


def _is_array(type_: Type) -> bool:
    return _fits_a_buffer(type_) and is_tensor(type_)


for _kind in (*_AFFINE, memref.LOAD, memref.STORE, memref.SUBVIEW, memref.CAST):
    PRODUCTIONS.op(_kind, _fits_a_buffer)(partial(_elements, _kind))
for _kind in (memref.ALLOC, memref.ALLOCA, memref.DEALLOC):
    PRODUCTIONS.op(_kind, _fits_a_buffer)(partial(_elements, _kind))
for _kind in (memref.TO_TENSOR, memref.TO_BUFFER, memref.MATERIALIZE):
    PRODUCTIONS.op(_kind, _is_array)(partial(_elements, _kind))
for _kind in (masks.LOAD, masks.STORE, masks.MASKED_LOAD, masks.MASKED_STORE, masks.SCATTER):
    PRODUCTIONS.op(_kind, _has_rows)(partial(_vectors, _kind))
