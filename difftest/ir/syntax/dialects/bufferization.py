"""How the ops between tensors and buffers are written."""

from difftest.ir.ops import memref
from difftest.ir.ops.kind import require
from difftest.ir.program import Op
from difftest.ir.syntax.forms import FORMS, Form, Writer, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.types import read_type


def _write_keywords(op: Op) -> str:
    return "".join(f" {name}" for name, holds in op.attrs if holds)


def _read_keywords(op: OpReader) -> None:
    op.named.update((name, op.cursor.accept(name)) for name in op.kind.attributes)


def _take_keywords(op: OpReader) -> None:
    for name in op.kind.attributes:
        op.named[name] = bool(op.take_entry(name) or op.named.get(name))


def _write_conversion(op: Op, out: Writer) -> str:
    (source,) = op.operands
    return f" {out.name(source)}{_write_keywords(op)} : {source.type} to {op.type}"


def _read_conversion(op: OpReader) -> None:
    op.operand()
    _read_keywords(op)
    op.dictionary()
    op.cursor.expect(":")
    first = read_type(op.cursor)
    if op.cursor.accept("to"):
        op.note_type("t", 0, first)
        op.note_type("r", 0, read_type(op.cursor))
    else:
        # Up to MLIR 19, only the buffer's type is written.
        op.note_type("r" if op.kind.allocates else "t", 0, first)


def _write_materialize(op: Op, out: Writer) -> str:
    source, buffer = map(out.name, op.operands)
    types = listed_types(op.operands)
    return f" {source} in{_write_keywords(op)} writable {buffer} : ({types}) -> ()"


def _read_materialize(op: OpReader) -> None:
    op.operand()
    op.cursor.expect("in")
    _read_keywords(op)
    require(op.cursor.accept("writable"), "only a writable memref is in the language")
    op.operand()
    op.dictionary()
    op.cursor.expect(":")
    op.signature()


def _finish_materialize(op: OpReader) -> None:
    op.take_entry("writable")
    _take_keywords(op)


FORMS[memref.TO_TENSOR] = Form(_write_conversion, _read_conversion, _take_keywords)
FORMS[memref.TO_BUFFER] = FORMS[memref.TO_TENSOR]
FORMS[memref.MATERIALIZE] = Form(_write_materialize, _read_materialize, _finish_materialize)
