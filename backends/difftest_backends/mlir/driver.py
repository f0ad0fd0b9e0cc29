"""Calls the lowered function through a driver in LLVM IR, so that MLIR sees only the program.

The driver reads the arguments from a row of 64-bit words and writes the results to another. A
scalar or a vector takes a word for each element, and a tensor takes its memref descriptor.
"""

import ctypes
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difftest.ir import limits
from difftest.ir.case import Bits
from difftest.ir.types import DYNAMIC, Type
from difftest_backends.mlir.boundary import FUNCTION, WrongResultError

ENTRY = "difftest_driver"
_DEFINITION = re.compile(rf"^define (.*) @{FUNCTION}\((.*)\)", re.MULTILINE)
_ANY_DEFINITION = re.compile(r"^define (?:internal |private |linkonce_odr )?(.*\))", re.MULTILINE)
_Entry = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


def _words(type_: Type) -> int:
    return 3 + 2 * type_.rank if type_.container == "tensor" else type_.count


def _row(type_: Type, element: str) -> str:
    """The last dimension, in LLVM's spelling."""
    return element if type_.is_scalar else f"<{(type_.shape or (1,))[-1]} x {element}>"


def _element(type_: Type) -> str:
    if type_.element.kind == "float":
        return {16: "half", 32: "float"}[type_.bits]
    return f"i{type_.bits}"


def _spelled(type_: Type) -> str:
    if type_.container == "tensor":
        return f"{{ ptr, ptr, i64{f', [{type_.rank} x i64]' * 2 * bool(type_.rank)} }}"
    spelled = _row(type_, _element(type_))
    for size in reversed(type_.shape[:-1]):
        spelled = f"[{size} x {spelled}]"
    return spelled


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._used = {"%in": 0, "%out": 0}

    def define(self, type_: str, instruction: str) -> str:
        """Gives the value as an operand, which is with its type."""
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"{type_} %v{len(self.lines) - 1}"

    def _next(self, row: str, words: int) -> str:
        at, self._used[row] = self._used[row], self._used[row] + words
        return self.define("ptr", f"getelementptr i64, ptr {row}, i64 {at}")

    def _load(self, type_: str, words: int) -> str:
        return self.define(type_, f"load {type_}, {self._next('%in', words)}, align 8")

    def _store(self, value: str, words: int) -> None:
        address = self._next("%out", words)
        self.lines.append(f"store {value}, {address}, align 8")

    def _cast(self, kind: str, value: str, to: str) -> str:
        return value if value.startswith(f"{to} %") else self.define(to, f"{kind} {value} to {to}")

    def argument(self, type_: Type) -> list[str]:
        if type_.container == "tensor":
            return [self._load("ptr" if at < 2 else "i64", 1) for at in range(_words(type_))]
        whole = f"{_spelled(type_)} poison"
        for position in np.ndindex(type_.shape[:-1]):
            row = self._load(_row(type_, "i64"), (type_.shape or (1,))[-1])
            row = self._cast("trunc", row, _row(type_, f"i{type_.bits}"))
            row = self._cast("bitcast", row, _row(type_, _element(type_)))
            path = ", ".join(map(str, position))
            whole = (
                self.define(_spelled(type_), f"insertvalue {whole}, {row}, {path}") if path else row
            )
        return [whole]

    def result(self, type_: Type, whole: str) -> None:
        if type_.container == "tensor":
            self._store(whole, _words(type_))
            return
        for position in np.ndindex(type_.shape[:-1]):
            path, spelled = ", ".join(map(str, position)), _row(type_, _element(type_))
            row = self.define(spelled, f"extractvalue {whole}, {path}") if path else whole
            row = self._cast("bitcast", row, _row(type_, f"i{type_.bits}"))
            self._store(self._cast("zext", row, _row(type_, "i64")), (type_.shape or (1,))[-1])


def with_driver(module: str, arguments: Sequence[Type], results: Sequence[Type]) -> str | None:
    """None if the module's function does not have these types."""
    writer = _Writer()
    operands = ", ".join(part for type_ in arguments for part in writer.argument(type_))
    returned = ", ".join(map(_spelled, results))
    returned = f"{{ {returned} }}" if results[1:] else returned
    defined = _DEFINITION.search(module)
    unnamed = re.compile(r" %\w+")
    if not defined or (defined[1], unnamed.sub("", defined[2])) != (
        returned,
        unnamed.sub("", operands),
    ):
        return None
    whole = writer.define(returned, f"call {returned} @{FUNCTION}({operands})")
    for at, type_ in enumerate(results):
        part = (
            writer.define(_spelled(type_), f"extractvalue {whole}, {at}") if results[1:] else whole
        )
        writer.result(type_, part)
    head = f"define void @{ENTRY}(ptr %in, ptr %out) {{"
    module = _ANY_DEFINITION.sub(r"define internal \1 alwaysinline", module)
    return module + "\n  ".join([head, *writer.lines, "ret void"]) + "\n}\n"


def _cell(type_: Type) -> np.dtype[Any]:
    """What LLVM allocates for one element."""
    return np.dtype(f"u{next(size for size in (1, 2, 4, 8) if type_.bits <= 8 * size)}")


def _descriptors(memory: NDArray[Any]) -> Bits:
    sets, *sizes = memory.shape
    strides = [int(np.prod(sizes[axis + 1 :])) for axis in range(len(sizes))]
    rows = np.tile(np.array([0, 0, 0, *sizes, *strides], np.uint64), (sets, 1))
    rows[:, :2] = (memory.ctypes.data + np.arange(sets) * (memory.nbytes // sets))[:, None]
    return rows


def _read_tensor(type_: Type, descriptors: Bits) -> Bits:
    cell = _cell(type_)
    tensors: list[NDArray[Any]] = []
    for at, (_, base, offset, *layout) in enumerate(descriptors.view(np.int64).tolist()):
        sizes, strides = tuple(layout[: type_.rank]), layout[type_.rank :]
        last = sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))
        declared = all(want in (DYNAMIC, n) for want, n in zip(type_.shape, sizes, strict=True))
        sound = min((*sizes, 1)) >= 1 and min((*strides, 0)) >= 0 and last < limits.MAX_ELEMENTS
        if not (declared and sound) or (tensors and sizes != tensors[0].shape):
            raise WrongResultError("a result has the wrong sizes or strides", at)
        data = ctypes.string_at(base + offset * cell.itemsize, (last + 1) * cell.itemsize)
        tensors.append(np.ndarray(sizes, cell, data, 0, [n * cell.itemsize for n in strides]))
    return np.array(tensors, np.uint64) & np.uint64(2**type_.bits - 1)


def call(
    address: int,
    arguments: Sequence[tuple[Type, Bits]],
    results: Sequence[Type],
    sets: int,
) -> list[Bits]:
    """Run each input set. Raises WrongResultError."""
    # Copies, since a bufferised function may write to its arguments.
    memories = {
        at: np.array(bits, _cell(type_), order="C")
        for at, (type_, bits) in enumerate(arguments)
        if type_.container == "tensor"
    }
    columns = [
        _descriptors(memories[at]) if at in memories else bits.reshape(sets, -1)
        for at, (_, bits) in enumerate(arguments)
    ]
    inputs = np.ascontiguousarray(np.hstack([*columns, np.zeros((sets, 1), np.uint64)]))
    ends = np.cumsum([_words(type_) for type_ in results])
    outputs = np.zeros((sets, ends[-1]), np.uint64)
    entry, source, target = _Entry(address), inputs.ctypes.data, outputs.ctypes.data
    for at in range(sets):
        entry(source + at * inputs[0].nbytes, target + at * outputs[0].nbytes)
    return [
        _read_tensor(type_, words)
        if type_.container == "tensor"
        else words.reshape(sets, *type_.shape)
        for type_, words in zip(results, np.hsplit(outputs, ends[:-1]), strict=True)
    ]
