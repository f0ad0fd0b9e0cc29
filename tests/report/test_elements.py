import re

import numpy as np
import pytest

from difftest import Case, Group, read_program
from difftest.report.difference import describe_values


def copy_of(type_, bits):
    program = read_program(f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}")
    return Case(program, (Group(1, (np.array([bits], np.uint64),)),))


@pytest.mark.parametrize(
    ("type_", "given", "observed", "lines"),
    [
        (
            "i8",
            255,
            1,
            ["result 0, i8: 1 of 1 elements differ", "expected -1", "observed  1", "^^"],
        ),
        (
            "tensor<?xi8>",
            [1, 2],
            [1],
            ["result 0, tensor<?xi8>: expected the shape [2], observed [1]"],
        ),
    ],
)
def test_a_scalar_and_a_wrong_shape_are_described(type_, given, observed, lines):
    described = describe_values(copy_of(type_, given), [np.array(observed, np.uint64)])
    assert [line.strip() for line in described][1:] == lines


def test_the_page_shows_only_the_wrong_elements_of_a_large_result(folder):
    given, observed = np.zeros((2, 2, 40), int)
    observed[1, 3] = 7
    path = folder.root / folder.case("a.mlir", observed=[observed.tolist()])
    text = path.read_text().replace("[1, 2, -3]", str(given.tolist()))
    path.write_text(text.replace("3xi8", "2x40xi8"))
    page = folder.report("r.html", ".")
    assert "1 of 80 elements differ; 1 of those are shown" in page
    assert re.findall("<small>([0-9,]+)</small><span>(.*?)</span><mark>(.*?)<", page) == [
        ("1,3", "0", "7")
    ]


def test_a_byte_that_is_no_boolean_is_shown_as_it_was_returned(folder):
    path = folder.root / folder.case("a.mlir", observed=[[0, 2, 0]])
    path.write_text(path.read_text().replace("[1, 2, -3]", "[0, 1, 0]").replace("3xi8", "3xi1"))
    assert "<span>0</span><mark>2<" in folder.report("r.html", ".")
