"""Values as a run line spells them: nested JSON lists in row-major order."""

import math
import re
from typing import Any

import numpy as np

from difftest.ir import limits
from difftest.ir.case import Bits, as_signed
from difftest.ir.syntax.constants import LiteralError, float_bits, integer_bits
from difftest.ir.types import DYNAMIC, I1, Element, Type
from difftest.schema import abridge

__all__ = ["LiteralError", "abridge", "from_json", "to_json"]


def to_json(bits: Bits, type_: Type) -> Any:
    """One value of one input set. Integers are signed, i1 is 0 or 1, and floats are their bits."""

    def spell(item: Any) -> Any:
        if isinstance(item, list):
            return [spell(part) for part in item]
        if type_.element.kind == "float":
            return f"0x{item:0{type_.bits // 4}x}"
        return item if type_.element == I1 else as_signed(item, type_.bits)

    return spell(np.asarray(bits).tolist())


def _element_bits(item: Any, element: Element) -> int:
    if element.kind != "float":
        if type(item) is int or (type(item) is bool and element == I1):
            if item.bit_length() > 2 * limits.MAX_BITS:
                raise LiteralError(f"{abridge(item)} does not fit in {element}")
            return integer_bits(item, element)
    elif isinstance(item, str) and re.fullmatch("0x[0-9a-fA-F]{1,16}", item):
        return integer_bits(int(item, 16), element)
    elif type(item) in (int, float):
        infinity = float_bits(math.inf, element)
        if not abs(item) < 2**128 or float_bits(abs(item), element) == infinity:
            raise LiteralError(f"{abridge(item)} is no finite {element}: give its bits as a string")
        return float_bits(item, element)
    raise LiteralError(f"{abridge(item)} is no {element}")


def from_json(value: Any, type_: Type) -> Bits:
    """The inverse of `to_json`, which also takes unsigned integers. Raises LiteralError."""
    items, shape = [value], []
    for declared in type_.shape:
        size = declared
        if declared == DYNAMIC and isinstance(items[0], list):
            size = max(len(items[0]), 1)
        for item in items:
            if not isinstance(item, list) or len(item) != size:
                wanted = "a list" if size == DYNAMIC else f"a list of {size}"
                raise LiteralError(f"{type_} needs {wanted}, not {abridge(item)}")
        items = [part for item in items for part in item]
        shape.append(size)
    if len(items) > limits.MAX_ELEMENTS:
        raise LiteralError(f"it is over the limit of {limits.MAX_ELEMENTS} elements")
    bits = [_element_bits(item, type_.element) for item in items]
    return np.array(bits, np.uint64).reshape(shape)
