"""What IREE is known not to take. Wrong values and crashes never belong here."""

from collections.abc import Collection, Iterable, Iterator

from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset
from difftest.ir.tosa_spec import outside_tosa
from difftest.ir.types import INDEX, Element, Type
from difftest_backends.iree import vectors
from difftest_backends.iree.abi import DENSE_BITS
from difftest_backends.iree.toolchain import DYNAMIC_TOSA, SUB_BYTE_PORTS
from difftest_backends.iree.translate import without_calls

_NOT_CONVERTED = ("scf.forall", "affine.if", "tensor.generate")
"""No target has a pattern for these on tensors."""
_NO_LOWERING: dict[str, frozenset[OpKind]] = {
    "vmvx": frozenset(
        (arith.CTPOP, arith.CTTZ, arith.ADDUI_EXTENDED, arith.MULSI_EXTENDED, arith.MULUI_EXTENDED)
    ),
}


def _has_element(variant: str, element: Element) -> bool:
    return variant == "llvm-cpu" or element.bits in (1, *DENSE_BITS)


def _has_form(kind: OpKind) -> bool:
    """Whether the op can be written for IREE, which takes tensors and no memory."""
    if kind.dialect == "vector":
        return not kind.structured or kind in vectors.RULES
    in_memory = kind.accesses_memory or kind.dialect in ("memref", "bufferization")
    return not in_memory and kind.name not in _NOT_CONVERTED


def subset(variant: str) -> Subset:
    return Subset(
        ops=frozenset(name for name, kind in LANGUAGE.items() if _has_form(kind))
        - {kind.name for kind in _NO_LOWERING.get(variant, ())},
        elements=frozenset(name for name, one in ELEMENTS.items() if _has_element(variant, one)),
        shapes=frozenset(SHAPE_CLASSES),
        whole_bytes=True,
        tiled=True,
    )


def _against_type(variant: str, type_: Type) -> Iterator[str]:
    if not _has_element(variant, type_.element):
        yield f"{variant} has only widths that are powers of two"
    if type_.bits in (2, 4) and not type_.is_static:
        yield "IREE has no lowering for i2 and i4 tensors of dynamic size"
    if type_.bits in (2, 4) and type_.count * type_.bits % 8:
        yield "IREE takes i2 and i4 only in tensors that fill whole bytes"


def _against_op(variant: str, op: Op) -> Iterator[str]:
    if not _has_form(op.kind):
        yield f"{op.kind.name} has no form on the tensors that IREE takes"
    if op.kind in _NO_LOWERING.get(variant, ()):
        yield f"{variant} has no lowering for {op.kind.name}"
    if op.kind.widths and not op.kind.structured:
        source = op.operands[op.kind.main_operand].type
        if (source.bits, op.type.bits) not in op.kind.widths:
            yield f"IREE takes {op.kind.name} only at the types of the TOSA specification"
    if op.attr("rounding_mode") == "INEXACT_ROUND":
        yield "IREE's TOSA target does not have the extension inexactround"
    if op.kind.looks_up and op.type.bits == 8 and op.operands[1].type.count != 256:
        yield "IREE takes an i8 table only with 256 entries"


def _is_control(op: Op) -> bool:
    return op.kind.loops or op.kind.branches


def _on_host(ops: Iterable[Op]) -> Iterator[Op]:
    """All but those in the body of a linalg op or its like."""
    for op in ops:
        yield op
        for region in op.regions if _is_control(op) else ():
            yield from _on_host(region.ops)


def _translated(program: Program) -> Iterator[Value]:
    """The values that become tensors.

    A constant reaches IREE only where it is used, and the padding of a read never is.
    """
    yield from (*program.arguments, *program.results)
    for op in _on_host(program.ops):
        if op.kind.structured and op.kind.dialect != "vector" and not _is_control(op):
            yield from (v for v in (*op.operands, *op.results) if not v.type.is_scalar)
        elif not op.kind.constant:
            yield from op.operands[:1] if op.kind.reshapes else op.operands
            yield from op.results


def _against_body(variant: str, op: Op) -> Iterator[str]:
    """For a structured op that IREE compiles as a whole, and so gets as it is written."""
    inside = [*walk(inner for region in op.regions for inner in region.ops)]
    for _, type_ in (v for each in (op, *inside) for v in (*each.operands, *each.results)):
        if type_.element == INDEX and not type_.is_scalar:
            yield "a tensor of index reaches IREE as i64, which a structured op cannot take"
        elif type_.container == "vector":
            yield "a vector reaches IREE as a tensor, which the body of a structured op cannot take"
        elif not _has_element(variant, type_.element):
            yield f"{variant} has only widths that are powers of two"
    for each in inside:
        if any(result.type.container == "tensor" for result in each.results):
            yield "IREE does not compile a body that makes tensors"
        if variant != "llvm-cpu" and _may_need_a_wide_index(each):
            yield f"{variant} has an index of 32 bits"


def _may_need_a_wide_index(op: Op) -> bool:
    """Positions and loop counters are small, and so is what an affine map makes of them."""
    if not op.results or op.type.element != INDEX or op.kind.dialect != "arith":
        return False
    if op.kind.constant:
        return bool(op.attr("value")[0] >> 15)
    return not op.kind.casts or op.operands[0].type.bits >= 32 or op.kind.signed


def reasons(variant: str, program: Program, limits: Collection[str] = ()) -> Iterator[str]:
    """`limits` are the build's."""
    ports = (*program.arguments, *program.results)
    if SUB_BYTE_PORTS in limits and any(value.type.bits in (2, 4) for value in ports):
        yield SUB_BYTE_PORTS
    in_tosa = (v for op in walk(program.ops) if op.kind.dialect == "tosa" for v in op.operands)
    if DYNAMIC_TOSA in limits and not all(value.type.is_static for value in in_tosa):
        yield DYNAMIC_TOSA
    program = without_calls(program)
    for op in walk(program.ops):
        yield from _against_op(variant, op)
    for value in _translated(program):
        yield from _against_type(variant, value.type)
    for op in _on_host(program.ops):
        if op.kind.structured and op.kind.dialect != "vector" and not _is_control(op):
            yield from _against_body(variant, op)
    if any(op.kind.structured and op.kind.dialect == "tosa" for op in walk(program.ops)):
        yield from filter(None, [outside_tosa(program)])
