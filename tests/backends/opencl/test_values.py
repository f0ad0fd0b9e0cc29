from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.builder import Builder
from difftest.ir.case import Case
from difftest.ir.ops import STRAIGHT_LINE
from difftest.ir.printer import format_program
from difftest.ir.reader import read_program
from difftest.ir.types import integer, vector

CONFORMANCE = sorted((Path(__file__).parents[3] / "corpora" / "conformance").glob("*.mlir"))
OCLGRIND = pytest.param("opencl:device=oclgrind", marks=pytest.mark.needs("oclgrind"))


def trial_of(program, seed=0):
    return Trial(Case(program, generate_inputs(program, seed=1)), seed)


def not_ok(session, cells, trials):
    return [
        (str(cell), format_program(trial.case.program), verdict.kind, verdict.message)
        for cell, row in zip(cells, session.run(cells, trials), strict=True)
        for trial, verdict in zip(trials, row, strict=True)
        if verdict.kind != "ok"
    ]


@pytest.mark.parametrize("spec", ["opencl", OCLGRIND])
def test_the_conformance_cases_pass_in_every_pipeline(session, spec):
    trials = [Trial(found.case) for path in CONFORMANCE for found in load_cases(path)]
    assert len(trials) >= 31
    assert not_ok(session, open_cells([spec]), trials) == []


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_every_arithmetic_op_is_right_on_a_vector_and_on_a_scalar(session, bits):
    trials = []
    for kind in STRAIGHT_LINE.values():
        if kind.dialect != "tosa" and kind.elementwise and (kind.same_type or kind.results == 2):
            build = Builder([vector([5], integer(bits))] * kind.arity)
            trials.append(trial_of(build.program(build.multiple(kind, *build.arguments))))
    assert not_ok(session, open_cells(["opencl"], ["vector"]), trials) == []


def test_lanes_masks_and_shuffles_are_right_at_every_length(session):
    text = """
    func.func @main(%a: vector<Nxi8>, %b: vector<Nxi64>, %at: index) -> (vector<Nxi64>, i8) {
      %s = vector.shuffle %a, %a [MASK] : vector<Nxi8>, vector<Nxi8>
      %less = arith.cmpi slt, %a, %s : vector<Nxi8>
      %wide = arith.extsi %s : vector<Nxi8> to vector<Nxi64>
      %picked = arith.select %less, %wide, %b : vector<Nxi1>, vector<Nxi64>
      %lane = vector.extract %a[%at] : i8 from vector<Nxi8>
      return %picked, %lane : vector<Nxi64>, i8
    }"""
    trials = []
    for count in (1, 2, 3, 4, 8, 16, 23):
        mask = ", ".join(str((5 * lane + 1) % (2 * count)) for lane in range(count))
        trials.append(trial_of(read_program(text.replace("N", str(count)).replace("MASK", mask))))
    assert not_ok(session, open_cells(["opencl"], ["vector"]), trials) == []


@pytest.mark.parametrize("spec", ["opencl:workers=1", "opencl:form=kernels,noopt"])
def test_one_batch_may_mix_local_sizes_and_run_time_sizes(session, spec):
    program = read_program("""
    func.func @main(%a: tensor<?x3xi2>) -> tensor<?x3xi2> {
      %r = arith.muli %a, %a : tensor<?x3xi2>
      return %r : tensor<?x3xi2>
    }""")
    (cell,) = open_cells([spec], ["packed-i32"])
    trials = [trial_of(program, seed) for seed in (0, 64, 192, 1)]
    assert len({cell.options(trial.seed)["local"] for trial in trials}) == 3
    assert len(trials[0].case.inputs) > 1
    assert not_ok(session, [cell], trials) == []
