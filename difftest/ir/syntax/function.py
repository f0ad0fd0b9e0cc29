"""Reads one function into a verified program."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from difftest.errors import InputError
from difftest.ir import limits
from difftest.ir.builder import Builder
from difftest.ir.ops import EXTENDED, LANGUAGE, scf, tensor, transfers
from difftest.ir.ops.kind import OpKind, SignatureError, Types
from difftest.ir.program import Attrs, Op, Program, Region, Value
from difftest.ir.syntax import dialects  # noqa: F401 (it registers the forms)
from difftest.ir.syntax.attributes import read_integer
from difftest.ir.syntax.dialects.tosa import CONST_SHAPE, read_const_shape
from difftest.ir.syntax.missing import IN_PARALLEL, OTHER_NAMES, TERMINATORS, describe_missing
from difftest.ir.syntax.ops import Arguments, OpReader, Scope, read_use, require_type
from difftest.ir.syntax.outline import Definition
from difftest.ir.syntax.tokens import Cursor, Token
from difftest.ir.syntax.types import read_function_type, read_type
from difftest.ir.types import Type
from difftest.ir.verify import VerifyError, verify_program

Place = tuple[int, int]
"""A line and a column, each counted from 1."""

_RETURNS = ("return", "func.return", '"func.return"')
_ENDS = TERMINATORS | {IN_PARALLEL, "}"}


class Function(NamedTuple):
    """A program, and where its parts stand in the text."""

    name: str
    program: Program
    place: Place
    op_places: tuple[Place, ...]
    """In the order of `walk`."""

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


class _Head(NamedTuple):
    definition: Definition
    arguments: Arguments
    results: list[Type]
    body: Cursor


def _read_head(cursor: Cursor, definition: Definition) -> _Head:
    head, body = cursor.fork(definition.signature), cursor.fork(definition.body)
    read = _read_generic_head(head, body) if definition.is_generic else _read_custom_head(head)
    return _Head(definition, *read, body)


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

    def __init__(self, cursor: Cursor, build: Builder, functions: Sequence[Definition]) -> None:
        self.cursor, self.build, self.functions = cursor, build, functions
        self.count = self.depth = self.deepest = self._in_mask = 0
        self.open: list[Definition] = []
        """The function that is being read, after its callers."""
        self._callees: dict[Definition, tuple[Region, int, int]] = {}
        """Each one's body, how many ops that has, and how many levels."""
        self._places: dict[int, tuple[Op, Place]] = {}
        """By the op's identity, which holding the op keeps unique."""

    def places(self, ops: Iterable[Op], around: Place) -> Iterator[Place]:
        for op in ops:
            _, place = self._places.get(id(op), (op, around))
            yield place
            for region in op.regions:
                yield from self.places(region.ops, place)

    def _grow(self, ops: int, levels: int, at: Token) -> None:
        self.count, self.deepest = self.count + ops, max(self.deepest, self.depth + levels)
        if self.count > limits.MAX_OPS:
            counted = ", with a callee's counted at each call" * bool(self._callees)
            self.cursor.fail(f"the function is over the limit of {limits.MAX_OPS} ops{counted}", at)
        if self.deepest > limits.MAX_REGION_DEPTH:
            most = limits.MAX_REGION_DEPTH
            self.cursor.fail(f"regions and calls are over the limit of {most} levels", at)

    def op(self, scope: Scope) -> None:
        cursor = self.cursor
        names, start = _read_result_names(cursor), cursor.token
        if start.kind not in ("WORD", "STRING"):
            cursor.expected("an op" if names else "an op or 'return'")
        if start.text.strip('"') == CONST_SHAPE and len(names) == 1:
            _define(cursor, scope, names[0][0], (read_const_shape(cursor),))
            return
        kind = LANGUAGE.get(OTHER_NAMES.get(start.text, start.text.strip('"')))
        if kind is None:
            cursor.fail(describe_missing([start]))
        results = self._append(start, *self._read(EXTENDED.get(kind, kind), scope))
        named = sum(count for _, count in names)
        if names and named != len(results):
            cursor.fail(f"{kind.name}: it gives {len(results)} results, not {named}", start)
        for name, count in names:
            _define(cursor, scope, name, results[:count])
            results = results[count:]

    def _append(
        self, start: Token, kind: OpKind, operands: tuple[Value, ...], types: Types, named: Attrs
    ) -> tuple[Value, ...]:
        results = self.build.append(kind, operands, types, named)
        if kind.extends and not self._in_mask:
            self.build.ops[-1] = transfers.narrowed(self.build.ops[-1], self.build.known)
        self._places[id(self.build.ops[-1])] = self.build.ops[-1], start.place
        return results

    def _read(self, kind: OpKind, scope: Scope) -> tuple[OpKind, tuple[Value, ...], Types, Attrs]:
        cursor, start = self.cursor, self.cursor.token
        self._grow(1, 0, start)
        cursor.at += 1
        reader = OpReader(cursor, scope, kind, self)
        self._in_mask += kind.masks
        try:
            if start.kind == "STRING":
                reader.read_generic()
            else:
                reader.read_custom()
            operands, types, named = reader.finish()
        except SignatureError as error:
            cursor.fail(f"{kind.name}: {error}", start)
        cursor.skip_location()
        self._in_mask -= kind.masks
        return reader.kind, operands, types, named

    def region(self, outer: Scope, arguments: Arguments) -> Region:
        cursor, scope = self.cursor, dict(outer)
        self._grow(0, 1, cursor.token)
        cursor.expect("{")
        if not arguments:
            arguments = _read_label(cursor)

        def fill(*values: Value) -> list[Value]:
            for (name, _), value in zip(arguments, values, strict=True):
                _define(cursor, scope, name, (value,))
            while cursor.token.text.strip('"') not in _ENDS:
                self.op(scope)
            if cursor.token.text.strip('"') == IN_PARALLEL:
                return self._in_parallel(scope, values)
            return [] if cursor.sees("}") else _read_terminator(cursor, scope)

        self.depth += 1
        region = self.build.region([type_ for _, type_ in arguments], fill)
        self.depth -= 1
        cursor.expect("}")
        return region

    def _in_parallel(self, scope: Scope, arguments: Sequence[Value]) -> list[Value]:
        """Each parallel insert becomes a plain one, into what the last one gave."""
        cursor, is_generic = self.cursor, self.cursor.token.kind == "STRING"
        latest = {value: value for value in arguments if not value.type.is_scalar}
        cursor.at += 1
        cursor.expect(*"()(" * is_generic, "{")
        _read_label(cursor)
        while not cursor.accept("}"):
            start = cursor.token
            if start.text.strip('"') != scf.PARALLEL_INSERT.name:
                cursor.expected(scf.PARALLEL_INSERT.name)
            _, (part, whole, *rest), types, named = self._read(scf.PARALLEL_INSERT, scope)
            if whole not in latest:
                cursor.fail("a parallel insert must write to one of the shared_outs", start)
            operands = (part, latest[whole], *rest)
            (latest[whole],) = self._append(start, tensor.INSERT_SLICE, operands, types, named)
        if is_generic:
            cursor.expect(")", ":", "(", ")", "->", "(", ")")
        cursor.skip_location()
        return list(latest.values())

    def callee(self, cursor: Cursor) -> Region:
        token = cursor.take("SYMBOL", "the callee's @name")
        key = token.text[1:].strip('"'), self.open[-1].module
        called = next((each for each in self.functions if (each.name, each.module) == key), None)
        if called is None:
            cursor.fail(f"there is no function {token} with a body", token)
        if called in self.open:
            cursor.fail(f"the call to {token} is recursive, which is outside the language", token)
        if called in self._callees:
            self._grow(*self._callees[called][1:], token)
            return self._callees[called][0]
        self._grow(0, 1, token)
        head, count, deepest = _read_head(cursor, called), self.count, self.deepest
        self.depth = self.deepest = self.depth + 1
        types = [type_ for _, type_ in head.arguments]
        body = self.build.region(types, lambda *values: self.function(head, values), isolated=True)
        self.depth -= 1
        self._callees[called] = body, self.count - count, self.deepest - self.depth
        self.deepest = max(deepest, self.deepest)
        return body

    def function(self, head: _Head, arguments: Sequence[Value]) -> list[Value]:
        caller, body, scope = self.cursor, head.body, Scope()
        self.cursor = body
        self.open.append(head.definition)
        for (name, _), argument in zip(head.arguments, arguments, strict=True):
            _define(body, scope, name, (argument,))
        while body.token.text not in _RETURNS:
            self.op(scope)
        start, results = body.token, _read_terminator(body, scope)
        if (types := [value.type for value in results]) != head.results:
            body.fail(f"return: it gives {types}, but the function declares {head.results}", start)
        if not body.sees("}"):
            body.expected("'}' after the return")
        self.cursor = caller
        self.open.pop()
        return results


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


def read_unverified(
    cursor: Cursor, definition: Definition, functions: Sequence[Definition]
) -> Function:
    """Each op fits its signature, but the whole may be no program: it may take a memref."""
    head = _read_head(cursor, definition)
    build, place = Builder(type_ for _, type_ in head.arguments), definition.start.place
    reader = _BodyReader(cursor, build, functions)
    program = build.program(reader.function(head, build.arguments))
    return Function(definition.name, program, place, tuple(reader.places(build.ops, place)))


def read_definition(
    cursor: Cursor, definition: Definition, functions: Sequence[Definition]
) -> Function:
    """It may call any of `functions`."""
    function = read_unverified(cursor, definition, functions)
    try:
        verify_program(function.program)
    except VerifyError as error:
        raise InputError(cursor.source, *function.place_of(error.index), str(error)) from None
    return function
