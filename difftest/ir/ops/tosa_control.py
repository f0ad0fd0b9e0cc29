"""TOSA's branch and loop. A condition is a tensor of one i1."""

from difftest.ir.ops.kind import Named, Types, require, require_types, types_of
from difftest.ir.ops.scf import regions_of
from difftest.ir.ops.tosa_layout import declare, require_static
from difftest.ir.types import I1, Type


def _require_condition(type_: Type) -> None:
    require_static(type_)
    require(type_.element == I1 and type_.count == 1, f"{type_} is no condition")


def _cond_if(operands: Types, _: Type | None, named: Named) -> Types:
    then, otherwise = regions_of(named, 2)
    _require_condition(operands[0])
    require_static(*operands, *types_of(then.results))
    for branch in (then, otherwise):
        require_types("a branch's arguments", branch.arguments, operands[1:])
    require_types("what the else branch yields", otherwise.results, types_of(then.results))
    return types_of(then.results)


def _while_loop(operands: Types, _: Type | None, named: Named) -> Types:
    test, body = regions_of(named, 2)
    require_static(*operands)
    require_types("the first region's arguments", test.arguments, operands)
    require(len(test.results) == 1, "the first region must yield only the condition")
    _require_condition(test.results[0].type)
    require_types("the body's arguments", body.arguments, operands)
    require_types("what the body yields", body.results, operands)
    return operands


COND_IF = declare("cond_if", _cond_if, 1, (), variadic=True, results=0, regions=True, branches=True)
"""The operands after the condition are the arguments of each region."""
WHILE_LOOP = declare(
    "while_loop", _while_loop, 1, (), variadic=True, results=0, regions=True, loops=True
)
