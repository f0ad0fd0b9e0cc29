"""Reduction passes that remove ops, and leave the others as they were."""

from difftest.reduce.editing import CaseEditor, Proposals, constant_for
from difftest.reduce.retype import made_static


def return_one_value(editor: CaseEditor) -> Proposals:
    for value in editor.program.values():
        yield editor.edited(editor.program.ops, [value])


def return_operands(editor: CaseEditor) -> Proposals:
    """The last op may do no more than keep two values alive."""
    program = editor.program
    for op in program.ops[-1:]:
        kept = [value for value in program.results if value not in op.results]
        made = [value for value in op.operands if value not in program.arguments]
        yield editor.edited(program.ops, [*kept, *made])


def drop_a_result(editor: CaseEditor) -> Proposals:
    results = editor.program.results
    for dropped in results if len(results) > 1 else ():
        yield editor.edited(editor.program.ops, [r for r in results if r != dropped] or [dropped])


def turn_ops_into_arguments(editor: CaseEditor) -> Proposals:
    working = [op for op in editor.program.ops if not op.kind.constant]
    for kept in (1, 2, 3, len(working) // 2):
        yield editor.without(working[:-kept])
    for op in reversed(editor.program.ops):
        yield editor.without([op])


def turn_ops_into_constants(editor: CaseEditor) -> Proposals:
    for op in editor.program.ops:
        if op.operands and len(op.results) == 1 and op.type.is_static:
            yield editor.replacing(op, constant_for(op, editor.samples[op.result].bits[0]))


def bypass_ops(editor: CaseEditor) -> Proposals:
    """Use an operand, or any earlier value of its type, in place of an op's result."""
    values, constants = editor.program.values(), editor.program.constants()
    for op in reversed(editor.program.ops):
        for result in op.results:
            alike = [value for value in values[: result.id] if value.type is result.type]
            if result in constants:
                alike = [value for value in alike if constants.get(value) == constants[result]]
            for value in sorted(alike, key=lambda value: value not in op.operands)[:3]:
                yield editor.forwarding(result, value)


def fix_sizes(editor: CaseEditor) -> Proposals:
    yield made_static(editor)
