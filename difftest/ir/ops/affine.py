"""The affine ops. Each takes one index operand for each input of its maps, dimensions first."""

from typing import Any

from difftest.ir.affine import AffineMap
from difftest.ir.ops.kind import (
    CUSTOM,
    Named,
    OpKind,
    Signature,
    Types,
    require,
    require_container,
    require_indices,
    require_types,
)
from difftest.ir.ops.rebuild import last
from difftest.ir.ops.scf import branch_types, regions_of
from difftest.ir.program import Op, Value
from difftest.ir.types import INDEX, Type, scalar


def input_count(map_: AffineMap) -> int:
    return map_.dimensions + map_.symbols


def applied_maps(op: Op) -> list[tuple[AffineMap, tuple[Value, ...]]]:
    """Each of the op's maps, with the operands that it is applied to."""
    maps = [op.attr("lower"), op.attr("upper")] if op.kind is FOR else [op.attr("map")]
    applied, start = [], op.kind.arity
    for map_ in maps:
        applied.append((map_, op.operands[start : start + input_count(map_)]))
        start += input_count(map_)
    return applied


def _extreme(operands: Types, _: Type | None, named: Named) -> Types:
    require_indices(operands, input_count(named["map"]))
    require(named["map"].results, "the map gives nothing")
    return (scalar(INDEX),)


def _apply(operands: Types, result: Type | None, named: Named) -> Types:
    require(len(named["map"].results) == 1, "the map must give one result")
    return _extreme(operands, result, named)


def _for(operands: Types, _: Type | None, named: Named) -> Types:
    (body,), bounds = regions_of(named, 1), (named["lower"], named["upper"])
    count = sum(map(input_count, bounds))
    require_indices(operands[:count], count)
    require(all(bound.results for bound in bounds), "a bound's map gives nothing")
    require(named["step"] > 0, "the step must be positive")
    require_types("the body's arguments", body.arguments, (scalar(INDEX), *operands[count:]))
    require_types("what the body yields", body.results, operands[count:])
    return operands[count:]


def _if(operands: Types, result: Type | None, named: Named) -> Types:
    _extreme(operands, result, named)
    require(len(named["equalities"]) == len(named["map"].results), "a constraint has no relation")
    return branch_types(regions_of(named, 2))


def _load(operands: Types, _: Type | None, named: Named) -> Types:
    buffer = operands[0]
    require_container("memref", buffer)
    require_indices(operands[1:], input_count(named["map"]))
    require(len(named["map"].results) == buffer.rank, f"{buffer} needs {buffer.rank} subscripts")
    return (scalar(buffer.element),)


def _store(operands: Types, _: Type | None, named: Named) -> Types:
    (element,) = _load(operands[1:], None, named)
    require(operands[0] is element, f"it must store {element}, not {operands[0]}")
    return ()


def _rebuild_access(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The buffer may have lost leading axes."""
    map_, buffer = op.attr("map"), op.operands[op.kind.arity - 1].type
    return op.with_attrs(map=map_._replace(results=last(map_.results, buffer.rank, 0))), wanted


def _op(name: str, signature: Signature, arity: int, *attributes: str, **traits: Any) -> OpKind:
    traits |= {"variadic": True, "structured": True, "attributes": attributes}
    return OpKind(f"affine.{name}", CUSTOM, signature, arity, **traits)


def _arithmetic(name: str, signature: Signature) -> OpKind:
    return _op(name, signature, 0, "map", computes_index=True)


APPLY = _arithmetic("apply", _apply)
MIN = _arithmetic("min", _extreme)
MAX = _arithmetic("max", _extreme)

FOR = _op("for", _for, 0, "lower", "step", "upper", results=0, regions=True, loops=True)
"""It counts from the greatest result of `lower` up to the least of `upper`. The values that it
carries come after the inputs of both."""

IF = _op("if", _if, 0, "equalities", "map", results=0, regions=True, branches=True)
"""The condition is that each result of `map` is at least 0, or just 0 where `equalities` says."""

LOAD = _op("load", _load, 1, "map", reads_memory=True, rebuild=_rebuild_access)
STORE = _op("store", _store, 2, "map", results=0, writes_memory=True, rebuild=_rebuild_access)
