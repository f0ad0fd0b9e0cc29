"""Rebuilds a case with other shapes or widths, refitting its ops, constants and inputs."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from difftest.ir.builder import Builder, result_types
from difftest.ir.case import Bits, Case, Group, as_signed
from difftest.ir.edit import assemble
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.ops.kind import SignatureError, require
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, Element, Type, scalar
from difftest.triage.surgery import Specimen

Retype = Callable[[Type], Type]

_RESIZES = (arith.TRUNCI, arith.EXTUI, arith.EXTSI, arith.INDEX_CAST, arith.INDEX_CASTUI)


def _at_width(number: int, old: int, new: int) -> int:
    """Keep what a number means to its width: the least, the greatest, the widest shift."""
    half, new_half = 1 << old - 1, 1 << new - 1
    landmarks = {half: new_half, half - 1: new_half - 1, old - 1: new - 1, 1: 1, 0: 0}
    return landmarks.get(number, as_signed(number, old)) % (1 << new)


def _refit_data(data: Bits, old: Type, new: Type) -> Bits:
    """Axis 0 of `data` is the input set."""
    if old.bits != new.bits:
        numbers = [_at_width(number, old.bits, new.bits) for number in data.ravel().tolist()]
        data = np.array(numbers, np.uint64).reshape(data.shape)
    if old.shape == new.shape:
        return data
    shape = [abs(size) for size in new.shape]
    rows = data.reshape(len(data), -1)
    return rows[:, np.arange(prod(shape)) % rows.shape[1]].reshape(len(data), *shape)


def _clamped(offsets: Sequence[int], room: Sequence[int]) -> tuple[int, ...]:
    pairs = zip(offsets, room, strict=False)
    return tuple(offset if last < 0 else min(offset, last) for offset, last in pairs)


def _refit_window(op: Op, whole: Type, part: Type) -> Op:
    if op.attr("position") is not None:
        return op.with_attrs(position=_clamped(op.attr("position"), [n - 1 for n in whole.shape]))
    require(part.rank <= whole.rank == len(op.attr("offsets")), "the rank changed")
    sizes = (1,) * (whole.rank - part.rank) + part.shape
    strides = (1,) * (part.rank if op.kind is vector.INSERT_STRIDED_SLICE else whole.rank)
    room = [extent - size for extent, size in zip(whole.shape, sizes, strict=True)]
    op = op.with_attrs(offsets=_clamped(op.attr("offsets"), room), strides=strides)
    return op if op.attr("sizes") is None else op.with_attrs(sizes=sizes)


def _refit(op: Op, wanted: Type) -> tuple[Op, Type]:
    """The attributes and the result type that suit the op's new operands."""
    kind, types = op.kind, [operand.type for operand in op.operands]
    if kind.family == "cast":
        return op, types[0].with_element(wanted.element)
    if kind is vector.BITCAST and types[0].shape:
        *leading, last = types[0].shape
        return op, wanted.with_shape((*leading, last * types[0].bits // wanted.bits))
    if kind is vector.TRANSFER_READ:
        return op, wanted.with_shape(types[0].shape)
    if kind is tosa.CLAMP:
        bounds = {name: as_signed(bound % 2**wanted.bits, wanted.bits) for name, bound in op.attrs}
        return op.with_attrs(**bounds), wanted
    if kind is vector.SHUFFLE:
        rows, length = sum((type_.shape or (1,))[0] for type_ in types), (wanted.shape or (1,))[0]
        return op.with_attrs(mask=tuple(row % rows for row in op.attr("mask")[:length])), wanted
    if kind is tensor.CONCAT and all(t.is_static and t.rank == op.type.rank for t in types):
        shape, axis = list(types[0].shape), op.attr("dim")
        shape[axis] = sum(type_.shape[axis] for type_ in types)
        return op, types[0].with_shape(shape)
    if kind is tensor.EXPAND_SHAPE:
        return op.with_attrs(output_shape=wanted.shape), wanted
    if kind is vector.EXTRACT:
        rest = types[0].shape[len(op.attr("position")) :]
        wanted = types[0].with_shape(rest) if rest else scalar(types[0].element)
    if "offsets" in kind.attributes or "position" in kind.attributes:
        inserts = "insert" in kind.name
        return _refit_window(op, types[inserts], types[0] if inserts else wanted), wanted
    return op, wanted


def _cast(build: Builder, op: Op, to: Element) -> Sequence[Value]:
    """A cast between integers, whichever way it now goes."""
    (source,) = op.operands
    if op.kind is arith.TRUNCI and to.bits < source.type.bits:
        return build.append(op.kind, op.operands, [source.type.with_element(to)], op.attrs)
    return [build.resize(source, to.bits, signed=op.kind.signed)]


def _rebuild(build: Builder, op: Op, retype: Retype) -> Sequence[Value]:
    """`op` has its new operands and its old results."""
    wanted, types = retype(op.type), tuple(operand.type for operand in op.operands)
    if op.kind.family == "constant":
        if len(op.attr("value")) == 1:
            return [
                build.constant(_at_width(op.attr("value")[0], op.type.bits, wanted.bits), wanted)
            ]
        data = np.array(op.attr("value"), np.uint64).reshape(1, *op.type.shape)
        return [build.constant(_refit_data(data, op.type, wanted).ravel().tolist(), wanted)]
    if op.kind in _RESIZES and types[0].element.kind == wanted.element.kind == "int":
        return _cast(build, op, wanted.element)
    moves = op.kind.family in ("reshape", "bitcast", "cast") or op.kind is vector.BROADCAST
    if moves and types[0] is wanted:
        return op.operands[:1]
    op, wanted = _refit(op, wanted)
    return build.append(
        op.kind, op.operands, result_types(op.kind, types, wanted, op.attrs), op.attrs
    )


def retyped(specimen: Specimen, retype: Retype) -> Case | None:
    """None if some op cannot be made to fit. The result may still be invalid or undefined."""
    program, group = specimen.program, specimen.group
    build = Builder(retype(argument.type) for argument in program.arguments)
    renamed = dict(zip(program.arguments, build.arguments, strict=True))
    try:
        for op in program.ops:
            operands = tuple(renamed[operand] for operand in op.operands)
            same = all(new.type is old.type for new, old in zip(operands, op.operands, strict=True))
            op = op._replace(operands=operands)
            made = (
                build.copy(op)
                if same and retype(op.type) is op.type
                else _rebuild(build, op, retype)
            )
            renamed.update(zip(op.results, made, strict=True))
    except SignatureError:
        return None
    results = [renamed[result] for result in program.results]
    arguments = zip(group.values, program.arguments, build.arguments, strict=True)
    values = tuple(_refit_data(data, old.type, new.type) for data, old, new in arguments)
    return Case(assemble(build.arguments, build.ops, results), (Group(group.sets, values),))


def made_static(specimen: Specimen) -> Case:
    """The case with its first input set's sizes and positions written into the program."""
    samples = specimen.samples

    def static(value: Value) -> Value:
        return Value(value.id, value.type.with_shape(samples[value].shape))

    ops = []
    for op in specimen.program.ops:
        operands, results = tuple(map(static, op.operands)), tuple(map(static, op.results))
        numbers = iter(int(samples[x].bits.flat[0]) for x in op.operands[op.kind.arity :])
        changed = {
            name: tuple(next(numbers) if entry == DYNAMIC else entry for entry in value)
            for name, value in op.attrs
            if f"{{@{name}}}" in op.kind.syntax
        }
        if changed or op.kind in (tensor.EMPTY, tensor.SPLAT):
            operands = operands[: op.kind.arity]
        if op.kind is tensor.DIM:
            size = (int(samples[op.result].bits[0]),)
            ops.append(Op(arith.CONSTANT, (), results, (("value", size),)))
        else:
            ops.append(Op(op.kind, operands, results, op.attrs).with_attrs(**changed))
    program = specimen.program
    arguments, returned = map(static, program.arguments), map(static, program.results)
    return Case(assemble(list(arguments), ops, list(returned)), (specimen.group,))
