from pathlib import Path
from random import Random

import pytest

from difftest.generate.options import Options
from difftest.ir.printer import format_program
from difftest.ir.program import walk
from difftest.ir.reader import read_program
from difftest.ir.subset import EVERYTHING
from difftest.mutate import bounds
from difftest.mutate.mutants import draw_mutant
from difftest.mutate.seed_files import read_seed_file
from difftest.reference.evaluate import evaluate

SUITE = Path(__file__).parents[1] / "data/seeds/suite.mlir"


@pytest.fixture(scope="module")
def parents():
    return [reading.program for reading in read_seed_file(SUITE) if reading.program]


def drawn(parents, number, *limits):
    mutants = [draw_mutant(parents, Random(seed), *limits) for seed in range(number)]
    assert mutants.count(None) <= number // 10
    return [mutant for mutant in mutants if mutant]


@pytest.fixture(scope="module")
def mutants(parents):
    return drawn(parents, 80, EVERYTHING)


def names(program):
    return {op.kind.name for op in walk(program.ops)}


def test_a_mutant_is_new_valid_and_defined_on_all_its_inputs(parents, mutants):
    for mutant in mutants:
        program, groups = mutant.drawn.case
        assert program != parents[mutant.parents[0]]
        assert format_program(read_program(format_program(program))) == format_program(program)
        assert groups
        assert not any(evaluate(program, group).undefined for group in groups)


def test_widths_signs_shapes_and_constants_change_and_seeds_are_spliced(parents, mutants):
    averages = [m.drawn.case.program for m in drawn(parents[:1], 60, EVERYTHING)]
    types = [value.type for program in averages for value in program.values()]
    assert len({type_.bits for type_ in types}) > 3
    assert len({type_.shape for type_ in types}) > 3
    assert any(names(program) & {"arith.extui", "arith.shrui"} for program in averages)
    assert any(set(bits) != {1} for program in averages for bits in program.constants().values())
    spliced = [mutant.drawn.case.program for mutant in mutants if {*mutant.parents} == {0, 1}]
    assert any(names(program) >= {"arith.divsi", "arith.shrsi"} for program in spliced)


def test_input_sets_that_keep_a_loop_turning_for_long_are_dropped(monkeypatch):
    monkeypatch.setattr(bounds, "MOST_STEPS", 40)
    countdown = read_program("""
    func.func @main(%n: i8) -> i8 {
      %zero = arith.constant 0 : i8
      %one = arith.constant 1 : i8
      %r = scf.while (%left = %n) : (i8) -> i8 {
        %more = arith.cmpi ne, %left, %zero : i8
        scf.condition(%more) %left : i8
      } do {
      ^bb0(%left: i8):
        %next = arith.subi %left, %one : i8
        scf.yield %next : i8
      }
      return %r : i8
    }""")
    (group,) = bounds.quick_inputs(countdown, 0).groups
    assert {*range(5)} <= {*group.values[0].tolist()} <= {*range(20)}


def test_mutants_keep_to_the_chosen_ops_types_shapes_and_size(parents):
    subset = Options.parse(["divsi,divui,xori"], ["i5"], ["vector-1d"]).subset
    for mutant in drawn(parents[:2], 10, subset, 2):
        program = mutant.drawn.case.program
        assert program.size <= 2
        assert names(program) <= subset.ops
        assert {(value.type.bits, value.type.rank) for value in program.values()} == {(5, 1)}
