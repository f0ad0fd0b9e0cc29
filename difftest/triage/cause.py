"""Tells apart the wrong values of one pass in a compiler that takes the program as written.

After reduction the last op is the one that goes wrong; those before it only set the scene, and
many would do. Passes tend to be wrong for a whole group of ops at once.
"""

import re
from itertools import product

from difftest.engine.layout import differs
from difftest.engine.trial import UNDEFINED
from difftest.engine.verdict import Verdict
from difftest.ir.builder import Builder
from difftest.ir.case import Case
from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.program import Op, Program
from difftest.reference.evaluate import evaluate
from difftest.triage.signature import width_class, working_ops

WRONGLY_EXTENDED = "a narrow op on operands that are extended the wrong way"

_REGISTER_BITS = 32
_ORDERED = {
    *(arith.MINUI, arith.MAXUI, arith.MINSI, arith.MAXSI),
    *(*arith.DIVISIONS, arith.ABSI, arith.SHRSI, arith.SHRUI),
}
_UNDEFINED_OP = re.compile(rf"([\w.]*) {UNDEFINED}")


def _is_signed(op: Op) -> bool | None:
    """None for an op that does not read its operands as numbers."""
    if op.kind is arith.CMPI and op.attr("predicate") not in ("eq", "ne"):
        return str(op.attr("predicate")).startswith("s")
    return op.kind.signed if op.kind in _ORDERED else None


def _in_registers(program: Program, last: Op, signed: tuple[bool, ...]) -> Program:
    """`last` is done in 32 bits, with each operand extended as `signed` says."""
    build = Builder(argument.type for argument in program.arguments)
    renamed = dict(zip(program.arguments, build.arguments, strict=True))
    for op in program.ops:
        operands = tuple(renamed[operand] for operand in op.operands)
        if op is last:
            pairs = zip(operands, signed, strict=True)
            wide = [build.resize(value, _REGISTER_BITS, signed=sign) for value, sign in pairs]
            result = build.op(op.kind, *wide, **dict(op.attrs))
            renamed[op.result] = build.resize(result, op.type.bits)
        else:
            renamed.update(zip(op.results, build.copy(op._replace(operands=operands)), strict=True))
    return build.program(renamed[result] for result in program.results)


def _is_wrongly_extended(case: Case, last: Op, verdict: Verdict) -> bool:
    """Whether that mistake gives exactly the values that were observed."""
    if verdict.where is None or verdict.observed is None:
        return False
    if _is_signed(last) is None or last.operands[0].type.bits >= _REGISTER_BITS:
        return False
    (inputs,) = case.only(*verdict.where).inputs
    for signed in product((False, True), repeat=len(last.operands)):
        evaluation = evaluate(_in_registers(case.program, last, signed), inputs)
        if not evaluation.undefined and not differs(evaluation.results, verdict.observed):
            return True
    return False


def cause_of(case: Case, verdict: Verdict) -> str:
    if undefined := _UNDEFINED_OP.search(verdict.message):
        # The op that the pass made says more than the ops that led it there.
        name = undefined[1] or "an op"
        return f"poison from {'a shift' if LANGUAGE.get(name) in arith.SHIFTS else name}"
    ops = working_ops(case.program)
    if not ops:
        type_ = case.program.results[0].type
        return f"a copy that ends {'inside' if type_.count * type_.bits % 8 else 'with'} a byte"
    last = ops[-1]
    if _is_wrongly_extended(case, last, verdict):
        return WRONGLY_EXTENDED
    values = last.operands if last.kind is arith.CMPI else (*last.operands[-1:], last.result)
    width = width_class(min(value.type.bits for value in values))
    group = {True: "a signed op", False: "an unsigned op", None: last.kind.name}[_is_signed(last)]
    return f"a wrong value from {group} at {width} width"
