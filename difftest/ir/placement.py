"""Rules on where an op may stand, which its own signature cannot see."""

from collections.abc import Iterable, Iterator

from difftest.ir.edit import writes_memory
from difftest.ir.ops import affine
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import INDEX, Type


def _gives_symbol(op: Op, symbols: set[Value], outermost: set[Value]) -> bool:
    if op.kind.reads_size:
        return op.operands[0] in outermost
    is_pure = op.kind.computes_index or (op.kind.elementwise and not op.kind.divides)
    on_indices = all(value.type is Type(INDEX) for value in op.operands)
    return op.kind.constant or (is_pure and on_indices and symbols.issuperset(op.operands))


def _faults(arguments: Iterable[Value], ops: tuple[Op, ...]) -> Iterator[tuple[Op, str]]:
    """Of one function. MLIR restricts what affine loops, branches and accesses may depend on."""
    outermost = {*arguments, *(value for op in ops for value in op.results)}
    symbols, counters = set(outermost), set[Value]()

    def are_dimensions(values: Iterable[Value]) -> bool:
        return all(value in symbols or value in counters for value in values)

    def visit(ops: tuple[Op, ...], in_nest: bool) -> Iterator[tuple[Op, str]]:
        for op in ops:
            if op.kind.dialect == "affine" and not op.kind.computes_index:
                for map_, inputs in affine.applied_maps(op):
                    if not symbols.issuperset(inputs[map_.dimensions :]):
                        yield op, "a symbol must stay the same throughout the function"
                    if not are_dimensions(inputs):
                        yield op, "a dimension must come from symbols and affine.for counters"
            if op.kind.reads_point and not in_nest:
                yield op, "it must stand in a linalg op's body"
            if _gives_symbol(op, symbols, outermost):
                symbols.update(op.results)
            elif op.kind is affine.APPLY and are_dimensions(op.operands):
                counters.add(op.result)
            elif op.kind is affine.FOR:
                counters.add(op.regions[0].arguments[0])
            is_ordered = op.kind.loops or op.kind.branches or op.kind.isolated or op.kind.masks
            if op.kind.regions and not is_ordered and writes_memory(op):
                yield op, "a body that writes memory is outside the language"
            for region in op.regions:
                if op.kind.isolated:
                    yield from _faults(region.arguments, region.ops)
                else:
                    yield from visit(region.ops, bool(op.kind.nest))

    return visit(ops, False)


def misplaced_op(program: Program) -> tuple[Op, str] | None:
    """The first, and the rule that it breaks."""
    return next(_faults(program.arguments, program.ops), None)
