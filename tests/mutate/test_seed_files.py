"""What is read of a user's files."""

from pathlib import Path

import pytest

from difftest.ir.program import walk
from difftest.mutate.seed_files import read_seed_file

SUITE = Path(__file__).parents[1] / "data/seeds/suite.mlir"
DOUBLE = "func.func @{}(%a: i8) -> i8 {{\n  %r = arith.addi %a, %a : i8\n  return %r : i8\n}}\n"


@pytest.fixture(scope="module")
def suite():
    return {reading.function: reading for reading in read_seed_file(SUITE)}


def read(folder, data):
    (folder / "a.mlir").write_bytes(data)
    return read_seed_file(folder / "a.mlir")


def test_each_function_is_read_or_has_a_cause(suite):
    assert {name: reading.cause for name, reading in suite.items()} == {
        "average": "",
        "quotient": "",
        "product": "",
        "in_place": "",
        "foreign": "the op 'my.scramble' is outside the language, and so is 'my.blend' (line 53)",
        "foreign_too": "the op 'my.scramble' is outside the language",
        "never_defined": "no inputs were found on which it is defined and soon ends",
        "refused": "its test expects an error",
        None: "the text ends before the '{' of line 78 is closed",
    }
    assert all(bool(reading.program) != bool(reading.cause) for reading in suite.values())
    assert suite["foreign"].lacking == ("my.scramble", "my.blend")
    assert suite["quotient"].name == f"{SUITE}:17 @quotient"


def test_a_large_product_of_floats_becomes_a_small_one_of_integers(suite):
    program = suite["product"].program
    assert [str(value.type) for value in program.results] == ["tensor<8x8xi32>"]
    assert program.ops[-1].kind.name == "linalg.matmul"


def test_a_buffer_that_is_written_becomes_an_argument_and_a_result(suite):
    program = suite["in_place"].program
    assert [str(value.type) for value in program.arguments] == ["tensor<6xi16>", "i16"]
    assert [str(value.type) for value in program.results] == ["tensor<6xi16>"]
    assert "affine.store" in [op.kind.name for op in walk(program.ops)]


def test_the_end_of_a_foreign_region_is_not_counted_as_lacking(tmp_path):
    text = DOUBLE.format("f").replace("arith.addi %a, %a", "my.twice { my.yield %a : i8 }")
    assert read(tmp_path, text.encode())[0].lacking == ("my.twice",)


@pytest.mark.parametrize(
    ("mark", "ending"), [(b"", b"\r\n"), (b"\xef\xbb\xbf", b"\n"), (b"\xef\xbb\xbf", b"\r\n")]
)
def test_line_endings_and_a_byte_order_mark_change_nothing(suite, tmp_path, mark, ending):
    readings = read(tmp_path, mark + SUITE.read_bytes().replace(b"\n", ending))
    assert [reading[1:] for reading in readings] == [reading[1:] for reading in suite.values()]


@pytest.mark.parametrize(
    ("comment", "refused"),
    [
        ("expected-error @+2 {{no}}", ["second"]),
        ("expected-error@below {{no}}", ["second"]),
        ("expected-error-re @above {{no}}", ["first"]),
        ("expected-error @-2 {{no}}", ["first"]),
        ("expected-remark @below {{yes}}", []),
    ],
)
def test_an_expected_error_costs_only_the_function_that_it_points_at(tmp_path, comment, refused):
    text = f"{DOUBLE.format('first')}// {comment}\n// CHECK: second\n{DOUBLE.format('second')}"
    readings = read(tmp_path, text.encode())
    assert len(readings) == 2
    assert [reading.function for reading in readings if not reading.program] == refused
