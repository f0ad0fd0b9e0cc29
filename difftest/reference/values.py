"""The reference's values, and its one way of doing arithmetic: exactly, then wrapping."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from difftest.ir.case import Bits
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Region, Value

if TYPE_CHECKING:
    from difftest.reference.heap import Heap

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Exact = NDArray[Any]
"""Integers that cannot overflow: int64 for narrow types, and Python's own for wide ones."""


@lru_cache(maxsize=1024)
def no_poison(shape: tuple[int, ...]) -> Mask:
    """One read-only array serves all clean samples of a shape, so they need no looking at."""
    mask = np.zeros(shape, bool)
    mask.flags.writeable = False
    return mask


@lru_cache(maxsize=32)
def every_row(rows: int) -> Rows:
    """Shared as `no_poison` is, so that taking all the rows needs no copy."""
    numbers = np.arange(rows)
    numbers.flags.writeable = False
    return numbers


def _are_all(rows: Rows | Mask, bits: Bits) -> bool:
    return len(rows) == len(bits) and not rows.flags.writeable and rows is every_row(len(bits))


class Sample(NamedTuple):
    """One value over all input sets (axis 0), and which of its elements are poison."""

    bits: Bits
    poison: Mask

    @staticmethod
    def clean(bits: Bits) -> "Sample":
        return _new_sample((bits, no_poison(bits.shape)))

    @staticmethod
    def of(bits: Bits, poison: Mask) -> "Sample":
        """Known to be clean if it is, which spares later ops from following its poison."""
        return _new_sample((bits, poison if np.count_nonzero(poison) else no_poison(bits.shape)))

    @property
    def is_clean(self) -> bool:
        """Whether it is known to have no poison."""
        return self.poison is no_poison(self.bits.shape)

    @property
    def has_poison(self) -> bool:
        bits, poison = self
        return poison is not no_poison(bits.shape) and bool(np.count_nonzero(poison))

    def poisoned(self) -> Mask:
        """The rows that have any poison."""
        if self.is_clean:
            return no_poison(self.bits.shape[:1])
        return any_along(self.poison.reshape(len(self.bits), -1), 1)

    def map(self, move: Callable[[NDArray[Any]], NDArray[Any]]) -> "Sample":
        """Move the elements, and their poison with them."""
        bits, poison = self
        moved = move(bits)
        is_clean = poison is no_poison(bits.shape)
        return _new_sample((moved, no_poison(moved.shape) if is_clean else move(poison)))

    def take(self, rows: Rows | Mask) -> "Sample":
        return self if _are_all(rows, self.bits) else self.map(itemgetter(rows))

    def copy(self) -> "Sample":
        """One that may be written to."""
        return Sample(self.bits.copy(), self.poison.copy())

    def with_rows(self, rows: Rows, other: "Sample") -> "Sample":
        """This with `other` in place of those rows."""
        if other.shape != self.shape:
            raise UnevenSizeError("a run-time size depends on which way control goes")
        if _are_all(rows, self.bits):
            return other
        bits = self.bits.copy()
        bits[rows] = other.bits
        if self.is_clean and other.is_clean:
            return Sample.clean(bits)
        poison = self.poison.copy()
        poison[rows] = other.poison
        return Sample.of(bits, poison)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.bits.shape[1:]


# A program makes hundreds, and this skips NamedTuple's constructor.
_new_sample: Callable[[tuple[Bits, Mask]], Sample] = partial(tuple.__new__, Sample)


class Limit(str):
    """A cause that lies in what the reference can evaluate, and not in what MLIR defines."""


class BadResult(str):
    """A cause that breaks no op's own rule: poison reaches a result."""


class Unwritten(BadResult):
    """What reaches the result may be an element that nothing wrote."""


class SizeError(Exception):
    """The run-time sizes make an op undefined, and so every input set of the group."""


class UnevenSizeError(SizeError):
    """The input sets of a group differ in a size, so each must be evaluated alone."""


class Scope(Protocol):
    """Where an op stands: the values around it, and the input set that each row belongs to."""

    owners: Rows
    """The input set of each row."""

    @property
    def heap(self) -> "Heap": ...

    def values(self, wanted: Sequence[Value]) -> list[Sample]: ...

    def lend(self, tensor: Value, cells: Rows) -> None:
        """The cells are the tensor's buffer, which a later op on tensors may overwrite."""

    def is_size(self, value: Value) -> bool:
        """Whether a run-time size is computed from it."""

    def may_be_returned(self, tensor: Value) -> bool:
        """Whether a tensor, or one that may share its buffer, can leave its region."""

    def run(self, region: Region, arguments: Sequence[Sample], rows: Rows) -> list[Sample]:
        """Evaluate a region on these of the op's rows, which may repeat.

        The arguments and the results have one row for each.
        """

    @property
    def undefined_sets(self) -> int:
        """How many input sets have been forbidden so far."""

    def still_defined(self, rows: Rows) -> Mask:
        """A loop must drop the other rows, since their values mean nothing."""

    def forbid(self, rows: Mask, cause: str) -> None: ...


class OpCall:
    """One op with its operands, on a group of input sets."""

    __slots__ = ("op", "operands", "scope", "sets")

    def __init__(self, op: Op, operands: Sequence[Sample], sets: int, scope: Scope) -> None:
        self.op, self.operands, self.sets, self.scope = op, operands, sets, scope

    def forbid(self, elements: Mask, cause: str) -> None:
        if elements is not no_poison(elements.shape) and np.count_nonzero(elements):
            self.scope.forbid(any_along(elements.reshape(self.sets, -1), 1), cause)

    def forbid_rows(self, rows: Rows, cause: str) -> None:
        if len(rows):
            self.scope.forbid(np.isin(np.arange(self.sets), rows), cause)

    def number(self, position: int, *, signed: bool) -> Exact:
        return exact(self.operands[position].bits, self.op.operands[position].type.bits, signed)

    def quick_number(self, position: int, *, signed: bool, multiplies: bool = False) -> Exact:
        """As `number`, but in int64 if that holds a sum, or a product, of two such numbers."""
        bits, width = self.operands[position].bits, self.op.operands[position].type.bits
        if width < (32 + signed if multiplies else 63):
            return _in_int64(bits, width, signed)
        if np.count_nonzero(bits >= 2**31):
            return exact(bits, width, signed)
        return bits.view(np.int64)

    def unchanged_number(self, position: int, *, signed: bool) -> Exact:
        """As `number`, but in one word, for an op that only compares, picks or moves bits."""
        bits, width = self.operands[position].bits, self.op.operands[position].type.bits
        return _in_int64(bits, width, signed) if signed or width < 64 else bits

    def result(self, number: Exact, poison: Mask | bool = False, position: int = 0) -> Sample:
        """Wrap an elementwise result, which is poison wherever an operand is."""
        bits = wrap(number, self.op.results[position].type.bits)
        clean = no_poison(bits.shape)
        if poison is not False and not np.count_nonzero(poison):
            poison = False
        for operand in self.operands:
            if operand.poison is not clean and not operand.is_clean:
                poison = poison | operand.poison
        if poison is False:
            return _new_sample((bits, clean))
        if poison is True or poison.shape != bits.shape:
            poison = np.broadcast_to(poison, bits.shape)
        return _new_sample((bits, poison))


Meaning = Callable[[OpCall], Sequence[Sample]]
MEANINGS: dict[OpKind, Meaning] = {}


def means(*kinds: OpKind) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(kinds, meaning))
        return meaning

    return register


def any_along(mask: Mask, axis: int) -> Mask:
    return np.asarray(mask.any(axis=axis))


def _in_int64(bits: Bits, width: int, signed: bool) -> Exact:
    number = bits.view(np.int64)
    if not signed or width == 64:
        return number
    half = _power(width - 1)
    extended: Exact = (number ^ half) - half
    return extended


def exact(bits: Bits, width: int, signed: bool) -> Exact:
    if width < 32:
        return _in_int64(bits, width, signed)
    return (_in_int64(bits, width, signed) if signed else bits).astype(object)


def wrap(number: Exact, width: int) -> Bits:
    if number.dtype.hasobject:
        number = number & 2**width - 1
    bits: Bits = number.astype(np.uint64)
    if width < 64:
        bits &= _all_ones(width)
    return bits


# NumPy takes far longer over a Python number than over an array that holds one.
_power = cache(lambda exponent: np.array(2**exponent, np.int64))
_all_ones = cache(lambda width: np.array(2**width - 1, np.uint64))


def fits(number: Exact, width: int, *, signed: bool) -> Mask:
    least = -(2 ** (width - 1)) if signed else 0
    inside: Mask = (number >= least) & (number < least + 2**width)
    return inside
