"""Runs ops and regions on many input sets at once, and keeps count of the steps."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from difftest.ir import limits
from difftest.ir.ops import vector
from difftest.ir.ops.nests import extents, nest_of
from difftest.ir.program import Op, Program, Region, Value, captured, walk
from difftest.ir.sizes import computes_size, size_values
from difftest.ir.types import DYNAMIC, Type
from difftest.reference import sharing
from difftest.reference.heap import Heap, State
from difftest.reference.values import (
    MEANINGS,
    Limit,
    Mask,
    OpCall,
    Rows,
    Sample,
    SizeError,
    UnevenSizeError,
)

_ELEMENTS_A_STEP = 256
_MOST_STEPS = ContextVar("most_steps", default=limits.MAX_STEPS)

Watch = Callable[[Region, dict[Value, Sample]], None]
"""Is shown a region's values each time that it has run."""


class Undefined(NamedTuple):
    op: int | None
    """The op at fault, in the order of `walk`. For a poison result, the op that made poison."""
    cause: str


class _Plan(NamedTuple):
    """What is worked out once for a region, however often it runs."""

    region: Region
    captured: list[Value]
    steps: int
    constants: list[Op]
    working: list[tuple[Op, bool]]
    """Each other op, and whether it can give poison that no operand has."""


def _elements(op: Op) -> int:
    if op.kind.nest:
        return abs(prod(extents(nest_of(op), [value.type.shape for value in op.operands])))
    return sum([value.type.count for value in op.results or op.operands])


def steps_of(region: Region) -> int:
    """One for the turn, one for each op, and more for large values."""
    elements = sum(map(_elements, region.ops))
    return 1 + len(region.ops) + elements // _ELEMENTS_A_STEP


@contextmanager
def step_limit(most: int) -> Iterator[None]:
    """Drop input sets after fewer steps than usual, for when many loops may never end."""
    token = _MOST_STEPS.set(min(most, limits.MAX_STEPS))
    try:
        yield
    finally:
        _MOST_STEPS.reset(token)


def _makes_poison(op: Op) -> bool:
    kind = op.kind
    reads = kind.uninitialised or kind.reads_memory or kind.gathers or kind.transfers
    return reads or kind.shifts or kind is vector.SHUFFLE or bool(op.flags)


class Run:
    """What all the frames of one evaluation share."""

    def __init__(self, program: Program, sets: int, sizes: Container[Value] | None = None) -> None:
        self.program = program
        self.sizes = size_values(program) if sizes is None else sizes
        self.defined = np.ones(sets, bool)
        self._steps, self._all_steps = np.zeros(sets, np.int64), 0
        self._uncounted: list[tuple[Rows, int]] = []
        self.undefined: dict[int, Undefined] = {}
        self.path: list[Op] = []
        """The op that is being evaluated, after those that hold it."""
        self.outermost: Op | None = None
        self.first_poison: dict[tuple[int, int], Op] = {}
        """By an outermost op's identity and an input set, the first op in it that made poison."""
        self.lent: list[tuple[set[Value], Rows, Rows]] = []
        """For each buffer of a tensor: the tensors that may share it, its owners and its cells."""
        self.most_steps = _MOST_STEPS.get()
        self.watch: Watch | None = None
        self._plans: dict[int, _Plan] = {}

    @cached_property
    def heap(self) -> Heap:
        return Heap(len(self.defined))

    @cached_property
    def indices(self) -> dict[int, int]:
        return {id(op): index for index, op in enumerate(walk(self.program.ops))}

    def place(self) -> int | None:
        """A meaning may run ops of its own making, which stand where it does."""
        return next(
            (self.indices[id(op)] for op in self.path[::-1] if id(op) in self.indices), None
        )

    def take_steps(self, owners: Rows, steps: int) -> Mask | None:
        """The rows that are now over the limit, if any.

        No set can be before all the turns together are, so until then none needs its own count.
        """
        self._all_steps += steps
        self._uncounted.append((owners, steps))
        if self._all_steps <= self.most_steps:
            return None
        while self._uncounted:
            sets, taken = self._uncounted.pop()
            self._steps[sets] += taken
        spent = self._steps[owners] > self.most_steps
        return spent if np.count_nonzero(spent) else None

    def plan(self, region: Region) -> _Plan:
        if id(region) not in self._plans:
            constants = [op for op in region.ops if op.kind.constant]
            working = [
                (op, _makes_poison(op) and id(op) in self.indices)
                for op in region.ops
                if not op.kind.constant
            ]
            plan = _Plan(region, captured(region), steps_of(region), constants, working)
            self._plans[id(region)] = plan
        return self._plans[id(region)]

    @cached_property
    def returned(self) -> set[Value]:
        return sharing.yielded_tensors(self.program)

    @cached_property
    def families(self) -> dict[Value, set[Value]]:
        return sharing.families(self.program)


class Frame:
    """The values of one turn of a region, or of the function."""

    def __init__(self, run: Run, owners: Rows, samples: dict[Value, Sample]) -> None:
        self._run, self.owners, self.samples = run, owners, samples
        self._entered: dict[int, tuple[Rows, Rows, dict[Value, Sample]]] = {}
        """By region: the rows that it last ran on, their owners, and its captures and constants."""

    @property
    def heap(self) -> Heap:
        return self._run.heap

    def values(self, wanted: Sequence[Value]) -> list[Sample]:
        return [self.samples[value] for value in wanted]

    def lend(self, tensor: Value, cells: Rows) -> None:
        self._run.lent.append((self._run.families.get(tensor, set()), self.owners, cells))

    def _take_back(self, op: Op) -> None:
        """Bufferisation counts a tensor as read where it is lent, and may then reuse its buffer."""
        run, waiting = self._run, []
        for family, owners, cells in run.lent:
            here = np.isin(owners, self.owners) & (not family.isdisjoint(op.results))
            if here.any():
                run.heap.restrict(cells[here], State.TAKEN_BACK)
            if not here.all():
                waiting.append((family, owners[~here], cells[~here]))
        run.lent = waiting

    def is_size(self, value: Value) -> bool:
        return value in self._run.sizes

    def may_be_returned(self, tensor: Value) -> bool:
        return tensor in self._run.returned

    def forbid(self, rows: Mask, cause: str) -> None:
        run, sets = self._run, self.owners[rows]
        fresh = sets[run.defined[sets]].tolist()
        run.undefined.update(dict.fromkeys(fresh, Undefined(run.place(), cause)))
        run.defined[sets] = False

    @property
    def undefined_sets(self) -> int:
        return len(self._run.undefined)

    def still_defined(self, rows: Rows) -> Mask:
        defined: Mask = self._run.defined[self.owners[rows]]
        return defined

    def run(self, region: Region, arguments: Sequence[Sample], rows: Rows) -> list[Sample]:
        run, plan, entered = self._run, self._run.plan(region), self._entered.get(id(region))
        if entered is None or entered[0] is not rows:
            taken = {value: self.samples[value].take(rows) for value in plan.captured}
            entered = self._entered[id(region)] = rows, self.owners[rows], taken
            for op in plan.constants:
                Frame(run, entered[1], taken).apply(op)
        owners, samples = entered[1], entered[2].copy()
        samples.update(zip(region.arguments, arguments, strict=True))
        inner, stack_top = Frame(run, owners, samples), run.heap.stack_top
        if (spent := run.take_steps(owners, plan.steps)) is not None:
            inner.forbid(spent, Limit(f"it is over the limit of {run.most_steps} steps"))
        try:
            for op, makes_poison in plan.working:
                inner.apply(op)
                if makes_poison and op.results and samples[op.results[0]].has_poison:
                    inner._note_poison(op)
        except SizeError as error:
            if np.count_nonzero(run.defined[np.unique(owners)]) < np.count_nonzero(run.defined):
                raise UnevenSizeError(str(error)) from None
            raise
        run.heap.pop_stack(stack_top)
        if run.watch:
            run.watch(region, samples)
        return [*map(samples.__getitem__, region.results)]

    def _note_poison(self, op: Op) -> None:
        made = self.samples[op.result].poisoned()
        for operand in op.operands:
            made = made & ~self.samples[operand].poisoned()
        for at in set(self.owners[made].tolist()):
            self._run.first_poison.setdefault((id(self._run.outermost), at), op)

    def apply(self, op: Op, given: Sequence[Sample] | None = None) -> None:
        """The operands' samples are this frame's, unless they are `given`."""
        kind, used, made, _ = op
        run, sets, samples = self._run, len(self.owners), self.samples
        operands = given or [*map(samples.__getitem__, used)]
        run.path.append(op)
        if kind.arity > 1 and kind.elementwise and not made[0].type.is_static:
            dynamic = zip(used, operands, strict=True)
            if len({sample.shape for value, sample in dynamic if not value.type.is_static}) > 1:
                raise SizeError("the operands' run-time sizes differ")
        if kind.sizes:
            for size in kind.sizes(op):
                _require_even(samples[size])
        results = MEANINGS[kind](OpCall(op, operands, sets, self))
        if (kind.moves or kind.views) and made[0].type.shape:
            _require_shape(made[0].type, results[0])
        if len(made) == 1:
            (samples[made[0]],) = results
        else:
            samples.update(zip(made, results, strict=True))
        if run.sizes and sets and (kind.isolated or (computes_size(op) and op.result in run.sizes)):
            self._check_size_arithmetic(op)
        if run.lent and sharing.may_overwrite(op):
            self._take_back(op)
        run.path.pop()

    def _check_size_arithmetic(self, op: Op) -> None:
        """Kernels compute sizes in 32 bits, which must give what 64 would."""
        for value in filter(self._run.sizes.__contains__, (*op.operands, *op.results)):
            _require_even(self.samples[value])
            may_be_negative = value not in self._run.program.arguments and not op.kind.divides
            number = self.samples[value].bits.astype(np.int64)[0]
            if not -(2**31) * may_be_negative <= number < 2**31:
                raise SizeError(f"a size is computed from {number}, which is out of range")


def _require_shape(type_: Type, result: Sample) -> None:
    if (shape := result.shape) != type_.shape:
        if any(n not in (DYNAMIC, size) for n, size in zip(type_.shape, shape, strict=True)):
            raise SizeError(f"the run-time sizes do not give {type_}")
        if prod(shape) > limits.MAX_ELEMENTS:
            most = limits.MAX_ELEMENTS
            raise SizeError(Limit(f"the result is over the limit of {most} elements"))


def _require_even(size: Sample) -> None:
    if any(len(set(array.tolist())) > 1 for array in size):
        raise UnevenSizeError("a run-time size differs from one element to the next")
