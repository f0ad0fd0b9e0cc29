"""Runs each new step on a few input sets, and rejects one that is undefined or constant."""

from collections.abc import Sequence
from itertools import filterfalse
from weakref import proxy

import numpy as np

from difftest.generate import ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.constraints import argument_constraints
from difftest.generate.sampling import interesting, sample, satisfy
from difftest.generate.type_picker import Rejected
from difftest.ir.program import Op, Program, Value
from difftest.ir.sizes import size_values
from difftest.ir.types import DYNAMIC
from difftest.reference.evaluate import Steps
from difftest.reference.values import Mask, Sample, SizeError


def _enough(defined: Mask) -> bool:
    return bool(np.count_nonzero(defined) >= ratios.LEAST_DEFINED_SETS)


class StepCheck:
    def __init__(self, build: ProgramBuilder, seed: int, flag_rate: float) -> None:
        # The builder holds this, and a cycle would keep every sample until the next collection.
        self._build: ProgramBuilder = proxy(build)
        self._flag_rate = flag_rate
        self._rng = np.random.default_rng(seed)
        self._samples: dict[Value, Sample] = {}
        self._defined = np.ones(ratios.CHECK_SETS, bool)
        self._evaluated = 0
        build.observe = self._observe

    def _observe(self, value: Value) -> Sample:
        """The value may belong to the step that is being made."""
        if self._build.in_region:
            raise Rejected
        pending = self._build.ops[self._evaluated :]
        self._sample_arguments(pending)
        steps = Steps(pending, [value], self._samples, ratios.CHECK_SETS)
        try:
            for op in pending:
                if not self._samples.keys() >= {*op.results}:
                    steps.apply(op)
        except SizeError:
            raise Rejected from None
        return self._samples[value]

    def varies(self, value: Value) -> bool:
        bits = self._samples[value].bits
        return bool(np.count_nonzero(bits != bits[0]))

    def accept(self, subject: Value, results: Sequence[Value], *, may_collapse: bool) -> None:
        """Evaluate the ops added since the last call, and give them the flags that hold.

        Raises Rejected if they are too often undefined, or make a constant of `subject`.
        """
        ops = self._build.ops
        hoped = [self._with_flags(op) for op in ops[self._evaluated :]]
        self._sample_arguments(hoped)
        steps = Steps(hoped, results, self._samples, ratios.CHECK_SETS)
        defined = steps.defined
        defined &= self._defined
        try:
            for at, flagged in enumerate(hoped, self._evaluated):
                if flagged is not ops[at] and self._flags_hold(steps, flagged):
                    ops[at] = flagged
                else:
                    steps.apply(ops[at])
        except SizeError:
            raise Rejected from None
        for result in results:
            if self._samples[result].has_poison:
                defined &= ~self._samples[result].poisoned()
        if not _enough(defined):
            raise Rejected
        collapsed = not all(map(self.varies, results)) and self.varies(subject)
        if collapsed and not (may_collapse or self._build.choose.chance(ratios.KEEP_COLLAPSED)):
            raise Rejected
        self._defined, self._evaluated = defined, len(ops)

    def _sample_arguments(self, ops: Sequence[Op]) -> None:
        new = tuple(filterfalse(self._samples.__contains__, self._build.arguments))
        if not new:
            return
        step = Program(new, tuple(ops), ())
        sizes, near = size_values(step), [value[0] for value in step.constants().values()]
        for argument, constraint in zip(new, argument_constraints(step), strict=True):
            type_ = argument.type
            shape = tuple([ratios.CHECK_SIZE if size == DYNAMIC else size for size in type_.shape])
            pool = interesting(type_.element, near)
            bits = sample(self._rng, shape, type_.bits, pool, ratios.CHECK_SETS)
            if argument in sizes:
                bits[:] = ratios.CHECK_SIZE
            bits = satisfy(bits, type_.bits, constraint, ratios.CHECK_SIZE)
            self._samples[argument] = Sample.clean(bits)

    def _with_flags(self, op: Op) -> Op:
        choose, flags = self._build.choose, op.kind.flags
        if flags and self._flag_rate and choose.chance(self._flag_rate):
            return op.with_attrs(flags=choose.pick([*((flag,) for flag in flags), flags]))
        return op

    def _flags_hold(self, steps: Steps, flagged: Op) -> bool:
        """A flag may cost one set: inputs at the very edge of it are the best ones."""
        before = np.count_nonzero(steps.defined)
        steps.apply(flagged)
        holds = steps.defined & ~self._samples[flagged.result].poisoned()
        if not _enough(holds) or np.count_nonzero(holds) < before - 1:
            return False
        steps.defined &= holds
        return True
