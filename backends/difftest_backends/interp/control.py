"""Loops and branches, under a mask, and the limits that keep a wrong one from running for ever."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.edit import writes_memory
from difftest.ir.ops import scf
from difftest.ir.program import Op, Region, Value, captured
from difftest.passes.rewrite import buffers_written
from difftest_backends.interp.memory import Store
from difftest_backends.interp.values import (
    MASKS,
    Active,
    MachineError,
    Register,
    StepLimitError,
    Words,
    constant,
    forbid,
    merge,
    signed,
)

MAX_STEPS = 2**21
"""The ops in regions that one run may take, each counted once for all who run it together."""

_MAX_TOGETHER = 2**16
"""The most turns that run at once."""


def _narrow(active: Active, where: NDArray[Any]) -> tuple[bool, Active]:
    """Whether any active work item meets the condition, and which do."""
    mask = where != 0 if active is None else (where != 0) & active
    count = int(np.count_nonzero(mask))
    return count > 0, None if count == mask.size else mask


def _decided(condition: Register, active: Active) -> Words:
    if condition.poison is not None:
        forbid(merge(active, condition, constant((0,))).poison, "a condition is poison")
    return condition.bits


def _trips(bounds: Sequence[Register], width: int, active: Active) -> Words:
    lower, upper, step = (merge(active, bound, constant((1,))) for bound in bounds)
    for bound in (lower, upper, step):
        forbid(bound.poison, "a loop's bound or step is poison")
    forbid(signed(step.bits, width) <= 0, "a loop's step is not positive")
    distance = upper.bits - lower.bits & MASKS[width]
    runs = signed(upper.bits, width) > signed(lower.bits, width)
    trips: Words = ((distance - 1) // step.bits + 1) * runs
    room = MASKS[width - 1] - lower.bits & MASKS[width]
    forbid(room // step.bits < trips, "a loop's counter overflows")
    return trips


def _stores_innermost(loop: Op) -> bool:
    """It is a nest of loops that carry nothing, and only the innermost of them writes."""
    writers = [op for op in loop.regions[0].ops if writes_memory(op)]
    if len(writers) == 1 and writers[0].kind is scf.FOR and not writers[0].results:
        return _stores_innermost(writers[0])
    return not any(op.kind.regions for op in writers)


class Control(ABC):
    """The part of the machine that runs regions."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self.stores, self.steps = stores, 0
        self.registers: dict[int, Register] = {}
        self.items, self.ids = 1, constant((0,))
        self._together = False
        """The turns of some loop are running as work items."""
        self._round: tuple[int, int, list[Store]] = 0, 1, []
        """Which round of how many this is, and the buffers that the rounds write."""
        self._in_order: set[int] = set()
        """The loops whose turns proved to depend on each other."""

    @abstractmethod
    def run(self, ops: Iterable[Op], active: Active) -> None: ...

    def control(self, op: Op, operands: Sequence[Register], active: Active) -> None:
        run = {scf.FOR: self._for, scf.IF: self._if, scf.WHILE: self._while}[op.kind]
        self._bind(op.results, run(op, operands, active))

    def _bind(self, values: Iterable[Value], registers: Iterable[Register]) -> None:
        for value, register in zip(values, registers, strict=True):
            self.registers[value.id] = register

    def _enter(
        self, region: Region, arguments: Iterable[Register], active: Active
    ) -> list[Register]:
        self._require_steps(len(region.ops) + 1)
        self.steps += len(region.ops) + 1
        self._bind(region.arguments, arguments)
        self.run(region.ops, active)
        return [self.registers[value.id] for value in region.results]

    def _require_steps(self, steps: int) -> None:
        if self.steps + steps > MAX_STEPS:
            raise StepLimitError(f"the kernels' loops are over the limit of {MAX_STEPS} steps")

    def _if(self, op: Op, operands: Sequence[Register], active: Active) -> Sequence[Register]:
        condition, results = _decided(operands[0], active), None
        for region, where in zip(op.regions, (condition, condition ^ 1), strict=True):
            taken, mask = _narrow(active, where)
            if taken:
                yielded = self._enter(region, (), mask)
                results = yielded if results is None else _merged(mask, yielded, results)
        return results or ()

    def _while(self, op: Op, operands: Sequence[Register], active: Active) -> Sequence[Register]:
        before, after = op.regions
        condition, *results = self._enter(before, operands, active)
        # Only a program's own loop becomes one of these, and the reference has run that.
        for _ in range(limits.MAX_STEPS):
            goes_on, active = _narrow(active, _decided(condition, active))
            if not goes_on:
                return results
            condition, *passed = self._enter(before, self._enter(after, results, active), active)
            results = _merged(active, passed, results)
        input_set = 0 if active is None else int(np.argwhere(active)[0][0])
        raise StepLimitError(f"a loop is over the limit of {limits.MAX_STEPS} turns", input_set)

    def _for(self, op: Op, operands: Sequence[Register], active: Active) -> Sequence[Register]:
        (body,), (lower, _, step), carried = op.regions, operands[:3], operands[3:]
        width = body.arguments[0].type.bits
        trips = _trips(operands[:3], width, active)
        fewest, most = int(trips.min()), int(trips.max())
        if most > 1 and not carried and self._ran_together(op, lower, step, trips):
            return ()
        self._require_steps(most * (len(body.ops) + 1))
        counter = lower.bits
        for turn in range(most):
            mask = active if turn < fewest else trips > turn
            carried = _merged(mask, self._enter(body, [Register(counter), *carried], mask), carried)
            counter = counter + step.bits & MASKS[width]
        return carried

    def _ran_together(self, loop: Op, lower: Register, step: Register, trips: Words) -> bool:
        """Try all the turns of a loop nest at once, as work items, which is many times quicker.

        If those do not race, they did what the turns would do in order. If they race or fail any
        other check, all is undone. Neighbours that pack one byte go in rounds, and count as one.
        """
        if self._together:  # The outermost loop checks for all.
            self._as_work_items(loop.regions[0], lower, step, trips)
            return True
        if self.items > 1 or id(loop) in self._in_order or not _stores_innermost(loop):
            return False
        written = [self.stores[number] for number in buffers_written([loop])]
        saved, steps = [store.save() for store in written], self.steps
        rounds = max([1, *(store.elements_per_byte for store in written)])
        self._together = True
        try:
            for number in range(rounds):
                self._round = number, rounds, written
                self._as_work_items(loop.regions[0], lower, step, trips)
            widths = {access.cells.shape[1] for store in written for access in store.accesses}
            if len(widths) > 1:
                raise MachineError("an outer loop reads what an inner one writes")
            for store in written:
                store.check_races(max(widths, default=1), rounds)
        except MachineError:
            for store, state in zip(written, saved, strict=True):
                store.restore(state)
            self._in_order.add(id(loop))
            self.steps = steps
        self._together = False
        return id(loop) not in self._in_order

    def users_of(self, store: Store, active: Active) -> Active:
        """The work items whose accesses to a buffer take place now."""
        number, rounds, written = self._round
        if not self._together or rounds == 1 or store not in written:
            return active
        now: NDArray[np.bool_] = np.arange(self.items)[None, :, None] % rounds == number
        return now if active is None else now & active

    def _as_work_items(self, body: Region, lower: Register, step: Register, trips: Words) -> None:
        outer, most = (self.registers, self.items), int(trips.max())
        if self.items * most > _MAX_TOGETHER:
            raise MachineError("too many turns to run at once")

        def repeated(words: Words) -> Words:
            return words if words.shape[1] == 1 else words.repeat(most, axis=1)

        turn = np.tile(np.arange(most, dtype=np.uint64), self.items)[None, :, None]
        counter = repeated(lower.bits) + turn * repeated(step.bits)
        self.registers = {x.id: self.registers[x.id].map(repeated) for x in captured(body)}
        self.items *= most
        try:
            _, active = _narrow(None, turn < repeated(trips))
            self._enter(body, [Register(counter & MASKS[body.arguments[0].type.bits])], active)
        finally:
            self.registers, self.items = outer


def _merged(where: Active, chosen: list[Register], others: Sequence[Register]) -> list[Register]:
    if where is None:
        return chosen
    return [merge(where, *pair) for pair in zip(chosen, others, strict=True)]
