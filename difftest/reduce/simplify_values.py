"""Reduction passes that make constants, tables and inputs plain."""

from collections.abc import Iterator

import numpy as np

from difftest.ir.case import Bits, Case, Group, run_time_sizes
from difftest.ir.edit import assemble
from difftest.ir.program import uses
from difftest.ir.sizes import size_sources
from difftest.reduce.editing import CaseEditor, Proposals, constant_for
from difftest.reduce.shrink_types import smaller_sizes

_FEW = 8


def _smaller_numbers(number: int) -> Iterator[int]:
    """Wide numbers lose half their bits at a time, and then one."""
    length = number.bit_length()
    yield from (0, 1, 1 << length - 1, number & -number)
    for span in (32, 16, 8, 4, 1):
        for start in reversed(range(0, length, span)) if span < length <= span * _FEW else ():
            yield number & ~((1 << span) - 1 << start)
    yield from (number & number - 1, number >> length // 2, number >> 1)


def _simpler_data(data: Bits) -> Iterator[Bits]:
    """Set ever smaller runs to 0, or to 1 as a divisor needs; then make the rest small."""
    flat = data.ravel()

    def setting(where: object, number: int) -> Bits:
        changed = flat.copy()
        changed[np.asarray(where)] = number
        return changed.reshape(data.shape)

    for plain in (0, 1):
        places = np.flatnonzero(flat > plain)
        for parts in (1, 2, 4, _FEW):
            for run in filter(len, np.array_split(places, parts)):
                yield setting(run, plain)
    for place in places.tolist() if len(places) <= _FEW else ():
        for smaller in dict.fromkeys(_smaller_numbers(int(flat[place]))):
            yield setting(place, smaller)


def simplify_constants(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        if op.kind.constant:
            for splat in list(dict.fromkeys(op.attr("value")))[:4]:
                yield editor.replacing(op, constant_for(op, np.array([splat], np.uint64)))
            for simpler in _simpler_data(np.array(op.attr("value"), np.uint64)):
                yield editor.replacing(op, constant_for(op, simpler))


def shrink_run_time_sizes(editor: CaseEditor) -> Proposals:
    """Sizes that are equal change together, since ops may need that."""
    program, group = editor.program, editor.group
    sizes = dict(zip(size_sources(program), run_time_sizes(program, group), strict=True))
    for size in sorted(set(sizes.values()), reverse=True):
        for smaller in smaller_sizes(size):
            for start in (0, size - smaller):
                values = list(group.values)
                for at, axis in (source for source in sizes if sizes[source] == size):
                    if axis is None:
                        values[at] = np.full_like(values[at], smaller)
                    else:
                        values[at] = values[at].take(range(start, start + smaller), 1 + axis)
                yield Case(program, (Group(group.sets, tuple(values)),))


def simplify_inputs(editor: CaseEditor) -> Proposals:
    program, (sets, values) = editor.program, editor.group
    sizes = {source.argument for source in size_sources(program) if source.axis is None}
    for position, data in enumerate(values):
        for simpler in _simpler_data(data) if position not in sizes else ():
            changed = (*values[:position], simpler, *values[position + 1 :])
            yield Case(program, (Group(sets, changed),))


def order_arguments(editor: CaseEditor) -> Proposals:
    """By their first use."""
    program, (sets, values) = editor.program, editor.group
    used = [*(value for op in program.ops for value in uses(op)), *program.results]
    arguments = [value for value in dict.fromkeys(used) if value in program.arguments]
    inputs = Group(sets, tuple(values[argument.id] for argument in arguments))
    yield Case(assemble(arguments, program.ops, program.results), (inputs,))
