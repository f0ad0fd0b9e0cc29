"""How the tensor ops with a body are written."""

from collections.abc import Iterator, Sequence

from difftest.ir.ops import tensor
from difftest.ir.program import Op
from difftest.ir.syntax import attributes
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.types import read_type
from difftest.ir.types import DYNAMIC


def write_mixed(static: Sequence[int], operands: Iterator[str]) -> str:
    return f"[{commas(next(operands) if entry == DYNAMIC else entry for entry in static)}]"


def take_static(op: OpReader, name: str) -> None:
    """The generic form's spelling of a list whose DYNAMIC entries are operands."""
    if name not in op.named and (value := op.take_entry(f"static_{name}")):
        op.named[name] = attributes.read_list(value, attributes.read_position)


def _write_body(op: Op, out: Writer) -> str:
    (body,) = op.regions
    return out.region(body, f"tensor.yield{out.typed(body.results)}", label=True)


def _read_body(op: OpReader) -> None:
    op.region()
    op.dictionary()
    op.cursor.expect(":")


def _write_generate(op: Op, out: Writer) -> str:
    sizes = f" {out.names(op.operands)}" * bool(op.operands)
    return f"{sizes} {_write_body(op, out)} : {op.type}"


def _read_generate(op: OpReader) -> None:
    if op.cursor.token.kind == "VALUE":
        op.cursor.separated(op.operand)
    _read_body(op)
    op.note_type("r", 0, read_type(op.cursor))


def _write_pad(op: Op, out: Writer) -> str:
    names = map(out.name, op.operands)
    head = f" {next(names)}{' nofold' * op.attr('nofold')}"
    ends = " ".join(end + write_mixed(op.attr(end), names) for end in ("low", "high"))
    return f"{head} {ends} {_write_body(op, out)} : {op.operands[0].type} to {op.type}"


def _read_pad(op: OpReader) -> None:
    cursor = op.cursor
    op.operand()
    op.named["nofold"] = cursor.accept("nofold")
    for end in ("low", "high"):
        cursor.expect(end)
        op.named[end] = tuple(cursor.bracketed("[", op.position))
    _read_body(op)
    op.note_type("t", 0, read_type(cursor))
    cursor.expect("to")
    op.note_type("r", 0, read_type(cursor))


def _finish_pad(op: OpReader) -> None:
    op.named["nofold"] = bool(op.take_entry("nofold") or op.named.get("nofold"))
    take_static(op, "low")
    take_static(op, "high")


FORMS[tensor.GENERATE] = Form(_write_generate, _read_generate)
FORMS[tensor.PAD] = Form(_write_pad, _read_pad, _finish_pad)
