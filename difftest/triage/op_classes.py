"""Sorts ops and widths into the classes that compilers tend to treat alike."""

from collections.abc import Iterator, Mapping

from difftest.ir.affine import AffineMap, Term
from difftest.ir.case import as_signed
from difftest.ir.module import MACHINE_WIDTHS
from difftest.ir.ops import LANGUAGE, arith, scf
from difftest.ir.ops.nests import PARALLEL
from difftest.ir.program import Op, Program, Value, walk
from difftest.ir.types import INDEX, Type
from difftest.reduce.editing import bounds_of
from difftest.reduce.order import PLAIN_ATTRIBUTES

_ORDERING = (arith.MINUI, arith.MAXUI, arith.SHRUI)
"""The unsigned ops, besides the divisions, whose low bits depend on their operands' high bits."""
_FACTORS = (
    "dilation",
    "dilations",
    "inner_tiles",
    "kernel",
    "multiples",
    "size",
    "sizes",
    "step",
    "stride",
    "strides",
)
"""The attributes whose least value is 1."""


def is_working(op: Op) -> bool:
    """Whether it computes or moves elements."""
    return not (op.kind.constant or op.kind.uninitialised or op.kind.reads_size)


def working_ops(program: Program) -> list[Op]:
    """At any depth, each before those that it holds."""
    return list(filter(is_working, walk(program.ops)))


def width_class(bits: int) -> str:
    return "i1" if bits == 1 else "machine" if bits in MACHINE_WIDTHS else "odd"


def subject_type(op: Op) -> Type:
    """That of its first operand or result. A loop may have neither."""
    return next((value.type for value in (*op.operands, *op.results)), Type(INDEX))


def op_class(op: Op) -> str:
    """Its name, with the width classes of its operand and its result."""
    source = subject_type(op)
    result = op.type if op.results else source
    return f"{op.kind.name}:{width_class(source.bits)}:{width_class(result.bits)}"


def _is_set(value: object, name: str) -> bool:
    """Whether an attribute asks for more than the least."""
    if isinstance(value, AffineMap):
        return any(isinstance(result, Term) for result in value.results)
    if isinstance(value, tuple):
        return any(_is_set(entry, name) for entry in value)
    if name in PLAIN_ATTRIBUTES:
        return value != PLAIN_ATTRIBUTES[name][0]
    if isinstance(value, str):
        return value != PARALLEL
    return value not in (0, 1) if name in _FACTORS else bool(value)


def _particulars(op: Op, constants: Mapping[Value, tuple[int, ...]]) -> Iterator[str]:
    """What the reducer would have taken from a structured op, had it not mattered."""
    yield from (name for name, value in op.attrs if name != "regions" and _is_set(value, name))
    for at, role in op.kind.roles.items():
        if role == "parameter" and any(constants[op.operands[at]]):
            yield f"operand {at}"
    if op.kind.loops:
        yield from (
            f"carries {container}" for container in sorted(r.type.container for r in op.results)
        )
    bounds = [constants.get(bound, (None,))[0] for bound in bounds_of(op)]
    if None in bounds:
        yield "run-time bounds"
    elif op.kind is scf.FOR:
        yield from _course(*(as_signed(bound or 0, subject_type(op).bits) for bound in bounds))


def _course(lower: int, upper: int, step: int) -> Iterator[str]:
    yield "no turn" if upper <= lower else "one turn" if upper <= lower + step else "turns"
    yield from ["lower bound"] * (lower != 0) + ["step"] * (step != 1)


def structure(program: Program) -> tuple[str, ...]:
    """What tells one reduced structured program from another. Empty for a straight-line one."""
    ops, constants = working_ops(program), program.constants()
    if not any(op.kind.structured for op in ops):
        return ()

    def described(op: Op) -> str:
        details = ", ".join(_particulars(op, constants)) if op.kind.structured else ""
        if op.kind.same_type and subject_type(op).bits == 1:
            # The reducer prefers i8, so arithmetic that stays on i1 needs it.
            details = "i1"
        return f"{op.kind.name}({details})" if details else op.kind.name

    # Any cast from a counter would do.
    telling = (op for op in ops if not (op.kind.casts and subject_type(op).element == INDEX))
    return tuple(sorted(set(map(described, telling))))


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
