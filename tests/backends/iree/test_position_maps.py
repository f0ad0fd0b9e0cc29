"""A moving vector op needs no rule of its own in the translation."""

import pytest

from difftest import assert_agree, read_program
from difftest.engine.cells import open_backends
from difftest_backends.iree import vectors
from difftest_backends.iree.translate import to_function

PROGRAM = """
func.func @main(%a: vector<2x3xi8>, %b: vector<3x2xi8>) -> (vector<3x4xi8>, vector<3x1xi8>) {
  %t = vector.transpose %a, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %both = vector.interleave %t, %b : vector<3x2xi8> -> vector<3x4xi8>
  %even, %odd = vector.deinterleave %b : vector<3x2xi8> -> vector<3x1xi8>
  return %both, %odd : vector<3x4xi8>, vector<3x1xi8>
}"""


@pytest.mark.needs("iree")
def test_an_op_with_no_rule_becomes_a_gather(monkeypatch):
    monkeypatch.setattr(vectors, "RULES", {})
    program = read_program(PROGRAM)
    assert to_function(program).text().count("tensor.extract ") == 4
    (backend,) = open_backends("iree:llvm-cpu,cpu=generic")
    # A worker would import the rules afresh.
    monkeypatch.setattr(backend, "isolated", False)
    assert_agree(program, backends=backend)
