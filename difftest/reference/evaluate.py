"""Evaluates programs, and says on which input sets they are undefined."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.case import Case, Group
from difftest.ir.program import Op, Program, Region, Value, captured, uses
from difftest.ir.sizes import SIZE_ARITHMETIC, size_values
from difftest.ir.types import DYNAMIC
from difftest.reference import (  # noqa: F401 (they register the meanings)
    arith,
    control,
    layouts,
    nests,
    products,
    shapes,
    tosa,
    tosa_layers,
    tosa_layout,
)
from difftest.reference.values import MEANINGS, Mask, OpCall, Rows, Sample, SizeError


class Undefined(NamedTuple):
    op: int | None
    """The outermost op at fault. For a poison result, the first op that made poison."""
    cause: str


class Evaluation(NamedTuple):
    results: Group
    """Meaningless for the undefined sets, and empty if the run-time sizes are undefined."""
    undefined: dict[int, Undefined]
    """By input set."""
    samples: dict[Value, Sample]


@dataclass
class _Run:
    """What all the scopes of one evaluation share."""

    steps: NDArray[np.int64]
    """By input set."""
    sizes: Container[Value] = ()
    arguments: int = 0
    index: int = 0
    """The outermost op that is being evaluated."""
    undefined: dict[int, Undefined] = field(default_factory=dict)


class _Scope:
    def __init__(self, run: _Run, owners: Rows, samples: dict[Value, Sample]) -> None:
        self._run, self._owners, self.samples = run, owners, samples

    def forbid(self, rows: Mask, cause: str) -> None:
        for at in np.unique(self._owners[rows]).tolist():
            self._run.undefined.setdefault(at, Undefined(self._run.index, cause))

    def still_defined(self, rows: Rows) -> Mask:
        return ~np.isin(self._owners[rows], list(self._run.undefined))

    def run(self, region: Region, arguments: Sequence[Sample], rows: Rows) -> list[Sample]:
        samples = {value: self.samples[value].take(rows) for value in captured(region)}
        samples.update(zip(region.arguments, arguments, strict=True))
        inner, steps = _Scope(self._run, self._owners[rows], samples), self._run.steps
        steps[inner._owners] += len(region.ops) + 1
        if (spent := steps[inner._owners] > limits.MAX_STEPS).any():
            inner.forbid(spent, f"it is over the limit of {limits.MAX_STEPS} steps")
        for op in region.ops:
            inner.evaluate(op)
        return [samples[value] for value in region.results]

    def evaluate(self, op: Op) -> None:
        self.apply(op, [self.samples[value] for value in op.operands])

    def apply(self, op: Op, operands: Sequence[Sample]) -> None:
        sets = len(self._owners)
        if op.kind.elementwise and op.kind.arity > 1:
            dynamic = zip(op.operands, operands, strict=True)
            if len({sample.shape for value, sample in dynamic if not value.type.is_static}) > 1:
                raise SizeError("the operands' run-time sizes differ")
        results = MEANINGS[op.kind](OpCall(op, operands, sets, self))
        if op.kind.moves:
            sizes = zip(op.type.shape, results[0].shape, strict=True)
            if any(declared not in (DYNAMIC, size) for declared, size in sizes):
                raise SizeError(f"the run-time sizes do not give {op.type}")
            if results[0].bits.size > sets * limits.MAX_ELEMENTS:
                raise SizeError(f"the result is over the limit of {limits.MAX_ELEMENTS} elements")
        self.samples.update(zip(op.results, results, strict=True))
        if op.kind in SIZE_ARITHMETIC and op.result in self._run.sizes and sets:
            _check_size_arithmetic(op, self.samples, self._run.arguments)


def apply(op: Op, operands: Sequence[Sample], sets: int) -> tuple[list[Sample], Mask]:
    """One op's results, and the input sets that it makes undefined. Raises SizeError.

    `operands` has a sample for each value that it `uses`.
    """
    run = _Run(np.zeros(sets, np.int64))
    scope = _Scope(run, np.arange(sets), dict(zip(uses(op), operands, strict=True)))
    scope.apply(op, operands[: len(op.operands)])
    undefined = np.zeros(sets, bool)
    undefined[list(run.undefined)] = True
    return [scope.samples[value] for value in op.results], undefined


def _poison_origin(program: Program, samples: dict[Value, Sample], result: Value, at: int) -> int:
    """Follow a result's poison back to an op whose operands have none."""
    makers = {value: index for index, op in enumerate(program.ops) for value in op.results}
    while True:
        operands = uses(program.ops[makers[result]])
        earlier = next((value for value in operands if samples[value].poison[at].any()), None)
        if earlier is None:
            return makers[result]
        result = earlier


def _check_size_arithmetic(op: Op, samples: dict[Value, Sample], arguments: int) -> None:
    """Kernels compute sizes in 32 bits, which must give what 64 would."""
    for value in (*op.operands, op.result):
        may_be_negative = value.id >= arguments and not op.kind.divides
        number = samples[value].bits.astype(np.int64)[0]
        if not -(2**31) * may_be_negative <= number < 2**31:
            raise SizeError(f"a size is computed from {number}, which is out of range")


def evaluate(program: Program, group: Group) -> Evaluation:
    samples = dict(zip(program.arguments, map(Sample.clean, group.values), strict=True))
    run = _Run(np.zeros(group.sets, np.int64), size_values(program), len(program.arguments))
    scope, undefined = _Scope(run, np.arange(group.sets), samples), run.undefined
    for index, op in enumerate(program.ops):
        run.index = index
        try:
            scope.evaluate(op)
        except SizeError as error:
            everywhere = dict.fromkeys(range(group.sets), Undefined(index, str(error)))
            return Evaluation(Group(group.sets, ()), everywhere | undefined, samples)
    for result in program.results:
        poisoned = samples[result].poison.reshape(group.sets, -1).any(axis=1)
        for at in set(np.flatnonzero(poisoned).tolist()) - undefined.keys():
            origin = _poison_origin(program, samples, result, at)
            what = "an unspecified element" if program.ops[origin].kind.uninitialised else "poison"
            undefined[at] = Undefined(origin, f"it gives {what}, which reaches a result")
    values = tuple(np.ascontiguousarray(samples[result].bits) for result in program.results)
    return Evaluation(Group(group.sets, values), undefined, samples)


def keep_defined(case: Case) -> Case:
    """The case without the input sets that make it undefined. It may have none left."""
    groups = []
    for group in case.inputs:
        undefined = evaluate(case.program, group).undefined
        if len(undefined) < group.sets:
            groups.append(group.take([at for at in range(group.sets) if at not in undefined]))
    return Case(case.program, tuple(groups))
