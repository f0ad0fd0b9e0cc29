"""Rows of like scalar chains, which an SLP vectoriser packs into vectors.

One chain is drawn, and then copied for each lane. Often one lane differs in one op: a vectoriser
must then blend two ops, pad the lane with an op that does nothing, or leave the row alone.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from difftest.generate import bodies, operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.constraints import operand_constraint
from difftest.generate.idioms.common import (
    BITWISE,
    SHIFTS,
    TOTAL,
    UNARY,
    constant,
    narrower,
    wider,
    with_constant,
)
from difftest.generate.type_picker import Rejected
from difftest.ir.edit import live_ops
from difftest.ir.ops import arith, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import Element, Type, scalar

_SIBLINGS: tuple[Sequence[OpKind], ...] = (
    (arith.EXTSI, arith.EXTUI),
    (arith.ADDI, arith.SUBI),
    (arith.MINSI, arith.MINUI, arith.MAXSI, arith.MAXUI),
    (arith.DIVSI, arith.DIVUI, arith.REMSI, arith.REMUI),
    *(SHIFTS, UNARY, TOTAL),
)
"""Ops that can stand in for each other. The closest families come first."""


def rows(build: ProgramBuilder) -> tuple[Value, list[Value]]:
    """A first step. Gives one of its new arguments, and its results."""
    choose = build.choose
    elements = [_narrow_element(build)]
    for _ in range(choose.weighted(ratios.CHAIN_INPUTS) - 1):
        elements.append(_narrow_element(build) if choose.chance(0.3) else elements[0])
    chain = _chain(build, elements)
    working = [op for op in chain.ops if not op.kind.constant]
    room = (build.max_ops - build.size) // (len(elements) + len(working) + 1)
    lanes = choose.weighted_among(ratios.CHAIN_LANES, lambda count: count <= room)
    if lanes is None or not working:
        raise Rejected
    inputs = zip(*[_input_row(build, element, lanes) for element in elements], strict=True)
    uneven = [op for op in working if choose.chance(ratios.UNEVEN_CONSTANTS)]
    odd_lane = choose.below(lanes) if choose.chance(ratios.ODD_LANE) else None
    odd_op = choose.pick(working)
    copies = [
        _copy(build, chain, given, uneven, odd_op if lane == odd_lane else None)
        for lane, given in enumerate(inputs)
    ]
    results = [_join(build, [names[chain.results[0]] for names in copies])]
    if choose.chance(ratios.LANE_ESCAPES):
        results.append(choose.pick(copies)[choose.pick(working).result])
    return build.arguments[0], list(dict.fromkeys(results))


def _narrow_element(build: ProgramBuilder) -> Element:
    """Mostly whole bytes, since vectorisers find nothing to gain on other widths."""
    widths = (8, 16, 32) if build.choose.chance(ratios.WHOLE_BYTE_LANES) else range(1, 65)
    return build.types.element(build.choose, lambda e: e.kind == "int" and e.bits in widths)


# The chain


def _chain(build: ProgramBuilder, elements: Sequence[Element]) -> Region:
    """One lane's ops, from one scalar of each element type. They count only once copied."""
    size = build.size
    drawn = build.region(map(scalar, elements), partial(_fill_chain, build), isolated=True)
    build.size = size
    return drawn._replace(ops=tuple(live_ops(drawn.ops, drawn.results)))


def _fill_chain(build: ProgramBuilder, *inputs: Value) -> list[Value]:
    choose, bits = build.choose, max(value.type.bits for value in inputs)
    if bits < 64 and choose.chance(ratios.WIDENED_CHAIN):
        bits = wider(build, bits, min(2 * bits, 64))
    x, *waiting = made = [_resized(build, value, bits) for value in inputs]
    for _ in range(max(choose.weighted(ratios.CHAIN_LINKS), len(waiting))):
        x = _link(build, x, partial(_partner, build, x, waiting, made))
        made.append(x)
    if bits > 1 and choose.chance(ratios.NARROWED_CHAIN):
        x = build.resize(x, min(inputs[0].type.bits, narrower(build, bits)))
    return [x]


def _resized(build: ProgramBuilder, x: Value, bits: int) -> Value:
    return build.resize(x, bits, signed=build.choose.chance(0.5))


def _partner(build: ProgramBuilder, x: Value, waiting: list[Value], made: list[Value]) -> Value:
    """An input that nothing has used, else an earlier value of the lane or a constant."""
    if waiting:
        return waiting.pop(0)
    earlier = [value for value in made if value != x]
    if earlier and build.choose.chance(0.6):
        return build.choose.pick(earlier)
    return constant(build, x)


def _link(build: ProgramBuilder, x: Value, partner: Callable[[], Value]) -> Value:
    """One more piece of a chain, at the type of `x`."""
    choose, bits = build.choose, x.type.bits
    match choose.weighted(ratios.LINKS):
        case "binary":
            return build.op(choose.pick(TOTAL), *choose.shuffled((x, partner())))
        case "compare":
            other = partner()
            holds = build.cmpi(choose.pick(arith.PREDICATES), x, other)
            return _merged(build, _resized(build, holds, bits), x, other)
        case "select":
            other = partner()
            holds = build.cmpi(choose.pick(arith.PREDICATES), x, other)
            return build.select(holds, *choose.shuffled((x, choose.pick((partner(), other)))))
        case "shift":
            return with_constant(build, choose.pick(SHIFTS), x)
        case "divide":
            return with_constant(build, choose.pick(_siblings(arith.DIVSI)), x)
        case "unary":
            return build.op(choose.pick((arith.ABSI, choose.pick(UNARY))), x)
        case "narrow":
            part = build.resize(x, narrower(build, bits))
            return _merged(build, _resized(build, part, bits), x)
        case _:
            return bodies.compute_here(build, x)


def _merged(build: ProgramBuilder, part: Value, *sources: Value) -> Value:
    """`part` has kept few bits of its sources, so it is mostly combined with one of them again."""
    choose = build.choose
    if not choose.chance(ratios.MERGED_PART):
        return part
    kind = choose.pick((*BITWISE, arith.ADDI, arith.SUBI))
    return build.op(kind, *choose.shuffled((part, choose.pick(sources))))


# The lanes


def _input_row(build: ProgramBuilder, element: Element, lanes: int) -> list[Value]:
    """A scalar for each lane."""
    choose, type_ = build.choose, scalar(element)
    source = choose.weighted(ratios.LANE_SOURCES)
    if source == "scalars":
        return [build.argument(type_) for _ in range(lanes)]
    if source == "shared":
        return [build.argument(type_)] * lanes
    length = 2 * lanes if source in ("half", "strided") else lanes
    whole, positions = build.argument(Type(element, "vector", (length,))), list(range(length))
    if source == "half":
        positions = choose.pick((positions[lanes:], positions[:lanes]))
    elif source == "strided":
        positions = positions[choose.below(2) :: 2]
    elif source == "shuffled":
        positions = choose.shuffled(positions[::-1])
    elif source == "repeated":
        positions = [choose.below(lanes) for _ in positions]
    taken = {at: _extract(build, whole, at) for at in dict.fromkeys(positions)}
    return [taken[at] for at in positions]


def _extract(build: ProgramBuilder, whole: Value, at: int) -> Value:
    return build.op(vector.EXTRACT, whole, to=scalar(whole.type.element), position=(at,))


def _copy(
    build: ProgramBuilder,
    chain: Region,
    inputs: Sequence[Value],
    uneven: Sequence[Op],
    odd: Op | None,
) -> dict[Value, Value]:
    """Add one lane, with constants of its own in the `uneven` ops. Gives its values' names."""
    names = dict(zip(chain.arguments, inputs, strict=True))

    def operand(op: Op, at: int, value: Value) -> Value:
        if value in names:
            return names[value]
        if op in uneven:
            constraint = operand_constraint(op.kind, at, value.type.bits)
            return operands.constant(build, value.type, constraint)
        return build.constant(build.known[value], value.type)

    for op in chain.ops:
        if not op.kind.constant:
            given = tuple(operand(op, at, value) for at, value in enumerate(op.operands))
            copy = op._replace(operands=given)
            made = _one_detail_off(build, copy) if op is odd else build.copy(copy)
            names.update(zip(op.results, made, strict=True))
    return names


def _siblings(kind: OpKind) -> Sequence[OpKind]:
    return next((family for family in _SIBLINGS if kind in family), ())


def _one_detail_off(build: ProgramBuilder, op: Op) -> tuple[Value, ...]:
    """Add `op` with another opcode, predicate, constant or order of operands, or leave it out."""
    choose, given = build.choose, op.operands
    variable = [value for value in given if value not in build.known]
    others = [kind for kind in _siblings(op.kind) if kind is not op.kind]
    possible = {
        "opcode": others or op.kind.compares,
        "missing": op.kind.same_type and variable,
        "constant": len(given) > 1 and given[-1] in build.known,
        "order": len(given) > 1 and not op.kind.roles,
    }
    match choose.weighted_among(ratios.LANE_CHANGES, possible.get):
        case "opcode" if op.kind.compares:
            predicates = [each for each in arith.PREDICATES if each != op.attr("predicate")]
            op = op.with_attrs(predicate=choose.pick(predicates))
        case "opcode":
            op = op.with_kind(choose.pick(others))
        case "missing":
            return (variable[0],)
        case "constant":
            constraint = operand_constraint(op.kind, len(given) - 1, given[-1].type.bits)
            op = op._replace(operands=(*given[:-1], constant(build, given[-1], constraint)))
        case "order":
            op = op._replace(operands=(*given[:-2], given[-1], given[-2]))
    return build.copy(op)


# What a vectoriser starts from


def _join(build: ProgramBuilder, ends: Sequence[Value]) -> Value:
    choose, element = build.choose, ends[0].type.element
    form = choose.weighted(ratios.LANE_JOINS)
    if form == "inserts":
        type_ = Type(element, "vector", (len(ends),))
        if choose.chance(0.2):
            whole = operands.of_type(build, type_.with_shape((2 * len(ends),)))
        else:
            whole = build.constant(0, type_)
        places = choose.shuffled(range(len(ends))) if choose.chance(0.2) else range(len(ends))
        for end, at in zip(ends, places, strict=True):
            whole = build.op(vector.INSERT, end, whole, position=(at,))
        return whole
    combine = partial(build.binary, vector.COMBINERS[choose.weighted(ratios.COMBINERS)])
    if form == "tree":
        while len(ends) > 2:
            ends = [*ends[2:], combine(*ends[:2])]
    return reduce(combine, ends)
