"""TOSA's structured ops at the edges of their specification. The values follow from its text."""

import numpy as np
import pytest

from difftest.errors import InputError
from difftest.ir.case import Group, as_signed
from difftest.ir.reader import read_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.passes.pipelines import find_pass
from difftest.reference.evaluate import evaluate

MAX = 2**31 - 1


def program(op, attributes, source, constants, result):
    """`op` on an argument and on constants, each of which is its elements and its type."""
    lines, types = [], [f"tensor<{source}>"]
    for number, (elements, type_) in enumerate(constants):
        if type_ == "shape":
            types.append(f"!tosa.shape<{len(elements)}>")
            values = f"values = dense<{elements}> : tensor<{len(elements)}xindex>"
            lines.append(f"%{number} = tosa.const_shape {{{values}}} : () -> {types[-1]}")
        else:
            types.append(f"tensor<{type_}>")
            lines.append(f"%{number} = arith.constant dense<{elements}> : {types[-1]}")
    operands = ", ".join(["%x", *(f"%{number}" for number in range(len(constants)))])
    return f"""func.func @f(%x: {types[0]}) -> tensor<{result}> {{ {" ".join(lines)}
      %r = tosa.{op} {operands} {{{attributes}}} : ({", ".join(types)}) -> tensor<{result}>
      return %r : tensor<{result}> }}"""


def rescale(multiplier, shift, mode="SINGLE", types=("i32", "i32"), points=(0, 0), **flags):
    flags = {"scale32": True, "input_unsigned": False, "output_unsigned": False} | flags
    attributes = f"per_channel = false, rounding_mode = {mode}_ROUND"
    attributes += "".join(f", {name} = {str(value).lower()}" for name, value in flags.items())
    constants = [(multiplier, "1xi32" if flags["scale32"] else "1xi16"), (shift, "1xi8")]
    constants += [(point, f"1x{type_}") for point, type_ in zip(points, types, strict=True)]
    return program("rescale", attributes, types[0], constants, types[1])


def conv2d(bias=0, weights=(1, "i8"), stride=1, accumulator="i32", point=0):
    attributes = f"acc_type = {accumulator}, pad = array<i64: 0, 0, 1, 0>, "
    attributes += f"stride = array<i64: 1, {stride}>, dilation = array<i64: 1, 1>"
    constants = [(weights[0], f"1x1x2x1x{weights[1]}"), (bias, "1xi32")]
    constants += [(5, "1xi8"), (point, f"1x{weights[1]}")]
    return program("conv2d", attributes, "1x1x2x1xi8", constants, "1x1x2x1xi32")


def pool(op, before=1, constants=()):
    attributes = "acc_type = i32, " * bool(constants) + "kernel = array<i64: 1, 2>, "
    attributes += f"pad = array<i64: 0, 0, {before}, 0>, stride = array<i64: 1, 1>"
    return program(op, attributes, "1x1x2x1xi8", constants, f"1x1x{1 + before}x1xi8")


def along(op, source, result):
    return program(op, "axis = 0 : i32", source, [], result)


def outcome(read, numbers):
    (argument,) = read.arguments
    bits = np.array([number % 2**argument.type.bits for number in numbers], np.uint64)
    evaluation = evaluate(read, Group(1, (bits.reshape(1, *argument.type.shape),)))
    if evaluation.undefined:
        return evaluation.undefined[0].cause
    width = read.results[0].type.bits
    return [as_signed(each, width) for each in evaluation.results.values[0].ravel().tolist()]


HALF, QUARTER = (2**30, 31), (2**30, 32)
TO_I8 = ("i32", "i8")
SUM = along("reduce_sum", "3xi32", "1xi32")
GATHER = """func.func @f(%i: tensor<1x1xi32>) -> tensor<1x1x1xi8> {
  %v = arith.constant dense<[[[7], [9]]]> : tensor<1x2x1xi8>
  %r = tosa.gather %v, %i : (tensor<1x2x1xi8>, tensor<1x1xi32>) -> tensor<1x1x1xi8>
  return %r : tensor<1x1x1xi8> }"""
FOREVER = """!t = tensor<i1> func.func @f(%c: !t) -> !t {
  %r = tosa.while_loop (%a = %c) : (!t) -> !t { tosa.yield %a : !t }
    do { ^bb0(%b: !t): tosa.yield %b : !t }
  return %r : !t }"""

MEANINGS = {
    "a half rounds up": (rescale(*HALF), [-3], [-1]),
    "a quarter rounds once": (rescale(*QUARTER), [1], [0]),
    "a quarter rounds twice": (rescale(*QUARTER, "DOUBLE"), [1], [1]),
    "twice goes away from zero": (rescale(*QUARTER, "DOUBLE"), [-2], [-1]),
    "twice needs a shift over 31": (rescale(*HALF, "DOUBLE"), [-3], [-1]),
    "inexact": (rescale(*QUARTER, "INEXACT", TO_I8), [7], [2]),
    "inexact tie": (rescale(*HALF, "INEXACT", TO_I8), [3], "more than one result"),
    "inexact saturated tie": (rescale(*HALF, "INEXACT", TO_I8), [301], [127]),
    "inexact past f32": (rescale(*QUARTER, "INEXACT"), [2**24], "more than one result"),
    "unsigned result": (
        rescale(*HALF, "SINGLE", TO_I8, (0, -56), output_unsigned=True),
        [20],
        [-46],
    ),
    "widest value": (rescale(1, 8), [-128], [0]),
    "too wide a value": (rescale(1, 8), [128], "more bits than its shift"),
    "scale16 takes it": (rescale(1, 8, scale32=False), [128], [1]),
    "scale16 overflows": (rescale(8, 2, scale32=False), [2**30], "does not fit in i32"),
    "zero point overflows": (rescale(4, 2, "SINGLE", TO_I8, (0, 1), scale32=False), [MAX], "zero"),
    "negative multiplier": (rescale(-1, 31), [0], "negative"),
    "least shift": (rescale(1, 1), [0], "from 2 to 62"),
    "greatest shift": (rescale(1, 63), [0], "from 2 to 62"),
    "padding adds nothing": (conv2d(100), [6, 15], [101, 111]),
    "bias at the limit": (conv2d(MAX - 1), [6, 5], [MAX, MAX]),
    "bias overflows": (conv2d(MAX - 1), [6, 6], "overflows"),
    "a partial sum overflows": (SUM, [MAX, 1, -5], "overflows"),
    "in another order it fits": (SUM, [MAX, -5, 1], [MAX - 4]),
    "a product wraps": (along("reduce_product", "2xi8", "1xi8"), [100, 3], [44]),
    "the first greatest": (along("argmax", "3xi8", "i32"), [-128, 4, 4], [1]),
    "all least": (along("argmax", "2xi8", "i32"), [-128, -128], [0]),
    "mean": (pool("avg_pool2d", 1, [(1, "1xi8"), (-2, "1xi8")]), [-6, -3], [-9, -8]),
    "maximum": (pool("max_pool2d"), [-6, -9], [-6, -6]),
    "last row": (GATHER, [1], [9]),
    "past the rows": (GATHER, [2], "out of bounds"),
    "before the rows": (GATHER, [-1], "out of bounds"),
    "no turn": (FOREVER, [0], [0]),
    "no end": (FOREVER, [1], "over the limit"),
    "to the end": (
        program("slice", "", "3xi8", [([1], "shape"), ([-1], "shape")], "2xi8"),
        [1, 2, 3],
        [2, 3],
    ),
}


@pytest.mark.parametrize(("text", "numbers", "expected"), MEANINGS.values(), ids=MEANINGS)
def test_the_meaning_and_its_lowering(text, numbers, expected):
    read = read_program(text)
    if isinstance(expected, str):
        assert expected in outcome(read, numbers)
    else:
        assert outcome(read, numbers) == expected
        assert outcome(find_pass("lower-tosa").run(read), numbers) == expected


ERRORS = {
    "only i8 may have zero points": rescale(*HALF, points=(1, 0)),
    "0 or 32768": rescale(*HALF, "SINGLE", ("i16", "i8"), (7, 0), input_unsigned=True),
    "the input must be i8 or i16": rescale(*HALF, input_unsigned=True),
    "DOUBLE_ROUND needs scale32": rescale(1, 9, "DOUBLE", scale32=False),
    "i48 cannot be scaled": rescale(*HALF, types=("i48", "i8")),
    "no rounding_mode": rescale(*HALF, "TRIPLE"),
    "stride 2 does not divide": conv2d(stride=2),
    "is below 1": conv2d(stride=0),
    "acc_type must be i32": conv2d(accumulator="i48"),
    "only i8 may": conv2d(weights=(1, "i4"), point=1),
    "smaller than the kernel": pool("max_pool2d", 2),
    "padded input is over the limit": pool("max_pool2d", 30000).replace("0, 0, 3", "9, 0, 3"),
    "terms in all": program(
        "matmul", "", "1x99x99xi8", [(1, "1x99x99xi8"), (0, "1xi8"), (0, "1xi8")], "1x99x99xi32"
    ),
    "dynamic size": along("reduce_sum", "?xi32", "1xi32"),
    "no axis 0": along("reduce_sum", "i32", "i32"),
    "must come from tosa.const_shape": program("tile", "", "2xi8", [(2, "1xindex")], "4xi8"),
    "is not that of": program("reshape", "", "6xi8", [([3, 2], "shape")], "2x3xi8"),
    "outside a size of 3": program("slice", "", "3xi8", [([2], "shape")] * 2, "2xi8"),
    "must not be negative": program("pad", "", "3xi8", [([-1, 0], "shape"), (0, "1xi8")], "2xi8"),
    "no permutation": program("transpose", "perms = array<i32: 1, 1>", "2x2xi8", [], "2x2xi8"),
    "expected a tensor": program("concat", "axis = 0 : i32", "1xi8", [([1], "shape")], "2xi8"),
}


@pytest.mark.parametrize("cause", ERRORS)
def test_what_has_no_meaning_is_refused(cause):
    with pytest.raises(InputError, match=cause):
        read_program(ERRORS[cause])


OUTSIDE = {
    "from one unsigned type to another": rescale(
        *HALF, types=("i8", "i8"), input_unsigned=True, output_unsigned=True
    ),
    "one of over 16 bits": rescale(*HALF, types=TO_I8, output_unsigned=True),
    "reduce_product is not defined from i8": along("reduce_product", "2xi8", "1xi8"),
    "argmax is not defined from i32": along("argmax", "2xi32", "i32"),
    "goes from -7 to 7": conv2d(weights=(-8, "i4")),
    "uses a value from outside": FOREVER.replace("yield %b", "yield %c"),
}


@pytest.mark.parametrize("reason", OUTSIDE)
def test_what_only_mlir_accepts_is_labelled(reason):
    assert reason in outside_tosa(read_program(OUTSIDE[reason]))


def test_what_the_specification_has_is_not_labelled():
    texts = FOREVER, GATHER, SUM, conv2d(weights=(-7, "i4")), rescale(*HALF, "INEXACT")
    assert [outside_tosa(read_program(text)) for text in texts] == [""] * len(texts)
