"""Sorts ops and widths into the classes that compilers tend to treat alike."""

from difftest.ir.module import MACHINE_WIDTHS
from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.program import Op, Program

_ORDERING = (arith.MINUI, arith.MAXUI, arith.SHRUI)
"""The unsigned ops, besides the divisions, whose low bits depend on their operands' high bits."""


def working_ops(program: Program) -> list[Op]:
    """Those that compute or move elements."""
    return [
        op
        for op in program.ops
        if not (op.kind.constant or op.kind.uninitialised or op.kind.reads_size)
    ]


def width_class(bits: int) -> str:
    return "i1" if bits == 1 else "machine" if bits in MACHINE_WIDTHS else "odd"


def op_class(op: Op) -> str:
    """Its name, with the width classes of its operand and its result."""
    source = op.operands[0] if op.operands else op.result
    return f"{op.kind.name}:{width_class(source.type.bits)}:{width_class(op.type.bits)}"


def shared_code(op: Op) -> str:
    """Its name, but taking a part and putting it back share the code that finds the part."""
    kind = op.kind
    is_part = kind.extracts or kind.inserts
    return f"{kind.dialect}[{','.join(kind.attributes)}]" if is_part else kind.name


def depends_on_sign(op: Op) -> bool:
    """Whether it has a signed and an unsigned form, which a change of width must tell apart."""
    kind = op.kind
    if kind is arith.CMPI:
        return op.attr("predicate") not in ("eq", "ne")
    return kind.same_type and (kind.signed or kind.divides or kind in _ORDERING)


def undefined_class(name: str) -> str:
    """Ops that are undefined for the same reasons."""
    kind = LANGUAGE.get(name)
    if kind is None or not kind.same_type:
        return name
    return kind.roles.get(1, "flags")
