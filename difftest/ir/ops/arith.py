"""The arith and math ops. All work element by element."""

from collections.abc import Callable
from typing import Any

from difftest.ir.ops.kind import (
    Named,
    OpKind,
    Signature,
    Types,
    require,
    same_type,
    written,
)
from difftest.ir.program import Op
from difftest.ir.types import I1, Element, Type

PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
"""In the order of MLIR's enumeration."""

_OVERFLOW = ("nsw", "nuw")
_EXACT = ("exact",)


def constant_signature(_: Types, result: Type | None, named: Named) -> Types:
    """`value` holds unsigned bits in row-major order, or one element if all are equal."""
    result, value = written(result), named["value"]
    require(result.is_static, "a constant needs a static shape")
    require(len(value) in (1, result.count), f"{result} does not have {len(value)} elements")
    require(min(value) >= 0 and max(value) >> result.bits == 0, f"a value is no {result.element}")
    return (result,)


def same_integers(operands: Types, _: Type | None, __: Named) -> Types:
    type_ = same_type(operands)
    require(type_.element.kind != "float", f"expected integers, not {type_}")
    return (type_,)


def _compare(operands: Types, result: Type | None, named: Named) -> Types:
    require(named["predicate"] in PREDICATES, f"there is no predicate {named['predicate']}")
    return (same_integers(operands, result, named)[0].with_element(I1),)


def _select(operands: Types, _: Type | None, __: Named) -> Types:
    condition, type_ = operands[0], same_type(operands[1:])
    fits = condition is Type(I1) or condition is type_.with_element(I1)
    require(fits, f"{condition} is no condition for {type_}")
    return (type_,)


def _low_and_high(operands: Types, result: Type | None, named: Named) -> Types:
    return [*same_integers(operands, result, named)] * 2


def _sum_and_carry(operands: Types, result: Type | None, named: Named) -> Types:
    (type_,) = same_integers(operands, result, named)
    return type_, type_.with_element(I1)


def _elementwise(name: str, syntax: str, signature: Signature, arity: int, **traits: Any) -> OpKind:
    return OpKind(name, syntax, signature, arity, elementwise=True, **traits)


def _same_type(name: str, arity: int, **traits: Any) -> OpKind:
    syntax = ", ".join("$" * arity) + "{flags} : {t0}"
    return _elementwise(
        name, syntax, same_integers, arity, same_type=True, in_kernels=True, **traits
    )


def _binary(name: str, **traits: Any) -> OpKind:
    return _same_type(f"arith.{name}", 2, **traits)


def _extended(name: str, syntax: str, signature: Signature, **traits: Any) -> OpKind:
    return _elementwise(
        f"arith.{name}", syntax, signature, 2, results=2, commutative=True, **traits
    )


def _rebuild_cast(op: Op, wanted: Type) -> tuple[Op, Type]:
    return op, op.operands[0].type.with_element(wanted.element)


def _cast(
    name: str, allows: Callable[[Element, Element], bool], rule: str, **traits: Any
) -> OpKind:
    def signature(operands: Types, result: Type | None, _: Named) -> Types:
        source, result = operands[0], written(result)
        require(source.with_element(result.element) is result, "a cast must keep the shape")
        require(allows(source.element, result.element), f"{rule}, not {source} to {result}")
        return (result,)

    traits |= {"casts": True, "rebuild": _rebuild_cast}
    return _elementwise(f"arith.{name}", "${flags} : {t0} to {r0}", signature, 1, **traits)


def _widens(source: Element, result: Element) -> bool:
    return source.kind == result.kind == "int" and source.bits < result.bits


def _crosses_index(source: Element, result: Element) -> bool:
    return {source.kind, result.kind} == {"int", "index"}


def _keeps_bits(source: Element, result: Element) -> bool:
    return source.bits == result.bits and "index" not in (source.kind, result.kind)


CONSTANT = OpKind(
    "arith.constant",
    "{constant}",
    constant_signature,
    0,
    attributes=("value",),
    constant=True,
    in_kernels=True,
)

ADDI = _binary("addi", flags=_OVERFLOW, commutative=True)
SUBI = _binary("subi", flags=_OVERFLOW)
MULI = _binary("muli", flags=_OVERFLOW, commutative=True)
ANDI = _binary("andi", commutative=True)
ORI = _binary("ori", commutative=True)
XORI = _binary("xori", commutative=True)
SHLI = _binary("shli", flags=_OVERFLOW, roles={1: "amount"})
SHRUI = _binary("shrui", flags=_EXACT, roles={1: "amount"})
SHRSI = _binary("shrsi", flags=_EXACT, roles={1: "amount"}, signed=True)
MINUI = _binary("minui", commutative=True)
MAXUI = _binary("maxui", commutative=True)
MINSI = _binary("minsi", commutative=True, signed=True)
MAXSI = _binary("maxsi", commutative=True, signed=True)
DIVUI = _binary("divui", flags=_EXACT, roles={1: "divisor"})
DIVSI = _binary("divsi", flags=_EXACT, roles={1: "divisor"}, signed=True)
REMUI = _binary("remui", roles={1: "divisor"})
REMSI = _binary("remsi", roles={1: "divisor"}, signed=True)
CEILDIVUI = _binary("ceildivui", roles={1: "divisor"})
CEILDIVSI = _binary("ceildivsi", roles={1: "divisor"}, signed=True)
FLOORDIVSI = _binary("floordivsi", roles={1: "divisor"}, signed=True)

ABSI = _same_type("math.absi", 1, signed=True)
CTPOP = _same_type("math.ctpop", 1)
CTLZ = _same_type("math.ctlz", 1)
CTTZ = _same_type("math.cttz", 1)

CMPI = _elementwise(
    "arith.cmpi",
    "{predicate}, $, $ : {t0}",
    _compare,
    2,
    attributes=("predicate",),
    compares=True,
    in_kernels=True,
)
SELECT = _elementwise(
    "arith.select", "$, $, $ : {select_types}", _select, 3, selects=True, in_kernels=True
)

TRUNCI = _cast(
    "trunci",
    lambda source, result: _widens(result, source),
    "it must narrow an integer",
    flags=_OVERFLOW,
    in_kernels=True,
)
EXTUI = _cast("extui", _widens, "it must widen an integer", in_kernels=True)
EXTSI = _cast("extsi", _widens, "it must widen an integer", in_kernels=True, signed=True)
BITCAST = _cast("bitcast", _keeps_bits, "it needs integers or floats of one width")
INDEX_CASTUI = _cast("index_castui", _crosses_index, "it casts between an integer and index")
INDEX_CAST = _cast(
    "index_cast", _crosses_index, "it casts between an integer and index", signed=True
)

MULUI_EXTENDED = _extended("mului_extended", "$, $ : {t0}", _low_and_high)
MULSI_EXTENDED = _extended("mulsi_extended", "$, $ : {t0}", _low_and_high, signed=True)
ADDUI_EXTENDED = _extended("addui_extended", "$, $ : {t0}, {r1}", _sum_and_carry)

SHIFTS = frozenset((SHLI, SHRUI, SHRSI))
