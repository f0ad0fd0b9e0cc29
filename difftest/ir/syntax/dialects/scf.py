"""How loops and branches are written."""

from collections.abc import Sequence

from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value
from difftest.ir.syntax.attributes import read_integer, read_list
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas, listed_types
from difftest.ir.syntax.ops import OpReader
from difftest.ir.syntax.tokens import Token
from difftest.ir.syntax.types import read_type
from difftest.ir.types import INDEX, Type


def write_assignments(out: Writer, names: Sequence[Value], values: Sequence[Value]) -> str:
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


def write_branches(op: Op, out: Writer, terminator: str = "scf.yield") -> str:
    then, otherwise = (write_body(out, region, terminator) for region in op.regions)
    has_else = bool(op.regions[1].ops or op.results)
    return f"{write_results(op)} {then}" + f" else {otherwise}" * has_else


def _write_if(op: Op, out: Writer) -> str:
    return f" {out.name(op.operands[0])}{write_branches(op, out)}"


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


def _write_switch(op: Op, out: Writer) -> str:
    default, *cases = (
        out.region(region, f"scf.yield{out.typed(region.results)}") for region in op.regions
    )
    head = f" {out.name(op.operands[0])}" + f" -> {listed_types(op.results)}" * bool(op.results)
    numbered = zip(op.attr("cases"), cases, strict=True)
    return "\n".join([head, *(f"case {n} {case}" for n, case in numbered), f"default {default}"])


def _read_switch(op: OpReader) -> None:
    cursor, cases = op.cursor, []
    op.operand()
    op.dictionary()
    if cursor.accept("->"):
        for position, type_ in enumerate(cursor.separated(lambda: read_type(cursor))):
            op.note_type("r", position, type_)
    while cursor.accept("case"):
        cases.append(read_integer(cursor, typed=False))
        op.region()
    cursor.expect("default")
    op.region()
    op.regions.insert(0, op.regions.pop())
    op.named["cases"] = tuple(cases)


def _write_forall(op: Op, out: Writer) -> str:
    (body,), bounds = op.regions, scf.forall_bounds(op)
    counters, shared = body.arguments[: len(bounds)], body.arguments[len(bounds) :]
    lower, upper, step = (
        commas(n if isinstance(n, int) else out.name(n) for n in column)
        for column in zip(*bounds, strict=True)
    )
    from_zero = all((start, stride) == (0, 1) for start, _, stride in bounds)
    head = f" ({out.names(counters)}) "
    head += f"in ({upper})" if from_zero else f"= ({lower}) to ({upper}) step ({step})"
    if shared:
        head += f" shared_outs{write_assignments(out, shared, op.operands[-len(shared) :])}"
    inserts = dict(scf.parallel_inserts(body))
    parallel = tuple(
        Op(scf.PARALLEL_INSERT, (each.operands[0], into, *each.operands[2:]), (), each.attrs)
        for each, into in inserts.items()
    )
    terminator = "scf.forall.in_parallel " + out.region(Region((), parallel, ()), "")
    rest = body._replace(ops=tuple(each for each in body.ops if each not in inserts))
    return f"{head}{write_results(op)} {out.region(rest, terminator * bool(shared))}"


def _read_forall(op: OpReader) -> None:
    cursor = op.cursor

    def read_bound() -> int | None:
        if cursor.token.kind != "VALUE":
            return read_integer(cursor, typed=False)
        op.operand()
        return None

    counters = cursor.bracketed("(", lambda: cursor.take("VALUE", "a counter's %name"))
    op.named.update(lower=(0,) * len(counters), step=(1,) * len(counters))
    words = {"in": "upper"} if cursor.sees("in") else {"=": "lower", "to": "upper", "step": "step"}
    for word, name in words.items():
        cursor.expect(word)
        op.named[name] = tuple(cursor.bracketed("(", read_bound))
    shared = read_assignments(op) if cursor.accept("shared_outs") else []
    op.arrow_results()
    op.region([*((counter, Type(INDEX)) for counter in counters), *shared])


def _finish_forall(op: OpReader) -> None:
    keys = ("staticLowerBound", "staticUpperBound", "staticStep")
    for name, key in zip(scf.FORALL_BOUNDS, keys, strict=True):
        if entry := op.take_entry(key):
            op.named[name] = tuple(None if n == -(2**63) else n for n in read_list(entry))
    if op.regions and not op.regions[0].results:
        # The terminator was left out, so nothing is inserted.
        body = op.regions[0]
        shared = tuple(value for value in body.arguments if not value.type.is_scalar)
        op.regions[0] = body._replace(results=shared)


FORMS[scf.INDEX_SWITCH] = Form(_write_switch, _read_switch)
FORMS[scf.FORALL] = Form(_write_forall, _read_forall, _finish_forall)
FORMS[scf.FOR] = Form(_write_for, _read_for)
FORMS[scf.IF] = Form(_write_if, _read_if)
FORMS[scf.WHILE] = Form(_write_while, read_while)
