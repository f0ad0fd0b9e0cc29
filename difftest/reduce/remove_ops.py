"""Reduction passes that remove ops, and leave the others as they were."""

from collections.abc import Iterator, Sequence

from difftest.ir.program import Op, Value, uses
from difftest.reduce.editing import CaseEditor, Proposals, constant_for, is_buffer
from difftest.reduce.fix_sizes import made_static

_FEW_OPS = 2


def copy_values(editor: CaseEditor) -> Proposals:
    """A fault in loading or storing needs no op, and one program tries all that is passed."""
    program = editor.program
    if program.size:
        yield editor.edited([], [*program.arguments, *program.results])


def isolate_ops(editor: CaseEditor) -> Proposals:
    """Most faults need one op or two, so each op goes alone, and then with those that feed it."""
    program = editor.program
    working = [op for op in program.ops if not op.kind.constant]
    for with_feeders in (False, True) if len(working) > _FEW_OPS else ():
        for op in working:
            fed_by = set(uses(op)) if with_feeders else set()
            others = [o for o in working if o is not op and fed_by.isdisjoint(o.results)]
            if op.results and not any(map(is_buffer, (*op.results, *uses(op)))):
                yield editor.without(others, op.results)


def return_one_value(editor: CaseEditor) -> Proposals:
    for value in editor.program.values():
        yield editor.edited(editor.program.ops, [value])


def return_operands(editor: CaseEditor) -> Proposals:
    """The last op may do no more than keep two values alive."""
    program = editor.program
    for op in program.ops[-1:]:
        kept = [value for value in program.results if value not in op.results]
        made = [value for value in uses(op) if value not in program.arguments]
        yield editor.edited(program.ops, [*kept, *made])


def drop_a_result(editor: CaseEditor) -> Proposals:
    results = editor.program.results
    for dropped in results if len(results) > 1 else ():
        yield editor.edited(editor.program.ops, [r for r in results if r != dropped] or [dropped])


def _outer_first(ops: Sequence[Op], outside: Sequence[Value]) -> Iterator[tuple[Op, list[Value]]]:
    """A block's ops from last to first, then those in them. Each comes with the values it sees."""
    seen = [[*outside, *(r for op in ops[:at] for r in op.results)] for at in range(len(ops))]
    backwards = list(zip(ops, seen, strict=True))[::-1]
    yield from backwards
    for op, visible in backwards:
        for region in op.regions:
            yield from _outer_first(region.ops, [*region.arguments, *visible])


def turn_ops_into_arguments(editor: CaseEditor) -> Proposals:
    """An op with no result, such as a store, just goes. So does a buffer, with its accesses."""
    working = [op for op in editor.program.ops if not op.kind.constant]
    for kept in (1, 2, 3, len(working) // 2):
        yield editor.without(working[:-kept])
    for op, _ in _outer_first(editor.program.ops, editor.program.arguments):
        yield editor.without([op])


def turn_ops_into_constants(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        if (op.operands or op.kind.structured) and len(op.results) == 1 and op.type.is_static:
            yield editor.replacing(op, constant_for(op, editor.bits(op.result)[0]))


def bypass_ops(editor: CaseEditor) -> Proposals:
    """Use an operand, or any earlier value of its type, in place of an op's result."""
    constants = editor.program.constants()
    for op, visible in _outer_first(editor.program.ops, editor.program.arguments):
        for at, result in enumerate(op.results):
            alike = [value for value in (*visible, *op.results[:at]) if value.type is result.type]
            if result in constants:
                alike = [value for value in alike if constants.get(value) == constants[result]]
            for value in sorted(alike, key=lambda value: value not in op.operands)[:3]:
                yield editor.forwarding(result, value)


def read_other_buffers(editor: CaseEditor) -> Proposals:
    """The last op reads an earlier buffer, and the op before it, which only copied that, goes."""
    ops = editor.program.ops
    buffers = [value for op in ops for value in op.results if is_buffer(value)]
    for read in filter(is_buffer, ops[-1].operands if ops[2:] else ()):
        for other in (each for each in buffers if each != read and each.type is read.type):
            operands = tuple(other if each == read else each for each in ops[-1].operands)
            yield editor.edited([*ops[:-2], ops[-1]._replace(operands=operands)])


def fix_sizes(editor: CaseEditor) -> Proposals:
    yield made_static(editor)
