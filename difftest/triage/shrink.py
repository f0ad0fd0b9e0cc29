"""The reducer's passes. Each proposes cases; the reducer keeps those that are simpler and fail."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from difftest.ir.case import Bits, Case, Group
from difftest.ir.ops import LANGUAGE, arith, vector
from difftest.ir.program import Op, Program, attrs
from difftest.ir.types import DYNAMIC, Element, Type, integer
from difftest.passes.lower_tosa import lower_tosa
from difftest.triage.retype import made_static, retyped
from difftest.triage.surgery import Specimen

Proposals = Iterator[Case | None]
Shrink = Callable[[Specimen], Proposals]

# Plain widths come first, so a narrow one that survives is one that matters. It also keeps a
# reduction from sliding into some other, common, fault of i1.
_WIDTHS = (8, 16, 32, 64, 1, 2, 4, 3, 7, 24)
_OP_RANKS = {
    kind: rank
    for rank, kind in enumerate(sorted(LANGUAGE.values(), key=lambda k: k.family == "tosa"))
}
_PLAIN_OPS = (
    *(arith.ADDI, arith.SUBI, arith.MULI, arith.ANDI, arith.SHLI, arith.SHRUI, arith.SHRSI),
    *(arith.MINUI, arith.MINSI, arith.DIVUI, arith.DIVSI, arith.REMUI, arith.ABSI, arith.EXTUI),
    *(arith.INDEX_CASTUI, arith.MULUI_EXTENDED),
)
_PLAIN_ATTRIBUTES = {"predicate": ("eq", "slt", "ult"), "kind": ("add", "or", "minui", "minsi")}


def _width_rank(element: Element) -> int:
    rank = _WIDTHS.index(element.bits) if element.bits in _WIDTHS else len(_WIDTHS) + element.bits
    return rank + 100 * (element.kind != "int")


def _attribute_rank(name: str, value: object) -> int:
    if name in _PLAIN_ATTRIBUTES:
        return (*_PLAIN_ATTRIBUTES[name], value).index(value)
    return sum(map(abs, value)) if isinstance(value, tuple) and name in _POSITIONS else 0


_POSITIONS = ("offsets", "position", "mask", "strides")


def complexity(program: Program) -> tuple[int, ...]:
    """Simpler is what a reader takes in sooner: fewer ops above all, then fewer and plainer values."""
    types = [value.type for value in program.values()]
    constants = [element for value in program.constants().values() for element in value]
    return (
        program.size,
        len(program.results),
        sum(not type_.is_static for type_ in types),
        sum(op.kind.family == "tosa" for op in program.ops),
        len(program.ops),
        sum(len(op.operands) + len(op.flags) for op in program.ops),
        sum(type_.count for type_ in types),
        sum(type_.rank + ("scalar", "vector", "tensor").index(type_.container) for type_ in types),
        sum(_width_rank(type_.element) for type_ in types),
        sum(_OP_RANKS[op.kind] for op in program.ops),
        sum(_attribute_rank(*item) for op in program.ops for item in op.attrs),
        len(constants),
        sum(element.bit_count() for element in constants),
        sum(constants),
    )


def input_complexity(case: Case) -> tuple[int, ...]:
    values = [value for group in case.inputs for value in group.values]
    set_bits = sum(int(np.bitwise_count(value).sum()) for value in values)
    return (
        case.sets,
        sum(value.size for value in values),
        set_bits,
        sum(sum(v.ravel().tolist()) for v in values),
    )


def return_one_value(specimen: Specimen) -> Proposals:
    for value in specimen.program.values():
        yield specimen.edited(specimen.program.ops, [value])


def drop_a_result(specimen: Specimen) -> Proposals:
    results = specimen.program.results
    for dropped in results if len(results) > 1 else ():
        yield specimen.edited(
            specimen.program.ops, [r for r in results if r != dropped] or [dropped]
        )


def turn_ops_into_arguments(specimen: Specimen) -> Proposals:
    working = [op for op in specimen.program.ops if op.kind.family != "constant"]
    for kept in (1, 2, 3, len(working) // 2):
        yield specimen.without(working[:-kept])
    for op in reversed(specimen.program.ops):
        yield specimen.without([op])


def turn_ops_into_constants(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        if op.operands and len(op.results) == 1 and op.type.is_static:
            yield specimen.replacing(op, _constant(op, specimen.samples[op.result].bits[0]))


def _constant(op: Op, elements: Bits) -> Op:
    value = elements.ravel().tolist()
    return Op(
        arith.CONSTANT,
        (),
        op.results,
        attrs(value=tuple(value[: 1 if len(set(value)) == 1 else None])),
    )


def bypass_ops(specimen: Specimen) -> Proposals:
    """Use an operand, or any earlier value of its type, in place of an op's result."""
    values = specimen.program.values()
    for op in reversed(specimen.program.ops):
        for result in op.results if op.operands else ():
            alike = [value for value in values[: result.id] if value.type is result.type]
            for value in sorted(alike, key=lambda value: value not in op.operands)[:3]:
                yield specimen.forwarding(result, value)


def bypass_casts(specimen: Specimen) -> Proposals:
    """Give an op's operand and result one type, so that a cast or a reshape goes."""
    for op in specimen.program.ops:
        if op.kind.family in ("cast", "reshape", "bitcast") or op.kind is vector.BROADCAST:
            for old, new in ((op.type, op.operands[0].type), (op.operands[0].type, op.type)):
                yield retyped(
                    specimen,
                    _swap_shape(old, new)
                    if old.bits == new.bits
                    else _swap_element(old.element, new.element),
                )


def fix_sizes(specimen: Specimen) -> Proposals:
    yield made_static(specimen)


def lower_tosa_ops(specimen: Specimen) -> Proposals:
    lowered = lower_tosa.run(specimen.program)
    assert isinstance(lowered, Program)
    yield Specimen(Case(lowered, specimen.case.inputs)).edited(lowered.ops)


def _swap_shape(old: Type, new: Type) -> Callable[[Type], Type]:
    def swap(type_: Type) -> Type:
        same = (type_.container, type_.shape) == (old.container, old.shape)
        return new.with_element(type_.element) if same else type_

    return swap


def _swap_element(old: Element, new: Element) -> Callable[[Type], Type]:
    return lambda type_: type_.with_element(new) if type_.element == old else type_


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
        for new in map(integer, (old.bits, *_WIDTHS)):
            if _width_rank(new) < _width_rank(old):
                yield retyped(specimen, _swap_element(old, new))
    # Casts and bitcasts often need two widths to change together.
    for pair in combinations(sorted(elements, key=lambda element: element.bits), 2):
        for widths in ((8, 16), (8, 32), (1, 8), (4, 8), (1, 2)):
            table = dict(zip(pair, map(integer, widths), strict=True))
            yield retyped(
                specimen, lambda t, table=table: t.with_element(table.get(t.element, t.element))
            )  # type: ignore[misc]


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
            for plain in _PLAIN_ATTRIBUTES.get(name, ()):
                yield specimen.replacing(op, op.with_attrs(**{name: plain}))
            if name in _POSITIONS:
                for at in (slice(None), *(slice(i, i + 1) for i in range(min(len(value), 8)))):
                    entries = np.array(value, int)
                    entries[at] = np.minimum(entries[at], name == "strides")
                    yield specimen.replacing(op, op.with_attrs(**{name: tuple(entries.tolist())}))


def _simpler_data(data: Bits) -> Iterator[Bits]:
    """Zero ever smaller runs of the elements, then make the few that remain small."""
    flat = data.ravel()
    places = np.flatnonzero(flat)

    def setting(where: Bits | slice, number: int) -> Bits:
        changed = flat.copy()
        changed[where] = number
        return changed.reshape(data.shape)

    for parts in (1, 2, 4, 8):
        for run in np.array_split(places, parts) if parts <= len(places) else ():
            yield setting(run.astype(np.uint64), 0)
    for place in places.tolist() if len(places) <= 8 else ():
        number = int(flat[place])
        top = 1 << number.bit_length() - 1
        for smaller in dict.fromkeys((0, 1, top, number - top, number & number - 1, number >> 1)):
            yield setting(slice(place, place + 1), smaller)


def simplify_constants(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        if op.kind.family == "constant":
            data = np.array(op.attr("value"), np.uint64)
            for splat in list(dict.fromkeys(op.attr("value")))[:4]:
                yield specimen.replacing(op, _constant(op, np.array([splat], np.uint64)))
            for simpler in _simpler_data(data):
                yield specimen.replacing(op, _constant(op, simpler))


def simplify_inputs(specimen: Specimen) -> Proposals:
    sets, values = specimen.group
    for position, data in enumerate(values):
        for simpler in _simpler_data(data) if sets == 1 else ():
            changed = (*values[:position], simpler, *values[position + 1 :])
            yield Case(specimen.program, (Group(sets, changed),))


CUTS: tuple[Shrink, ...] = (
    return_one_value,
    drop_a_result,
    turn_ops_into_arguments,
    bypass_ops,
    turn_ops_into_constants,
    fix_sizes,
)
"""These leave the remaining ops as they were in the original program."""

RESHAPES: tuple[Shrink, ...] = (
    lower_tosa_ops,
    bypass_ops,
    bypass_casts,
    shrink_shapes,
    simplify_widths,
    simplify_ops,
)
"""These change what the ops compute, so their proposals also get fresh inputs."""

POLISH: tuple[Shrink, ...] = (simplify_constants, simplify_inputs)
