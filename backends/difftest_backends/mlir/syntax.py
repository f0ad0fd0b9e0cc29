"""Where MLIR 22's syntax, which difftest prints, differs from that of other versions.

What an older version cannot say, such as a flag, is not dropped, since a fault may lie in what a
pass makes of it. That version refuses to read the program, which is then unsupported.
"""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

PRINTED_FOR = 22

_TOSA_ENUM = re.compile(r"\b(rounding_mode|nan_mode) = ([A-Z_]+)")
_WORD, _BYTE = "tensor<1xi32>", "tensor<1xi8>"


class Change(NamedTuple):
    sample: str
    """Ops in difftest's syntax, on %word and %byte."""
    undo: Callable[[str], str]
    """Rewrites a function for a build that cannot read the sample."""


def _constant(name: str, text: str) -> int:
    """The one element of a constant tensor."""
    defined = re.search(rf"{name} = .*?dense<(-?\d+)>", text)
    assert defined is not None
    return int(defined[1])


def _clamp_with_float_bounds(text: str) -> str:
    return re.sub(
        r"(tosa\.clamp \S+) \{max_val = (\S+) : i\d+, min_val = (\S+) : i\d+\}",
        r"\1 {max_fp = 0.0 : f32, max_int = \2 : i64, min_fp = 0.0 : f32, min_int = \3 : i64}",
        text,
    )


def _shift_as_attribute(text: str) -> str:
    def spell(op: re.Match[str]) -> str:
        return f"{op[1]} {{shift = {_constant(op[2], text)} : i8}} : ({op[3]})"

    return re.sub(r"(tosa\.mul \S+, \S+), (\S+) : \((\S+, \S+), \S+\)", spell, text)


def _zero_points_as_attribute(text: str) -> str:
    def spell(op: re.Match[str]) -> str:
        points = f"input_zp = {_constant(op[2], text)}, output_zp = {_constant(op[3], text)}"
        return f"{op[1]} {{quantization_info = #tosa.unary_quant<{points}>}} : ({op[4]})"

    return re.sub(r"(tosa\.negate \S+), (\S+), (\S+) : \((\S+), \S+, \S+\)", spell, text)


def tosa_in_generic_form(text: str) -> str:
    """For the ops with attributes, which versions after 22 write otherwise in their own form."""
    text = re.sub(r"= (tosa\.\w+) (%[^{(\n]*) \{(?!\n)", r'= "\1"(\2) {', text)
    text = text.replace("= tosa.const_shape {", '= "tosa.const_shape"() {')
    return _TOSA_ENUM.sub(r"\1 = #tosa.\1<\2>", text)


_CLAMP = f"%r = tosa.clamp %byte {{max_val = 1 : i8, min_val = 0 : i8}} : ({_BYTE}) -> {_BYTE}"
_ZERO = f"%zero = arith.constant dense<0> : {_BYTE}\n"
CHANGES = {
    "tosa.const": Change(
        f'%r = "tosa.const"() <{{values = dense<0> : {_BYTE}}}> : () -> {_BYTE}',
        partial(re.sub, r"<\{values = ", "<{value = "),
    ),
    "tosa.intdiv": Change(
        f"%r = tosa.intdiv %word, %word : ({_WORD}, {_WORD}) -> {_WORD}",
        partial(re.sub, r"tosa\.intdiv", "tosa.int_div"),
    ),
    "tosa.clamp": Change(tosa_in_generic_form(_CLAMP), _clamp_with_float_bounds),
    "tosa.mul": Change(
        f"{_ZERO}%r = tosa.mul %word, %word, %zero : ({_WORD}, {_WORD}, {_BYTE}) -> {_WORD}",
        _shift_as_attribute,
    ),
    "tosa.negate": Change(
        f"{_ZERO}%r = tosa.negate %byte, %zero, %zero : ({_BYTE}, {_BYTE}, {_BYTE}) -> {_BYTE}",
        _zero_points_as_attribute,
    ),
    "TOSA's enums": Change(
        tosa_in_generic_form(_CLAMP.replace("{", "{nan_mode = IGNORE, ")),
        partial(_TOSA_ENUM.sub, r'\1 = "\2"'),
    ),
    "TOSA's own form": Change(_CLAMP, tosa_in_generic_form),
    "bufferization.to_tensor": Change(
        "%m = memref.alloc() : memref<1xi8>\n"
        f"%r = bufferization.to_tensor %m : memref<1xi8> to {_BYTE}",
        partial(re.sub, r"(bufferization\.to_tensor .*) to tensor<.*>", r"\1"),
    ),
}


def sample(name: str) -> str:
    arguments = f"%word: {_WORD}, %byte: {_BYTE}"
    return f'func.func @"has {name}"({arguments}) {{\n{CHANGES[name].sample}\nreturn\n}}\n'


def respell(text: str, lacks: Collection[str]) -> str:
    for name, change in CHANGES.items():
        if name in lacks:
            text = change.undo(text)
    return text
