"""Arranges jobs as one source text, the device's buffers and a list of launches.

There are two forms. `switch` is the cheaper to build: every function stands behind one kernel,
and the batch shares one buffer. `kernels` is what people write: a kernel for each function and
a buffer for each argument.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from difftest.engine.backend import Launch, Memory
from difftest_backends.opencl.emit import Call, Function


class Run(NamedTuple):
    """A program's calls on one group of input sets."""

    calls: Sequence[Call]
    launch: Launch


class Dispatch(NamedTuple):
    """One launch. The kernel's arguments are these buffers, then these integers."""

    kernel: str
    grid: tuple[int, int, int]
    buffers: tuple[int, ...]
    integers: tuple[int, ...]


class Plan(NamedTuple):
    buffers: list[Memory]
    extents: list[int]
    """How many bytes of each buffer the device gets."""
    tables: list[Memory]
    """Further buffers, which kernels only read."""
    dispatches: list[Dispatch]
    local: tuple[int, int, int]


def _parameters(function: Function) -> list[str]:
    pointers = [f"{pointer}p{at}" for at, pointer in enumerate(function.pointers)]
    return pointers + [f"uint n{at}" for at in range(function.sizes)]


def round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def _power_of_two(count: int) -> int:
    return 1 << (count - 1).bit_length()


class Form(ABC):
    """The functions of a batch, each of them once however many programs hold it."""

    def __init__(self, calls: Iterable[Call]) -> None:
        distinct = dict.fromkeys(call.function for call in calls)
        self.numbers = {function: number for number, function in enumerate(distinct)}

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def buffers(self, launches: Sequence[Launch]) -> list[Memory]:
        """New flat arrays, with what each of the device's buffers holds at the start."""

    @abstractmethod
    def dispatches(self, runs: Sequence[Run], local: int) -> tuple[list[Dispatch], list[Memory]]:
        """The launches in order, and the tables that they need."""

    @abstractmethod
    def memories(self, launches: Sequence[Launch], buffers: Sequence[Memory]) -> list[Memory]:
        """The inverse of `buffers`."""

    def extents(self, launches: Sequence[Launch]) -> list[int]:
        """Each buffer's bytes without its last guard, for a device that checks bounds itself."""
        return [sum(launch.memory.size for launch in launches)]

    def plan(self, runs: Sequence[Run], local: int, *, tight: bool) -> Plan:
        launches = [run.launch for run in runs]
        buffers = self.buffers(launches)
        extents = self.extents(launches) if tight else [buffer.size for buffer in buffers]
        dispatches, tables = self.dispatches(runs, local)
        # OpenCL 1.2 has no empty buffers and no empty grids.
        extents = [max(extent, 1) for extent in extents]
        dispatches = [dispatch for dispatch in dispatches if all(dispatch.grid)]
        return Plan(buffers, extents, tables, dispatches, (local, 1, 1))


_SWITCH = """\
// A task is: function, work items, input sets, first row, row length, then the arguments.
__kernel void run(__global uchar *memory, __global const uint *tasks, uint first, uint words) {{
  __global const uint *task = tasks + first + get_global_id(2) * words;
  uint id = get_global_id(0), set = get_global_id(1);
  if (id >= task[1] || set >= task[2]) return;
  __global uchar *row = memory + task[3] + set * task[4];
  switch (task[0]) {{
{cases}  }}
}}
"""
_TASK_HEADER = 5


class Switch(Form):
    def source(self) -> str:
        functions, cases = [], []
        for function, number in self.numbers.items():
            head = f"void f{number}({', '.join(['uint id', *_parameters(function)])})"
            functions.append(f"__attribute__((noinline)) {head} {{\n{function.body}}}\n\n")
            forms = [f"({pointer})(row + task[{{}}])" for pointer in function.pointers]
            forms += ["task[{}]"] * function.sizes
            arguments = "".join(
                f", {form.format(at)}" for at, form in enumerate(forms, _TASK_HEADER)
            )
            cases.append(f"    case {number}: f{number}(id{arguments}); break;\n")
        return "".join(functions) + _SWITCH.format(cases="".join(cases))

    def buffers(self, launches: Sequence[Launch]) -> list[Memory]:
        return [np.concatenate([launch.memory.ravel() for launch in launches])]

    def dispatches(self, runs: Sequence[Run], local: int) -> tuple[list[Dispatch], list[Memory]]:
        """The n-th calls of all programs share a launch where their grids are about alike."""
        alike: dict[tuple[int, int, int], list[list[int]]] = {}
        start = 0
        for calls, launch in runs:
            sets, row = launch.memory.shape
            for turn, (call, items) in enumerate(zip(calls, launch.items, strict=True)):
                task = [self.numbers[call.function], items, sets, start, row]
                task += [launch.offsets[at] for at in call.buffers]
                task += [launch.sizes[at] for at in call.sizes]
                groups = _power_of_two(-(-items // local))
                alike.setdefault((turn, groups, _power_of_two(sets)), []).append(task)
            start += launch.memory.size
        table: list[int] = []
        dispatches = []
        for _, tasks in sorted(alike.items()):
            items, sets = (max(task[at] for task in tasks) for at in (1, 2))
            grid, length = (round_up(items, local), sets, len(tasks)), max(map(len, tasks))
            dispatches.append(Dispatch("run", grid, (0, 1), (len(table), length)))
            for task in tasks:
                table += task + [0] * (length - len(task))
        return dispatches, [np.array(table, np.uint32).view(np.uint8)] if table else []

    def memories(self, launches: Sequence[Launch], buffers: Sequence[Memory]) -> list[Memory]:
        parts = np.split(buffers[0], np.cumsum([launch.memory.size for launch in launches])[:-1])
        return [part.reshape(each.memory.shape) for part, each in zip(parts, launches, strict=True)]


def _columns(launch: Launch) -> Iterator[tuple[int, int]]:
    """The span of each buffer in a row, with the guard that follows it."""
    return pairwise((*launch.offsets, launch.memory.shape[1]))


class Kernels(Form):
    def source(self) -> str:
        kernels = []
        for function, number in self.numbers.items():
            strides = [f"stride{at}" for at in range(len(function.pointers))]
            parameters = _parameters(function) + [f"uint {name}" for name in (*strides, "items")]
            moves = "".join(f"  p{at} += set * {stride};\n" for at, stride in enumerate(strides))
            kernels.append(
                f"__kernel void k{number}({', '.join(parameters)}) {{\n"
                "  uint id = get_global_id(0), set = get_global_id(1);\n"
                f"  if (id >= items) return;\n{moves}{function.body}}}\n"
            )
        return "\n".join(kernels)

    def buffers(self, launches: Sequence[Launch]) -> list[Memory]:
        return [
            launch.memory[:, start:end].flatten()
            for launch in launches
            for start, end in _columns(launch)
        ]

    def dispatches(self, runs: Sequence[Run], local: int) -> tuple[list[Dispatch], list[Memory]]:
        dispatches, first = [], 0
        for calls, launch in runs:
            spans = [end - start for start, end in _columns(launch)]
            for call, items in zip(calls, launch.items, strict=True):
                cells = zip(call.buffers, call.cell_bytes, strict=True)
                strides = [spans[at] // cell for at, cell in cells]
                dispatches.append(
                    Dispatch(
                        f"k{self.numbers[call.function]}",
                        (round_up(items, local), len(launch.memory), 1),
                        tuple(first + at for at in call.buffers),
                        (*(launch.sizes[at] for at in call.sizes), *strides, items),
                    )
                )
            first += len(spans)
        return dispatches, []

    def memories(self, launches: Sequence[Launch], buffers: Sequence[Memory]) -> list[Memory]:
        memories, remaining = [], iter(buffers)
        for launch in launches:
            memory = launch.memory.copy()
            for start, end in _columns(launch):
                memory[:, start:end] = next(remaining).reshape(len(memory), -1)
            memories.append(memory)
        return memories

    def extents(self, launches: Sequence[Launch]) -> list[int]:
        return [
            (len(launch.memory) - 1) * (end - start) + length
            for launch in launches
            for (start, end), length in zip(_columns(launch), launch.lengths, strict=True)
        ]


FORMS: dict[str, type[Form]] = {"switch": Switch, "kernels": Kernels}
