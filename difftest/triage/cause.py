"""Tells apart the wrong values of one pass in a compiler that takes the program as written.

After reduction the last op is the one that goes wrong; those before it only set the scene, and
many would do. Passes tend to be wrong for a whole group of ops at once.
"""

from difftest.engine.trial import UNDEFINED
from difftest.engine.verdict import Verdict
from difftest.ir.ops import arith
from difftest.ir.program import Op, Program
from difftest.triage.signature import width_class, working_ops

_ORDERED = {arith.MINUI, arith.MAXUI, arith.MINSI, arith.MAXSI, *arith.DIVISIONS, arith.ABSI}


def _group(op: Op, poison: bool) -> str:
    if op.kind in arith.SHIFTS and poison:
        return "a shift"
    if op.kind is arith.CMPI and op.attr("predicate") not in ("eq", "ne"):
        return "a signed op" if op.attr("predicate")[0] == "s" else "an unsigned op"
    if op.kind in _ORDERED or op.kind in (arith.SHRSI, arith.SHRUI):
        return "a signed op" if op.kind.signed else "an unsigned op"
    return op.kind.name


def cause_of(program: Program, verdict: Verdict) -> str:
    ops, poison = working_ops(program), UNDEFINED in verdict.message
    if not ops:
        type_ = program.results[0].type
        return f"a copy that ends {'inside' if type_.count * type_.bits % 8 else 'with'} a byte"
    last = ops[-1]
    values = last.operands if last.kind is arith.CMPI else (*last.operands[-1:], last.result)
    width = width_class(min(value.type.bits for value in values))
    return f"{'poison' if poison else 'a wrong value'} from {_group(last, poison)} at {width} width"
