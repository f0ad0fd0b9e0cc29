"""Structural edits that need no knowledge of what an op computes."""

from collections.abc import Iterable, Sequence

from difftest.ir.builder import Builder
from difftest.ir.program import Op, Program, Region, Value, uses


def writes_memory(op: Op) -> bool:
    """Itself, or through an op that it holds. A transfer that gives no tensor writes a memref."""
    if op.kind.regions:
        return any(writes_memory(inner) for region in op.regions for inner in region.ops)
    return op.kind.writes_memory or not op.results


def _pruned(op: Op) -> Op:
    old = op.regions
    new = tuple([Region(a, tuple(live_ops(ops, results)), results) for a, ops, results in old])
    return op if new == old else op.with_attrs(regions=new)


def live_ops(ops: Sequence[Op], roots: Iterable[Value] = ()) -> list[Op]:
    """The ops that `roots`, or a write to memory, depend on. Regions lose their dead ops too."""
    live, kept = set(roots), []
    for op in reversed(ops):
        if not live.isdisjoint(op.results) or writes_memory(op):
            if op.kind.regions:
                op = _pruned(op)
            live.update(uses(op))
            kept.append(op)
    return kept[::-1]


def assemble(arguments: Sequence[Value], ops: Sequence[Op], results: Sequence[Value]) -> Program:
    """A program from values with any distinct ids: renumbered, and without its dead ops."""
    return renumbered(arguments, live_ops(ops, results), results)


def renumbered(arguments: Sequence[Value], ops: Sequence[Op], results: Sequence[Value]) -> Program:
    build = Builder(argument.type for argument in arguments)
    renamed = build.inline(Region(tuple(arguments), tuple(ops), tuple(results)), build.arguments)
    return Program(build.arguments, tuple(build.ops), renamed)
