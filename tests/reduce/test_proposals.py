"""The reduction passes alone. tests/triage has whole reductions."""

from functools import cache
from itertools import islice

import numpy as np
import pytest

from difftest.corpus.casefile import read_cases
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Case, Group
from difftest.ir.reader import read_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.reduce import remove_regions, schedule, simplify_values
from difftest.reduce.editing import CaseEditor, runnable
from difftest.reduce.flatten import flattened
from difftest.reduce.order import complexity, data_complexity
from difftest.reference.evaluate import evaluate

DYNAMIC_COPY = "func.func @main(%a: tensor<?xi8>) -> tensor<?xi8> { return %a : tensor<?xi8> }"
AFFINE_SUM = """func.func @main(%a: index, %b: index) -> index {
  %sum = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%a)[%b]
  return %sum : index
}"""

ON_THE_STACK = """func.func @main(%a: i8) -> i8 {
  %cell = memref.alloca() : memref<i8>
  memref.store %a, %cell[] : memref<i8>
  %r = memref.load %cell[] : memref<i8>
  return %r : i8
}"""

TWO_BUFFERS = """func.func @main(%a: i8) -> i8 {
  %first = memref.alloc() : memref<i8>
  %second = memref.alloc() : memref<i8>
  memref.store %a, %first[] : memref<i8>
  memref.store %a, %second[] : memref<i8>
  %r = memref.load %second[] : memref<i8>
  return %r : i8
}"""
IDLE_LOOP = """func.func @main(%a: i8) -> i8 {
  %r = affine.for %i = 0 to 0 iter_args(%x = %a) -> (i8) { affine.yield %x : i8 }
  return %r : i8
}"""
OPEN_BRANCH = """!t = tensor<1xi8>
func.func @main(%c: tensor<i1>, %a: !t) -> !t {
  %r = tosa.cond_if %c : tensor<i1> -> !t { tosa.yield %a : !t } else { tosa.yield %a : !t }
  return %r : !t
}"""
WRITTEN = {
    DYNAMIC_COPY: "[1, 2, 3]",
    AFFINE_SUM: "1, 2",
    ON_THE_STACK: "1",
    TWO_BUFFERS: "1",
    IDLE_LOOP: "1",
    OPEN_BRANCH: "1, [2]",
}


def written(text, arguments):
    return read_cases(f'// difftest-run: {{"args": [{arguments}]}}\n{text}')[0].case


@cache
def editors():
    """Ordinary cases, and some with the ops that one pass each waits for."""
    narrowed = ("reduction", "vector.bitcast", "shape_cast", "tosa.add")
    mixes = [Options(max_ops=3), Options()] * 18 + [Options.parse([op]) for op in narrowed] * 2
    structured = ["structured"] * 10 + ["index_switch", "scf.for"] * 2
    mixes += [Options.parse([op], max_ops=6) for op in structured]
    cases = [draw_case(7, at, mix).case for at, mix in enumerate(mixes)]
    cases += [written(*each) for each in WRITTEN.items()]
    return [CaseEditor(case.only(0, 0)) for case in cases]


@pytest.mark.parametrize(
    "propose",
    dict.fromkeys((*schedule.CUTS, *schedule.SIMPLIFY_PROGRAM, *schedule.SIMPLIFY_VALUES)),
    ids=lambda propose: propose.__name__,
)
def test_every_proposal_can_be_made_and_checked(propose):
    proposals = (new for editor in editors() for new in islice(propose(editor), 30))
    assert sum(bool(new and runnable(new)) for new in proposals)


def test_flattening_keeps_every_value():
    compared = 0
    for index in range(60):
        single = draw_case(7, index, Options()).case.only(0, 0)
        if flat := flattened(CaseEditor(single)):
            before, after = (
                evaluate(c.program, c.inputs[0]).results.values for c in (single, flat)
            )
            assert all(value.type.rank <= 1 for value in flat.program.values())
            assert {v.tobytes() for v in before} == {v.tobytes() for v in after}
            compared += 1
    assert compared > 20


@pytest.mark.parametrize("length", [3, 5, 7])
def test_each_of_a_few_ones_is_tried_as_a_zero(length):
    type_ = f"vector<{length}xi1>"
    program = read_program(f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}")
    ones = CaseEditor(Case(program, (Group(1, (np.ones((1, length), np.uint64),)),)))
    proposed = [c.inputs[0].values[0][0].tolist() for c in simplify_values.simplify_inputs(ones)]
    assert all(row in proposed for row in (1 - np.eye(length, dtype=int)).tolist())


def test_a_loop_that_runs_is_simpler_than_one_that_does_not():
    idle = written(IDLE_LOOP, "1")
    running = next(remove_regions.run_idle_loops(CaseEditor(idle)))
    assert complexity(running.program) < complexity(idle.program)


def test_a_tosa_branch_is_simpler_inside_the_specification():
    given = written(OPEN_BRANCH, "1, [2]")
    (closed,) = map(runnable, remove_regions.pass_captured_values(CaseEditor(given)))
    assert outside_tosa(given.program) and not outside_tosa(closed.program)
    assert complexity(closed.program) < complexity(given.program)


def test_a_negative_index_becomes_minus_one():
    huge = written(AFFINE_SUM, "-72057594037927683, 0")
    groups = [case.inputs[0] for case in simplify_values.simplify_inputs(CaseEditor(huge))]
    negative = [group.values for group in groups if int(group.values[0][0]) > 2**63]
    assert int(min(negative, key=data_complexity)[0][0]) == 2**64 - 1
