"""Rewrites a static program over 1-D vectors, where every move is a shuffle.

Many ops reach a compiler as one shuffle, and this gives all their failures one form.
"""

import numpy as np

from difftest.ir.builder import Builder
from difftest.ir.case import Case, Group
from difftest.ir.edit import assemble
from difftest.ir.ops import vector
from difftest.ir.program import Op, Value
from difftest.ir.types import Type
from difftest.reduce.editing import CaseEditor
from difftest.reference.evaluate import apply
from difftest.reference.values import Sample


def _flat(type_: Type) -> Type:
    return type_ if type_.is_scalar else Type(type_.element, "vector", (type_.count,))


def _sources(op: Op) -> tuple[Value, ...]:
    return op.operands if op.kind.joins else op.operands[: op.kind.arity]


def _has_flat_form(op: Op) -> bool:
    """A shuffle has two sources, and the ops that need tensors cannot work on vectors."""
    if op.kind.structured and not op.kind.reshapes:
        return bool(op.kind.moves) and len(op.operands) <= 2 and not op.kind.variadic
    if op.kind.moves:
        return len(_sources(op)) <= 2
    return not (op.kind.broadcasts or op.kind.looks_up or op.kind.reads_size)


def _masks(editor: CaseEditor, op: Op) -> list[list[int]]:
    """Where each result's elements come from, found by running the op on lane numbers."""
    operands, start = [], 0
    for source in _sources(op):
        lanes = np.arange(start, start + source.type.count, dtype=np.uint64)
        operands.append(Sample.clean(lanes.reshape(1, *source.type.shape)))
        start += source.type.count
    operands += [Sample.clean(editor.bits(x)[:1]) for x in op.operands[len(operands) :]]
    return [result.bits.ravel().tolist() for result in apply(op, operands, 1)[0]]


def _move(build: Builder, sources: list[Value], mask: list[int], to: Type) -> Value:
    first, last = sources[0], sources[-1]
    if first.type.is_scalar and len(sources) == 1:
        return build.op(vector.BROADCAST, first, to=to)
    if first.type.is_scalar:
        return build.op(vector.INSERT, first, last, position=(mask.index(min(mask)),))
    if to.is_scalar:
        return build.op(vector.EXTRACT, first, to=to, position=(mask[0],))
    return build.shuffle(first, last, mask)


def flattened(editor: CaseEditor) -> Case | None:
    """None if some op has no such form."""
    program, (sets, values) = editor.program, editor.group
    if not all(value.type.is_static for value in program.values()):
        return None
    if not all(map(_has_flat_form, program.ops)):
        return None
    build = Builder(_flat(argument.type) for argument in program.arguments)
    renamed = dict(zip(program.arguments, build.arguments, strict=True))
    for op in program.ops:
        operands = [renamed[operand] for operand in op.operands]
        types = [_flat(result.type) for result in op.results]
        if op.kind.reshapes:
            made = operands[:1]
        elif op.kind.constant or op.kind.uninitialised:
            made = [build.constant(op.attr("value") or 0, types[0])]
        elif op.kind.moves:
            sources = operands[: len(_sources(op))]
            made = [_move(build, sources, mask, types[0]) for mask in _masks(editor, op)]
        else:
            made = list(build.append(op.kind, tuple(operands), types, op.attrs))
        renamed.update(zip(op.results, made, strict=True))
    arguments = zip(values, build.arguments, strict=True)
    inputs = Group(sets, tuple(data.reshape(sets, *new.type.shape) for data, new in arguments))
    flat = assemble(build.arguments, build.ops, [renamed[result] for result in program.results])
    return CaseEditor(Case(flat, (inputs,))).edited(flat.ops)
