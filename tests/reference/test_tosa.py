"""The TOSA ops against values worked out from the specification's pseudocode."""

import pytest

LEAST, MOST = -(2**31), 2**31 - 1
OVERFLOW, TOO_WIDE = "the result overflows", "the amount is not below the width"


@pytest.fixture
def tosa(run):
    def apply(name, widths, operands, constants=(), attributes=""):
        """`widths` are those of the operands, the constants after them, and the result."""
        rows = [*operands, *([constant] for constant in constants)]
        types = [f"tensor<{len(row)}xi{bits}>" for row, bits in zip(rows, widths, strict=False)]
        count = len(operands[0]) if name == "table" else max(map(len, operands))
        result = f"tensor<{count}xi{widths[-1]}>"
        body = "".join(
            f"%{at} = arith.constant dense<{constant}> : {types[at]} "
            for at, constant in enumerate(constants, len(operands))
        )
        names = ", ".join(f"%{at}" for at in range(len(rows)))
        body += f"%r = tosa.{name} {names} {attributes} : ({', '.join(types)}) -> {result}"
        parameters = ", ".join(f"%{at}: {types[at]}" for at in range(len(operands)))
        value = run(parameters, body, result, *operands)
        return value.removeprefix(f"tosa.{name}: ") if isinstance(value, str) else value

    return apply


@pytest.mark.parametrize(
    ("name", "widths", "operands", "expected"),
    [
        ("add", (32, 32, 32), ([1, MOST - 1], [1]), [2, MOST]),
        ("add", (32, 32, 32), ([MOST], [1]), OVERFLOW),
        ("sub", (32, 32, 32), ([-1], [MOST, 2]), [LEAST, -3]),
        ("sub", (32, 32, 32), ([0], [LEAST]), OVERFLOW),
        ("intdiv", (32, 32, 32), ([7, -7, 7, -7], [2, 2, -2, -2]), [3, -3, -3, 3]),
        ("intdiv", (32, 32, 32), ([1], [1, 0]), "it divides by zero"),
        (
            "intdiv",
            (32, 32, 32),
            ([LEAST], [-1]),
            "the most negative value divided by -1 overflows",
        ),
        ("abs", (32, 32), ([-5, 5],), [5, 5]),
        ("abs", (32, 32), ([LEAST],), OVERFLOW),
        ("minimum", (32, 32, 32), ([-1, 3], [2]), [-1, 2]),
        ("maximum", (32, 32, 32), ([-1, 3], [2]), [2, 3]),
        ("equal", (32, 32, 1), ([-1, 2, 3], [2]), [0, 1, 0]),
        ("greater", (32, 32, 1), ([-1, 2, 3], [2]), [0, 0, 1]),
        ("greater_equal", (32, 32, 1), ([-1, 2, 3], [2]), [0, 1, 1]),
        ("bitwise_and", (8, 8, 8), ([12, -1], [10]), [8, 10]),
        ("bitwise_or", (8, 8, 8), ([12, -1], [10]), [14, -1]),
        ("bitwise_xor", (8, 8, 8), ([12, -1], [10]), [6, -11]),
        ("bitwise_not", (16, 16), ([0, 5],), [-1, -6]),
        ("logical_and", (1, 1, 1), ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 0, 0, 1]),
        ("logical_or", (1, 1, 1), ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 1, 1, 1]),
        ("logical_xor", (1, 1, 1), ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 1, 1, 0]),
        ("logical_not", (1, 1), ([0, 1],), [1, 0]),
        ("clz", (32, 32), ([0, 1, -1],), [32, 31, 0]),
        ("select", (1, 8, 8, 8), ([1, 0], [5], [6, 7]), [5, 7]),
        ("cast", (8, 1), ([0, 2, -128],), [0, 1, 1]),
        ("cast", (1, 8), ([0, 1],), [0, 1]),
        ("cast", (8, 32), ([-2],), [-2]),
        ("cast", (32, 8), ([300, -129],), [44, 127]),
        ("logical_left_shift", (8, 8, 8), ([3], [0, 7]), [3, -128]),
        ("logical_right_shift", (8, 8, 8), ([-128], [1, 7]), [64, 1]),
        ("logical_left_shift", (8, 8, 8), ([0], [8]), TOO_WIDE),
        ("logical_right_shift", (8, 8, 8), ([0], [-1]), TOO_WIDE),
    ],
)
def test_elementwise(tosa, name, widths, operands, expected):
    assert tosa(name, widths, operands) == expected


def test_a_rounding_shift_adds_the_last_bit_shifted_out(tosa):
    operands = ([5, -5, 127, -6, 7], [1, 1, 1, 2, 0])
    for rounds, expected in (("false", [2, -3, 63, -2, 7]), ("true", [3, -2, 64, -1, 7])):
        shifted = tosa("arithmetic_right_shift", (8, 8, 8), operands, (), f"{{round = {rounds}}}")
        assert shifted == expected


def test_mul_widens_wraps_or_rounds(tosa):
    assert tosa("mul", (8, 8, 8, 32), ([-128], [-128, 3]), [0]) == [16384, -384]
    assert tosa("mul", (32, 32, 8, 32), ([MOST], [2]), [0]) == [-2]
    assert tosa("mul", (32, 32, 8, 32), ([3, -3], [2]), [2]) == [2, -1]
    assert tosa("mul", (32, 32, 8, 32), ([LEAST], [LEAST]), [63]) == [1]
    assert tosa("mul", (32, 32, 8, 32), ([MOST], [4]), [1]) == "the shifted product overflows"


def test_negate_saturates_around_its_zero_points(tosa):
    assert tosa("negate", (8,) * 4, ([-128, 5],), [0, 0]) == [127, -5]
    assert tosa("negate", (8,) * 4, ([3, 127],), [1, -10]) == [-12, -128]
    assert tosa("negate", (32,) * 4, ([LEAST],), [0, 0]) == OVERFLOW


def test_clamp_is_signed(tosa):
    bounds = "{min_val = -3 : i8, max_val = 4 : i8}"
    assert tosa("clamp", (8, 8), ([-128, 0, 127],), (), bounds) == [-3, 0, 4]


def test_an_i8_table_starts_at_the_least_value(tosa):
    table = [(7 * at) % 256 - 128 for at in range(300)]
    inputs = list(range(-128, 128))
    assert tosa("table", (8, 8, 8), (inputs, table)) == table[:256]


def test_an_i16_table_interpolates(tosa):
    table = [(at * at * 31) % 30000 - 15000 for at in range(513)]
    inputs = [-32768, -32767, -129, -1, 0, 127, 128, 12345, 32767]
    steps = [(x + 32768 >> 7, x & 127) for x in inputs]
    expected = [(table[k] << 7) + (table[k + 1] - table[k]) * part for k, part in steps]
    assert tosa("table", (16, 16, 32), (inputs, table)) == expected


def test_only_the_slope_that_is_read_must_fit(tosa):
    table = [-32768, 0] + [0] * 511
    assert tosa("table", (16, 16, 32), ([0], table)) == [0]
    assert tosa("table", (16, 16, 32), ([-32768], table)).startswith("the slope")
