"""How loops and branches are written."""

from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.tokens import Token
from difftest.ir.syntax.types import read_type
from difftest.ir.types import INDEX, Type


def write_assignments(out: Writer, names: tuple[Value, ...], values: tuple[Value, ...]) -> str:
    pairs = zip(map(out.name, names), map(out.name, values), strict=True)
    return f"({commas(f'{name} = {value}' for name, value in pairs)})"


def read_assignments(op: OpReader) -> list[tuple[Token, Type]]:
    """`(%name = %value, ...)`. The values become operands, and the names are for a region."""

    def read_one() -> tuple[Token, Type]:
        name = op.cursor.take("VALUE", "a %name")
        op.cursor.expect("=")
        return name, op.operand().type

    return op.cursor.bracketed("(", read_one)


def write_results(op: Op) -> str:
    return f" -> ({listed_types(op.results)})" if op.results else ""


def write_body(out: Writer, region: Region, terminator: str = "scf.yield") -> str:
    """A terminator with no operands is implicit."""
    return out.region(region, terminator + out.typed(region.results) if region.results else "")


def _write_for(op: Op, out: Writer) -> str:
    (body,), (lower, upper, step) = op.regions, map(out.name, op.operands[:3])
    counter, carried = body.arguments[0], body.arguments[1:]
    head = f" {out.name(counter)} = {lower} to {upper} step {step}"
    head += f" iter_args{write_assignments(out, carried, op.operands[3:])}" * bool(carried)
    type_ = f" : {counter.type}" * (counter.type.element != INDEX)
    return f"{head}{write_results(op)}{type_} {write_body(out, body)}"


def _read_for(op: OpReader) -> None:
    cursor = op.cursor
    if cursor.sees("unsigned"):
        cursor.fail("scf.for: unsigned bounds are outside the language")
    counter = cursor.take("VALUE", "the loop's %name")
    for word in ("=", "to", "step"):
        cursor.expect(word)
        op.operand()
    carried = read_assignments(op) if cursor.accept("iter_args") else []
    op.arrow_results()
    type_ = read_type(cursor) if cursor.accept(":") else Type(INDEX)
    op.region([(counter, type_), *carried])


def _write_if(op: Op, out: Writer) -> str:
    then, otherwise = op.regions
    text = f" {out.name(op.operands[0])}{write_results(op)} {write_body(out, then)}"
    return text + f" else {write_body(out, otherwise)}" * bool(otherwise.ops or op.results)


def read_branches(op: OpReader) -> None:
    op.arrow_results()
    op.region()
    if op.cursor.accept("else"):
        op.region()
    else:
        op.regions.append(Region((), (), ()))


def _read_if(op: OpReader) -> None:
    op.operand()
    read_branches(op)


def _write_while(op: Op, out: Writer) -> str:
    before, after = op.regions
    condition = f"scf.condition({out.name(before.results[0])}){out.typed(before.results[1:])}"
    start = f" {write_assignments(out, before.arguments, op.operands)}" * bool(op.operands)
    return (
        f"{start} : ({listed_types(op.operands)}) -> ({listed_types(op.results)}) "
        f"{out.region(before, condition)} do "
        + out.region(after, f"scf.yield{out.typed(after.results)}", label=True)
    )


def read_while(op: OpReader) -> None:
    arguments = read_assignments(op) if op.cursor.sees("(") else []
    op.cursor.expect(":")
    op.signature()
    op.region(arguments)
    op.cursor.expect("do")
    op.region()


FORMS[scf.FOR] = Form(_write_for, _read_for)
FORMS[scf.IF] = Form(_write_if, _read_if)
FORMS[scf.WHILE] = Form(_write_while, read_while)
