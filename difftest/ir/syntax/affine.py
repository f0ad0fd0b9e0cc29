"""Reads affine expressions and maps."""

from collections.abc import Callable

from difftest.ir import limits
from difftest.ir.affine import AffineExpr, AffineMap, Input, Operator, Term
from difftest.ir.syntax.tokens import Cursor

ReadInput = Callable[[Cursor], Input]
"""Reads a name in an expression: `d0` in a map, or `%i` in the subscript of an `affine.load`."""

_PRODUCTS: tuple[Operator, ...] = ("*", "floordiv", "ceildiv", "mod")


def _negated(expr: AffineExpr) -> AffineExpr:
    return -expr if isinstance(expr, int) else Term("*", expr, -1)


class _ExprReader:
    def __init__(self, cursor: Cursor, read_input: ReadInput) -> None:
        self.cursor, self.read_input, self.factors = cursor, read_input, 0

    def sum(self) -> AffineExpr:
        total = self._product()
        while self.cursor.sees("+") or self.cursor.sees("-"):
            subtracts = self.cursor.take("MARK", "a sign").text == "-"
            term = _negated(self._product()) if subtracts else self._product()
            total = Term("+", total, term)
        return total

    def _product(self) -> AffineExpr:
        cursor, left = self.cursor, self._factor()
        while operator := next((word for word in _PRODUCTS if cursor.accept(word)), None):
            start, right = cursor.token, self._factor()
            if operator == "*" and not isinstance(right, int):
                left, right = right, left
            if not isinstance(right, int) or (operator != "*" and right < 1):
                needed = "constant" if operator == "*" else "positive constant"
                cursor.fail(f"{operator} without a {needed} is outside the language", start)
            left = Term(operator, left, right)
        return left

    def _factor(self) -> AffineExpr:
        cursor = self.cursor
        self.factors += 1
        if self.factors > limits.MAX_NESTING:
            cursor.fail(f"the expression is over the limit of {limits.MAX_NESTING} terms")
        if cursor.accept("-"):
            return _negated(self._factor())
        if cursor.accept("("):
            inside = self.sum()
            cursor.expect(")")
            return inside
        if cursor.token.kind != "INTEGER":
            return self.read_input(cursor)
        text = cursor.token.text
        if len(text) > 12 or (number := int(text, 16 if "x" in text else 10)) >= 2**31:
            cursor.fail("a constant of an affine expression must be below 2^31")
        cursor.at += 1
        return number


def read_expr(cursor: Cursor, read_input: ReadInput) -> AffineExpr:
    return _ExprReader(cursor, read_input).sum()


def read_header(cursor: Cursor) -> tuple[int, int, ReadInput]:
    """`(i, j)[n]`: how many dimensions and symbols, and a reader of their names."""
    names: list[str] = []

    def declare() -> None:
        if cursor.token.text in names:
            cursor.fail(f"{cursor.token} is declared twice")
        names.append(cursor.take("WORD", "a name").text)

    def read_input(cursor: Cursor) -> Input:
        if cursor.token.text not in names:
            cursor.expected("a dimension, a symbol or an integer")
        return Input(names.index(cursor.take("WORD", "a name").text))

    dimensions = len(cursor.bracketed("(", declare))
    symbols = len(cursor.bracketed("[", declare)) if cursor.sees("[") else 0
    return dimensions, symbols, read_input


def read_map(cursor: Cursor) -> AffineMap:
    cursor = cursor.resolve()
    cursor.expect("affine_map", "<")
    dimensions, symbols, read_input = read_header(cursor)
    cursor.expect("->")
    results = cursor.bracketed("(", lambda: read_expr(cursor, read_input))
    cursor.expect(">")
    return AffineMap(dimensions, tuple(results), symbols)
