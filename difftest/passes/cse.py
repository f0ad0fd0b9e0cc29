"""An op that repeats an earlier one gives way to it."""

from collections.abc import Callable, Hashable

from difftest.ir.builder import Builder
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import Form, lowering, rewrite


def identity(op: Op) -> Hashable:
    operands = frozenset(op.operands) if op.kind.commutative else op.operands
    return op.kind, operands, op.type, op.attrs


def merge_equal(ir: Form, key: Callable[[Op], Hashable]) -> Form:
    earlier: dict[Hashable, tuple[Value, ...]] = {}

    def reuse(op: Op, build: Builder) -> tuple[Value, ...] | None:
        if op.kind.writes_memory:
            earlier.clear()  # A load after this may see something new.
        if op.kind.writes_memory or op.kind is arith.CONSTANT:
            return None
        # Values of different kernels share numbers, so the builder is part of the key.
        known = (build, key(op))
        if known not in earlier:
            earlier[known] = build.copy(op)
        return earlier[known]

    return rewrite(ir, reuse)


@lowering("cse")
def cse(ir: Form) -> Form:
    return merge_equal(ir, identity)
