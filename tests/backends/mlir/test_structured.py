"""Loops, memory, linalg and TOSA's layers, as written."""

import re

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from tests.backends.mlir.helpers import CONFORMANCE, REPORTS, blamed, load, with_inputs

pytestmark = pytest.mark.needs("mlir")

AFFINE_LOOP_ON_A_TENSOR = """func.func @main(%a: tensor<3xi8>, %x: i8) -> tensor<3xi8> {
  %r = affine.for %i = 0 to 2 iter_args(%t = %a) -> (tensor<3xi8>) {
    %n = tensor.insert %x into %t[%i] : tensor<3xi8>
    affine.yield %n : tensor<3xi8>
  }
  return %r : tensor<3xi8>
}"""
SHARED_BUFFER = """func.func @main(%x: i8) -> tensor<i8> {
  %m = memref.alloc() : memref<i8>
  memref.store %x, %m[] : memref<i8>
  %r = bufferization.to_tensor %m : memref<i8> to tensor<i8>
  return %r : tensor<i8>
}"""


def test_the_plain_lowering_is_right_on_the_conformance_cases(session):
    files = [file for path in CONFORMANCE.glob("structured/*.mlir") for file in load_cases(path)]
    trials = {file.name: Trial(file.case) for file in files}
    trials |= {text: with_inputs(text) for text in (AFFINE_LOOP_ON_A_TENSOR, SHARED_BUFFER)}
    (verdicts,) = session.run(open_cells(["mlir:plain"]), list(trials.values()))
    others = {name: v for name, v in zip(trials, verdicts, strict=True) if v.kind != "ok"}
    assert {name: verdict.message for name, verdict in others.items()} == {}


@pytest.mark.parametrize(
    ("name", "guilty"),
    [
        ("affine-vectorize-tail", "affine-super-vectorize"),
        ("linalg-specialize-drops-extui", "linalg-specialize-generic-ops"),
        ("scf-peel-empty-loop", "scf-for-loop-peeling"),
    ],
)
def test_a_known_fault_shows_under_the_passes_that_its_comment_names(session, name, guilty):
    path = REPORTS / f"{name}.mlir"
    passes = re.search(r"Goes wrong with: (.*?);", path.read_text())[1]
    settings = {"mlir": {"pipelines": {"mine": passes}}}
    verdict, blame = blamed(session, "mlir:mine", load(path), settings)
    assert (verdict.kind, blame.name) == ("mismatch", f"mlir:{guilty}")
