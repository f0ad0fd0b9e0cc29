"""Finds all the ops that a function needs and the language lacks, without reading them."""

import re
from collections.abc import Iterator, Sequence

from difftest.ir.ops import LANGUAGE, scf
from difftest.ir.syntax.dialects.tosa import CONST_SHAPE
from difftest.ir.syntax.outline import Definition
from difftest.ir.syntax.tokens import Cursor, Token, quote

TERMINATORS = frozenset(
    f"{dialect}.yield" for dialect in ("scf", "affine", "linalg", "tensor", "tosa", "vector")
) | {"scf.condition"}
OTHER_NAMES = {"call": "func.call", "bufferization.to_memref": "bufferization.to_buffer"}

IN_PARALLEL = "scf.forall.in_parallel"

_KNOWN = TERMINATORS.union(
    OTHER_NAMES, ("func.return", IN_PARALLEL, scf.PARALLEL_INSERT.name, CONST_SHAPE)
)
_DOTTED = re.compile(r"[A-Za-z_][\w$]*\.[\w.$]+")
_MOST_SHOWN = 100


def _starts_op(tokens: Sequence[Token], at: int) -> bool:
    """A dotted name is otherwise an attribute's name, or a part of its value."""
    earlier, before, token, after = tokens[at - 2 : at + 2]
    if token.kind == "STRING" and after.text != "(":
        return False
    if before.text == "=":
        return earlier.kind in ("VALUE", "INTEGER")
    if before.text in ("{", ","):
        return before.text == "{" and after.text not in ("=", ",", "}")
    return before.text not in ("<", "[", "(")


def _bodies(cursor: Cursor, root: Definition, others: Sequence[Definition]) -> Iterator[int]:
    """The position of each token of the function, and of those that it calls."""
    unseen = {other.name: other for other in others if other.module == root.module}
    unseen.pop(root.name, None)
    waiting = [root]
    for definition in waiting:
        for at in range(definition.body, cursor.closers[definition.body - 1]):
            yield at
            token = cursor.tokens[at]
            if token.kind == "SYMBOL" and (callee := unseen.pop(token.text[1:].strip('"'), None)):
                waiting.append(callee)


def missing_ops(cursor: Cursor, root: Definition, others: Sequence[Definition]) -> list[Token]:
    found = []
    for at in _bodies(cursor, root, others):
        name = cursor.tokens[at].text.strip('"')
        lacking = name not in LANGUAGE and name not in _KNOWN and _DOTTED.fullmatch(name)
        if lacking and _starts_op(cursor.tokens, at):
            found.append(cursor.tokens[at])
    return found


def describe_missing(tokens: Sequence[Token]) -> str:
    """The message stands at the first op's place, so it gives the others' lines."""
    lines: dict[str, int] = {}
    for token in tokens:
        lines.setdefault(token.text.strip('"'), token.line)
    first, *others = lines
    cause = f"the op {quote(first)} is outside the language"
    listed = [f"{quote(name)} (line {lines[name]})" for name in others[:_MOST_SHOWN]]
    listed += [f"and {len(others) - _MOST_SHOWN} more"] * (len(others) > _MOST_SHOWN)
    verb = "is" if len(others) == 1 else "are"
    return f"{cause}, and so {verb} {', '.join(listed)}" if others else cause
