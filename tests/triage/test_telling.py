import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.triage.reduce import Failure
from difftest.triage.telling import for_export, with_telling_inputs

SHIFT = """// difftest-run: {"args": [0, 0]}
func.func @main(%a: i64, %b: i64) -> i64 {
  %r = arith.shli %a, %b : i64
  return %r : i64
}"""
SELECT = """// difftest-run: {"args": [[0], [0], [0]]}
func.func @main(%c: tensor<?xi1>, %a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.select %c, %a, %b : tensor<?xi1>, tensor<?xi8>
  return %r : tensor<?xi8>
}"""
MASK = """// difftest-run: {"args": [[0, 0, 0, 0, 0, 0, 0, 0, 0]]}
func.func @main(%a: vector<9xi1>) -> vector<9xi8> {
  %r = arith.extui %a : vector<9xi1> to vector<9xi8>
  return %r : vector<9xi8>
}"""
PAST_THE_END = """// difftest-run: {"args": [[0], [0], 1]}
func.func @main(%v: vector<1xi8>, %t: tensor<1xi8>, %at: index) -> tensor<1xi8> {
  %r = vector.transfer_write %v, %t[%at] : vector<1xi8>, tensor<1xi8>
  return %r : tensor<1xi8>
}"""


def telling(folder, text, spec, choose=with_telling_inputs):
    (folder / "case.mlir").write_text(text)
    case, (cell,) = load_cases(folder / "case.mlir")[0].case, open_cells([spec], ["vector-packed"])
    with Session(timeout=120) as session:
        failure = Failure(case, cell, 0, session.verdict(cell, Trial(case)))
        better = choose(session, failure)
    assert better.verdict.kind == failure.verdict.kind != "ok"
    return [value[0].tolist() for value in better.case.inputs[0].values]


@pytest.mark.needs("mlir")
def test_poison_gets_inputs_on_which_the_value_is_wrong(tmp_path):
    assert telling(tmp_path, SHIFT, "mlir:wide-int") == [1, 0]


def test_an_assertion_gets_inputs_that_vary(tmp_path):
    (lanes,) = telling(tmp_path, MASK, "llvm:O0,cpu=x86-64,load=integer")
    assert set(lanes) == {0, 1}


@pytest.mark.needs("mlir")
def test_an_export_gets_small_data_that_garbage_does_not_pass_for(tmp_path):
    spec = "mlir:explore,passes=func.func(test-scalar-vector-transfer-lowering),via=reference"
    assert telling(tmp_path, PAST_THE_END, spec, for_export) == [[1], [2], 1]


@pytest.mark.needs("iree")
def test_a_refusal_of_dynamic_tensors_is_exported_with_several_elements(tmp_path):
    mask, first, second = telling(tmp_path, SELECT, "iree:vmvx,storage=bytes", for_export)
    assert set(mask) == {0, 1}
    assert first + second == list(range(1, 2 * len(mask) + 1))
