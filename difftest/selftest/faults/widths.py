"""Faults in holding narrow integers in words, and i64 in pairs of them."""

from difftest.ir.module import Module
from difftest.ir.ops import arith, kernel
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value
from difftest.passes.adjust_width import HighBits, Widener, word_or_pair
from difftest.passes.rewrite import with_kernels
from difftest.passes.split_i64 import Pair, Splitter
from difftest.selftest.plant import PlantedFault, variant


class LoadsUnsigned(Widener):
    """A narrow load is zero-extended even where its use reads it as signed."""

    loaded: frozenset[Value] = frozenset()

    def widen(self, op: Op) -> tuple[HighBits, Value]:
        unpacks = op.kind in (arith.SHRUI, arith.TRUNCI) and op.operands[0] in self.loaded
        if op.kind is kernel.LOAD or (unpacks and op.operands[0].type.bits == 32):
            self.loaded |= {op.result}
        return super().widen(op)

    def convert(self, value: Value, high_bits: HighBits) -> Value:
        if high_bits == "sign" and value in self.loaded:
            return self.get(value, "zero")
        return super().convert(value, high_bits)


class TrustsSums(Widener):
    """A narrow sum is taken to have zero high bits, so it is never wrapped."""

    def widen(self, op: Op) -> tuple[HighBits, Value]:
        high_bits, value = super().widen(op)
        return "zero" if op.kind is arith.ADDI else high_bits, value


class CountsWholeWord(Widener):
    """A narrow cttz counts in the whole word, which is wrong only for 0."""

    def depends_on_width(self, op: Op) -> Value:
        if op.kind is arith.CTTZ:
            return self.build.op(arith.CTTZ, self.get(op.operands[0], "zero"))
        return super().depends_on_width(op)


class LosesCarry(Splitter):
    """An i64 sum drops the carry between its words."""

    def add(self, a: Pair, b: Pair) -> Pair:
        return Pair(self.build.addi(a.low, b.low), self.build.addi(a.high, b.high))


class ComparesLowsSigned(Splitter):
    """A signed i64 comparison reads the low words as signed, which matters if the high ones tie."""

    def compare(self, predicate: str, a: Pair, b: Pair) -> Value:
        if predicate[0] == "s":
            a, b = (x._replace(low=self.build.xori(x.low, 2**31)) for x in (a, b))
        return super().compare(predicate, a, b)


class CrossesLate(Splitter):
    """An i64 shift by a run-time amount of exactly 32 moves nothing."""

    def shift(self, kind: OpKind, x: Pair, amount: Value) -> Pair:
        if self.build.splat_of(amount) is None:
            amount = self.build.select(self.build.cmpi("ne", amount, 32), amount, 0)
        return super().shift(kind, x, amount)


def _widening(name: str, widener: type[Widener]) -> PlantedFault:
    def run(module: Module) -> Module:
        return with_kernels(module, (widener(word_or_pair).kernel(k) for k in module.kernels))

    return variant(name, "adjust-width", widener, run)


def _splitting(name: str, splitter: type[Splitter]) -> PlantedFault:
    def run(module: Module) -> Module:
        return with_kernels(module, (splitter().kernel(body) for body in module.kernels))

    return variant(name, "split-i64", splitter, run)


FAULTS = (
    _widening("load-not-sign-extended", LoadsUnsigned),
    _widening("dirty-high-bits", TrustsSums),
    _widening("cttz-of-zero", CountsWholeWord),
    _splitting("carry-lost", LosesCarry),
    _splitting("low-words-signed", ComparesLowsSigned),
    _splitting("shift-by-32", CrossesLate),
)
