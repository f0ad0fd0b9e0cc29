"""Faults in folding, CSE and fusion. Each needs two particular ops."""

from difftest.ir.builder import Builder
from difftest.ir.module import Kernel
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value
from difftest.passes.cse import identity, merge_equal
from difftest.passes.fold import producer
from difftest.passes.fuse import Fuser
from difftest.passes.rewrite import Form
from difftest.selftest.plant import ahead_of, instead_of, variant


def merge_extensions(op: Op, build: Builder) -> Value | None:
    """extui(extsi x) folds to extsi x."""
    inner = producer(op.operands[0], build)
    if inner is None or inner.kind is not arith.EXTSI:
        return None
    return build.resize(inner.operands[0], op.type.bits, signed=True)


def cancel_shifts(op: Op, build: Builder) -> Value | None:
    """(x << n) >> n folds to x, though the first shift may lose bits."""
    inner = producer(op.operands[0], build)
    if inner is None or inner.kind is not arith.SHLI or inner.operands[1] != op.operands[1]:
        return None
    return inner.operands[0]


def ignore_predicates(ir: Form) -> Form:
    """Two comparisons of the same operands are merged whatever their predicates."""
    return merge_equal(
        ir, lambda op: identity(op._replace(attrs=()) if op.kind is arith.CMPI else op)
    )


class IgnoresAddress(Fuser):
    """A producer is fused whenever the sizes agree, even into a consumer that permutes it."""

    def reads_own_element(self, consumer: Kernel, load: Op, item: Value | None) -> bool:
        return self.producers[load.attr("buffer")].items in (1, consumer.items)


FAULTS = (
    ahead_of("extensions-merged", "fold", merge_extensions, arith.EXTUI),
    ahead_of("shifts-cancelled", "fold", cancel_shifts, arith.SHRUI, arith.SHRSI),
    instead_of("predicate-ignored", "cse", ignore_predicates),
    variant("fused-across-a-move", "fuse", IgnoresAddress, lambda m: IgnoresAddress(m).module()),
)
