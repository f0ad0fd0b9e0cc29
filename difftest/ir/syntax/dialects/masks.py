"""How `vector.mask` is written."""

from difftest.ir.ops import masks
from difftest.ir.program import Op
from difftest.ir.syntax.forms import FORMS, Form, Writer, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.types import read_type


def _write(op: Op, out: Writer) -> str:
    (mask,), (masked,) = op.operands, op.regions[0].ops
    text = out.format_op(masked).removeprefix(f"{out.names(masked.results)} = ")
    results = f" -> {listed_types(op.results)}" * bool(op.results)
    return f" {out.name(mask)} {{ {text} }} : {mask.type}{results}"


def _read(op: OpReader) -> None:
    op.operand()
    if op.cursor.sees(","):
        op.cursor.fail("vector.mask: a passthru is outside the language")
    op.region()
    body = op.regions[0]
    if body.ops and not body.results:
        op.regions[0] = body._replace(results=body.ops[-1].results)
    op.dictionary()
    op.cursor.expect(":")
    op.note_type("t", 0, read_type(op.cursor))
    op.arrow_results()


FORMS[masks.MASK] = Form(_write, _read)
