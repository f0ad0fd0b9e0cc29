"""An op that repeats an earlier one gives way to it."""

from collections.abc import Callable, Hashable

from difftest.ir.builder import Builder
from difftest.ir.module import Module
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import Form, lowering, rewrite, written_in_regions


def identity(op: Op) -> Hashable:
    operands = frozenset(op.operands) if op.kind.commutative else op.operands
    return op.kind, operands, op.type, op.attrs


def merge_equal(ir: Form, key: Callable[[Op], Hashable]) -> Form:
    # A load in a loop may see what a later op stored on the turn before.
    changing = written_in_regions(ir) if isinstance(ir, Module) else set[int]()
    writes = 0

    def reuse(op: Op, build: Builder) -> tuple[Value, ...] | None:
        nonlocal writes
        writes += op.kind.writes_memory  # A load after this may see something new.
        # A structured op may mean something else in another region, as `linalg.index` does.
        if op.kind.writes_memory or op.kind is arith.CONSTANT or op.kind.structured:
            return None
        if op.kind.reads_memory and op.attr("buffer") in changing:
            return None
        return build.once((writes, key(op)), lambda: build.copy(op))

    return rewrite(ir, reuse)


@lowering("cse")
def cse(ir: Form) -> Form:
    return merge_equal(ir, identity)
