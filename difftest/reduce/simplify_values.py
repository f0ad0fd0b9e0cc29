"""Reduction passes that make constants, tables and inputs plain."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from difftest.ir.case import Bits, Case, Group, run_time_sizes
from difftest.ir.edit import assemble
from difftest.ir.program import uses
from difftest.ir.sizes import size_sources
from difftest.reduce.editing import CaseEditor, Proposals, constant_for
from difftest.reduce.order import data_complexity
from difftest.reduce.shrink_types import smaller_sizes

_FEW = 8
_SETS_IN_A_RUN = 128
_CHOICES_EACH = {1: 1, 2: 8, 3: 4, 4: 3, 5: 2, 6: 2}
"""By how many arguments change at once. One choice is to stay as it is."""


def _smaller_numbers(number: int) -> Iterator[int]:
    """Wide numbers lose half their bits at a time, and then one."""
    length = number.bit_length()
    yield from (0, 1, *(2**64 - n for n in (1, 2, 3) if length == 64))
    yield from (1 << length - 1, number & -number)
    for span in (32, 16, 8, 4, 1):
        for start in reversed(range(0, length, span)) if span < length <= span * _FEW else ():
            yield number & ~((1 << span) - 1 << start)
    yield number & number - 1
    yield from (number >> (length >> halvings) for halvings in range(1, length.bit_length()))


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


def _data_arguments(editor: CaseEditor) -> list[int]:
    """The positions of those that are not run-time sizes."""
    sizes = {source.argument for source in size_sources(editor.program) if source.axis is None}
    return [at for at in range(len(editor.group.values)) if at not in sizes]


def _plain_inputs(editor: CaseEditor) -> Iterator[tuple[Bits, ...]]:
    free = _data_arguments(editor)
    for plain in (0, 1):
        values = enumerate(editor.group.values)
        yield tuple(np.full_like(data, plain) if at in free else data for at, data in values)


def _least_defined(editor: CaseEditor) -> Case:
    """Where the inputs would end, if the fault did not depend on them."""
    case = editor.case
    while True:
        simpler = map(editor.defined, inputs_together(CaseEditor(case)))
        if (found := next((each for each in simpler if each.inputs), None)) is None:
            return case
        case = found.only(0, 0)


def simplify_inputs(editor: CaseEditor) -> Proposals:
    program, (sets, values) = editor.program, editor.group
    yield _least_defined(editor) if sets == 1 else None
    for position in _data_arguments(editor):
        for simpler in _simpler_data(values[position]):
            changed = (*values[:position], simpler, *values[position + 1 :])
            yield Case(program, (Group(sets, changed),))


def inputs_together(editor: CaseEditor) -> Iterator[Case]:
    """What `simplify_inputs` makes of one input set, and some mixes of that, as many sets each.

    The sets are in order, so the first that fails is the simplest.
    """
    values = editor.group.values
    choices = {
        at: list({data.tobytes(): data for data in _simpler_data(values[at])}.values())
        for at in _data_arguments(editor)
    }
    mixed = [at for at in choices if choices[at]][: max(_CHOICES_EACH)]
    most = _CHOICES_EACH.get(len(mixed), 1) - 1
    few = ([data, *(choices[at][:most] if at in mixed else ())] for at, data in enumerate(values))
    sets = [*_plain_inputs(editor), *product(*few)]
    sets += [(*values[:at], data, *values[at + 1 :]) for at in choices for data in choices[at]]
    distinct = {tuple(data.tobytes() for data in each): each for each in sets}.values()
    limit = data_complexity(values)
    ranked = sorted(((data_complexity(each), each) for each in distinct), key=lambda pair: pair[0])
    simpler = [each for rank, each in ranked if rank < limit]
    for start in range(0, len(simpler), _SETS_IN_A_RUN):
        some = simpler[start : start + _SETS_IN_A_RUN]
        joined = tuple(map(np.concatenate, zip(*some, strict=True)))
        yield Case(editor.program, (Group(len(some), joined),))


def order_arguments(editor: CaseEditor) -> Proposals:
    """By their first use."""
    program, (sets, values) = editor.program, editor.group
    used = [*(value for op in program.ops for value in uses(op)), *program.results]
    arguments = [value for value in dict.fromkeys(used) if value in program.arguments]
    inputs = Group(sets, tuple(values[argument.id] for argument in arguments))
    yield Case(assemble(arguments, program.ops, program.results), (inputs,))
