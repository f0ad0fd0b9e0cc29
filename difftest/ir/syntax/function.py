"""Reads one function into a verified program."""

from functools import partial
from typing import NamedTuple

from difftest.errors import InputError
from difftest.ir import limits
from difftest.ir.builder import Builder
from difftest.ir.ops import EXTENDED, LANGUAGE, transfers
from difftest.ir.ops.kind import SignatureError
from difftest.ir.program import Program, Region, Value
from difftest.ir.syntax import dialects  # noqa: F401 (it registers the forms)
from difftest.ir.syntax.attributes import read_integer
from difftest.ir.syntax.dialects.tosa import CONST_SHAPE, read_const_shape
from difftest.ir.syntax.ops import Arguments, OpReader, Scope, read_use, require_type
from difftest.ir.syntax.outline import Definition
from difftest.ir.syntax.tokens import Cursor, Token, quote
from difftest.ir.syntax.types import read_function_type, read_type
from difftest.ir.types import Type
from difftest.ir.verify import VerifyError, verify_program

Place = tuple[int, int]
"""A line and a column, each counted from 1."""

_RETURNS = ("return", "func.return", '"func.return"')
_YIELDS = frozenset(
    ("scf.yield", "scf.condition", "affine.yield", "linalg.yield", "tensor.yield", "tosa.yield")
)


class Function(NamedTuple):
    """A program, and where its parts stand in the text."""

    name: str
    program: Program
    place: Place
    op_places: tuple[Place, ...]

    def place_of(self, op: int | None) -> Place:
        return self.place if op is None else self.op_places[op]


def _read_annotated_type(cursor: Cursor) -> Type:
    type_ = read_type(cursor)
    if cursor.sees("{"):
        cursor.skip()
    cursor.skip_location()
    return type_


def _read_arguments(cursor: Cursor) -> list[tuple[Token, Type]]:
    def read_argument() -> tuple[Token, Type]:
        name = cursor.take("VALUE", "an argument's %name")
        cursor.expect(":")
        return name, _read_annotated_type(cursor)

    return cursor.bracketed("(", read_argument)


def _read_custom_head(head: Cursor) -> tuple[list[tuple[Token, Type]], list[Type]]:
    arguments = _read_arguments(head)
    if not head.accept("->"):
        return arguments, []
    if head.sees("("):
        return arguments, head.bracketed("(", lambda: _read_annotated_type(head))
    return arguments, [read_type(head)]


def _read_label(cursor: Cursor) -> list[tuple[Token, Type]]:
    """The arguments in `^bb0(...):`, if it is there."""
    if cursor.token.kind != "BLOCK":
        return []
    cursor.at += 1
    arguments = _read_arguments(cursor) if cursor.sees("(") else []
    cursor.expect(":")
    return arguments


def _read_generic_head(head: Cursor, body: Cursor) -> tuple[list[tuple[Token, Type]], list[Type]]:
    start, (declared, results) = body.token, read_function_type(head)
    arguments = _read_label(body)
    if declared != [type_ for _, type_ in arguments]:
        body.fail("the block's arguments are not those of the function_type", start)
    return arguments, results


def _define(cursor: Cursor, scope: Scope, name: Token, values: tuple[Value, ...]) -> None:
    if name.text in scope:
        cursor.fail(f"{name} is defined twice", name)
    scope[name.text] = values


def _read_result_names(cursor: Cursor) -> list[tuple[Token, int]]:
    def read_name() -> tuple[Token, int]:
        name = cursor.take("VALUE", "a result's %name")
        count = read_integer(cursor, typed=False) if cursor.accept(":") else 1
        if count < 1:
            cursor.fail("a name must stand for at least one result", name)
        return name, count

    if cursor.token.kind != "VALUE":
        return []
    names = cursor.separated(read_name)
    cursor.expect("=")
    return names


class _BodyReader:
    """Reads a function's ops, at any depth, into one builder."""

    def __init__(self, cursor: Cursor, build: Builder) -> None:
        self.cursor, self.build, self.count = cursor, build, 0

    def op(self, scope: Scope) -> Place | None:
        """None if the line adds no op to the program."""
        cursor = self.cursor
        names, start = _read_result_names(cursor), cursor.token
        if start.kind not in ("WORD", "STRING"):
            cursor.expected("an op" if names else "an op or 'return'")
        if start.text.strip('"') == CONST_SHAPE and len(names) == 1:
            _define(cursor, scope, names[0][0], (read_const_shape(cursor),))
            return None
        kind = LANGUAGE.get(start.text.strip('"'))
        if kind is None:
            cursor.fail("the op " + quote(start.text.strip('"')) + " is outside the language")
        if self.count == limits.MAX_OPS:
            cursor.fail(f"the function is over the limit of {limits.MAX_OPS} ops")
        self.count += 1
        cursor.at += 1
        kind = EXTENDED.get(kind, kind)
        reader = OpReader(cursor, scope, kind, partial(self.region, scope), self.build)
        try:
            if start.kind == "STRING":
                reader.read_generic()
            else:
                reader.read_custom()
            results = self.build.append(kind, *reader.finish())
            if kind.extends:
                self.build.ops[-1] = transfers.narrowed(self.build.ops[-1], self.build.known)
        except SignatureError as error:
            cursor.fail(f"{kind.name}: {error}", start)
        cursor.skip_location()
        named = sum(count for _, count in names)
        if names and named != len(results):
            cursor.fail(f"{kind.name}: it gives {len(results)} results, not {named}", start)
        for name, count in names:
            _define(cursor, scope, name, results[:count])
            results = results[count:]
        return start.place

    def region(self, outer: Scope, arguments: Arguments) -> Region:
        cursor, scope = self.cursor, dict(outer)
        cursor.expect("{")
        if not arguments:
            arguments = _read_label(cursor)

        def fill(*values: Value) -> list[Value]:
            for (name, _), value in zip(arguments, values, strict=True):
                _define(cursor, scope, name, (value,))
            while not (cursor.sees("}") or cursor.token.text.strip('"') in _YIELDS):
                self.op(scope)
            return [] if cursor.sees("}") else _read_terminator(cursor, scope)

        region = self.build.region([type_ for _, type_ in arguments], fill)
        cursor.expect("}")
        return region


def _read_terminator(cursor: Cursor, scope: Scope) -> list[Value]:
    start = cursor.token
    name = start.text.strip('"').removeprefix("func.")
    cursor.at += 1
    uses = cursor.bracketed("(", lambda: read_use(cursor, scope)) if cursor.sees("(") else []
    types: list[Type] = []
    if cursor.sees("{"):
        cursor.skip()
    if start.kind == "STRING":
        cursor.expect(":")
        types, _ = read_function_type(cursor)
    else:
        types = [value.type for value, _ in uses]  # A condition's type is not written.
        if cursor.token.kind == "VALUE":
            uses += cursor.separated(lambda: read_use(cursor, scope))
            cursor.expect(":")
            types += cursor.separated(lambda: read_type(cursor))
    if len(uses) != len(types):
        cursor.fail(f"{name}: it has {len(uses)} operands, but {len(types)} types", start)
    for use, type_ in zip(uses, types, strict=True):
        require_type(cursor, use, type_)
    cursor.skip_location()
    return [value for value, _ in uses]


def read_definition(cursor: Cursor, definition: Definition) -> Function:
    head, body = cursor.fork(definition.signature), cursor.fork(definition.body)
    arguments, declared = (
        _read_generic_head(head, body) if definition.is_generic else _read_custom_head(head)
    )
    build, scope, places = Builder(type_ for _, type_ in arguments), Scope(), []
    for (name, _), argument in zip(arguments, build.arguments, strict=True):
        _define(body, scope, name, (argument,))
    reader = _BodyReader(body, build)
    while body.token.text not in _RETURNS:
        if place := reader.op(scope):
            places.append(place)
    start, results = body.token, _read_terminator(body, scope)
    if (types := [value.type for value in results]) != declared:
        cursor.fail(f"return: it gives {types}, but the function declares {declared}", start)
    if not body.sees("}"):
        body.expected("'}' after the return")
    program = build.program(results)
    function = Function(definition.name, program, definition.start.place, tuple(places))
    try:
        verify_program(program)
    except VerifyError as error:
        raise InputError(cursor.source, *function.place_of(error.index), str(error)) from None
    return function
