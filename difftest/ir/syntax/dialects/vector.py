"""How contractions and transfers are written."""

from difftest.ir.ops import contraction, transfers
from difftest.ir.ops.kind import require
from difftest.ir.program import Op
from difftest.ir.syntax.dialects.linalg import read_trait, write_list, write_loops
from difftest.ir.syntax.forms import FORMS, Form, Writer, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.types import read_type


def _write_kind(op: Op) -> str:
    return f"kind = #vector.kind<{op.attr('kind')}>"


def _write_contract(op: Op, out: Writer) -> str:
    head = f" {{{write_loops(op)}, {_write_kind(op)}}} {out.names(op.operands)}"
    return f"{head} : {listed_types(op.operands[:2])} into {op.type}"


def _read_factors(op: OpReader) -> None:
    op.cursor.separated(op.operand)
    op.dictionary()
    for position, mark in enumerate(":,"):
        op.cursor.expect(mark)
        op.note_type("t", position, read_type(op.cursor))


def _read_contract(op: OpReader) -> None:
    read_trait(op)
    _read_factors(op)
    op.cursor.expect("into")
    op.note_type("r", 0, read_type(op.cursor))


def _write_outerproduct(op: Op, out: Writer) -> str:
    return f" {out.names(op.operands)} {{{_write_kind(op)}}} : {listed_types(op.operands[:2])}"


def _finish_kind(op: OpReader) -> None:
    require(not op.regions, "it has no region")
    op.take_entry("doc")
    if "kind" not in op.entries:
        op.named["kind"] = "add"


def _write_transfer(op: Op, out: Writer) -> str:
    whole, indices, given, mask = transfers.parts_of(op)
    place = f"{out.name(whole)}[{out.names(indices)}]"
    if op.kind is transfers.READ:
        head, types = f" {place}, {out.name(given)}", f"{whole.type}, {op.type}"
    else:
        head, types = f" {out.name(given)}, {place}", f"{given.type}, {whole.type}"
    head += f", {out.name(mask)}" if mask else ""
    in_bounds = write_list(op.attr("in_bounds")).lower()
    return (
        f"{head} {{in_bounds = {in_bounds}, permutation_map = {op.attr('permutation_map')}}}"
        f" : {types}"
    )


def _read_transfer(op: OpReader) -> None:
    cursor, reads = op.cursor, op.kind is transfers.READ
    if not reads:
        op.operand()
        cursor.expect(",")
    rank = op.operand().type.rank
    require(len(cursor.bracketed("[", op.operand)) == rank, f"it needs {rank} indices")
    while cursor.accept(","):
        op.operand()
    op.dictionary()
    cursor.expect(":")
    op.note_type("t", 0, read_type(cursor))
    cursor.expect(",")
    op.note_type(*(("r", 0) if reads else ("t", 1)), read_type(cursor))


def _finish_transfer(op: OpReader) -> None:
    require(len(op.uses) >= 2, "an operand is missing")
    first, second = (value.type for value, _ in op.uses[:2])
    whole, lanes = (first, op.written[0]) if op.kind is transfers.READ else (second, first)
    if "permutation_map" not in op.entries:
        op.named["permutation_map"] = transfers.minor_identity(whole, lanes)
    if "in_bounds" not in op.entries:
        op.named["in_bounds"] = (False,) * lanes.rank


FORMS[contraction.CONTRACT] = Form(_write_contract, _read_contract, _finish_kind)
FORMS[contraction.OUTERPRODUCT] = Form(_write_outerproduct, _read_factors, _finish_kind)
FORMS[transfers.READ] = FORMS[transfers.WRITE] = Form(
    _write_transfer, _read_transfer, _finish_transfer
)
