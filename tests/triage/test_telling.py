import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.triage.reduce import Failure
from difftest.triage.telling import with_telling_inputs

SHIFT = """// difftest-run: {"args": [0, 0]}
func.func @main(%a: i64, %b: i64) -> i64 {
  %r = arith.shli %a, %b : i64
  return %r : i64
}"""
MASK = """// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%a: vector<9xi1>) -> vector<9xi8> {
  %r = arith.extui %a : vector<9xi1> to vector<9xi8>
  return %r : vector<9xi8>
}"""


def telling(folder, text, spec):
    (folder / "case.mlir").write_text(text)
    case, (cell,) = load_cases(folder / "case.mlir")[0].case, open_cells([spec], ["vector-packed"])
    with Session(timeout=120) as session:
        failure = Failure(case, cell, 0, session.verdict(cell, Trial(case)))
        better = with_telling_inputs(session, failure)
    assert better.verdict.kind == failure.verdict.kind != "ok"
    return [value[0].tolist() for value in better.case.inputs[0].values]


@pytest.mark.needs("mlir")
def test_poison_gets_inputs_on_which_the_value_is_wrong(tmp_path):
    assert telling(tmp_path, SHIFT, "mlir:wide-int") == [1, 0]


def test_an_assertion_gets_inputs_that_vary(tmp_path):
    (lanes,) = telling(tmp_path, MASK, "llvm:O0,cpu=x86-64,load=integer")
    assert set(lanes) == {0, 1}
