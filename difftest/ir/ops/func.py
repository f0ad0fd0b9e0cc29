"""Calls. A call holds its callee's body, so a program is still one value."""

from difftest.ir.ops.kind import CUSTOM, Named, OpKind, Types, require, types_of
from difftest.ir.ops.scf import regions_of
from difftest.ir.types import Type


def _call(operands: Types, _: Type | None, named: Named) -> Types:
    (body,) = regions_of(named, 1)
    taken = list(types_of(body.arguments))
    require(taken == list(operands), f"the function takes {taken}, not {list(operands)}")
    return types_of(body.results)


CALL = OpKind(
    "func.call",
    CUSTOM,
    _call,
    0,
    variadic=True,
    results=0,
    regions=True,
    structured=True,
    isolated=True,
)
