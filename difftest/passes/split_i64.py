"""Each i64 becomes a pair of words, so that only i32 and conditions remain."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import arith, kernel, scf
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Op, Value, walk
from difftest.ir.types import Type
from difftest.passes.access_words import WORD
from difftest.passes.adjust_width import require_widths
from difftest.passes.convert_types import TypeConverter
from difftest.passes.rewrite import UnsupportedError, lowering, rewrite_kernel, with_kernels

_CHOOSES = {arith.MINUI: "ult", arith.MAXUI: "ugt", arith.MINSI: "slt", arith.MAXSI: "sgt"}


class Pair(NamedTuple):
    low: Value
    high: Value


def _counts_in_i64(op: Op) -> bool:
    return op.kind is scf.FOR and op.operands[0].type.bits == 64


def _without_wide_counter(op: Op, build: Builder) -> Sequence[Value] | None:
    """A loop counts in a word if its bounds are small constants, and is a `while` otherwise."""
    if not _counts_in_i64(op):
        return None
    (body,), (lower, upper, step, *carried) = op.regions, op.operands
    known = [build.splat_of(bound) for bound in (lower, upper, step)]
    small = [bits for bits in known if bits is not None and abs(as_signed(bits, 64)) < 2**30]
    if len(small) == 3:
        narrow = build.region(
            (WORD, *types_of(carried)),
            lambda i, *values: build.inline(body, (build.resize(i, 64, signed=True), *values)),
        )
        bounds = [build.constant(bits, WORD) for bits in small]
        return build.multiple(scf.FOR, *bounds, *carried, regions=(narrow,))

    def turn(i: Value, *values: Value) -> Sequence[Value]:
        yielded = build.inline(body, (i, *values))
        return build.addi(i, step), *yielded

    types = types_of(body.arguments)
    test = build.region(types, lambda i, *values: (build.cmpi("slt", i, upper), i, *values))
    return build.multiple(scf.WHILE, lower, *carried, regions=(test, build.region(types, turn)))[1:]


class Splitter(TypeConverter):
    """Rewrites one kernel."""

    def __init__(self) -> None:
        self.build = Builder()
        self.words: dict[Value, Value] = {}
        self.pairs: dict[Value, Pair] = {}

    def kernel(self, body: Kernel) -> Kernel:
        if not any(value.type.bits == 64 for op in walk(body.ops) for value in op.results):
            return body
        self.convert_ops(rewrite_kernel(body, _without_wide_counter, _counts_in_i64).ops)
        return Kernel(body.items, tuple(self.build.ops))

    def convert_op(self, op: Op) -> None:
        if op.results and op.type.bits == 64:
            self.pairs[op.result] = self.split(op)
        elif op.kind.constant:
            self.words[op.result] = self.build.constant(op.attr("value"), op.type)
        elif op.kind is arith.TRUNCI:
            self.words[op.result] = self.pairs[op.operands[0]].low
        elif op.kind.compares and op.operands[0] in self.pairs:
            a, b = (self.pairs[operand] for operand in op.operands)
            self.words[op.result] = self.compare(op.attr("predicate"), a, b)
        else:
            made = self.build.copy(op._replace(operands=tuple(self.words[x] for x in op.operands)))
            self.words.update(zip(op.results, made, strict=True))

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [WORD, WORD] if type_.bits == 64 else [type_]

    def parts(self, value: Value) -> Sequence[Value]:
        return self.pairs.get(value) or [self.words[value]]

    def bind(self, value: Value, parts: Sequence[Value]) -> None:
        if value.type.bits == 64:
            self.pairs[value] = Pair(*parts)
        else:
            (self.words[value],) = parts

    def word(self, number: int) -> Value:
        return self.build.constant(number, WORD)

    def split(self, op: Op) -> Pair:
        kind = op.kind
        if kind.divides:
            raise UnsupportedError("division wider than 32 bits on a 32-bit target")
        if kind.constant:
            return Pair(self.word(op.attr("value")[0]), self.word(op.attr("value")[0] >> 32))
        if kind.casts:
            return self.extend(self.words[op.operands[0]], kind.signed)
        if kind.selects:
            condition, a_or_b = self.words[op.operands[0]], op.operands[1:]
            return self.select(condition, *(self.pairs[operand] for operand in a_or_b))
        if kind.arity == 1:
            return self.unary(kind, self.pairs[op.operands[0]])
        a, b = (self.pairs[operand] for operand in op.operands)
        if kind.shifts:
            return self.shift(kind, a, b.low)
        if kind in _CHOOSES:
            return self.select(self.compare(_CHOOSES[kind], a, b), a, b)
        if kind in (kernel.MULHI_UI, kernel.MULHI_SI):
            return self.multiply_high(a, b, kind.signed)
        carrying = {arith.ADDI: self.add, arith.SUBI: self.subtract, arith.MULI: self.multiply}
        if kind in carrying:
            return carrying[kind](a, b)
        assert kind in (arith.ANDI, arith.ORI, arith.XORI), kind
        return Pair(self.bitwise(kind, a.low, b.low), self.bitwise(kind, a.high, b.high))

    def bitwise(self, kind: OpKind, a: Value, b: Value) -> Value:
        """x | 0 -> x, so that a load, which joins its two words with an or, costs nothing."""
        if kind is arith.ORI and 0 in (self.build.splat_of(a), self.build.splat_of(b)):
            return a if self.build.splat_of(b) == 0 else b
        return self.build.binary(kind, a, b)

    def extend(self, word: Value, signed: bool = False) -> Pair:
        return Pair(word, self.build.shrsi(word, 31) if signed else self.word(0))

    def select(self, condition: Value, a: Pair, b: Pair) -> Pair:
        return Pair(*(self.build.select(condition, x, y) for x, y in zip(a, b, strict=True)))

    def compare(self, predicate: str, a: Pair, b: Pair) -> Value:
        """The high words decide, unless equal. A flipped top bit makes a signed test unsigned."""
        build, tied = self.build, self.build.cmpi("eq", a.high, b.high)
        lows = [build.xori(x.low, 2**31) if predicate[0] == "s" else x.low for x in (a, b)]
        left, right = build.select(tied, lows[0], a.high), build.select(tied, lows[1], b.high)
        return build.cmpi(predicate, left, right)

    def is_below(self, a: Value, b: Value) -> Value:
        return self.build.select(self.build.cmpi("ult", a, b), self.word(1), 0)

    def add(self, a: Pair, b: Pair) -> Pair:
        low = self.build.addi(a.low, b.low)
        return Pair(
            low, self.build.addi(self.build.addi(a.high, b.high), self.is_below(low, a.low))
        )

    def subtract(self, a: Pair, b: Pair) -> Pair:
        high = self.build.subi(self.build.subi(a.high, b.high), self.is_below(a.low, b.low))
        return Pair(self.build.subi(a.low, b.low), high)

    def product(self, a: Value, b: Value) -> Pair:
        return Pair(self.build.muli(a, b), self.build.op(kernel.MULHI_UI, a, b))

    def multiply(self, a: Pair, b: Pair) -> Pair:
        build, (low, high) = self.build, self.product(a.low, b.low)
        return Pair(
            low, build.addi(high, build.addi(build.muli(a.low, b.high), build.muli(a.high, b.low)))
        )

    def multiply_high(self, a: Pair, b: Pair, signed: bool) -> Pair:
        """Long multiplication. A negative factor takes the other off the unsigned high half."""
        middle = self.add(self.product(a.high, b.low), self.extend(self.product(a.low, b.low).high))
        crossed = self.add(self.product(a.low, b.high), self.extend(middle.low))
        high = self.add(self.product(a.high, b.high), self.extend(middle.high))
        high = self.add(high, self.extend(crossed.high))
        for x, y in ((a, b), (b, a)) if signed else ():
            sign = self.build.shrsi(x.high, 31)
            high = self.subtract(
                high, Pair(self.build.andi(y.low, sign), self.build.andi(y.high, sign))
            )
        return high

    def shift(self, kind: OpKind, x: Pair, amount: Value) -> Pair:
        """`near` is the word that bits leave, and `far` the word that they enter."""
        build, left = self.build, kind is arith.SHLI
        near, far = x if left else x[::-1]
        onward, back = (arith.SHLI, arith.SHRUI) if left else (arith.SHRUI, arith.SHLI)
        filler = build.shrsi(near, 31) if kind.signed else self.word(0)
        if build.splat_of(amount) == 32:
            near, far = filler, near
        else:
            within = build.andi(amount, 31)
            moved = build.binary(kind, near, within)
            # In two steps, since one shift by 32 - 0 would be poison.
            spilled = build.binary(back, build.binary(back, near, 1), build.xori(within, 31))
            joined = build.ori(build.binary(onward, far, within), spilled)
            crosses = build.cmpi("uge", amount, 32)
            near, far = build.select(crosses, filler, moved), build.select(crosses, moved, joined)
        return Pair(near, far) if left else Pair(far, near)

    def unary(self, kind: OpKind, x: Pair) -> Pair:
        build = self.build
        if kind is arith.ABSI:
            negated = self.subtract(self.extend(self.word(0)), x)
            return self.select(build.cmpi("slt", x.high, 0), negated, x)
        each = Pair(build.op(kind, x.low), build.op(kind, x.high))
        if kind is kernel.FREEZE:
            return each
        first, second = each[::-1] if kind is arith.CTLZ else each
        total = build.addi(first, second)
        if kind is arith.CTPOP:
            return self.extend(total)
        return self.extend(build.select(build.cmpi("eq", first, 32), total, first))


@lowering("split-i64", after=("adjust-width",), ensures=partial(require_widths, (32,)))
def split_i64(module: Module) -> Module:
    return with_kernels(module, (Splitter().kernel(body) for body in module.kernels))
