"""Reduction passes that make constants, tables and inputs plain."""

from collections.abc import Iterator

import numpy as np

from difftest.ir.case import Bits, Case, Group
from difftest.triage.surgery import Proposals, Specimen, constant_for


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
                yield specimen.replacing(op, constant_for(op, np.array([splat], np.uint64)))
            for simpler in _simpler_data(data):
                yield specimen.replacing(op, constant_for(op, simpler))


def simplify_inputs(specimen: Specimen) -> Proposals:
    sets, values = specimen.group
    for position, data in enumerate(values):
        for simpler in _simpler_data(data) if sets == 1 else ():
            changed = (*values[:position], simpler, *values[position + 1 :])
            yield Case(specimen.program, (Group(sets, changed),))
