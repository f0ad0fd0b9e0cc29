"""Valid programs of kinds that the generator seldom makes."""

from pathlib import Path

import numpy as np
import pytest

from difftest.engine.cells import open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, Group
from difftest.ir.reader import read_program
from difftest.passes.pipelines import PIPELINES
from difftest.reference.evaluate import evaluate

PROGRAMS = {
    f"{path.stem}-{text.split('@')[1].split('(')[0]}": text
    for path in sorted((Path(__file__).parent / "programs").glob("*.mlir"))
    for text in path.read_text().split("// -----")
}
ON_PROGRAMS = "fold,cse,lower-trunc-to-i1,expand-arith,unroll-bitcast,dce"


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_pipeline_agrees_with_the_reference(name):
    program = read_program(PROGRAMS[name])
    case = Case(program, generate_inputs(program, seed=0, sets=8))
    assert case.sets
    cells = open_cells(["interp"], [*PIPELINES, "random", ON_PROGRAMS])
    verdicts = Session().run(cells, [Trial(case)])
    failures = {str(cell): v for cell, (v,) in zip(cells, verdicts, strict=True) if v.kind != "ok"}
    assert not failures


@pytest.mark.parametrize(
    ("op", "n", "defined"),
    [("remui", 7, True), ("remui", 2**32 + 2, False), ("maxsi", 2**64 - 1, False)],
)
def test_a_size_that_32_bits_would_get_wrong_is_undefined(op, n, defined):
    program = read_program(f"""
        func.func @f(%x: i8, %n: index) -> tensor<?xi8> {{
          %c5 = arith.constant 5 : index
          %size = arith.{op} %n, %c5 : index
          %r = tensor.splat %x[%size] : tensor<?xi8>
          return %r : tensor<?xi8>
        }}""")
    group = Group(1, (np.array([1], np.uint64), np.array([n], np.uint64)))
    assert (not evaluate(program, group).undefined) == defined


@pytest.mark.parametrize("size", ["%minus_one", "%remainder"])
def test_a_negative_size_or_divisor_is_undefined(size):
    program = read_program(f"""
        func.func @f(%x: i8, %n: index) -> tensor<?xi8> {{
          %minus_one = arith.constant -1 : index
          %remainder = arith.remui %n, %minus_one : index
          %r = tensor.splat %x[{size}] : tensor<?xi8>
          return %r : tensor<?xi8>
        }}""")
    assert generate_inputs(program, seed=0) == ()
