"""How the affine ops are written."""

from collections.abc import Sequence

from difftest.ir.affine import AffineExpr, AffineMap, Input, Term, format_expr
from difftest.ir.ops import affine
from difftest.ir.ops.kind import require
from difftest.ir.program import Op, Value
from difftest.ir.syntax.affine import read_expr, read_header, read_map
from difftest.ir.syntax.attributes import read_integer
from difftest.ir.syntax.dialects import scf
from difftest.ir.syntax.forms import FORMS, Form, Writer, commas
from difftest.ir.syntax.ops import OpReader, read_use
from difftest.ir.syntax.tokens import Cursor, Token
from difftest.ir.syntax.types import read_type
from difftest.ir.types import INDEX, Type

_SYMBOL = AffineMap(0, (Input(0),), 1)
"""The map of a bound that is one value."""


def _write_inputs(out: Writer, map_: AffineMap, inputs: Sequence[Value]) -> str:
    symbols = f"[{out.names(inputs[map_.dimensions :])}]" * bool(map_.symbols)
    return f"({out.names(inputs[: map_.dimensions])}){symbols}"


def _read_inputs(op: OpReader, map_: AffineMap) -> AffineMap:
    dimensions = len(op.cursor.bracketed("(", op.operand))
    symbols = len(op.cursor.bracketed("[", op.operand)) if op.cursor.sees("[") else 0
    fits = (dimensions, symbols) == (map_.dimensions, map_.symbols)
    require(fits, f"it takes {map_.dimensions} dimensions and {map_.symbols} symbols")
    return map_


def _write_arithmetic(op: Op, out: Writer) -> str:
    return f" {op.attr('map')}{_write_inputs(out, op.attr('map'), op.operands)}"


def _read_arithmetic(op: OpReader) -> None:
    op.named["map"] = _read_inputs(op, read_map(op.cursor))


def _take_map(op: OpReader) -> None:
    if entry := op.take_entry("map"):
        op.named["map"] = read_map(entry)


def _write_bound(out: Writer, word: str, map_: AffineMap, inputs: Sequence[Value]) -> str:
    first, *others = map_.results
    if map_ == _SYMBOL:
        return out.name(inputs[0])
    if isinstance(first, int) and not others and not inputs:
        return str(first)
    return f"{word} " * bool(others) + f"{map_}{_write_inputs(out, map_, inputs)}"


def _read_bound(op: OpReader, word: str) -> AffineMap:
    cursor = op.cursor
    combines = cursor.accept(word)
    if cursor.token.kind == "VALUE":
        op.operand()
        return _SYMBOL
    if cursor.token.kind == "INTEGER" or cursor.sees("-"):
        return AffineMap(0, (read_integer(cursor, typed=False),))
    map_ = _read_inputs(op, read_map(cursor))
    require(combines or len(map_.results) < 2, f"a bound with several results needs '{word}'")
    return map_


def _write_for(op: Op, out: Writer) -> str:
    (body,), (lower, upper), step = op.regions, affine.applied_maps(op), op.attr("step")
    counter, *carried = body.arguments
    head = f" {out.name(counter)} = {_write_bound(out, 'max', *lower)}"
    head += f" to {_write_bound(out, 'min', *upper)}" + f" step {step}" * (step != 1)
    if carried:
        head += f" iter_args{scf.write_assignments(out, carried, op.operands[-len(carried) :])}"
    return f"{head}{scf.write_results(op)} {scf.write_body(out, body, 'affine.yield')}"


def _read_for(op: OpReader) -> None:
    cursor = op.cursor
    counter = cursor.take("VALUE", "the loop's %name")
    cursor.skip_location()
    cursor.expect("=")
    op.named["lower"] = _read_bound(op, "max")
    cursor.expect("to")
    op.named["upper"] = _read_bound(op, "min")
    op.named["step"] = read_integer(cursor, typed=False) if cursor.accept("step") else 1
    carried = scf.read_assignments(op) if cursor.accept("iter_args") else []
    op.arrow_results()
    op.region([(counter, Type(INDEX)), *carried])


def _finish_for(op: OpReader) -> None:
    for name in ("lower", "upper"):
        if entry := op.take_entry(f"{name}BoundMap"):
            op.named[name] = read_map(entry)
    if entry := op.take_entry("step"):
        op.named["step"] = read_integer(entry)


def _read_set(op: OpReader, cursor: Cursor) -> None:
    cursor = cursor.resolve()
    cursor.expect("affine_set", "<")
    dimensions, symbols, read_input = read_header(cursor)

    def read_constraint() -> tuple[AffineExpr, bool]:
        left, relation = read_expr(cursor, read_input), cursor.token.text
        if not any(map(cursor.accept, "<>=")):
            cursor.expected("'>=', '<=' or '=='")
        cursor.expect("=")
        right = read_expr(cursor, read_input)
        if relation == "<":
            left, right = right, left
        less = -right if isinstance(right, int) else Term("*", right, -1)
        return Term("+", left, less) if less else left, relation == "="

    cursor.expect(":")
    exprs, equalities = zip(*cursor.bracketed("(", read_constraint) or [(0, True)], strict=True)
    cursor.expect(">")
    op.named.update(map=AffineMap(dimensions, exprs, symbols), equalities=equalities)


def _write_if(op: Op, out: Writer) -> str:
    map_ = op.attr("map")
    constraints = commas(
        format_expr(expr, map_.input_names) + (" == 0" if equal else " >= 0")
        for expr, equal in zip(map_.results, op.attr("equalities"), strict=True)
    )
    head = f" affine_set<{map_.header} : ({constraints})>{_write_inputs(out, map_, op.operands)}"
    return head + scf.write_branches(op, out, "affine.yield")


def _read_if(op: OpReader) -> None:
    _read_set(op, op.cursor)
    _read_inputs(op, op.named["map"])
    scf.read_branches(op)


def _finish_if(op: OpReader) -> None:
    if entry := op.take_entry("condition"):
        _read_set(op, entry)


def _write_access(op: Op, out: Writer) -> str:
    ((map_, inputs),), leading = affine.applied_maps(op), op.operands[: op.kind.arity]
    names = [*map(out.name, inputs)]
    names[map_.dimensions :] = [f"symbol({name})" for name in names[map_.dimensions :]]
    subscripts = commas(format_expr(expr, names) for expr in map_.results)
    return f" {out.names(leading)}[{subscripts}] : {leading[-1].type}"


def _renumbered(expr: AffineExpr, positions: Sequence[int]) -> AffineExpr:
    if isinstance(expr, Term):
        return Term(expr.operator, *(_renumbered(side, positions) for side in expr[1:]))
    return Input(positions[expr.position]) if isinstance(expr, Input) else expr


def _read_access(op: OpReader) -> None:
    """A subscript names its inputs in place, so the map is made from the names that it uses."""
    cursor = op.cursor
    inputs: dict[tuple[bool, Value], Token] = {}

    def read_input(cursor: Cursor) -> Input:
        is_symbol = cursor.accept("symbol")
        cursor.expect(*"(" * is_symbol)
        value, token = read_use(cursor, op.scope)
        cursor.expect(*")" * is_symbol)
        inputs.setdefault((is_symbol, value), token)
        return Input(list(inputs).index((is_symbol, value)))

    cursor.separated(op.operand)
    require(len(op.uses) == op.kind.arity, f"it takes {op.kind.arity} operands before subscripts")
    exprs = cursor.bracketed("[", lambda: read_expr(cursor, read_input))
    op.dictionary()
    cursor.expect(":")
    op.note_type("t", -1, read_type(cursor))
    order = sorted(inputs, key=lambda key: key[0])
    op.uses += [(key[1], inputs[key]) for key in order]
    positions, symbols = [*map(order.index, inputs)], sum(is_symbol for is_symbol, _ in order)
    results = tuple(_renumbered(expr, positions) for expr in exprs)
    op.named["map"] = AffineMap(len(order) - symbols, results, symbols)


for _kind in (affine.APPLY, affine.MIN, affine.MAX):
    FORMS[_kind] = Form(_write_arithmetic, _read_arithmetic, _take_map)
FORMS[affine.FOR] = Form(_write_for, _read_for, _finish_for)
FORMS[affine.IF] = Form(_write_if, _read_if, _finish_if)
FORMS[affine.LOAD] = FORMS[affine.STORE] = Form(_write_access, _read_access, _take_map)
