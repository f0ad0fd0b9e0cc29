"""Reduction passes that change types and ops, and so what the program computes."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from difftest.ir.case import Case
from difftest.ir.ops import arith, vector
from difftest.ir.program import Op, Program
from difftest.ir.types import DYNAMIC, Element, Type, integer
from difftest.passes.lower_tosa import lower_tosa
from difftest.triage.order import PLAIN_ATTRIBUTES, POSITIONS, WIDTHS, width_rank
from difftest.triage.retype import retyped
from difftest.triage.surgery import Proposals, Specimen

_PLAIN_OPS = (
    *(arith.ADDI, arith.SUBI, arith.MULI, arith.ANDI, arith.SHLI, arith.SHRUI, arith.SHRSI),
    *(arith.MINUI, arith.MINSI, arith.DIVUI, arith.DIVSI, arith.REMUI, arith.ABSI, arith.EXTUI),
    *(arith.INDEX_CASTUI, arith.MULUI_EXTENDED),
)


def lower_tosa_ops(specimen: Specimen) -> Proposals:
    lowered = lower_tosa.run(specimen.program)
    assert isinstance(lowered, Program)
    yield Specimen(Case(lowered, specimen.case.inputs)).edited(lowered.ops)


def _swap_shape(old: Type, new: Type) -> Callable[[Type], Type]:
    def swap(type_: Type) -> Type:
        same = (type_.container, type_.shape) == (old.container, old.shape)
        return new.with_element(type_.element) if same else type_

    return swap


def _swap_elements(table: Mapping[Element, Element]) -> Callable[[Type], Type]:
    return lambda type_: type_.with_element(table.get(type_.element, type_.element))


def _scale(old: int, new: int, everywhere: bool) -> Callable[[Type], Type]:
    """Change one size or, as bitcasts and interleaves need, every last size by that ratio."""

    def scale(type_: Type) -> Type:
        if not everywhere:
            return type_.with_shape(new if size == old else size for size in type_.shape)
        if not type_.shape or type_.shape[-1] == DYNAMIC or type_.shape[-1] * new % old:
            return type_
        return type_.with_shape((*type_.shape[:-1], type_.shape[-1] * new // old))

    return scale


def shrink_shapes(specimen: Specimen) -> Proposals:
    types = dict.fromkeys(value.type.with_bits(1) for value in specimen.program.values())
    yield retyped(specimen, lambda type_: Type(type_.element))
    yield retyped(specimen, lambda t: t.with_shape(t.shape[-1:]))
    for old in (type_ for type_ in types if not type_.is_scalar):
        row = Type(old.element, "vector", (old.count,))
        for new in (
            Type(old.element),
            row,
            old.with_shape((old.count,)),
            old.with_shape(old.shape[1:]),
        ):
            yield retyped(specimen, _swap_shape(old, new))
    for size in sorted({size for type_ in types for size in type_.shape}, reverse=True):
        smaller = {1, 2, 3, 4, 5, 8, 9, 16, 17, size // 2, size - 8, size - 2, size - 1}
        for new_size in sorted(n for n in smaller if 0 < n < size):
            yield retyped(specimen, _scale(size, new_size, everywhere=False))
            yield retyped(specimen, _scale(size, new_size, everywhere=True))


def simplify_widths(specimen: Specimen) -> Proposals:
    elements = list(dict.fromkeys(value.type.element for value in specimen.program.values()))
    for old in elements:
        for new in map(integer, (old.bits, *WIDTHS)):
            if width_rank(new) < width_rank(old):
                yield retyped(specimen, _swap_elements({old: new}))
    # Casts and bitcasts often need two widths to change together.
    for pair in combinations(sorted(elements, key=lambda element: element.bits), 2):
        for widths in ((8, 16), (8, 32), (1, 8), (4, 8), (1, 2)):
            yield retyped(
                specimen, _swap_elements(dict(zip(pair, map(integer, widths), strict=True)))
            )


def simplify_ops(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        for flag in op.flags:
            yield specimen.replacing(
                op, op.with_attrs(flags=tuple(f for f in op.flags if f != flag))
            )
        for operand in op.operands if len(op.operands) > 1 else ():
            cast = arith.EXTUI if operand.type.bits < op.type.bits else arith.TRUNCI
            yield specimen.replacing(op, Op(cast, (operand,), op.results))
        for kind in _PLAIN_OPS:
            if kind.family == op.kind.family:
                yield specimen.replacing(op, Op(kind, op.operands, op.results))
        if op.kind is vector.REDUCTION:
            yield specimen.replacing(op, op._replace(operands=op.operands[:1]))
        for name, value in op.attrs:
            for plain in PLAIN_ATTRIBUTES.get(name, ()):
                yield specimen.replacing(op, op.with_attrs(**{name: plain}))
            if name in POSITIONS:
                for at in (slice(None), *(slice(i, i + 1) for i in range(min(len(value), 8)))):
                    entries = np.array(value, int)
                    entries[at] = np.minimum(entries[at], name == "strides")
                    yield specimen.replacing(op, op.with_attrs(**{name: tuple(entries.tolist())}))


def bypass_casts(specimen: Specimen) -> Proposals:
    """Give an op's operand and result one type, so that a cast or a reshape goes."""
    for op in specimen.program.ops:
        if op.kind.family in ("cast", "reshape", "bitcast") or op.kind is vector.BROADCAST:
            for old, new in ((op.type, op.operands[0].type), (op.operands[0].type, op.type)):
                yield retyped(
                    specimen,
                    _swap_shape(old, new)
                    if old.bits == new.bits
                    else _swap_elements({old.element: new.element}),
                )
