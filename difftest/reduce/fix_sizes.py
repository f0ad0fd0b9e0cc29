"""Writes a case's run-time sizes and positions into its program."""

from difftest.ir.case import Case
from difftest.ir.edit import assemble
from difftest.ir.ops.kind import CUSTOM
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import DYNAMIC
from difftest.reduce.editing import CaseEditor, constant_for


def _open_lists(op: Op) -> list[str]:
    """The attributes whose DYNAMIC entries are the op's last operands, in their order."""
    kind = op.kind
    if kind.syntax == CUSTOM and kind.sizes:
        return [name for name in kind.attributes if isinstance(op.attr(name), tuple)]
    return [name for name, _ in op.attrs if f"{{@{name}}}" in kind.syntax]


def _with_numbers(editor: CaseEditor, op: Op) -> Op:
    """An operand that changes from turn to turn stays."""
    names = _open_lists(op)
    count = sum(op.attr(name).count(DYNAMIC) for name in names)
    given = len(op.operands) - (count or len(op.kind.sizes(op) if op.kind.sizes else ()))
    kept, waiting = list(op.operands[:given]), iter(op.operands[given:])

    def number(operand: Value) -> int:
        rows = editor.trace.rows(operand)
        if operand in editor.trace.outside or (rows == rows[0]).all():
            return int(rows.flat[0])
        kept.append(operand)
        return DYNAMIC

    lists = {
        name: tuple(number(next(waiting)) if n == DYNAMIC else n for n in op.attr(name))
        for name in names
    }
    return op._replace(operands=tuple(kept)).with_attrs(**lists)


def made_static(editor: CaseEditor) -> Case:
    """They are those of the first input set."""

    def static(value: Value) -> Value:
        if value.type.is_static:
            return value
        return Value(value.id, value.type.with_shape(editor.bits(value).shape[1:]))

    def fixed_op(op: Op) -> Op:
        if op.kind.reads_size:
            return constant_for(op, editor.bits(op.result)[0])
        op = _with_numbers(editor, op)
        if op.kind.regions:
            op = op.with_attrs(regions=tuple(map(fixed, op.regions)))
        operands, results = tuple(map(static, op.operands)), tuple(map(static, op.results))
        return Op(op.kind, operands, results, op.attrs)

    def fixed(block: Region) -> Region:
        arguments, results = tuple(map(static, block.arguments)), tuple(map(static, block.results))
        return Region(arguments, tuple(map(fixed_op, block.ops)), results)

    return Case(assemble(*fixed(Region(*editor.program))), (editor.group,))
