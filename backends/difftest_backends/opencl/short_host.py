"""Writes `repro.py`, a host program for one set of launches that a maintainer reads at a glance."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from difftest_backends.opencl.plan import Dispatch

Plan = dict[str, Any]
"""The content of `launches.json`."""
Cells = NDArray[np.unsignedinteger[Any]]

_HEAD = re.compile(r"__kernel void (\w+)\((.*)\)")
_POINTER = re.compile(r"__global (?:const )?(\w+) \*")
_BYTES = {"uchar": 1, "ushort": 2, "uint": 4, "ulong": 8}
_GUARD = re.compile(r", uint items(?=\))|  if \(id >= items\) return;\n")
_ID = "  uint id = get_global_id(0);\n"
_MOST_CELLS, _MOST_PLACES = 256, 8
_START = """\
import sys

import numpy as np
import pyopencl as cl

context = cl.create_some_context()
queue = cl.CommandQueue(context)
program = cl.Program(context, open("kernel.cl").read()).build(sys.argv[1:])
flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
"""


def _words(cells: Cells) -> list[str]:
    return [hex(cell) for cell in cells.tolist()]


def _listed(cells: Cells) -> str:
    return ", ".join(hex(cell) if cell > 255 else str(cell) for cell in cells.tolist())


def _only(used: Sequence[int], content: str) -> NDArray[np.uint8]:
    """The bytes that `content` spells in hex, with zeros for the others."""
    whole = np.frombuffer(bytes.fromhex(content), np.uint8)
    kept = np.zeros_like(whole)
    kept[used] = whole[used]
    return kept


def _array(cells: Cells) -> str:
    if not cells.any():
        return f"np.zeros({len(cells)}, np.{cells.dtype})"
    return "\n    ".join(textwrap.wrap(f"np.array([{_listed(cells)}], np.{cells.dtype})", 84))


class ShortHost(NamedTuple):
    source: str
    """Of the kernels."""
    launches: Sequence[Dispatch]
    local: int
    before: Mapping[int, Cells]
    """By the buffer's number."""
    wanted: Mapping[int, tuple[Cells, Cells]]
    """For each buffer that it prints: what that should hold, and the bits that count."""

    @classmethod
    def of(cls, source: str, plan: Plan, spans: Sequence[Sequence[range]]) -> "ShortHost | None":
        """`spans` are the bytes of each buffer that are no guards. None if it would not be short.

        All but the inputs start as zeros.
        """
        pointers = {name: _POINTER.findall(rest) for name, rest in _HEAD.findall(source)}
        launches = [Dispatch(**launch) for launch in plan["launches"]]
        uses = (zip(each.buffers, pointers[each.kernel], strict=True) for each in launches)
        before, wanted = {}, {}
        for number, cell in sorted(dict(chain(*uses)).items()):
            buffer, type_ = plan["buffers"][number], f"<u{_BYTES[cell]}"
            if "after" not in buffer:
                before[number] = np.frombuffer(bytes.fromhex(buffer["before"]), type_)
                continue
            used = [at for span in spans[number] for at in span]
            count = max(used, default=-1) // _BYTES[cell] + 1
            if not 0 < count <= _MOST_CELLS:
                return None
            start, end, mask = (_only(used, buffer[x]) for x in ("before", "after", "mask"))
            written = [x for x in spans[number] if (start[x] != (end & mask)[x]).any()]
            start[[at for span in written for at in span]] = 0
            if written and mask.any():
                wanted[number] = (end & mask).view(type_)[:count], mask.view(type_)[:count]
            before[number] = start.view(type_)[:count]
        return cls(source, launches, plan["local"][0], before, wanted)

    @property
    def expected(self) -> list[str]:
        return [" ".join(_words(cells)) for cells, _ in self.wanted.values()]

    def _statements(self) -> Iterator[str]:
        for at, cells in self.before.items():
            (places,) = np.nonzero(cells)
            if 0 < len(places) <= min(len(cells) // 8, _MOST_PLACES):
                yield f"array{at} = {_array(np.zeros_like(cells))}"
                yield f"array{at}[{places.tolist()}] = {_listed(cells[places])}"
            else:
                yield f"array{at} = {_array(cells)}"
            yield f"buffer{at} = cl.Buffer(context, flags, hostbuf=array{at})"
        for kernel, grid, buffers, integers in self.launches:
            arguments = [*(f"buffer{at}" for at in buffers), *(f"np.uint32({n})" for n in integers)]
            rank = 1 if tuple(grid[1:]) == (1, 1) else 3
            sizes = tuple(grid[:rank]), (self.local, 1, 1)[:rank]
            yield f"program.{kernel}(queue, {sizes[0]}, {sizes[1]}, {', '.join(arguments)})"
        for at, (_, mask) in self.wanted.items():
            yield f"cl.enqueue_copy(queue, array{at}, buffer{at})"
            if (~mask).any():
                yield f"array{at} &= {_array(mask)}  # the other bits are spare"
            yield f"print(*map(hex, array{at}))"
        if not self.wanted:
            yield "queue.finish()"

    @property
    def files(self) -> dict[str, str]:
        lines = "".join(f"{line}\n" for line in self._statements())
        return {"kernel.cl": self.source, "repro.py": _START + lines}

    def without_idle_items(self) -> "ShortHost":
        """In work-groups of one, the grid is exact and the kernels need no test of their id."""
        source = _GUARD.sub("", self.source)
        if source == self.source:
            return self
        if not re.search(r"\bid\b", source.replace(_ID, "")):
            source = source.replace(_ID, "")
        launches = [
            each._replace(grid=(each.integers[-1], 1, 1), integers=each.integers[:-1])
            for each in self.launches
        ]
        return self._replace(source=source, launches=launches, local=1)
