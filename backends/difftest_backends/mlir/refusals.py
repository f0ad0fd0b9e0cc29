"""What MLIR by design does not take. Each rule gives its reason, or None."""

from collections.abc import Callable

from difftest.ir.ops import LANGUAGE, arith, vector
from difftest.ir.program import Op, Program
from difftest.ir.types import DYNAMIC, I64, Type

Rule = Callable[[Program], str | None]


def _types(op: Op) -> list[Type]:
    return [value.type for value in (*op.operands, *op.results)]


def plain_lowering(program: Program) -> str | None:
    for op in program.ops:
        if op.kind is vector.TRANSFER_READ or op.kind is vector.TRANSFER_WRITE:
            if op.type.bits not in (8, 16, 32, 64):
                return "scalar and vector accesses disagree on a memref whose elements are padded"
        elif op.kind is vector.EXTRACT or op.kind is vector.INSERT:
            whole = op.operands[op.kind is vector.INSERT].type
            if DYNAMIC in op.attr("position")[: whole.rank - 1]:
                return "LLVM has no run-time index into the leading dimensions of a vector"
    return None


WIDE_INT_OPS = frozenset(
    (
        *(arith.CONSTANT, arith.CMPI, arith.SELECT, arith.ADDI, arith.SUBI, arith.MULI),
        *(arith.ANDI, arith.ORI, arith.XORI, *arith.SHIFTS),
        *(arith.MINSI, arith.MAXSI, arith.MINUI, arith.MAXUI),
        *(arith.EXTSI, arith.EXTUI, arith.TRUNCI, arith.INDEX_CAST, arith.INDEX_CASTUI),
    )
)
"""Those that wide-integer emulation has a pattern for."""


def wide_int(program: Program) -> str | None:
    for value in program.values():
        if value.type.element.kind == "int" and 32 < value.type.bits < 64:
            return "wide-integer emulation splits only i64"
        if value.type.element == I64 and value.type.container == "tensor":
            return "wide-integer emulation does not convert tensors"
    for op in program.ops:
        if op.kind not in WIDE_INT_OPS and any(type_.element == I64 for type_ in _types(op)):
            return f"wide-integer emulation has no pattern for {op.kind.name}"
    return None


SPIRV_OPS = frozenset(kind for name, kind in LANGUAGE.items() if name.startswith("arith.")) - {
    *(arith.CEILDIVSI, arith.CEILDIVUI, arith.FLOORDIVSI),
    *(arith.INDEX_CAST, arith.INDEX_CASTUI, arith.BITCAST),
}
SPIRV_WIDTHS = (1, 2, 4, 8, 16, 32)


def spirv(program: Program) -> str | None:
    for _, type_ in program.values():
        if type_.element.kind != "int" or type_.bits not in SPIRV_WIDTHS:
            return f"SPIR-V's default target has no {type_.element}"
        if not type_.is_scalar and (type_.container, type_.rank) != ("vector", 1):
            return "SPIR-V computes only on scalars and 1-D vectors"
        if type_.shape and not 2 <= type_.count <= 4:
            return "SPIR-V's vectors have 2, 3 or 4 elements"
    for op in program.ops:
        if op.kind not in SPIRV_OPS:
            return f"convert-arith-to-spirv has no pattern for {op.kind.name}"
    return None
