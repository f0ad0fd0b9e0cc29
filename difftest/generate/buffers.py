"""Takes a value into memory and out again. No buffer outlives the step that made it."""

from collections.abc import Sequence

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.counting import run_time_index
from difftest.generate.productions import is_tensor
from difftest.generate.type_picker import Rejected
from difftest.ir.ops import affine, masks, memref, scf
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, Strided, Type

SCAFFOLDING = (
    *(memref.ALLOC, memref.MATERIALIZE, memref.TO_TENSOR, memref.LOAD, memref.STORE),
    *(masks.LOAD, masks.STORE, scf.FOR, affine.FOR, affine.LOAD, affine.STORE),
)
"""What any op on memory needs around it to make a program."""


def _with_unknown_layout(type_: Type) -> Type:
    return Type(type_.element, "memref", type_.shape, Strided((None,) * type_.rank, None))


class Buffers:
    """Wherever there is a choice of ops, it takes `wanted` if that is one of them."""

    def __init__(self, build: ProgramBuilder, wanted: OpKind) -> None:
        self.build, self.choose, self.wanted = build, build.choose, wanted
        self._on_heap: list[Value] = []

    def pick(self, *kinds: OpKind) -> OpKind:
        allowed = [self.wanted] if self.wanted in kinds else list(filter(self.build.has, kinds))
        if not allowed:
            raise Rejected
        return self.choose.pick(allowed)

    def takes(self, kind: OpKind, chance: float) -> bool:
        return kind is self.wanted or (self.build.has(kind) and self.choose.chance(chance))

    def origin(self, buffer: Value) -> list[Value]:
        return [self.build.index(0)] * buffer.type.rank

    def new(self, type_: Type, sizes: Sequence[Value] = (), returned: bool = False) -> Value:
        """A tensor that is returned may not lie on the stack."""
        on_heap = returned and is_tensor(type_)
        kind = memref.ALLOC if on_heap else self.pick(memref.ALLOC, memref.ALLOCA)
        if self.wanted is memref.DEALLOC:
            kind = memref.ALLOC
        made = self.build.op(kind, *sizes, to=Type(type_.element, "memref", type_.shape))
        self._on_heap += [made] * (kind is memref.ALLOC and not on_heap)
        return made

    def holding(self, x: Value, returned: bool = False) -> Value:
        """A buffer that may be written."""
        build, buffer = self.build, self.new(x.type, self.build.dims(x), returned)
        if not is_tensor(x.type):
            store = memref.STORE if x.type.is_scalar else masks.STORE
            build.multiple(store, x, buffer, *self.origin(buffer))
        elif self.pick(memref.MATERIALIZE, memref.MATERIALIZE, memref.COPY) is memref.COPY:
            build.multiple(memref.COPY, self._own_buffer(x), buffer)
        else:
            build.multiple(memref.MATERIALIZE, x, buffer, restrict=False)
        return buffer

    def _own_buffer(self, x: Value, dense: bool = False) -> Value:
        type_ = Type(x.type.element, "memref", x.type.shape)
        if not dense and self.choose.chance(0.2):
            type_ = _with_unknown_layout(type_)
        return self.build.op(memref.TO_BUFFER, x, to=type_, read_only=True)

    def to_read(self, x: Value, dense: bool = False) -> Value:
        """A `dense` one suits vector accesses."""
        needs_another = self.wanted in (memref.ALLOCA, memref.DEALLOC)
        if is_tensor(x.type) and not needs_another and self.takes(memref.TO_BUFFER, 0.7):
            return self._own_buffer(x, dense)
        return self.holding(x)

    def result(self, buffer: Value, like: Type) -> Value:
        """Ends the step, which has made `buffer` as one to be `returned`."""
        if is_tensor(like):
            made = self.build.op(memref.TO_TENSOR, buffer, restrict=True, writable=False)
        else:
            load = memref.LOAD if like.is_scalar else masks.LOAD
            made = self.build.op(load, buffer, *self.origin(buffer), to=like)
        self.free()
        return made

    def free(self) -> None:
        for buffer in self._on_heap:
            if self.takes(memref.DEALLOC, ratios.DEALLOC):
                self.build.multiple(memref.DEALLOC, buffer)

    def part_shape(self, shape: Sequence[int]) -> tuple[int, ...]:
        """For views. Mostly it is the whole."""
        if not self.takes(memref.SUBVIEW, ratios.SUBVIEW):
            return tuple(shape)
        return tuple(self.choose.between(-(-size // 3), size) for size in shape)

    def view(self, buffer: Value, shape: tuple[int, ...]) -> Value:
        """Of that shape, anywhere in the buffer, at any stride that fits."""
        build, choose = self.build, self.choose
        if shape != buffer.type.shape or self.wanted is memref.SUBVIEW:
            offsets, strides, given = [], [], []
            for size, extent in zip(shape, buffer.type.shape, strict=True):
                strides.append(choose.between(1, min((extent - 1) // max(size - 1, 1), 3) or 1))
                room = extent - 1 - (size - 1) * strides[-1]
                is_given = room and not build.constants_only and choose.chance(0.25)
                offsets.append(DYNAMIC if is_given else choose.between(0, room))
                given += [run_time_index(build, room)] if is_given else []
            named = {"offsets": tuple(offsets), "sizes": shape, "strides": tuple(strides)}
            type_ = memref.view_type(buffer.type, offsets, shape, strides)
            buffer = build.op(memref.SUBVIEW, buffer, *given, to=type_, **named)
        if self.takes(memref.CAST, ratios.MEMREF_CAST):
            buffer = build.op(memref.CAST, buffer, to=_with_unknown_layout(buffer.type))
        return buffer

    def start_like(self, x: Value) -> Value:
        """What a result's buffer holds before the work, which shows wherever that leaves it."""
        element = x.type.element
        if self.choose.chance(0.4):
            element = self.build.types.element(self.choose, lambda each: each.kind == "int")
        return operands.of_type(self.build, x.type.with_element(element))
