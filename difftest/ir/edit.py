"""Structural edits that need no knowledge of what an op computes."""

from collections.abc import Iterable, Sequence

from difftest.ir.builder import Builder
from difftest.ir.program import Op, Program, Value


def live_ops(ops: Sequence[Op], roots: Iterable[Value] = ()) -> list[Op]:
    """The ops that `roots`, or a write to memory, depend on."""
    live, kept = set(roots), []
    for op in reversed(ops):
        if op.kind.writes_memory or not live.isdisjoint(op.results):
            live.update(op.operands)
            kept.append(op)
    return kept[::-1]


def replay(build: Builder, ops: Iterable[Op], renamed: dict[Value, Value]) -> None:
    """Copy `ops` into `build`, adding the new name of each result to `renamed`."""
    for op in ops:
        operands = tuple([renamed[operand] for operand in op.operands])
        made = build.append(op.kind, operands, [value.type for value in op.results], op.attrs)
        renamed.update(zip(op.results, made, strict=True))


def assemble(arguments: Sequence[Value], ops: Sequence[Op], results: Sequence[Value]) -> Program:
    """A program from values with any distinct ids: renumbered, and without its dead ops."""
    build = Builder(argument.type for argument in arguments)
    renamed = dict(zip(arguments, build.arguments, strict=True))
    replay(build, live_ops(ops, results), renamed)
    return build.program(renamed[result] for result in results)
