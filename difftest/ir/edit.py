"""Structural edits that need no knowledge of what an op computes."""

from collections.abc import Iterable, Sequence

from difftest.ir.builder import Builder
from difftest.ir.program import Op, Program, Region, Value, uses


def writes_memory(op: Op) -> bool:
    """Itself, or through an op that it holds. A transfer that gives no tensor writes a memref."""
    if op.kind.regions:
        return any(writes_memory(inner) for region in op.regions for inner in region.ops)
    return op.kind.writes_memory or not op.results


def _pruned(region: Region) -> Region:
    return region._replace(ops=tuple(live_ops(region.ops, region.results)))


def live_ops(ops: Sequence[Op], roots: Iterable[Value] = ()) -> list[Op]:
    """The ops that `roots`, or a write to memory, depend on. Regions lose their dead ops too."""
    live, kept = set(roots), []
    for op in reversed(ops):
        if not live.isdisjoint(op.results) or writes_memory(op):
            if op.kind.regions:
                op = op.with_attrs(regions=tuple(map(_pruned, op.regions)))
            live.update(uses(op))
            kept.append(op)
    return kept[::-1]


def assemble(arguments: Sequence[Value], ops: Sequence[Op], results: Sequence[Value]) -> Program:
    """A program from values with any distinct ids: renumbered, and without its dead ops."""
    build = Builder(argument.type for argument in arguments)
    live = Region(tuple(arguments), tuple(live_ops(ops, results)), tuple(results))
    return build.program(build.inline(live, build.arguments))
