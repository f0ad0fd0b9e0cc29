"""Rebuilds a case with other shapes or widths, fitting its ops, constants and inputs to them."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from difftest.ir.builder import Builder
from difftest.ir.case import Bits, Case, Group, as_signed
from difftest.ir.edit import assemble
from difftest.ir.ops import arith
from difftest.ir.ops.kind import SignatureError, require
from difftest.ir.ops.rebuild import last
from difftest.ir.program import Op, Value
from difftest.ir.types import DYNAMIC, INDEX, Element, Type, scalar
from difftest.ir.verify import check_type, infer_types
from difftest.reduce.editing import CaseEditor

Retype = Callable[[Type], Type]


def _at_width(number: int, old: int, new: int) -> int:
    """Keep what a number means to its width: the least, the greatest, the widest shift."""
    half, new_half = 1 << old - 1, 1 << new - 1
    landmarks = {half: new_half, half - 1: new_half - 1, old - 1: new - 1, 1: 1, 0: 0}
    return landmarks.get(number, as_signed(number, old)) % (1 << new)


def _converted_data(data: Bits, old: Type, new: Type) -> Bits:
    """Axis 0 of `data` is the input set."""
    if old.bits != new.bits:
        numbers = [_at_width(number, old.bits, new.bits) for number in data.ravel().tolist()]
        data = np.array(numbers, np.uint64).reshape(data.shape)
    if old.shape == new.shape:
        return data
    run_time = max(
        (n for n, size in zip(data.shape[1:], old.shape, strict=True) if size == DYNAMIC), default=1
    )
    shape = [run_time if size == DYNAMIC else size for size in new.shape]
    rows = data.reshape(len(data), -1)
    return rows[:, np.arange(prod(shape)) % rows.shape[1]].reshape(len(data), *shape)


def _cast(build: Builder, op: Op, to: Element) -> Sequence[Value]:
    """A cast between integers, whichever way it now goes."""
    (source,) = op.operands
    if op.flags and to.bits < source.type.bits:
        return build.append(op.kind, op.operands, [source.type.with_element(to)], op.attrs)
    return [build.resize(source, to.bits, signed=op.kind.signed)]


def _with_an_index_for_each_axis(build: Builder, op: Op) -> Op:
    if op.kind.indices is None:
        return op
    operands, zero = list(op.operands), build.constant(0, scalar(INDEX))
    operands[op.kind.indices] = last(operands[op.kind.indices], operands[0].type.rank, zero)
    return op._replace(operands=tuple(operands))


def _rebuild(
    build: Builder, old: Op, operands: tuple[Value, ...], retype: Retype
) -> Sequence[Value]:
    op = old._replace(operands=operands)
    wanted, types = retype(op.type), tuple(operand.type for operand in op.operands)
    if op.kind.constant:
        require(wanted.is_static, "a constant needs a static shape")
        if len(op.attr("value")) == 1:
            return [
                build.constant(_at_width(op.attr("value")[0], op.type.bits, wanted.bits), wanted)
            ]
        data = np.array(op.attr("value"), np.uint64).reshape(1, *op.type.shape)
        return [build.constant(_converted_data(data, op.type, wanted).ravel().tolist(), wanted)]
    if op.kind.casts and types[0].element.kind == wanted.element.kind == "int":
        return _cast(build, op, wanted.element)
    if op.kind.converts and types[0] is wanted and old.operands[0].type is not old.type:
        return op.operands[:1]
    op, wanted = op.kind.rebuild(_with_an_index_for_each_axis(build, op), wanted)
    results = infer_types(op.kind, tuple(x.type for x in op.operands), wanted, op.attrs)
    for type_ in results:
        check_type(type_)
    return build.append(op.kind, op.operands, results, op.attrs)


def retyped(editor: CaseEditor, retype: Retype) -> Case | None:
    """None if some op cannot be made to fit. The result may still be invalid or undefined."""
    program, group = editor.program, editor.group
    build = Builder(retype(argument.type) for argument in program.arguments)
    renamed = dict(zip(program.arguments, build.arguments, strict=True))
    try:
        for op in program.ops:
            operands = tuple(renamed[operand] for operand in op.operands)
            same = all(new.type is old.type for new, old in zip(operands, op.operands, strict=True))
            made = (
                build.copy(op._replace(operands=operands))
                if same and retype(op.type) is op.type
                else _rebuild(build, op, operands, retype)
            )
            renamed.update(zip(op.results, made, strict=True))
    except SignatureError:
        return None
    results = [renamed[result] for result in program.results]
    arguments = zip(group.values, program.arguments, build.arguments, strict=True)
    values = tuple(_converted_data(data, old.type, new.type) for data, old, new in arguments)
    return Case(assemble(build.arguments, build.ops, results), (Group(group.sets, values),))


def made_static(editor: CaseEditor) -> Case:
    """The case with its first input set's sizes and positions written into the program."""
    samples = editor.samples

    def static(value: Value) -> Value:
        return Value(value.id, value.type.with_shape(samples[value].shape))

    ops = []
    for op in editor.program.ops:
        operands, results = tuple(map(static, op.operands)), tuple(map(static, op.results))
        numbers = iter(int(samples[x].bits.flat[0]) for x in op.operands[op.kind.arity :])
        changed = {
            name: tuple(next(numbers) if entry == DYNAMIC else entry for entry in value)
            for name, value in op.attrs
            if f"{{@{name}}}" in op.kind.syntax
        }
        if changed or op.kind.sizes:
            operands = operands[: op.kind.arity]
        if op.kind.reads_size:
            size = (int(samples[op.result].bits[0]),)
            ops.append(Op(arith.CONSTANT, (), results, (("value", size),)))
        else:
            ops.append(Op(op.kind, operands, results, op.attrs).with_attrs(**changed))
    program = editor.program
    arguments, returned = map(static, program.arguments), map(static, program.results)
    return Case(assemble(list(arguments), ops, list(returned)), (editor.group,))
