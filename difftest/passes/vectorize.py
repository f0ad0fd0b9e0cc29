"""A program becomes one kernel on whole vectors, flattened row-major. Slices are shuffles.

An op on dynamic or huge values, or one that moves a row by a run-time offset, gets a per-element
kernel as in `outline`, and the vector kernel goes on after it.
"""

from difftest.ir.builder import Builder
from difftest.ir.expr import Size
from difftest.ir.module import Module
from difftest.ir.ops import kernel, vector
from difftest.ir.ops.positions import flatten, static_sources, window
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import Type, integer
from difftest.passes.outline import Outliner, data_operands, elementwise
from difftest.passes.rewrite import lowering

MAX_LANES = 1024
"""Past this, LLVM takes minutes over one op."""


def flat(type_: Type) -> Type:
    element = integer(type_.bits)
    return Type(element) if type_.is_scalar else Type(element, "vector", (type_.count,))


def _fits(type_: Type) -> bool:
    return type_.is_static and type_.count <= MAX_LANES


class Vectorizer(Outliner):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._open: Builder | None = None
        self._held: dict[Value, Value] = {}
        """The values that the open kernel has."""
        self._unstored: dict[Value, tuple[Builder, Value]] = {}

    @property
    def build(self) -> Builder:
        if self._open is None:
            self._open, self._held = Builder(), {}
            self.kernels.append((1, self._open))
        return self._open

    def home(self, value: Value) -> int:
        """A value goes to memory only once something needs it there."""
        buffer = super().home(value)
        if (unstored := self._unstored.pop(self.root(value), None)) is not None:
            build, held = unstored
            build.store(held, buffer, 0)
        return buffer

    def read(self, value: Value, build: Builder, index: Size) -> Value:
        if build is self._open and self.root(value) in self._held:
            return self._held[self.root(value)]
        return super().read(value, build, index)

    def whole(self, value: Value) -> Value:
        build, value = self.build, self.root(value)
        if value not in self._held:
            if value in self.constants:
                self._held[value] = build.constant(self.constants[value], flat(value.type))
            elif value.type.is_scalar:
                self._held[value] = self.read(value, build, 0)
            else:
                self._held[value] = build.load(self.home(value), 0, flat(value.type))
        return self._held[value]

    def copy(self, value: Value, buffer: int) -> None:
        if _fits(value.type) and _fits(self.root(value).type):
            self.build.store(self.whole(value), buffer, 0)
        else:
            self._open = None
            super().copy(value, buffer)

    def compute(self, op: Op, result: int) -> None:
        value = op.results[result]
        if not self._on_vectors(op):
            self._open = None
            super().compute(op, result)
            return
        made = self._lanes(op, result)
        self._held[value] = made
        self._unstored[value] = (self.build, made)
        if value in self.homes:
            self.home(value)

    def _on_vectors(self, op: Op) -> bool:
        operands = op.operands[:1] if op.kind.looks_up else data_operands(op)
        if not all(_fits(v.type) and _fits(self.root(v).type) for v in (*operands, *op.results)):
            return False
        if not (op.kind.extracts or op.kind.inserts):
            return True
        part = op.operands[0].type if op.kind.inserts else op.type
        positions = operands[op.kind.arity :]
        return part.is_scalar or all(position in self.constants for position in positions)

    def _lanes(self, op: Op, result: int) -> Value:
        build = self.build
        if op.kind.moves:
            return self._move(op, result)
        if op.kind.looks_up:
            table = self.home(op.operands[1])
            return build.op(kernel.TABLE, self.whole(op.operands[0]), buffer=table)
        operands = tuple(map(self.whole, op.operands))
        if op.kind.regroups_bits or op.kind.reduces:
            return build.append(op.kind, operands, (flat(op.type),), op.attrs)[0]
        return elementwise(build, op, result, operands)

    def _move(self, op: Op, result: int) -> Value:
        build, first = self.build, self.whole(op.operands[0])
        context = self.context(build)
        if op.type.is_scalar:
            assert op.kind.moves
            (piece,) = op.kind.moves(op, result, 0, context)
            return build.extract_lane(first, build.compute(piece.at))
        if first.type.is_scalar and op.kind.inserts:
            lane = build.compute(flatten(window(op, context)[0], op.type.shape))
            return build.insert_lane(first, self.whole(op.operands[1]), lane)
        if first.type.is_scalar and op.kind.repeats:
            return build.op(vector.BROADCAST, first, to=flat(op.type))
        return self._shuffle(op, static_sources(op, result, context))

    def _shuffle(self, op: Op, sources: list[tuple[int, int]]) -> Value:
        """Shuffle the operands in one at a time. `sources` has each lane's operand and index."""
        used = sorted({operand for operand, _ in sources})
        merged = self.whole(op.operands[used[0]])
        places = [at if operand == used[0] else 0 for operand, at in sources]
        if len(used) == 1:
            return self.build.shuffle(merged, merged, places)
        for next_operand in used[1:]:
            mask = [
                merged.type.count + at if operand == next_operand else place
                for place, (operand, at) in zip(places, sources, strict=True)
            ]
            merged = self.build.shuffle(merged, self.whole(op.operands[next_operand]), mask)
            places = list(range(len(sources)))
        return merged


@lowering("vectorize", after=("lower-tosa",), before=("outline",), stands_for=("outline",))
def vectorize(program: Program) -> Module:
    return Vectorizer(program).module()
