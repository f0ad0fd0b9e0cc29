"""Input sets on which a program is defined."""

from collections.abc import Iterator, Sequence
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest.generate import ratios
from difftest.generate.constraints import (
    ANYTHING,
    argument_constraints,
    direct_constraints,
    element_attributes,
)
from difftest.generate.sampling import interesting, sample, satisfy, soften
from difftest.ir import limits
from difftest.ir.case import Bits, Group
from difftest.ir.program import Op, Program
from difftest.ir.sizes import SizeSource, size_sources
from difftest.reference.evaluate import evaluate

Sizes = dict[SizeSource, int]


class Inputs(NamedTuple):
    groups: tuple[Group, ...]
    dropped: int
    """How many candidate sets were undefined."""
    enough: bool
    """Whether there are as many sets as were asked for, or else all the defined ones."""
    results: tuple[Group, ...] | None = None
    """The reference's for each group, if the search had to compute them."""


def generate_inputs(program: Program, seed: int, sets: int = ratios.SETS) -> tuple[Group, ...]:
    """At least `sets` defined input sets if they can be found, or all if there are few bits.

    There is one group for each choice of run-time sizes, and none if nothing is defined.
    """
    return search_inputs(program, seed, sets).groups


def search_inputs(program: Program, seed: int, sets: int = ratios.SETS) -> Inputs:
    search = _Search(program, seed)
    choices = _choose_sizes(program, seed)
    groups: list[Group] = []
    for done, sizes in enumerate(choices):
        # A group that falls short leaves its share to the later ones.
        missing = max(sets - sum(group.sets for group in groups), sets // len(choices), 1)
        group = search.group(sizes, -(-missing // (len(choices) - done)))
        if group.sets:
            groups.append(group)
    found = sum(group.sets for group in groups)
    enough, arity = found >= (1 if search.exhaustive else sets), len(program.arguments)
    inputs = tuple(Group(group.sets, group.values[:arity]) for group in groups)
    results = tuple(Group(group.sets, group.values[arity:]) for group in groups)
    return Inputs(inputs, search.dropped, enough, None if search.total else results)


def _shapes(program: Program, sizes: Sizes) -> list[tuple[int, ...]]:
    shapes = [value.type.shape for value in program.arguments]
    for (at, axis), size in sizes.items():
        if axis is not None:
            shapes[at] = (*shapes[at][:axis], size, *shapes[at][axis + 1 :])
    return shapes


def _sizes_fit(program: Program, sizes: Sizes) -> bool:
    shapes = _shapes(program, sizes)
    if max(map(prod, shapes)) > limits.MAX_ELEMENTS:
        return False
    values = tuple(
        np.full((1, *shape), sizes.get(SizeSource(at, None), 0), np.uint64)
        for at, shape in enumerate(shapes)
    )
    return bool(evaluate(program, Group(1, values)).results.values)


def _ties(sources: Sequence[SizeSource], first: int, random: Random) -> Iterator[Sizes]:
    """Sizes that are all different, then equal along each axis, then all equal."""
    others = [random.choice(ratios.OTHER_SIZES) for _ in range(len(sources) + limits.MAX_RANK)]
    yield dict(zip(sources, [first, *others], strict=False))
    lead = sources[0].axis
    yield {at: first if at.axis in (lead, None) else others[at.axis or 0] for at in sources}
    yield dict.fromkeys(sources, first)


def _size_candidates(program: Program, random: Random) -> Iterator[Iterator[Sizes]]:
    sources = size_sources(program)
    for size in [random.choice(sizes) for sizes in ratios.RUN_TIME_SIZES]:
        yield _ties(sources, size, random)
    # Some programs need a multiple, a least size, or the size of a static value.
    static = sorted({size for value in program.values() for size in value.type.shape if size > 0})
    for size in [*ratios.DIVISIBLE_SIZES, *static, *(size + 1 for size in static)]:
        yield _ties(sources, size, random)
    for _ in range(ratios.SIZE_GUESSES):
        yield iter([{at: random.choice([1, 2, 3, 4, 6, *static]) for at in sources}])


def _choose_sizes(program: Program, seed: int) -> list[Sizes]:
    if not size_sources(program):
        return [{}]
    chosen: list[Sizes] = []
    tried: set[tuple[int, ...]] = set()
    for candidates in _size_candidates(program, Random(seed)):
        for sizes in candidates:
            if tuple(sizes.values()) not in tried:
                tried.add(tuple(sizes.values()))
                if _sizes_fit(program, sizes):
                    chosen.append(sizes)
                    break
        if len(chosen) == len(ratios.RUN_TIME_SIZES):
            break
    return chosen


def _is_total(op: Op) -> bool:
    """Whether `op` is defined on all values, given run-time sizes that fit."""
    if op.kind.structured or op.kind.uninitialised or -1 in (op.attr("mask") or ()):
        return False
    return not direct_constraints(op)


class _Search:
    """Unless the program is `total`, its groups hold the results after the arguments."""

    def __init__(self, program: Program, seed: int) -> None:
        self.program, self.dropped = program, 0
        self.rng = np.random.default_rng(seed % 2**64)
        self.total = bool(program.arguments) and all(map(_is_total, program.ops))
        self.flagged = any(op.flags for op in program.ops)
        self.exhaustive = True
        self.constraints = argument_constraints(program)
        constants = [bits for value in program.constants().values() for bits in value[:3]]
        bounds = [op.attr(name) for op in program.ops for name in element_attributes(op.kind)]
        near = list(dict.fromkeys(constants + [bound for bound in bounds if bound]))[:8]
        self.pools = [interesting(value.type.element, near) for value in program.arguments]

    def group(self, sizes: Sizes, wanted: int) -> Group:
        shapes = _shapes(self.program, sizes)
        widths = [
            0 if SizeSource(at, None) in sizes else value.type.bits
            for at, value in enumerate(self.program.arguments)
        ]
        bits = sum(width * prod(shape) for width, shape in zip(widths, shapes, strict=True))
        if bits <= ratios.EXHAUSTIVE_BITS:
            return self._defined(_with_sizes(_every_input(shapes, widths, bits), sizes))
        self.exhaustive = False
        found, seen = Group(0, ()), set[bytes]()
        for attempt in range(ratios.INPUT_ROUNDS):
            count = (wanted - found.sets + 2) * 9 // 8 if attempt < 2 else wanted
            if attempt % 2 and attempt > 1 and found.sets > 1:
                fresh = self._crossed(found, count)
            else:
                # Sets of few elements often repeat, and spare ones cost less than a second round.
                few = sum(map(prod, shapes)) <= ratios.FEW_ELEMENTS
                fresh = self._candidates(sizes, count * (1 + few), attempt)
            fresh = _unseen(_with_sizes(fresh, sizes), seen, count)
            if fresh.sets:
                defined = self._defined(fresh)
                self.dropped += fresh.sets - defined.sets
                found = _joined(found, defined)
            if found.sets >= wanted:
                break
        return found

    def _defined(self, group: Group) -> Group:
        if self.total:
            return group
        results, undefined, _ = evaluate(self.program, group)
        group = Group(group.sets, group.values + results.values)
        if not undefined:
            return group
        return group.take([at for at in range(group.sets) if at not in undefined])

    def _candidates(self, sizes: Sizes, sets: int, attempt: int) -> Group:
        shapes, least_size = _shapes(self.program, sizes), min(sizes.values(), default=1)
        values: list[Bits] = []
        types = [argument.type for argument in self.program.arguments]
        for at, (type_, shape) in enumerate(zip(types, shapes, strict=True)):
            bits = sample(self.rng, shape, type_.bits, self.pools[at], sets)
            twin = types.index(type_)
            if twin < at and shapes[twin] == shape:
                bits[5::8] = values[twin][5::8]
            if attempt == 0:
                # All ones, all zeros, and each sign bit alone.
                for row, fill in zip(range(sets // 8), (-1, 0, 1 << type_.bits - 1), strict=False):
                    bits[row] = fill % 2**type_.bits
            elif attempt > 1:
                bits = soften(self.rng, bits, type_.bits)
            # A constraint is inferred, and may be wrong: some late rounds go without.
            constraint = ANYTHING if attempt % 4 == 0 and attempt else self.constraints[at]
            values.append(satisfy(bits, type_.bits, constraint, least_size))
            if self.flagged and self.constraints[at] != ANYTHING:
                # A flag's constraint is more than it needs, and keeps inputs from its very edge.
                values[-1][3::4] = bits[3::4]
        return Group(sets, tuple(values))

    def _crossed(self, found: Group, sets: int) -> Group:
        """Each element comes from some defined set, which keeps elementwise ops defined."""
        parents: dict[tuple[int, ...], NDArray[np.int64]] = {}
        inputs = found.values[: len(self.program.arguments)]
        for value in inputs:
            shape = value.shape[1:]
            parents.setdefault(shape, self.rng.integers(found.sets, size=(sets, *shape)))
        mixed = (np.take_along_axis(value, parents[value.shape[1:]], 0) for value in inputs)
        return Group(sets, tuple(mixed))


def _every_input(shapes: Sequence[tuple[int, ...]], widths: Sequence[int], bits: int) -> Group:
    counter, values = np.arange(2**bits, dtype=np.uint64)[:, None], []
    for shape, width in zip(shapes, widths, strict=True):
        elements = counter >> np.arange(prod(shape), dtype=np.uint64) * np.uint64(width)
        values.append((elements % np.uint64(2**width)).reshape(2**bits, *shape))
        counter = counter >> np.uint64(width * prod(shape))
    return Group(2**bits, tuple(values))


def _with_sizes(group: Group, sizes: Sizes) -> Group:
    for source, size in sizes.items():
        if source.axis is None:
            group.values[source.argument][:] = size
    return group


def _unseen(group: Group, seen: set[bytes], most: int) -> Group:
    """The first sets that are not in `seen`, and now are."""
    rows = np.concatenate([value.reshape(group.sets, -1) for value in group.values], axis=1)
    kept: list[int] = []
    for at, row in enumerate(rows.view(f"V{rows[0].nbytes}").ravel().tolist()):
        if row not in seen:
            seen.add(row)
            kept.append(at)
            if len(kept) == most:
                break
    return group.take(kept) if len(kept) < group.sets else group


def _joined(found: Group, fresh: Group) -> Group:
    """The results of one group must agree in their sizes."""
    if not (found.sets and fresh.sets):
        return found if found.sets else fresh
    pairs = list(zip(found.values, fresh.values, strict=True))
    if any(old.shape[1:] != new.shape[1:] for old, new in pairs):
        return found
    return Group(found.sets + fresh.sets, tuple(map(np.concatenate, pairs)))
