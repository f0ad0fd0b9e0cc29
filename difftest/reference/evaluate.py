"""Evaluates programs, and says on which input sets they are undefined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difftest.ir.case import Case, Group
from difftest.ir.program import Op, Program, Value, uses
from difftest.reference import (  # noqa: F401 (they register the meanings)
    affine,
    arith,
    control,
    forall,
    layouts,
    masks,
    memory,
    nests,
    products,
    shapes,
    tosa,
    tosa_layers,
    tosa_layout,
)
from difftest.reference.scope import Frame, Run, Undefined, Watch
from difftest.reference.values import (
    BadResult,
    Limit,
    Mask,
    Sample,
    SizeError,
    UnevenSizeError,
    Unwritten,
    every_row,
)

__all__ = ["Evaluation", "Steps", "Undefined", "apply", "evaluate", "keep_defined"]


class Evaluation(NamedTuple):
    results: Group
    """Meaningless for the undefined sets, and empty if the run-time sizes are undefined."""
    undefined: dict[int, Undefined]
    """By input set."""
    samples: dict[Value, Sample]
    """Of the values outside any region. A memref's holds the addresses of its elements."""


class Steps:
    """Evaluates `ops` in turn, into `samples`. It checks no arithmetic on sizes."""

    def __init__(
        self, ops: Sequence[Op], results: Sequence[Value], samples: dict[Value, Sample], sets: int
    ) -> None:
        run = Run(Program((), tuple(ops), tuple(results)), sets, sizes=())
        self.defined = run.defined
        """The input sets on which no op has been undefined so far."""
        self._frame = Frame(run, every_row(sets), samples)

    def apply(self, op: Op) -> None:
        """Raises SizeError."""
        self._frame.apply(op)


def apply(op: Op, operands: Sequence[Sample], sets: int) -> tuple[list[Sample], Mask]:
    """One op's results, and the input sets that it makes undefined. Raises SizeError.

    `operands` has a sample for each value that it `uses`.
    """
    samples = dict(zip(uses(op), operands, strict=True))
    steps = Steps([op], op.results, samples, sets)
    steps._frame.apply(op, operands[: len(op.operands)])
    return [samples[value] for value in op.results], ~steps.defined


def _poison_origins(
    run: Run, samples: dict[Value, Sample], value: Value, sets: set[int]
) -> dict[int, Undefined]:
    """Follow the value's poison in each of these sets back to an op whose operands have none."""
    makers = {result: op for op in run.program.ops for result in op.results}
    origins, waiting = dict[int, Undefined](), [(makers[value], sets)]
    while waiting:
        op, sets = waiting.pop()
        inside = {at for at in sets if (id(op), at) in run.first_poison}
        origins |= {at: _poison_of(run, run.first_poison[id(op), at]) for at in inside}
        sets -= inside
        for operand in uses(op):
            if inherited := sets & _poisoned_sets(samples[operand]):
                waiting.append((makers[operand], inherited))
                sets -= inherited
        origins |= dict.fromkeys(sets, _poison_of(run, op))
    return origins


def _poisoned_sets(sample: Sample) -> set[int]:
    return set(sample.poisoned().nonzero()[0].tolist()) if sample.has_poison else set()


def _poison_of(run: Run, op: Op) -> Undefined:
    reads = any(value.type.container == "memref" for value in op.operands)
    what = "an unspecified element" if op.kind.uninitialised else "poison"
    cause = f"it gives {'poison or an element never written' if reads else what}"
    typed = Unwritten if reads or op.kind.uninitialised else BadResult
    return Undefined(run.indices[id(op)], typed(f"{cause}, which reaches a result"))


def _one_by_one(program: Program, group: Group) -> Evaluation:
    each = [evaluate(program, group.take([at])) for at in range(group.sets)]
    undefined = {at: alone.undefined[0] for at, alone in enumerate(each) if alone.undefined}
    model = next((alone for alone in each if not alone.undefined), None)
    if model is None:
        return Evaluation(Group(group.sets, ()), undefined, {})
    for at, alone in enumerate(each):
        if at in undefined or any(
            alone.samples[value].shape != model.samples[value].shape for value in program.results
        ):
            undefined.setdefault(at, Undefined(None, "a result's size differs among input sets"))
            each[at] = model
    samples = {
        value: Sample(*map(np.concatenate, zip(*(a.samples[value] for a in each), strict=True)))
        for value, sample in model.samples.items()
        if all(alone.samples[value].shape == sample.shape for alone in each)
    }
    values = tuple(samples[result].bits for result in program.results)
    return Evaluation(Group(group.sets, values), undefined, samples)


def evaluate(program: Program, group: Group, watch: Watch | None = None) -> Evaluation:
    samples = dict(zip(program.arguments, map(Sample.clean, group.values), strict=True))
    run = Run(program, group.sets)
    run.watch = watch
    frame, undefined = Frame(run, every_row(group.sets), samples), run.undefined
    try:
        for op in program.ops:
            run.outermost = op
            frame.apply(op)
    except SizeError as error:
        if isinstance(error, UnevenSizeError) and group.sets > 1:
            return _one_by_one(program, group)
        cause = Limit(error) if isinstance(error, UnevenSizeError) else error.args[0]
        everywhere = dict.fromkeys(range(group.sets), Undefined(run.place(), cause))
        return Evaluation(Group(group.sets, ()), everywhere | undefined, samples)
    for result in program.results:
        if sets := _poisoned_sets(samples[result]) - undefined.keys():
            undefined |= sorted(_poison_origins(run, samples, result, sets).items())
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
