"""The corners of loops and branches, in the code that we give to compilers."""

from pathlib import Path

import pytest

from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program

LOOPS = Path(__file__).parents[1] / "passes" / "programs" / "loops.mlir"


@pytest.mark.parametrize("spec", ["llvm:O0,cpu=x86-64-v2", "llvm:O2,cpu=x86-64-v2", "opencl"])
def test_compiled_loops_agree_with_the_reference(session, spec):
    programs = map(read_program, LOOPS.read_text().split("// -----"))
    trials = [Trial(Case(each, generate_inputs(each, seed=0, sets=8))) for each in programs]
    rows = session.run(open_cells([spec], ["i32", "vector-packed"]), trials)
    assert [[verdict.kind for verdict in row] for row in rows] == [["ok"] * len(trials)] * 2
