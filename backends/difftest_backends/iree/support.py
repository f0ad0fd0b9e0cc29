"""What IREE is known not to take. Wrong values and crashes never belong here."""

from collections.abc import Collection, Iterator

from difftest.ir.ops import STRAIGHT_LINE, arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset
from difftest.ir.types import Element, Type
from difftest_backends.iree.abi import DENSE_BITS
from difftest_backends.iree.toolchain import DYNAMIC_TOSA, SUB_BYTE_PORTS

_NO_LOWERING: dict[str, frozenset[OpKind]] = {
    "vmvx": frozenset(
        (arith.CTPOP, arith.CTTZ, arith.ADDUI_EXTENDED, arith.MULSI_EXTENDED, arith.MULUI_EXTENDED)
    ),
}


def _has_element(variant: str, element: Element) -> bool:
    return variant == "llvm-cpu" or element.bits in (1, *DENSE_BITS)


def subset(variant: str) -> Subset:
    return Subset(
        ops=frozenset(STRAIGHT_LINE) - {kind.name for kind in _NO_LOWERING.get(variant, ())},
        elements=frozenset(name for name, one in ELEMENTS.items() if _has_element(variant, one)),
        shapes=frozenset(SHAPE_CLASSES),
        whole_bytes=True,
    )


def _against_type(variant: str, type_: Type) -> Iterator[str]:
    if not _has_element(variant, type_.element):
        yield f"{variant} has only widths that are powers of two"
    if type_.bits in (2, 4) and not type_.is_static:
        yield "IREE has no lowering for i2 and i4 tensors of dynamic size"
    if type_.bits in (2, 4) and type_.count * type_.bits % 8:
        yield "IREE takes i2 and i4 only in tensors that fill whole bytes"


def _against_op(variant: str, op: Op) -> Iterator[str]:
    if op.kind in _NO_LOWERING.get(variant, ()):
        yield f"{variant} has no lowering for {op.kind.name}"
    if op.kind.widths:
        source = op.operands[op.kind.main_operand].type
        if (source.bits, op.type.bits) not in op.kind.widths:
            yield f"IREE takes {op.kind.name} only at the types of the TOSA specification"
    if op.kind.looks_up and op.type.bits == 8 and op.operands[1].type.count != 256:
        yield "IREE takes an i8 table only with 256 entries"


def _translated(program: Program) -> Iterator[Value]:
    """A constant reaches IREE only where it is used, and the padding of a read never is."""
    yield from (*program.arguments, *program.results)
    for op in program.ops:
        if not op.kind.constant:
            yield from op.operands[:1] if op.kind.reshapes else op.operands
            yield from op.results


def reasons(variant: str, program: Program, limits: Collection[str] = ()) -> Iterator[str]:
    """`limits` are the build's."""
    ports = (*program.arguments, *program.results)
    if SUB_BYTE_PORTS in limits and any(value.type.bits in (2, 4) for value in ports):
        yield SUB_BYTE_PORTS
    in_tosa = (v for op in walk(program.ops) if op.kind.dialect == "tosa" for v in op.operands)
    if DYNAMIC_TOSA in limits and not all(value.type.is_static for value in in_tosa):
        yield DYNAMIC_TOSA
    for value in _translated(program):
        yield from _against_type(variant, value.type)
    for op in program.ops:
        yield from _against_op(variant, op)
