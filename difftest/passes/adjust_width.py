"""Narrow integers move into the widths that a target has.

A narrow value lives in the low bits of a wider one. Its high bits are wrapped or extended only
when a use needs them, so a truncation costs nothing. i1 remains only as the condition that a
comparison gives and a select or a branch takes.
"""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from typing import Literal

from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.module import MACHINE_WIDTHS, Kernel, Module, machine_width
from difftest.ir.ops import arith, kernel, scf
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value, walk
from difftest.ir.types import Type
from difftest.ir.verify import VerifyError
from difftest.passes.convert_types import TypeConverter
from difftest.passes.rewrite import lowering, with_kernels

HighBits = Literal["dirty", "zero", "sign", "condition"]

_LOW_BITS_SUFFICE = {arith.ADDI, arith.SUBI, arith.MULI, arith.ANDI, arith.ORI, arith.XORI}


def high_bits_for(kind: OpKind) -> HighBits:
    """What an arithmetic op needs above its first operand, and leaves above its result."""
    if kind in _LOW_BITS_SUFFICE or kind is arith.SHLI:
        return "dirty"
    return "sign" if kind.signed else "zero"


@lru_cache(maxsize=1024)
def _widened(type_: Type, wide: Callable[[int], int]) -> Type:
    return type_.with_bits(wide(type_.bits))


class Widener(TypeConverter):
    """Rewrites one kernel. `wide` gives the width that holds a number of bits."""

    def __init__(self, wide: Callable[[int], int]) -> None:
        self.wide, self.build = wide, Builder()
        self.held: dict[Value, tuple[HighBits, Value]] = {}
        self.constants: dict[Value, tuple[int, ...]] = {}

    def kernel(self, body: Kernel) -> Kernel:
        widths = {value.type.bits for op in walk(body.ops) for value in op.results}
        if all(bits == self.wide(bits) for bits in widths):
            return body
        self.convert_ops(body.ops)
        return Kernel(body.items, tuple(self.build.ops))

    def convert_op(self, op: Op) -> None:
        if op.kind.constant:
            self.constants[op.result] = op.attr("value")
        elif op.results:
            self.held[op.result] = self.widen(op)
        else:
            self.unchanged(op, ["dirty"] * len(op.operands))

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [_widened(type_, self.wide)]

    def parts(self, value: Value) -> Sequence[Value]:
        return [self.get(value, "dirty")]

    def bind(self, value: Value, parts: Sequence[Value]) -> None:
        self.held[value] = "dirty", parts[0]

    def condition(self, value: Value) -> Value:
        return self.get(value, "condition")

    def bound(self, value: Value) -> Value:
        return self.get(value, "sign")

    def bind_counter(self, value: Value, counter: Value) -> None:
        self.held[value] = "sign", counter

    def get(self, value: Value, high_bits: HighBits) -> Value:
        held = self.held.get(value)
        if held and held[0] == high_bits:
            return held[1]
        return self.build.once((value, high_bits), lambda: self.convert(value, high_bits))

    def convert(self, value: Value, high_bits: HighBits) -> Value:
        build, bits = self.build, value.type.bits
        type_ = _widened(value.type, self.wide)
        spare = type_.bits - bits
        if high_bits == "condition":
            return build.cmpi("ne", self.get(value, "zero"), 0)
        if value in self.constants:
            elements = self.constants[value]
            signed = high_bits == "sign"
            return build.constant([as_signed(e, bits) if signed else e for e in elements], type_)
        first, word = self.held[value]
        if first == "condition":
            return build.select(word, build.constant(-1 if high_bits == "sign" else 1, type_), 0)
        if high_bits == "dirty" or not spare:
            return word
        if high_bits == "zero":
            return build.andi(word, 2**bits - 1)
        return build.shrsi(build.shli(word, spare), spare)

    def unchanged(self, op: Op, needs: list[HighBits]) -> tuple[Value, ...]:
        """The same op at the wide width. Its flags spoke of the narrow one."""
        operands = tuple(map(self.get, op.operands, needs))
        types = [_widened(value.type, self.wide) for value in op.results]
        drops_flags = op.attrs and op.flags and types[0] is not op.type
        return self.build.append(op.kind, operands, types, () if drops_flags else op.attrs)

    def widen(self, op: Op) -> tuple[HighBits, Value]:
        build, kind, bits = self.build, op.kind, op.type.bits
        if kind.compares:
            need: HighBits = "sign" if op.attr("predicate")[0] == "s" else "zero"
            return "condition", build.cmpi(
                op.attr("predicate"), *(self.get(x, need) for x in op.operands)
            )
        if kind.selects:
            return "dirty", self.unchanged(op, ["condition", "dirty", "dirty"])[0]
        if kind.casts:
            need = "dirty" if kind is arith.TRUNCI else high_bits_for(kind)
            return need, build.resize(
                self.get(op.operands[0], need), self.wide(bits), signed=kind.signed
            )
        if (
            kind in (kernel.MULHI_UI, kernel.MULHI_SI, arith.CTLZ, arith.CTTZ)
            and self.wide(bits) > bits
        ):
            return high_bits_for(kind), self.depends_on_width(op)
        if kind.reduces:
            need = high_bits_for(kind.reduces(op))
        elif kind.same_type and kind is not kernel.FREEZE:
            need = high_bits_for(kind)
        else:
            need = "dirty"
        needs: list[HighBits] = [need, "zero"] if kind.shifts else [need] * len(op.operands)
        # The absolute value of the most negative number is positive once it has room.
        return "zero" if kind is arith.ABSI else need, self.unchanged(op, needs)[0]

    def depends_on_width(self, op: Op) -> Value:
        build, bits, x = self.build, op.type.bits, op.operands[0]
        spare = self.wide(bits) - bits
        if op.kind is arith.CTLZ:
            return build.subi(build.op(arith.CTLZ, self.get(x, "zero")), spare)
        if op.kind is arith.CTTZ:
            return build.op(arith.CTTZ, build.ori(self.get(x, "dirty"), 2**bits))
        # With one factor moved to the top, the wide high half is the narrow one.
        other = self.get(op.operands[1], high_bits_for(op.kind))
        return build.op(op.kind, build.shli(self.get(x, "dirty"), spare), other)


def word_or_pair(bits: int) -> int:
    return 32 if bits <= 32 else 64


def require_widths(widths: Container[int], module: Module) -> None:
    """Prove that only these widths, and conditions, remain."""
    for body in module.kernels:
        for op in walk(body.ops):
            operands = op.operands[op.kind.selects or op.kind is scf.IF :]
            for value in (*operands, *(() if op.kind.compares else op.results)):
                if value.type.bits not in widths:
                    raise VerifyError(f"{op.kind.name} still works on {value.type}")


@lowering(
    "adjust-width",
    after=("access-words", "expand-arith"),
    ensures=partial(require_widths, (32, 64)),
)
def adjust_width(module: Module) -> Module:
    """Up to 32 bits become i32. Wider ones become i64, for `split-i64`."""
    return with_kernels(module, (Widener(word_or_pair).kernel(body) for body in module.kernels))


@lowering(
    "promote-widths",
    after=("access-bytes", "expand-arith", "legalise-vectors"),
    ensures=partial(require_widths, MACHINE_WIDTHS),
)
def promote_widths(module: Module) -> Module:
    """Every integer becomes the next of i8, i16, i32 and i64, for targets that have only those."""
    return with_kernels(module, (Widener(machine_width).kernel(body) for body in module.kernels))
