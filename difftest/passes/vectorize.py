"""A program becomes one kernel on whole vectors, flattened row-major. Slices are shuffles.

An op on dynamic or huge values, or one that moves a row by a run-time offset, gets a per-element
kernel as in `outline`, and the vector kernel goes on after it.
"""

from difftest.ir.features import features_of
from difftest.ir.module import Module
from difftest.ir.ops import kernel, vector
from difftest.ir.ops.positions import flatten, static_sources, window
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import Type
from difftest.passes.outline import RULES
from difftest.passes.outliner import Outliner, Rules, data_operands, elementwise, flat
from difftest.passes.rewrite import lowering

MAX_LANES = 1024
"""Past this, LLVM takes minutes over one op."""
MAX_LANES_WITH_LOOPS = 64
"""For a structured program. Larger values get loops, which are for the compiler to vectorise."""


class Vectorizer(Outliner):
    prefers_loops = True

    def __init__(self, program: Program, rules: Rules) -> None:
        super().__init__(program, rules)
        self.max_lanes = MAX_LANES_WITH_LOOPS if features_of(program) else MAX_LANES

    def in_register(self, type_: Type) -> bool:
        return type_.is_static and type_.count <= self.max_lanes

    def _fits(self, value: Value) -> bool:
        return self.in_register(value.type) and self.in_register(self.root(value).type)

    def copy(self, value: Value, buffer: int) -> None:
        if self._fits(value):
            self.build.store(self.whole(value), buffer, 0)
        else:
            super().copy(value, buffer)

    def compute(self, op: Op, result: int) -> None:
        if self._on_vectors(op):
            self.hold(op.results[result], self._lanes(op, result))
        else:
            super().compute(op, result)

    def _on_vectors(self, op: Op) -> bool:
        operands = op.operands[:1] if op.kind.looks_up else data_operands(op)
        if not all(map(self._fits, (*operands, *op.results))):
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

    def _row(self, value: Value) -> Value:
        held = self.whole(value)
        one_lane = Type(held.type.element, "vector", (1,))
        return self.build.op(vector.BROADCAST, held, to=one_lane) if held.type.is_scalar else held

    def _shuffle(self, op: Op, sources: list[tuple[int, int]]) -> Value:
        """Shuffle the operands in one at a time. `sources` has each lane's operand and index."""
        used = sorted({operand for operand, _ in sources})
        merged = self._row(op.operands[used[0]])
        places = [at if operand == used[0] else 0 for operand, at in sources]
        if len(used) == 1:
            return self.build.shuffle(merged, merged, places)
        for next_operand in used[1:]:
            mask = [
                merged.type.count + at if operand == next_operand else place
                for place, (operand, at) in zip(places, sources, strict=True)
            ]
            merged = self.build.shuffle(merged, self._row(op.operands[next_operand]), mask)
            places = list(range(len(sources)))
        return merged


@lowering("vectorize", after=("lower-linalg",), before=("outline",), stands_for=("outline",))
def vectorize(program: Program) -> Module:
    return Vectorizer(program, RULES).module()
