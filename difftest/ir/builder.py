"""Appends ops one at a time, numbering their values."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import count
from typing import Any, TypeVar

from difftest.ir.expr import Expr, Size
from difftest.ir.ops import LANGUAGE, arith, kernel, tensor, vector
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Attrs, Op, Program, Region, Value, attrs, type_of
from difftest.ir.sizes import SIZE_ARITHMETIC
from difftest.ir.types import ADDRESS, DYNAMIC, INDEX, Type

Operand = Value | int
"""An int stands for a constant of the other operand's type."""

Scope = tuple[list[Op], dict[object, Any]]
"""A block that is being built: its ops, and what may be reused in it."""

_Made = TypeVar("_Made")

_ADDRESS_OPS = {operator: kind for kind, operator in SIZE_ARITHMETIC.items()} | {"and": arith.ANDI}

# Lowering makes about a thousand ops for each program. These two skip NamedTuple's constructor,
# and sharing equal values makes them quick to compare.
new_op: Callable[[tuple[Any, ...]], Op] = partial(tuple.__new__, Op)
_value = lru_cache(maxsize=2**15)(Value)


@lru_cache(maxsize=8192)
def result_types(
    kind: OpKind, operands: tuple[Type, ...], result: Type | None, named: Attrs
) -> tuple[Type, ...]:
    return tuple(kind.signature(operands, result, dict(named)))


def _binary(kind: OpKind) -> Callable[["Builder", Value, Operand], Value]:
    def build(self: "Builder", left: Value, right: Operand) -> Value:
        return self.binary(kind, left, right)

    return build


class Builder:
    def __init__(self, arguments: Iterable[Type] = ()) -> None:
        self.arguments = tuple(map(_value, count(), arguments))
        self.ops: list[Op] = []
        self.known: dict[Value, tuple[int, ...]] = {}
        """The elements of each constant."""
        self._next = len(self.arguments)
        self._shared: dict[object, Value] = {}
        self._in_order = True

    def program(self, results: Iterable[Value]) -> Program:
        if self._in_order:
            return Program(self.arguments, tuple(self.ops), tuple(results))
        # A region may have been made early, or made and then dropped.
        again = Builder(argument.type for argument in self.arguments)
        whole = Region(self.arguments, tuple(self.ops), tuple(results))
        renumbered = again.inline(whole, again.arguments)
        return Program(again.arguments, tuple(again.ops), renumbered)

    def region(
        self,
        arguments: Iterable[Type],
        fill: Callable[..., Iterable[Value]],
        isolated: bool = False,
    ) -> Region:
        """`fill` takes the arguments, adds ops with this builder, and returns what to yield.

        Give the region to an op as `regions=(region,)`.
        """
        values = tuple(map(_value, count(self._next), arguments))
        outer = self.ops, self._shared
        self._next, self._in_order = self._next + len(values), False
        self.ops, self._shared = [], {} if isolated else dict(self._shared)
        try:
            results = tuple(fill(*values))
            return Region(values, tuple(self.ops), results)
        finally:
            self.ops, self._shared = outer

    @property
    def scope(self) -> Scope:
        return self.ops, self._shared

    @contextmanager
    def back_in(self, scope: Scope) -> Iterator[None]:
        """Add ops to an enclosing block. They come before the op whose region is being built."""
        inner = self.scope
        self.ops, self._shared = scope
        yield
        self.ops, self._shared = inner

    def once(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        """What `make` built for `key` in this block or an enclosing one, or else builds now."""
        shared: dict[object, Any] = self._shared
        if key not in shared:
            shared[key] = make()
        made: _Made = shared[key]
        return made

    def inline(
        self, region: Region, arguments: Iterable[Value], renamed: dict[Value, Value] | None = None
    ) -> tuple[Value, ...]:
        """Copy a region's ops here, and give its results. `renamed` maps what it captures."""
        names = {} if renamed is None else renamed
        names.update(zip(region.arguments, arguments, strict=True))
        self.replay(region.ops, names)
        return tuple(map(names.get, region.results, region.results))

    def replay(self, ops: Iterable[Op], renamed: dict[Value, Value]) -> None:
        """Copy `ops`, adding the new name of each result to `renamed`."""
        for op in ops:
            if op.kind.regions:
                op = self.with_regions(op, lambda region, new: self.inline(region, new, renamed))
            kind, operands, results, named = op
            operands = (*map(renamed.get, operands, operands),)
            made = self.append(kind, operands, map(type_of, results), named)
            renamed.update(zip(results, made, strict=True))

    def with_regions(
        self, op: Op, fill: Callable[[Region, tuple[Value, ...]], Iterable[Value]]
    ) -> Op:
        """`op` with each region made again by `fill`, from the old one and its new arguments."""

        def again(old: Region) -> Region:
            types = map(type_of, old.arguments)
            return self.region(types, lambda *new: fill(old, new), op.kind.isolated)

        return op.with_attrs(regions=tuple(map(again, op.regions)))

    def append(
        self, kind: OpKind, operands: tuple[Value, ...], types: Iterable[Type], named: Attrs = ()
    ) -> tuple[Value, ...]:
        """Add an op exactly as given, unchecked."""
        results: tuple[Value, ...] = ()
        for type_ in types:
            results += (_value(self._next, type_),)
            self._next += 1
        self.ops.append(new_op((kind, operands, results, named)))
        if kind.constant:
            self.known[results[0]] = named[0][1]
        return results

    def copy(self, op: Op) -> tuple[Value, ...]:
        """Add `op`, whose operands are this builder's, with new results."""
        return self.append(op.kind, op.operands, map(type_of, op.results), op.attrs)

    def multiple(
        self, kind: OpKind, /, *operands: Value, to: Type | None = None, **named: Any
    ) -> tuple[Value, ...]:
        """Add an op with the result types that its signature gives."""
        attributes = attrs(**named) if named else ()
        # No two regions are equal, so caching their types would only keep them alive.
        infer = result_types.__wrapped__ if kind.regions else result_types
        types = infer(kind, types_of(operands), to, attributes)
        return self.append(kind, operands, types, attributes)

    def op(
        self, kind: OpKind | str, /, *operands: Value, to: Type | None = None, **named: Any
    ) -> Value:
        """`kind` may be an op's name, such as `arith.maxsi`."""
        if isinstance(kind, str):
            kind = LANGUAGE[kind]
        return self.multiple(kind, *operands, to=to, **named)[0]

    def constant(self, value: int | Sequence[int], type_: Type) -> Value:
        """Signed or unsigned elements, wrapped to the width. Equal constants are made once."""
        mask = (1 << type_.bits) - 1
        bits = (value & mask,) if isinstance(value, int) else tuple([v & mask for v in value])
        if len(bits) > 1 and len(set(bits)) == 1:
            bits = bits[:1]
        made = self._shared.get((bits, type_))
        if made is None:
            (made,) = self.append(arith.CONSTANT, (), (type_,), (("value", bits),))
            self._shared[bits, type_] = made
        return made

    def splat_of(self, value: Value) -> int | None:
        """The unsigned bits of `value`, if it is a constant whose elements are all equal."""
        bits = self.known.get(value)
        return bits[0] if bits is not None and len(bits) == 1 else None

    def like(self, operand: Operand, other: Value) -> Value:
        return self.full(operand, other, other.type.bits) if isinstance(operand, int) else operand

    def full(self, number: int, shaped: Value, bits: int) -> Value:
        """`number` in every element of `shaped`'s shape, which may be dynamic."""
        type_ = shaped.type if bits == shaped.type.bits else shaped.type.with_bits(bits)
        if type_.is_static:
            return self.constant(number, type_)
        axes = [axis for axis, size in enumerate(type_.shape) if size == DYNAMIC]
        sizes = [self.op(tensor.DIM, shaped, self.constant(axis, Type(INDEX))) for axis in axes]
        return self.op(tensor.SPLAT, self.constant(number, Type(type_.element)), *sizes, to=type_)

    def binary(self, kind: OpKind, left: Value, right: Operand) -> Value:
        return self.append(kind, (left, self.like(right, left)), (left.type,))[0]

    addi, subi, muli = _binary(arith.ADDI), _binary(arith.SUBI), _binary(arith.MULI)
    andi, ori, xori = _binary(arith.ANDI), _binary(arith.ORI), _binary(arith.XORI)
    shli, shrui, shrsi = _binary(arith.SHLI), _binary(arith.SHRUI), _binary(arith.SHRSI)

    def cmpi(self, predicate: str, left: Value, right: Operand) -> Value:
        return self.op(arith.CMPI, left, self.like(right, left), predicate=predicate)

    def select(self, condition: Value, if_true: Value, if_false: Operand) -> Value:
        return self.op(arith.SELECT, condition, if_true, self.like(if_false, if_true))

    def resize(self, value: Value, bits: int, *, signed: bool = False) -> Value:
        """Truncate or extend to `bits`, with no op if the width is right already."""
        if bits == value.type.bits:
            return value
        kind = arith.TRUNCI if bits < value.type.bits else arith.EXTSI if signed else arith.EXTUI
        return self.append(kind, (value,), (value.type.with_bits(bits),))[0]

    def shuffle(self, first: Value, second: Value, mask: Iterable[int]) -> Value:
        return self.op(vector.SHUFFLE, first, second, mask=tuple(mask))

    def load(self, buffer: int, address: Operand, type_: Type) -> Value:
        return self.op(kernel.LOAD, self._as_address(address), to=type_, buffer=buffer)

    def store(self, value: Value, buffer: int, address: Operand) -> None:
        self.multiple(kernel.STORE, value, self._as_address(address), buffer=buffer)

    def extract_lane(self, source: Value, lane: Operand) -> Value:
        return self.op(kernel.EXTRACT_LANE, source, self._as_address(lane))

    def insert_lane(self, value: Value, into: Value, lane: Operand) -> Value:
        return self.op(kernel.INSERT_LANE, value, into, self._as_address(lane))

    def symbol(self, address: Value) -> Size:
        """A kernel's i32 value, to compute addresses from."""
        known = self.splat_of(address)
        return Expr("value", address) if known is None else known

    def compute(self, size: Size) -> Value:
        """Emit the kernel ops for a size or an address. Equal parts are computed once."""
        if isinstance(size, int):
            return self.constant(size, ADDRESS)
        if size.operator == "value":
            leaf: Value = size.left
            return leaf
        if (made := self._shared.get(size)) is None:
            if size.operator == "size":
                made = self.op(kernel.SIZE, number=size.left)
            elif size.operator == "<":
                made = self.cmpi("ult", self.compute(size.left), self.compute(size.right))
            else:
                left, right = self.compute(size.left), self.compute(size.right)
                made = self.binary(_ADDRESS_OPS[size.operator], left, right)
            self._shared[size] = made
        return made

    def _as_address(self, address: Operand) -> Value:
        return self.constant(address, ADDRESS) if isinstance(address, int) else address
