"""Edits a case, for the reduction passes. An edit reaches ops at any depth."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np

from difftest.ir.case import Bits, Case, Group, regroup
from difftest.ir.edit import assemble, live_ops
from difftest.ir.ops import arith
from difftest.ir.program import Op, Program, Region, Value, attrs, captured, walk
from difftest.ir.sizes import size_sources
from difftest.ir.verify import VerifyError, verify_program
from difftest.reduce.trace import Trace
from difftest.reference.evaluate import keep_defined
from difftest.reference.scope import step_limit

Proposals = Iterator[Case | None]

_SPARE_STEPS = 200


def every_value(program: Program) -> list[Value]:
    """With those in regions, in order of definition."""
    values = list(program.arguments)
    for op in walk(program.ops):
        values += [*op.results, *(value for region in op.regions for value in region.arguments)]
    return sorted(values)


def is_buffer(value: Value) -> bool:
    return value.type.container == "memref"


def bounds_of(op: Op) -> tuple[Value, ...]:
    """The operands of a loop that it does not carry."""
    return op.operands[: max(len(op.operands) - len(op.results), 0)] if op.kind.loops else ()


def spliced(
    ops: Iterable[Op],
    change: Callable[[Op], Sequence[Op] | None],
    rename: Callable[[Value], Value] = lambda value: value,
) -> tuple[Op, ...]:
    """Each op gives way to those that `change` returns for it, and each use is renamed."""

    def inside(region: Region) -> Region:
        results = tuple(map(rename, region.results))
        return Region(region.arguments, spliced(region.ops, change, rename), results)

    done = []
    for old in ops:
        for op in [old] if (new := change(old)) is None else new:
            if op.kind.regions:
                op = op.with_attrs(regions=tuple(map(inside, op.regions)))
            done.append(op._replace(operands=tuple(map(rename, op.operands))))
    return tuple(done)


class CaseEditor:
    """Makes edited copies of a case that has one group of input sets."""

    def __init__(self, case: Case) -> None:
        self.case, self.program = case, case.program
        (self.group,) = case.inputs
        self.ops = list(walk(self.program.ops))

    @cached_property
    def trace(self) -> Trace:
        return Trace(self.program, self.group)

    @cached_property
    def values(self) -> list[Value]:
        return every_value(self.program)

    @cached_property
    def _given(self) -> dict[Value, Bits]:
        return dict(zip(self.program.arguments, self.group.values, strict=True))

    def bits(self, value: Value) -> Bits:
        """What it is on each input set. A value in a region is taken from the first turn."""
        if value in self._given:
            return self._given[value]
        seen = self.trace.outside.get(value)
        return self.trace.rows(value)[:1].repeat(self.group.sets, 0) if seen is None else seen

    def step_limit(self) -> AbstractContextManager[None]:
        """Many edits make a loop endless, and the usual limit is slow to reach."""
        return step_limit(2 * self.trace.steps + _SPARE_STEPS)

    def defined(self, edited: Case) -> Case:
        """Without the input sets that make it undefined. It may have none left."""
        with self.step_limit():
            return keep_defined(edited)

    def edited(self, ops: Sequence[Op], results: Iterable[Value] | None = None) -> Case:
        """A case of these ops. Any value that they use and do not make becomes an argument."""
        returned = tuple(dict.fromkeys(self.program.results if results is None else results))
        live = live_ops(ops, returned)
        arguments = sorted(captured(Region((), tuple(live), returned)))
        values = tuple(np.ascontiguousarray(self.bits(value)) for value in arguments)
        return Case(assemble(arguments, live, returned), (Group(self.group.sets, values),))

    def without(self, dropped: Iterable[Op], results: Iterable[Value] | None = None) -> Case:
        """A buffer cannot be an argument, so the ops that use one go with it."""
        gone, lost = set(map(id, dropped)), set(filter(is_buffer, self.program.arguments))
        for op in self.ops:
            if id(op) in gone or not lost.isdisjoint(op.operands):
                gone.add(id(op))
                lost.update(filter(is_buffer, op.results))
        ops = spliced(self.program.ops, lambda op: () if id(op) in gone else None)
        return self.edited(ops, results)

    def replacing(
        self, old: Op | None, *new: Op, renamed: Mapping[Value, Value] | None = None
    ) -> Case:
        def rename(value: Value) -> Value:
            return renamed.get(value, value) if renamed else value

        ops = spliced(self.program.ops, lambda op: new if op is old else None, rename)
        return self.edited(ops, map(rename, self.program.results))

    def forwarding(self, old: Value, new: Value) -> Case:
        return self.replacing(None, renamed={old: new})

    def bodies(self) -> Iterator["CaseEditor"]:
        """Each region that ran as a program of its own, with an input set for each turn."""
        constants = {op.result: op for op in self.ops if op.kind.constant}
        for region in (region for op in self.ops for region in op.regions):
            if turns := self.trace.turns(region):
                yield _BodyEditor(region, constants, turns, self.trace)


class _BodyEditor(CaseEditor):
    """Its program need not be valid, since it may take buffers. Only edits of it are for use."""

    def __init__(
        self, region: Region, constants: Mapping[Value, Op], turns: dict[Value, Bits], trace: Trace
    ) -> None:
        taken = [constants[value] for value in captured(region) if value in constants]
        ops = (*taken, *(op for op in region.ops if not op.kind.reads_point))
        stored = [op.operands[0] for op in ops if op.operands and not op.results]
        results = tuple(value for value in (*region.results, *stored) if not is_buffer(value))
        arguments = tuple(captured(Region((), ops, results)))
        sets = len(next(iter(turns.values())))
        self.trace, values = trace.within(turns), tuple(turns[value] for value in arguments)
        super().__init__(Case(Program(arguments, ops, results), (Group(sets, values),)))

    def edited(self, ops: Sequence[Op], results: Iterable[Value] | None = None) -> Case:
        """Turns may differ in a run-time size."""
        program, (group,) = case = super().edited(ops, results)
        if not (is_valid(case) and size_sources(program)):
            return case
        return Case(program, regroup(program, (group.take([at]) for at in range(group.sets))))


def is_valid(case: Case) -> bool:
    try:
        verify_program(case.program)
    except VerifyError:
        return False
    return True


def runnable(case: Case) -> Case | None:
    """The case on its defined input sets, if it is valid and has any."""
    if not is_valid(case):
        return None
    defined = keep_defined(case)
    return defined if defined.inputs else None


def constant_for(op: Op, elements: Bits) -> Op:
    value = elements.ravel().tolist()
    return Op(
        arith.CONSTANT,
        (),
        op.results,
        attrs(value=tuple(value[: 1 if len(set(value)) == 1 else None])),
    )
