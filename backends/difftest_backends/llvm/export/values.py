"""Spells the values of a reproducer's call in the types that its function reads and writes."""

from collections.abc import Iterator

from difftest.kit.account import Result
from difftest.kit.reproducer import Shown
from difftest_backends.llvm.export import driver
from difftest_backends.llvm.export.function import (
    Buffer,
    Function,
    bits_of,
    constant,
    lanes_of,
    spelled,
    split,
)

_LARGEST_DECIMAL = 99999


def _array_type(function: Function, pointer: str, buffer: Buffer) -> str | None:
    """As a vector, if every access agrees on an element that is wider than a byte."""
    types = [each.types[0] for each in function.accesses(pointer)]
    widths = {0 if "ptr" in each else lanes_of(each)[1] for each in types}
    if len(widths) != 1 or buffer.start or (bits := widths.pop()) not in (16, 32, 64):
        return None
    count, rest = divmod(8 * len(buffer.before), bits)
    return None if rest or count == 1 else f"<{count} x i{bits}>"


def _lanes(type_: str, *numbers: int) -> list[list[str]]:
    """All in hex if one is large, since it is then a pattern of bits."""
    decimal = [spelled(number, type_) for number in numbers]
    if all(abs(int(lane)) <= _LARGEST_DECIMAL for lanes in decimal for lane in lanes):
        return decimal
    return [[hex(lane) for lane in split(number, type_)] for number in numbers]


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _unpacked(function: Function, pointer: str, buffer: Buffer) -> Iterator[str]:
    """The narrow lanes that the function makes of what it loads, where it loads nothing else."""
    accesses = function.accesses(pointer)
    if len(accesses) != 1 or accesses[0].operands != [pointer]:
        return
    names, number = {accesses[0].name}, _number(buffer.before[buffer.start :])
    for each in function.instructions:
        if each.opcode == "trunc" and "<" not in each.type and names.intersection(each.operands):
            names.add(each.name)
        elif each.opcode == "bitcast" and names.intersection(each.operands):
            (lanes,) = _lanes(each.type, number % 2 ** bits_of(each.type))
            yield f"so {each.name} = <{', '.join(lanes)}>"


def arguments(function: Function) -> Iterator[str]:
    for type_, name, _, value in function.parameters:
        if isinstance(value, int):
            yield f"{name} = {constant(value, type_)}"
        elif isinstance(value, Buffer) and (value.start or not value.mask):
            if array := _array_type(function, name, value):
                (lanes,) = _lanes(array, _number(value.before))
                yield f"{name} points to the i{lanes_of(array)[1]} values {', '.join(lanes)}"
            else:
                place = f"byte {value.start} of " * bool(value.start)
                yield f"{name} points to {place}the bytes {value.before.hex(' ')}"
            yield from _unpacked(function, name, value)


def results(function: Function, shown: Shown) -> Iterator[Result]:
    observed = bytes.fromhex("".join(shown.said("observed: ")))
    for name, buffer in driver.checked(function) if observed else ():
        got, observed = observed[: len(buffer.after)], observed[len(buffer.after) :]
        numbers = _number(buffer.after), _number(got)
        padded = ", with padding bits cleared" * (set(buffer.mask) != {0xFF})
        if not name:
            yield Result(f"returns {function.returns}", *_lanes(function.returns, *numbers))
        elif got != buffer.after and (array := _array_type(function, name, buffer)):
            title = f"the i{lanes_of(array)[1]} values at {name} afterwards{padded}"
            yield Result(title, *_lanes(array, *numbers))
        elif got != buffer.after:
            place = "those bytes" if buffer.start else f"the bytes at {name}"
            title = f"{place} afterwards, in hex{padded}"
            yield Result(title, buffer.after.hex(" ").split(), got.hex(" ").split())
