"""Reads one op: its custom form by following its `syntax`, or the generic form."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar, Protocol

from difftest.ir.builder import Builder
from difftest.ir.ops.kind import CUSTOM, DIRECTIVE, OpKind, SignatureError, require
from difftest.ir.program import Attrs, Region, Value, attrs
from difftest.ir.syntax import attributes
from difftest.ir.syntax.constants import read_constant
from difftest.ir.syntax.forms import FORMS
from difftest.ir.syntax.tokens import Cursor, Token
from difftest.ir.syntax.types import read_function_type, read_result_types, read_type
from difftest.ir.types import DYNAMIC, I1, Type
from difftest.ir.verify import infer_types

Scope = dict[str, tuple[Value, ...]]
"""The values under each name: `%0:2` defines two."""

Arguments = Sequence[tuple[Token, Type]]


class Bodies(Protocol):
    """Reads the ops that an op holds."""

    build: Builder

    def region(self, outer: Scope, arguments: Arguments) -> Region: ...

    def callee(self, cursor: Cursor) -> Region:
        """The body of the function whose @name the cursor is on."""


_FLAGS = ("nsw", "nuw", "exact")
_NO_EFFECT = frozenset(("fastmath", "nan_mode", "operandSegmentSizes"))
"""They matter only to floats, or repeat what the operands say."""
_HINTS = frozenset(("alignment", "lowering_config", "mapping", "nontemporal"))
"""A program means the same without them."""


def read_use(cursor: Cursor, scope: Scope) -> tuple[Value, Token]:
    token = cursor.take("VALUE", "a value")
    name, _, number = token.text.partition("#")
    if name not in scope:
        cursor.fail(f"{token} is not defined", token)
    if len(number) > 9 or int(number or 0) >= len(scope[name]):
        cursor.fail(f"{token} is past the {len(scope[name])} values of that name", token)
    return scope[name][int(number or 0)], token


def require_type(cursor: Cursor, use: tuple[Value, Token], type_: Type) -> None:
    value, token = use
    if value.type is not type_:
        cursor.fail(f"{token} is {value.type}, but is used as {type_}", token)


@cache
def _steps(syntax: str) -> list[str]:
    return re.findall(rf"{DIRECTIVE.pattern}|->|\w+|\S", syntax)


class OpReader:
    """Gathers what the text says of an op. Raises SignatureError if that does not add up."""

    def __init__(self, cursor: Cursor, scope: Scope, kind: OpKind, bodies: Bodies) -> None:
        self.cursor, self.scope, self.kind, self.bodies = cursor, scope, kind, bodies
        self.build = bodies.build
        self.regions: list[Region] = []
        self.uses: list[tuple[Value, Token]] = []
        self.written: dict[int, Type] = {}
        """The result types that the text gives, by position."""
        self.named: dict[str, Any] = {}
        self.flags: set[str] = set()
        self.entries: attributes.Dictionary = {}

    def read_custom(self) -> None:
        cursor = self.cursor
        if self.kind.syntax == CUSTOM:
            FORMS[self.kind].read(self)
            cursor.accept("attributes")
            self.dictionary()
            return
        for step in _steps(self.kind.syntax):
            if cursor.sees("{"):
                attributes.read_dictionary(cursor, self.entries)
            word = step.strip("{}")
            if step == "$":
                self.operand()
            elif step == "$*":
                if cursor.token.kind == "VALUE":
                    cursor.separated(self.operand)
            elif step == ":" and cursor.sees(",") and cursor.peek().kind == "VALUE":
                cursor.fail(f"{self.kind.name}: a further operand is outside the language")
            elif word == step:
                cursor.expect(step)
            elif word[0] == "@":
                self.named[word[1:]] = tuple(cursor.bracketed("[", self.position))
            elif word[1:].lstrip("-").isdigit():
                self.note_type(word[0], int(word[1:]), read_type(cursor))
            elif word in self._FORMS:
                self._FORMS[word](self)
            elif word in self.kind.attribute_types:
                self.named[word] = attributes.read_integer(cursor, typed=False)
            else:
                self.named[word] = attributes.read_attribute(cursor, word)

    def read_generic(self) -> None:
        self.cursor.bracketed("(", self.operand)
        attributes.read_properties(self.cursor, self.entries)
        if (self.kind.regions or self.kind.nest) and self.cursor.sees("("):
            self.cursor.bracketed("(", self.region)
        self.dictionary()
        self.cursor.expect(":")
        self.signature()

    def read_region(self, arguments: Arguments) -> Region:
        return self.bodies.region(self.scope, arguments)

    def region(self, arguments: Arguments = ()) -> None:
        """Without `arguments`, they come from the block's label, if it has one."""
        self.regions.append(self.read_region(arguments))

    def dictionary(self) -> None:
        if self.cursor.sees("{"):
            attributes.read_dictionary(self.cursor, self.entries)

    def take_entry(self, name: str) -> Cursor | None:
        """A cursor on the value of one of the dictionary's entries, which then counts as read."""
        return self.entries.pop(name)[1] if name in self.entries else None

    def arrow_results(self) -> None:
        """`-> type` or `-> (types)`, if it is there."""
        if self.cursor.accept("->"):
            for position, type_ in enumerate(read_result_types(self.cursor)):
                self.note_type("r", position, type_)

    def finish(self) -> tuple[tuple[Value, ...], tuple[Type, ...], Attrs]:
        """The operands, result types and attributes."""
        if (form := FORMS.get(self.kind)) and form.finish:
            form.finish(self)
        if self.kind.regions:
            self.named["regions"] = tuple(self.regions)
        for name, (key, value) in self.entries.items():
            self._entry(name, key, value)
        if unknown := self.flags - {"none", *_FLAGS}:
            raise SignatureError(f"it has no flag {min(unknown)}")
        named = attrs(**self.named, flags=tuple(flag for flag in _FLAGS if flag in self.flags))
        operands = tuple(value for value, _ in self.uses)
        types = infer_types(
            self.kind, tuple(value.type for value in operands), self.written.get(0), named
        )
        for position, type_ in self.written.items():
            fits = types[position : position + 1] == (type_,)
            require(fits, f"it gives {list(types)}, not {list(self.written.values())}")
        return operands, types, named

    def _entry(self, name: str, key: Token, value: Cursor) -> None:
        plain = name.removeprefix("static_")
        if "." in name or name in _NO_EFFECT or name in _HINTS:
            return
        if name == "overflowFlags":
            self.flags.update(attributes.read_keywords(value))
        elif name == "isExact":
            value.accept("unit")
            self.flags.add("exact")
        elif name in ("value", "values") and self.kind.constant and not self.named:
            self._constant(value)
        elif plain in self.named:
            value.fail(f"the attribute {key} is given twice", key)
        elif plain != name and f"{{@{plain}}}" in self.kind.syntax:
            self.named[plain] = attributes.read_list(value, attributes.read_position)
        elif name in self.kind.attribute_types:
            self.named[name] = attributes.read_integer(value)
        elif name in self.kind.attributes and f"{{@{name}}}" not in self.kind.syntax:
            self.named[name] = attributes.read_attribute(value, name)
        elif self.cursor.lenient:
            return
        else:
            value.fail(f"{self.kind.name}: the attribute {key} is outside the language", key)
        if not (value.sees(",") or value.sees("}")):
            value.expected("',' or '}'")

    def operand(self) -> Value:
        self.uses.append(read_use(self.cursor, self.scope))
        return self.uses[-1][0]

    def position(self) -> int:
        if self.cursor.token.kind != "VALUE":
            return attributes.read_position(self.cursor)
        self.operand()
        return DYNAMIC

    def note_type(self, role: str, position: int, type_: Type) -> None:
        if role == "t":
            require(-len(self.uses) <= position < len(self.uses), "an operand is missing")
            require_type(self.cursor, self.uses[position], type_)
        else:
            earlier = self.written.setdefault(position, type_)
            require(earlier is type_, f"its value is {type_}, but its result is {earlier}")

    def signature(self) -> None:
        operands, results = read_function_type(self.cursor)
        count = len(self.uses)
        require(len(operands) == count, f"it has {count} operands, but {len(operands)} types")
        require(results or not self.kind.results, "the result type is missing")
        for role, types in (("t", operands), ("r", results)):
            for position, type_ in enumerate(types):
                self.note_type(role, position, type_)

    def _constant(self, cursor: Cursor | None = None) -> None:
        self.named["value"], type_ = read_constant(cursor or self.cursor)
        self.note_type("r", 0, type_)

    def _flags(self) -> None:
        if self.cursor.accept("exact"):
            self.flags.add("exact")
        if self.cursor.accept("overflow"):
            self.flags.update(attributes.read_keywords(self.cursor))

    def _dynamic_sizes(self) -> None:
        if self.cursor.sees("["):
            self.cursor.bracketed("[", self.operand)

    def _select_types(self) -> None:
        type_ = read_type(self.cursor)
        has_condition = self.cursor.accept(",")
        self.note_type("t", 0, type_ if has_condition else Type(I1))
        self.note_type("t", 1, read_type(self.cursor) if has_condition else type_)

    def _bare_attributes(self) -> None:
        """A dictionary is taken wherever it stands. After MLIR 22, it may have no braces."""
        while (name := self.cursor.token.text) in self.kind.attributes and name not in self.named:
            self.cursor.expect(name, "=")
            self.named[name] = attributes.read_attribute(self.cursor, name)
            self.cursor.accept(",")

    def _nothing(self) -> None:
        """The text has nothing for it."""

    _FORMS: ClassVar[dict[str, Callable[["OpReader"], None]]] = {
        "attributes": _bare_attributes,
        "constant": _constant,
        "dynamic_sizes": _dynamic_sizes,
        "flags": _flags,
        "generic_constant": read_generic,
        "select_types": _select_types,
        "signature": signature,
    }
