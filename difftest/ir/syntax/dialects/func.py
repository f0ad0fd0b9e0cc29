"""How calls are written."""

from difftest.ir.ops import func
from difftest.ir.program import Op
from difftest.ir.syntax.forms import FORMS, Form, Writer, listed_types
from difftest.ir.syntax.ops import OpReader


def _write(op: Op, out: Writer) -> str:
    types = f"({listed_types(op.operands)}) -> ({listed_types(op.results)})"
    return f" @{out.callee(op.regions[0])}({out.names(op.operands)}) : {types}"


def _read(op: OpReader) -> None:
    op.regions.append(op.bodies.callee(op.cursor))
    op.cursor.bracketed("(", op.operand)
    op.dictionary()
    op.cursor.expect(":")
    op.signature()


def _finish(op: OpReader) -> None:
    if entry := op.take_entry("callee"):
        op.regions.append(op.bodies.callee(entry))
    for hint in ("no_inline", "arg_attrs", "res_attrs"):
        op.take_entry(hint)


FORMS[func.CALL] = Form(_write, _read, _finish)
