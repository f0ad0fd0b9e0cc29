"""Folds ops on constants, identities and chains of casts."""

import operator
from collections.abc import Callable

from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.ops import arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value
from difftest.passes.rewrite import Form, lowering, rewrite

_COMPUTE: dict[OpKind, Callable[..., int]] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
    arith.ANDI: operator.and_,
    arith.ORI: operator.or_,
    arith.XORI: operator.xor,
    arith.MINUI: min,
    arith.MINSI: min,
    arith.MAXUI: max,
    arith.MAXSI: max,
    arith.ABSI: abs,
    arith.CTPOP: int.bit_count,
    arith.TRUNCI: int,
    arith.EXTUI: int,
    arith.EXTSI: int,
}
_RIGHT_IDENTITY = {
    **dict.fromkeys((arith.ADDI, arith.SUBI, arith.ORI, arith.XORI, arith.MAXUI, *arith.SHIFTS), 0),
    **dict.fromkeys((arith.MULI, arith.DIVUI), 1),
    **dict.fromkeys((arith.ANDI, arith.MINUI), -1),
}
_IDEMPOTENT = {arith.ANDI, arith.ORI, arith.MINUI, arith.MAXUI, arith.MINSI, arith.MAXSI}
_SELF_INVERSE = {arith.SUBI, arith.XORI}
_EXTENSIONS = {arith.EXTUI, arith.EXTSI}


def fold_constants(op: Op, build: Builder) -> Value | None:
    if op.kind not in _COMPUTE or not all(operand in build.known for operand in op.operands):
        return None
    bits, known = op.operands[0].type.bits, [build.known[operand] for operand in op.operands]
    lanes = max(map(len, known))
    columns = [
        [as_signed(e, bits) if op.kind.signed else e for e in elements * (lanes // len(elements))]
        for elements in known
    ]
    return build.constant(list(map(_COMPUTE[op.kind], *columns)), op.type)


def fold_identity(op: Op, build: Builder) -> Value | None:
    if op.kind is arith.SELECT:
        condition, a, b = op.operands
        if a == b or build.splat_of(condition) == 1:
            return a
        return b if build.splat_of(condition) == 0 else None
    if not op.kind.same_type or op.kind.arity != 2:
        return None
    a, b = op.operands
    if a == b and op.kind in _IDEMPOTENT:  # x & x -> x
        return a
    if a == b and op.kind in _SELF_INVERSE:  # x - x -> 0
        return build.like(0, a)
    if op.kind in _RIGHT_IDENTITY:  # x + 0 -> x
        identity = _RIGHT_IDENTITY[op.kind] % 2**op.type.bits
        if build.splat_of(b) == identity:
            return a
        if op.kind.commutative and build.splat_of(a) == identity:
            return b
    return None


def producer(value: Value, build: Builder) -> Op | None:
    return next((op for op in reversed(build.ops) if value in op.results), None)


def fold_cast_chain(op: Op, build: Builder) -> Value | None:
    """trunc(ext x), trunc(trunc x) and ext(ext x) are at most one cast, but for zext(sext x)."""
    if op.kind is not arith.TRUNCI and op.kind not in _EXTENSIONS:
        return None
    inner = producer(op.operands[0], build)
    if inner is None or (op.kind, inner.kind) == (arith.EXTUI, arith.EXTSI):
        return None
    if inner.kind in _EXTENSIONS or inner.kind is op.kind:
        return build.resize(inner.operands[0], op.type.bits, signed=inner.kind.signed)
    return None


def fold_op(op: Op, build: Builder) -> Value | None:
    # Index arithmetic may give a size, whose form the verifier restricts.
    if not op.results or op.type.element.kind != "int":
        return None
    return fold_constants(op, build) or fold_identity(op, build) or fold_cast_chain(op, build)


@lowering("fold")
def fold(ir: Form) -> Form:
    return rewrite(ir, fold_op)
