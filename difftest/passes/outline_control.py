"""A program's loop or branch becomes the same op in a kernel of one work item.

The kernel's op passes on the values that fit in registers. Each of the others has a buffer, into
which a region copies what it yields.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from difftest.ir.builder import Builder
from difftest.ir.expr import Size
from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import Type, integer
from difftest.passes.outliner import Outliner, Rules, flat


def _in_registers(out: Outliner, values: Iterable[Value]) -> list[Value]:
    return [value for value in values if out.in_register(value.type)]


def _load(out: Outliner, buffer: int, build: Builder, index: Size) -> Value:
    return build.load(buffer, build.compute(index), Type(integer(out.buffers[buffer].host.bits)))


def _pass_on(out: Outliner, values: Sequence[Value], targets: Sequence[Value]) -> list[Value]:
    """Copy values to their targets' buffers as if all at once, and give the rest as registers."""
    registers = [out.whole(value) for value in _in_registers(out, values)]
    copies = [
        (value, target)
        for value, target in zip(values, targets, strict=True)
        if not out.in_register(value.type)
        and out.root(value) != target
        and out.root(value) not in out.uninitialised
    ]
    for value, target in zip(values, targets, strict=True):
        for axis, size in out.shapes.decided.get(target, {}).items():
            out.build.store(out.build.compute(out.shape(value)[axis]), out.home(size), 0)
    # Where values swap, one copy would overwrite what another has yet to read.
    overwritten = {target for _, target in copies}
    saved = {
        value: out.allocate(value, "temporary")
        for value, _ in copies
        if out.root(value) in overwritten
    }
    for value, buffer in saved.items():
        out.copy(value, buffer)
    for value, target in copies:
        if value in saved:
            out.per_element(out.home(target), partial(_load, out, saved[value]))
        else:
            out.copy(value, out.home(target))
    return registers


def _region(out: Outliner, region: Region, targets: Sequence[Value]) -> Region:
    """The last of what it yields go to `targets`. Before those there may be a condition."""
    arguments, first = _in_registers(out, region.arguments), len(region.results) - len(targets)

    def fill(*registers: Value) -> list[Value]:
        for argument, register in zip(arguments, registers, strict=True):
            out.hold(argument, register)
        out.emit_region(region)
        condition = map(out.whole, region.results[:first])
        return [*condition, *_pass_on(out, region.results[first:], targets)]

    return out.region([flat(argument.type) for argument in arguments], fill)


def _finish(
    out: Outliner, op: Op, operands: list[Value], regions: list[Region], last: Sequence[Value]
) -> None:
    """`last` are the values whose buffers hold the results in the end."""
    made = iter(out.build.multiple(op.kind, *operands, regions=tuple(regions)))
    for result, source in zip(op.results, last, strict=True):
        if out.in_register(result.type):
            out.hold(result, next(made))
        elif out.homes.setdefault(result, out.home(source)) != out.home(source):
            out.copy(source, out.home(result))


def _for(out: Outliner, op: Op) -> None:
    (body,) = op.regions
    carried = body.arguments[1:]
    with out.serially():
        operands = [*map(out.whole, op.operands[:3]), *_pass_on(out, op.operands[3:], carried)]
        _finish(out, op, operands, [_region(out, body, carried)], carried)


def _if(out: Outliner, op: Op) -> None:
    with out.serially():
        condition = out.whole(op.operands[0])
        regions = [_region(out, region, op.results) for region in op.regions]
        _finish(out, op, [condition], regions, op.results)


def _while(out: Outliner, op: Op) -> None:
    before, after = op.regions
    with out.serially():
        operands = _pass_on(out, op.operands, before.arguments)
        regions = [_region(out, before, after.arguments), _region(out, after, before.arguments)]
        _finish(out, op, operands, regions, after.arguments)


RULES: Rules = {scf.FOR: _for, scf.IF: _if, scf.WHILE: _while}
