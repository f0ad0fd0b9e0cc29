"""Evaluates programs, and says on which input sets they are undefined."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from difftest.ir import limits
from difftest.ir.case import Case, Group
from difftest.ir.program import Op, Program, Value
from difftest.ir.sizes import SIZE_ARITHMETIC, size_values
from difftest.ir.types import DYNAMIC
from difftest.reference import arith, shapes, tosa  # noqa: F401 (they register the meanings)
from difftest.reference.values import MEANINGS, Mask, OpCall, Sample, SizeError


class Undefined(NamedTuple):
    op: int | None
    """The op at fault. For a poison result, the first op that made poison."""
    cause: str


class Evaluation(NamedTuple):
    results: Group
    """Meaningless for the undefined sets, and empty if the run-time sizes are undefined."""
    undefined: dict[int, Undefined]
    """By input set."""
    samples: dict[Value, Sample]


def apply(
    op: Op, operands: Sequence[Sample], sets: int
) -> tuple[Sequence[Sample], list[tuple[Mask, str]]]:
    """One op's results, and the input sets that it makes undefined. Raises SizeError."""
    if op.kind.elementwise and op.kind.arity > 1:
        dynamic = zip(op.operands, operands, strict=True)
        if len({sample.shape for value, sample in dynamic if not value.type.is_static}) > 1:
            raise SizeError("the operands' run-time sizes differ")
    call = OpCall(op, operands, sets)
    results = MEANINGS[op.kind](call)
    if op.kind.moves:
        sizes = zip(op.type.shape, results[0].shape, strict=True)
        if any(declared not in (DYNAMIC, size) for declared, size in sizes):
            raise SizeError(f"the run-time sizes do not give {op.type}")
        if results[0].bits.size > sets * limits.MAX_ELEMENTS:
            raise SizeError(f"the result is over the limit of {limits.MAX_ELEMENTS} elements")
    return results, call.undefined


def _poison_origin(program: Program, samples: dict[Value, Sample], result: Value, at: int) -> int:
    """Follow a result's poison back to an op whose operands have none."""
    makers = {value: index for index, op in enumerate(program.ops) for value in op.results}
    while True:
        operands = program.ops[makers[result]].operands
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
    undefined: dict[int, Undefined] = {}
    sizes = size_values(program)
    for index, op in enumerate(program.ops):
        try:
            results, faults = apply(op, [samples[value] for value in op.operands], group.sets)
            samples.update(zip(op.results, results, strict=True))
            if op.kind in SIZE_ARITHMETIC and op.result in sizes and group.sets:
                _check_size_arithmetic(op, samples, len(program.arguments))
        except SizeError as error:
            everywhere = dict.fromkeys(range(group.sets), Undefined(index, str(error)))
            return Evaluation(Group(group.sets, ()), everywhere | undefined, samples)
        for sets, cause in faults:
            for at in np.flatnonzero(sets).tolist():
                undefined.setdefault(at, Undefined(index, cause))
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
