"""Edits a case, for the reduction passes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from difftest.ir.case import Bits, Case, Group
from difftest.ir.edit import assemble, live_ops
from difftest.ir.ops import arith
from difftest.ir.program import Op, Value, attrs
from difftest.ir.verify import VerifyError, verify_program
from difftest.reference.evaluate import evaluate, keep_defined
from difftest.reference.values import Sample

Proposals = Iterator[Case | None]


class CaseEditor:
    """Makes edited copies of a case that has one group of input sets."""

    def __init__(self, case: Case) -> None:
        self.case, self.program = case, case.program
        (self.group,) = case.inputs

    @cached_property
    def samples(self) -> Mapping[Value, Sample]:
        return evaluate(self.program, self.group).samples

    def edited(self, ops: Sequence[Op], results: Iterable[Value] | None = None) -> Case:
        """A case of these ops. Any value that they use and do not make becomes an argument."""
        returned = list(dict.fromkeys(self.program.results if results is None else results))
        live = live_ops(ops, returned)
        used = {*returned, *(operand for op in live for operand in op.operands)}
        arguments = sorted(used - {result for op in live for result in op.results})
        values = tuple(np.ascontiguousarray(self.samples[value].bits) for value in arguments)
        return Case(assemble(arguments, live, returned), (Group(self.group.sets, values),))

    def without(self, dropped: Sequence[Op], results: Iterable[Value] | None = None) -> Case:
        return self.edited([op for op in self.program.ops if op not in dropped], results)

    def replacing(self, old: Op, new: Op) -> Case:
        return self.edited([new if op is old else op for op in self.program.ops])

    def forwarding(self, old: Value, new: Value) -> Case:
        def swap(values: Sequence[Value]) -> tuple[Value, ...]:
            return tuple(new if value == old else value for value in values)

        ops = [op._replace(operands=swap(op.operands)) for op in self.program.ops]
        return self.edited(ops, swap(self.program.results))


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
