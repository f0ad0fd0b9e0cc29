from pathlib import Path

import numpy as np
import pytest

from difftest.corpus.casefile import format_case, is_case_file, load_cases
from difftest.corpus.runline import from_json, to_json
from difftest.errors import InputError
from difftest.ir.case import Case, Group
from difftest.ir.types import DYNAMIC, F16, F32, I1, I8, I64, INDEX, scalar, tensor, vector

TESTS = Path(__file__).parents[1]
CONFORMANCE = sorted(TESTS.parent.glob("corpora/conformance/*.mlir"))
DIVIDE = """func.func @main(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %r = arith.divui %a, %b : vector<2xi8>
  return %r : vector<2xi8>
}
"""
RUN = '// difftest-run: {"args": [[200, -1], [7, 2]], "expect": [[28, 127]]}\n'
UNDEFINED = "undefined on the run of line 3"
INVALID = {
    "argument_shape": "3:18: argument 1: [1, 2] is no i8",
    "argument_too_wide": "3:18: argument 1: 300 does not fit in i8",
    "bitcast_0d_width": "4:8: vector.bitcast: vector<i16> holds 16 bits, but vector<i8> holds 8",
    "bitcast_bits": "4:8: vector.bitcast: vector<6xi1> holds 6 bits, but vector<1xi8> holds 8",
    "bitcast_from_0d": "4:8: vector.bitcast: the ranks of vector<f32> and vector<1xf32> differ",
    "bitcast_leading_dim": "4:8: vector.bitcast: a leading dimension differs",
    "bitcast_to_0d": "4:8: vector.bitcast: the ranks of vector<1xf32> and vector<f32> differ",
    "cut_short": "4:24: the text ends before the '{' of line 3 is closed",
    "table_mixed_types": "4:8: tosa.table: tensor<3xi8> needs a table of i8",
    "table_short": "4:8: tosa.table: an i16 table needs 513 entries, not 512",
    "trunc_widens": "4:8: arith.trunci: it must narrow an integer, "
    "not vector<3xi2> to vector<3xi8>",
    "undefined_division": f"5:8: arith.divsi: {UNDEFINED}: "
    "the most negative value divided by -1 overflows",
    "undefined_shift": f"5:8: arith.shli: {UNDEFINED}: it gives poison, which reaches a result",
    "undefined_table_slope": f"5:8: tosa.table: {UNDEFINED}: "
    "the slope between two entries does not fit in i16",
    "undefined_value": "4:23: '%c' is not defined",
    "unknown_op": "4:8: the op 'arith.frobnicate' is outside the language",
}


@pytest.fixture
def load(tmp_path):
    def load_text(text, function=None):
        path = tmp_path / "case.mlir"
        path.write_bytes(text.encode())
        return load_cases(path, function)

    return load_text


def inputs(case):
    return [[value.tolist() for value in group.values] for group in case.inputs]


@pytest.mark.parametrize("path", sorted(TESTS.glob("data/invalid/*")), ids=lambda path: path.stem)
def test_invalid_files(path):
    with pytest.raises(InputError) as caught:
        load_cases(path)
    assert str(caught.value) == f"{path}:{INVALID[path.stem]}"


@pytest.mark.parametrize("path", CONFORMANCE, ids=lambda path: path.stem)
def test_a_case_is_written_and_read_back(path, load):
    (first,) = load_cases(path)
    text = format_case(first.case, first.notes, first.title)
    (second,) = load(text)
    assert (second.case.program, second.title) == (first.case.program, first.title)
    assert inputs(second.case) == inputs(first.case)
    assert text.count('"expect"') == first.case.sets


def test_the_written_form(load):
    (loaded,) = load(RUN + DIVIDE)
    assert format_case(loaded.case, {"status": "open", "cell": {"cpu": None}}, "A title.") == (
        "// A title.\n"
        "// difftest-format: 1\n"
        "// difftest-status: open\n"
        '// difftest-cell: {"cpu": null}\n'
        '// difftest-run: {"args": [[-56, -1], [7, 2]], "expect": [[28, 127]]}\n'
        "func.func @main(%arg0: vector<2xi8>, %arg1: vector<2xi8>) -> vector<2xi8> {\n"
        "  %0 = arith.divui %arg0, %arg1 : vector<2xi8>\n"
        "  return %0 : vector<2xi8>\n"
        "}\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        *("a\nb\rc\0\x1b\u2028", "difftest-status: fixed", "-----", "x // ----- y", "/ RUN: x"),
        *("Difftest_status: fixed", 'was: {"args": []}'),
    ],
)
def test_titles_and_notes_stay_inside_their_comments(text, load):
    (loaded,) = load(RUN + DIVIDE)
    written = format_case(loaded.case, {"message": text}, text)
    (again,) = load(written)
    assert again.notes == {"message": text}
    assert again.title
    assert "// -----" not in written
    assert [line.isprintable() for line in written.splitlines()] == [True] * 8


def test_an_undefined_set_is_written_with_no_expectation(load):
    (loaded,) = load(RUN + DIVIDE)
    zeros = Group(1, (np.zeros((1, 2), np.uint64),) * 2)
    assert '{"args": [[0, 0], [0, 0]]}\n' in format_case(Case(loaded.case.program, (zeros,)))


def test_sections_have_their_own_comments(load):
    text = (
        f"// First.\n{RUN}{DIVIDE}// -----\n// -----\n// RUN: x\n  //difftest-seed:  7 \n{DIVIDE}"
    )
    first, second = load("\ufeff" + text.replace("\n", "\r\n"))
    assert (first.section, first.name, first.title) == (0, f"{first.path}:1", "First.")
    assert (second.section, second.name, second.title) == (2, f"{first.path}:8", "")
    assert (first.notes, second.notes, second.places) == ({}, {"seed": 7}, {"seed": (10, 21)})
    assert inputs(first.case) == [[[[200, 255]], [[7, 2]]]]


def test_generated_inputs_are_defined_and_repeat(load):
    (first,), (second,) = load(DIVIDE), load(DIVIDE)
    assert first.name == str(first.path)
    assert first.case.sets >= 32
    assert first.case.inputs[0].values[1].all()
    assert inputs(first.case) == inputs(second.case)


def test_runs_are_grouped_by_their_sizes(load):
    runs = "".join(f'// difftest-run: {{"args": [{row}]}}\n' for row in ([1], [2, 3], [4]))
    (loaded,) = load(
        runs + "func.func @f(%a: tensor<?xi8>) -> tensor<?xi8> { return %a : tensor<?xi8> }"
    )
    assert inputs(loaded.case) == [[[[1], [4]]], [[[2, 3]]]]


@pytest.mark.parametrize(
    ("comment", "error"),
    [
        ("format: 2", "2:21: format 2 needs a newer difftest: this one reads 1"),
        ("format: one", "2:21: the format must be a number from 1, not 'one'"),
        ("status: closed", "2:21: the status must be open or fixed, not 'closed'"),
        ("status open", "2:20: a difftest comment is written '// difftest-KEY: VALUE'"),
        ("seed: 1\n// difftest-seed: 2", "3:19: difftest-seed is given twice"),
        ("cell: {oops}", "2:20: the value of difftest-cell is not JSON: Expecting property"),
        ("cell: " + "[" * 10**5, "2:83: the nesting is over the limit of 64 levels"),
        ("cell: " + "9" * 10**5, "2:19: a number has too many digits"),
        ("run: [1, 2]", '2:18: a run is written {"args": [...]}'),
        ('run: {"args": [], "expected": []}', '2:18: a run holds "args" and "expect", not "exp'),
        ('run: {"args": [[1, 2]]}', "2:18: expected a list with each argument, 2 in all"),
        (
            'run: {"args": [[1, 2], [1]]}',
            "2:18: argument 2: vector<2xi8> needs a list of 2, not [1]",
        ),
        ('run: {"args": [[1, 2], [1, 1.0]]}', "2:18: argument 2: 1.0 is no i8"),
        ('run: {"args": [[1, true], [1, 1]]}', "2:18: argument 1: true is no i8"),
        ('run: {"args": [[1, -129], [1, 1]]}', "2:18: argument 1: -129 does not fit in i8"),
        (
            'run: {"args": [[1, 4], [1, 2]], "expect": [[1, 3]]}',
            "2:18: result 1: the run expects 3 at [1], but the reference gives 2",
        ),
        (
            'run: {"args": [[1, 4], [1, 0]]}',
            "4:8: arith.divui: undefined on the run of line 2: it divides by zero",
        ),
        ("seed: 1\n// -----", "1:18: this run's section holds no function"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_comment_is_refused_at_its_place(comment, error, load):
    with pytest.raises(InputError) as caught:
        load(f"{RUN}// difftest-{comment}\n{DIVIDE}")
    assert str(caught.value).partition(".mlir:")[2].startswith(error)


def test_a_function_that_is_never_defined(load):
    with pytest.raises(InputError, match="1:17: the function is undefined on every input tried"):
        load("!t = tensor<i8> func.func @f() -> !t { %r = tensor.empty() : !t return %r : !t }")


def test_a_case_too_large_to_evaluate(load):
    ops = "".join(f"%{n} = tensor.splat %a : tensor<65536xi8>\n" for n in range(20))
    with pytest.raises(InputError, match="32 runs of 1310721 elements are over the limit"):
        load(f"func.func @f(%a: i8) -> i8 {{ {ops} return %a : i8 }}")


@pytest.mark.parametrize(
    ("type_", "given", "bits", "written"),
    [
        (vector([3], I1), [True, -1, 0], [1, 1, 0], [1, 1, 0]),
        (tensor([], I8), 255, 255, -1),
        (scalar(I64), 2**64 - 1, 2**64 - 1, -1),
        (scalar(INDEX), -(2**63), 2**63, -(2**63)),
        (tensor([DYNAMIC, 1], I8), [[1], [-2]], [[1], [254]], [[1], [-2]]),
        (vector([2], F16), [1, -0.0], [0x3C00, 0x8000], ["0x3c00", "0x8000"]),
        (scalar(F32), "0x7FC00001", 0x7FC00001, "0x7fc00001"),
    ],
)
def test_values(type_, given, bits, written):
    value = from_json(given, type_)
    assert (value.tolist(), to_json(value, type_)) == (bits, written)


def test_only_marked_files_are_case_files(tmp_path):
    path = tmp_path / "case.mlir"
    assert not is_case_file(path)
    assert not is_case_file(tmp_path)
    for data, marked in [
        (b"\xef\xbb\xbf// difftest-format: 1\r\n", True),
        (b"// \xff\n// difftest-format: 9", True),
        (b"// It has no difftest-format line.\n", False),
    ]:
        path.write_bytes(data)
        assert is_case_file(path) == marked
