import pytest

from difftest.triage.blame import blame, right_cells

CHAIN = """
func.func @main(%a: vector<5xi8>) -> (vector<5xi32>, vector<5xi1>) {
  %0 = arith.extsi %a : vector<5xi8> to vector<5xi16>
  %1 = arith.extui %0 : vector<5xi16> to vector<5xi32>
  %2 = arith.trunci %a : vector<5xi8> to vector<5xi1>
  return %1, %2 : vector<5xi32>, vector<5xi1>
}"""


@pytest.mark.parametrize(
    ("pipeline", "fault", "name"),
    [
        ("fused", "extensions-merged", "pass:fold"),
        ("packed", "size-rounded-down", "pass:pack-sub-byte"),
        ("i32", "store-not-atomic", "pass:access-words"),
        ("i32", "trunc-tests-nonzero", "pass:lower-trunc-to-i1"),
    ],
)
def test_the_faulty_pass_is_named_with_its_input_and_output(
    session, planted, failing, pipeline, fault, name
):
    guilty = blame(session, failing(planted(pipeline, fault), CHAIN))
    assert guilty.name == name
    assert "" != guilty.before != guilty.after != ""


def test_a_pass_that_makes_invalid_ir_is_named_with_its_input(session, planted, failing):
    text = """
    func.func @main(%c: i1, %a: i8, %b: i8) -> i8 {
      %0 = arith.select %c, %a, %b : i8
      return %0 : i8
    }"""
    failure = failing(planted("i32", "trunc-dropped"), text)
    guilty = blame(session, failure)
    assert (failure.verdict.kind, guilty.name) == ("rejected", "pass:lower-trunc-to-i1")
    assert "arith.trunci" in guilty.before


def test_of_two_faulty_passes_the_first_is_named(session, planted, failing):
    cell = planted("fused", "size-rounded-down", "extensions-merged")
    assert blame(session, failing(cell, CHAIN)).name == "pass:fold"


def test_a_compiler_is_not_blamed_for_our_pass(session, planted, failing):
    cell = planted("fused", "extensions-merged", backend="llvm:O0,cpu=x86-64")
    assert blame(session, failing(cell, CHAIN)).name == "pass:fold"


def test_the_pipelines_without_the_fault_are_listed_as_right(session, planted, failing):
    right = right_cells(session, failing(planted("fused", "extensions-merged"), CHAIN), {})
    assert "interp / packed" in right
    assert "interp / fused" not in right
