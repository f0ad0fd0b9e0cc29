import numpy as np
import pytest
from hypothesis import find, given, settings

from difftest import format_program, programs, read_program
from difftest.campaign.plan import generator_options
from difftest.engine.cells import open_cells
from difftest.generate import ratios
from difftest.generate.coverage_points import feasible
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.features import features_of
from difftest.ir.ops import LANGUAGE
from difftest.ir.subset import EVERYTHING
from difftest.ir.verify import verify
from difftest.passes.pipelines import Pipeline
from difftest.passes.rewrite import Pass
from difftest.reference.evaluate import evaluate


@pytest.fixture(scope="module")
def drawn():
    options = Options.parse()
    return [draw_case(1, index, options) for index in range(300)]


def structured(drawn):
    return [each for each in drawn if features_of(each.case.program)]


def test_both_kinds_have_a_share(drawn):
    assert 1 / 3 < len(structured(drawn)) / len(drawn) < 1 / 2


def test_structured_programs_are_valid_and_print_as_they_read(drawn):
    for program in (each.case.program for each in structured(drawn)):
        verify(program)
        assert program.size <= ratios.MAX_STRUCTURED_OPS
        assert read_program(format_program(program)) == program


def test_most_are_defined_on_half_of_their_sets_and_give_two_results(drawn):
    def is_useful(case, dropped):
        results = [evaluate(case.program, group).results for group in case.inputs]
        return dropped <= case.sets and any(np.any(v != v[0]) for r in results for v in r.values)

    assert np.mean([is_useful(each.case, each.dropped) for each in structured(drawn)]) >= 0.9


def test_the_results_that_come_with_a_case_are_the_references(drawn):
    with_results = [each for each in drawn if each.expected]
    assert len(with_results) > len(drawn) / 3
    for (program, inputs), _, expected in with_results:
        np.testing.assert_equal(expected, [evaluate(program, group).results for group in inputs])


def test_every_op_can_be_generated():
    assert {point.op for point in feasible(EVERYTHING)} == LANGUAGE.keys()


@pytest.mark.parametrize(("ops", "least", "most"), [("straight-line", 0, 0), ("linalg", 18, 20)])
def test_ops_selects_one_kind(ops, least, most):
    options = Options.parse(ops)
    assert least <= len(structured([draw_case(1, n, options) for n in range(20)])) <= most


@pytest.mark.parametrize("ops", [None, ["tosa"], ["vector", "tensor"]])
def test_the_public_strategies_are_straight_line(ops):
    @settings(max_examples=25, derandomize=True, deadline=None, database=None)
    @given(programs(ops=ops))
    def check(program):
        assert not features_of(program)

    check()


@pytest.mark.parametrize("asked", [{"structured": True}, {"ops": ["scf.for"]}])
def test_the_public_strategies_are_structured_when_asked(asked):
    quick = settings(derandomize=True, database=None, phases=["generate"])
    assert find(programs(**asked), features_of, settings=quick)


def test_a_cell_is_generated_only_what_its_backend_and_passes_accept():
    (cell,) = open_cells(["interp"], ["bytes"])
    old = cell._replace(pipeline=Pipeline("", (Pass("old", lambda ir: ir), *cell.pipeline.passes)))
    usual, narrow = generator_options(Options.parse(), [cell, old])
    assert "scf.for" in usual.subset.ops
    assert "memref.load" not in usual.subset.ops
    assert narrow == Options.parse("straight-line")
