"""The ops that only kernels hold. A kernel's values are integers and 1-D vectors of them.

An address counts the cells of its buffer's view. A vector access covers consecutive cells.
"""

from typing import Any

from difftest.ir.ops.arith import same_integers
from difftest.ir.ops.kind import (
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    written,
)
from difftest.ir.types import ADDRESS, I8, I32, Type, scalar, vector


def _require_address(type_: Type) -> None:
    require(type_ is ADDRESS, f"an address must be i32, not {type_}")


def _address(_: Types, __: Type | None, ___: Named) -> Types:
    return (ADDRESS,)


def _load(operands: Types, result: Type | None, _: Named) -> Types:
    _require_address(operands[0])
    return (written(result),)


def _store(operands: Types, _: Type | None, __: Named) -> Types:
    _require_address(operands[1])
    return ()


def _atomic(operands: Types, result: Type | None, named: Named) -> Types:
    require(operands[0] is scalar(I32), f"atomics work on i32, not {operands[0]}")
    return _store(operands, result, named)


def _table(operands: Types, _: Type | None, __: Named) -> Types:
    require(operands[0].bits in (8, 16), f"it looks up i8 or i16, not {operands[0]}")
    return (operands[0] if operands[0].bits == 8 else operands[0].with_element(I32),)


def _pack(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("vector", operands[0])
    return (vector([(operands[0].count * operands[0].bits + 7) // 8], I8),)


def _unpack(operands: Types, result: Type | None, named: Named) -> Types:
    result = written(result)
    require(_pack([result], None, named)[0] is operands[0], f"{result} is not {operands[0]}")
    return (result,)


def _extract_lane(operands: Types, _: Type | None, __: Named) -> Types:
    require_container("vector", operands[0])
    _require_address(operands[1])
    return (scalar(operands[0].element),)


def _insert_lane(operands: Types, _: Type | None, named: Named) -> Types:
    (lane,) = _extract_lane(operands[1:], None, named)
    require(operands[0] is lane, f"{operands[0]} is no lane of {operands[1]}")
    return (operands[1],)


def _op(
    name: str, syntax: str, signature: Signature, arity: int, *attributes: str, **traits: Any
) -> OpKind:
    traits = {"in_programs": False, "in_kernels": True, **traits}
    return OpKind(
        f"kernel.{name}",
        syntax=syntax,
        signature=signature,
        arity=arity,
        attributes=attributes,
        **traits,
    )


def _read(name: str, types: str, signature: Signature) -> OpKind:
    return _op(name, "@b{buffer}[$] : " + types, signature, 1, "buffer", reads_memory=True)


def _write(name: str, signature: Signature) -> OpKind:
    syntax = "$, @b{buffer}[$] : {t0}"
    return _op(name, syntax, signature, 2, "buffer", results=0, writes_memory=True)


def _same_type(name: str, arity: int, **traits: Any) -> OpKind:
    syntax = ", ".join("$" * arity) + " : {t0}"
    return _op(name, syntax, same_integers, arity, elementwise=True, same_type=True, **traits)


ID = _op("id", ": {r0}", _address, 0)
SIZE = _op("size", "{number} : {r0}", _address, 0, "number")
LOAD = _read("load", "{r0}", _load)
STORE = _write("store", _store)
ATOMIC_AND = _write("atomic_and", _atomic)
ATOMIC_OR = _write("atomic_or", _atomic)

LOAD_BITS = _read("load_bits", "{r0}", _load)
"""One element of the buffer as if it were bitcast to the result's width. No backend sees it."""
TABLE = _read("table", "{t0} to {r0}", _table)
"""`tosa.table` with the table in a buffer. No backend sees it."""

PACK = _op("pack", "$ : {t0} to {r0}", _pack, 1)
"""The lanes' bits as bytes, lane 0 lowest, with the spare bits of the last byte zero."""
UNPACK = _op("unpack", "$ : {t0} to {r0}", _unpack, 1)
"""The inverse of `pack`, which ignores the spare bits."""

EXTRACT_LANE = _op("extract_lane", "$[$] : {t0}", _extract_lane, 2)
INSERT_LANE = _op("insert_lane", "$, $[$] : {t1}", _insert_lane, 3)

MULHI_UI = _same_type("mulhi_ui", 2, commutative=True)
MULHI_SI = _same_type("mulhi_si", 2, commutative=True, signed=True)
"""The high half of the product at twice the width."""

FREEZE = _same_type("freeze", 1)
"""Turns poison into some value, so that it cannot spoil the elements that share its cell."""

WRITES = frozenset((STORE, ATOMIC_AND, ATOMIC_OR))
ACCESSES = WRITES | {LOAD, LOAD_BITS, TABLE}
