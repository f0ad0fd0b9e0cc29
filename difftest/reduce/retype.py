"""Rebuilds a case with other shapes or widths, fitting its ops, constants and inputs to them."""

from collections.abc import Callable, Mapping, Sequence
from math import prod

import numpy as np

from difftest.ir.builder import Builder
from difftest.ir.case import Bits, Case, Group, as_signed
from difftest.ir.edit import assemble
from difftest.ir.ops.kind import SignatureError, require, types_of
from difftest.ir.ops.rebuild import last
from difftest.ir.program import Op, Program, Region, Value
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
    indexed = operands[op.kind.indices.start - 1]
    operands[op.kind.indices] = last(operands[op.kind.indices], indexed.type.rank, zero)
    return op._replace(operands=tuple(operands))


def _rebuild(build: Builder, old: Op, op: Op, wanted: Type) -> Sequence[Value]:
    """`op` is `old` with its new operands and regions."""
    types = types_of(op.operands)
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
    results = infer_types(op.kind, types_of(op.operands), wanted, op.attrs)
    for type_ in results:
        check_type(type_)
    return build.append(op.kind, op.operands, results, op.attrs)


class _Retyping:
    def __init__(
        self, program: Program, wanted: Callable[[Value], Type], edit: tuple[Op, Op] | None
    ) -> None:
        self.wanted, self.edit = wanted, edit
        self.build = Builder(map(wanted, program.arguments))
        self.renamed = dict(zip(program.arguments, self.build.arguments, strict=True))

    def add(self, ops: Sequence[Op]) -> None:
        for old in ops:
            op = self.edit[1] if self.edit and old is self.edit[0] else old
            op = op._replace(operands=tuple(self.renamed[operand] for operand in op.operands))
            if op.kind.regions:
                op = op.with_attrs(regions=tuple(self._region(old, op, r) for r in op.regions))
            same = (op.kind, op.attrs, types_of(op.operands)) == (
                old.kind,
                old.attrs,
                types_of(old.operands),
            )
            # An op with no result is fitted to the value that it writes.
            subject = (*old.results, *old.operands)[:1]
            if same and all(self.wanted(value) is value.type for value in subject):
                made: Sequence[Value] = self.build.copy(op)
            else:
                wanted = self.wanted(subject[0]) if subject else scalar(INDEX)
                made = _rebuild(self.build, old, op, wanted)
            require(len(made) == len(old.results), "it has other results now")
            self.renamed.update(zip(old.results, made, strict=True))

    def _argument_types(self, old: Op, new: Op, region: Region) -> list[Type]:
        """A region takes elements, coordinates or the op's last operands."""
        if old.kind.nest:
            return [scalar(operand.type.element) for operand in new.operands]
        if old.kind.generates:
            return [scalar(INDEX)] * self.wanted(old.result).rank
        types = [self.wanted(argument) for argument in region.arguments]
        for back in range(1, min(len(types), len(old.operands)) + 1):
            if region.arguments[-back].type is old.operands[-back].type:
                types[-back] = new.operands[-back].type
        return types

    def _region(self, old: Op, new: Op, region: Region) -> Region:
        def fill(*arguments: Value) -> list[Value]:
            if len(arguments) != len(region.arguments):
                zero = self.build.constant(0, scalar(INDEX))
                arguments = last(arguments, len(region.arguments), zero)
            self.renamed.update(zip(region.arguments, arguments, strict=True))
            self.add(region.ops)
            return [self.renamed[result] for result in region.results]

        return self.build.region(self._argument_types(old, new, region), fill, old.kind.isolated)


def retyped_program(
    program: Program,
    retype: Retype = lambda type_: type_,
    chosen: Mapping[Value, Type] | None = None,
    edit: tuple[Op, Op] | None = None,
) -> Program | None:
    """None if some op cannot be made to fit. The result may still be invalid or undefined.

    `chosen` gives some values a type of their own. `edit` is an op, and what replaces it.
    """
    own = chosen or {}
    again = _Retyping(program, lambda value: own.get(value) or retype(value.type), edit)
    try:
        again.add(program.ops)
    except SignatureError:
        return None
    results = [again.renamed[result] for result in program.results]
    return assemble(again.build.arguments, again.build.ops, results)


def retyped(
    editor: CaseEditor,
    retype: Retype = lambda type_: type_,
    chosen: Mapping[Value, Type] | None = None,
    edit: tuple[Op, Op] | None = None,
) -> Case | None:
    """As `retyped_program`, with the inputs fitted too."""
    program, group = retyped_program(editor.program, retype, chosen, edit), editor.group
    if program is None:
        return None
    arguments = zip(group.values, editor.program.arguments, program.arguments, strict=True)
    values = tuple(_converted_data(data, old.type, new.type) for data, old, new in arguments)
    return Case(program, (Group(group.sets, values),))
