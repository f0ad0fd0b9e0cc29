"""What MLIR by design does not take. Each rule gives its reason, or None."""

from collections.abc import Callable

from difftest.ir.ops import arith, vector
from difftest.ir.program import Op, Program, walk
from difftest.ir.types import DYNAMIC, I64, Type

Rule = Callable[[Program], str | None]


def _types(op: Op) -> list[Type]:
    return [value.type for value in (*op.operands, *op.results)]


def _has_padded_elements(op: Op) -> bool:
    """Whether it moves a vector to or from memory that holds each element in a wider cell."""
    containers = {type_.container for type_ in _types(op)}
    held = [type_ for type_ in _types(op) if type_.container in ("tensor", "memref")]
    by_lanes = op.kind.name in ("vector.gather", "vector.scatter")
    if by_lanes or "vector" not in containers or not op.kind.name.startswith("vector."):
        return False
    return any(type_.bits not in (8, 16, 32, 64) for type_ in held)


def _needs_outer_products(op: Op) -> bool:
    left, _, start = (value.type for value in op.operands[:3])
    return left.element != start.element or op.attr("kind") not in (None, "add")


def _is_matrix_product(op: Op) -> bool:
    """Of a matrix and a vector, or of two matrices with the loops in the order m, n, k."""
    ranks = [value.type.rank for value in op.operands[:3]]
    if ranks != [2, 2, 2]:
        return ranks in ([2, 1, 1], [1, 2, 1])
    left, right, _ = (set(map_.picks) for map_ in op.attr("indexing_maps"))
    return (left, right) == ({0, 2}, {1, 2})


def plain_lowering(program: Program) -> str | None:
    for op in walk(program.ops):
        name = op.kind.name
        if _has_padded_elements(op):
            return "scalar and vector accesses disagree on a memref whose elements are padded"
        if op.kind is vector.EXTRACT or op.kind is vector.INSERT:
            whole = op.operands[op.kind is vector.INSERT].type
            if DYNAMIC in op.attr("position")[: whole.rank - 1]:
                return "LLVM has no run-time index into the leading dimensions of a vector"
        elif name == "vector.contract" and _needs_outer_products(op):
            if not _is_matrix_product(op):
                return "only a matrix product is lowered if it extends its operands or does not add"
        elif op.attr("rounding_mode") == "INEXACT_ROUND":
            return "tosa-to-linalg says that it does not support INEXACT_ROUND"
        elif name.endswith("_extended") and op.type.container == "vector" and op.type.rank > 1:
            return f"convert-arith-to-llvm does not take {name} on N-D vectors"
    return None


def bufferizable(program: Program) -> str | None:
    """For a list that bufferises before it has converted anything."""
    for op in walk(program.ops):
        on_tensors = any(result.type.container == "tensor" for result in op.results)
        if op.kind.name.startswith("tosa.") or (on_tensors and op.kind.elementwise):
            return "one-shot-bufferize needs TOSA and elementwise ops converted to linalg first"
    return None


WIDE_INT_OPS = frozenset(
    (
        *(arith.CONSTANT, arith.CMPI, arith.SELECT, arith.ADDI, arith.SUBI, arith.MULI),
        *(arith.ANDI, arith.ORI, arith.XORI, *arith.SHIFTS),
        *(arith.MINSI, arith.MAXSI, arith.MINUI, arith.MAXUI),
        *(arith.EXTSI, arith.EXTUI, arith.TRUNCI),
    )
)
"""Those that wide-integer emulation has a pattern for, the casts to and from `index` left out."""


def wide_int(program: Program) -> str | None:
    for value in program.values():
        if value.type.element.kind == "int" and 32 < value.type.bits < 64:
            return "wide-integer emulation splits only i64"
        if value.type.element == I64 and value.type.container == "tensor":
            return "wide-integer emulation does not convert tensors"
    for op in program.ops:
        if all(type_.element != I64 for type_ in _types(op)):
            continue
        if op.kind is arith.INDEX_CAST or op.kind is arith.INDEX_CASTUI:
            # Its patterns drop the high half on purpose, and MLIR's own tests require that.
            return "wide-integer emulation is for targets whose index has 32 bits"
        if op.kind not in WIDE_INT_OPS:
            return f"wide-integer emulation has no pattern for {op.kind.name}"
        if op.kind in (arith.ADDI, arith.MULI) and op.type.rank:
            return f"a vector's {op.kind.name} becomes an N-D extended op, which has no lowering"
    return None


_ON_BOOLEANS = {arith.CONSTANT, arith.ANDI, arith.ORI, arith.XORI, arith.SELECT}
_ON_BOOLEANS |= {arith.EXTSI, arith.EXTUI, arith.TRUNCI, arith.CMPI}
SPIRV_NARROW_OPS = _ON_BOOLEANS | {
    *(arith.ADDI, arith.SUBI, arith.MULI, arith.DIVSI),
    *(arith.SHLI, arith.SHRSI, arith.MINSI, arith.MAXSI),
}
_SPIRV_OPS = SPIRV_NARROW_OPS | {arith.DIVUI, arith.REMUI, arith.SHRUI}
"""Those that both conversions have a pattern for."""


def is_emulated_in_spirv(type_: Type) -> bool:
    return 1 < type_.bits < 32


def spirv(program: Program) -> str | None:
    for _, type_ in program.values():
        if type_.element.kind != "int" or type_.bits not in (1, 2, 4, 8, 16, 32):
            return f"SPIR-V's default target has no {type_.element}"
        if not type_.is_scalar and (type_.container, type_.rank) != ("vector", 1):
            return "SPIR-V computes only on scalars and 1-D vectors"
        if type_.shape and not 2 <= type_.count <= 4:
            return "SPIR-V's vectors have 2, 3 or 4 elements"
    for op in program.ops:
        type_, predicate = _types(op)[0], op.attr("predicate") or ""
        if op.kind not in _SPIRV_OPS:
            return f"there is no pattern that takes {op.kind.name} through SPIR-V to LLVM"
        if type_.bits == 1 and (op.kind not in _ON_BOOLEANS or predicate.startswith("s")):
            return "SPIR-V has no arithmetic on booleans"
        unsigned = op.kind not in SPIRV_NARROW_OPS or predicate.startswith("u")
        if unsigned and is_emulated_in_spirv(type_):
            return "SPIR-V's width emulation says that it has no unsigned ops"
    return None
