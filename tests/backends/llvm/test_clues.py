from difftest.engine.backend import Clues
from difftest_backends.llvm.clues import caller_of_support_code, of_generated, of_rewrite

LOAD = "  %v0 = load <4 x i8>, ptr %input0, align 1\n"
SELECTED = """\
  %less = icmp slt <4 x i8> %v0, %v1
  %r = select <4 x i1> %less, <4 x i8> %v0, <4 x i8> %v1
"""
MINIMUM = "  %r = tail call <4 x i8> @llvm.smin.v4i8(<4 x i8> %v0, <4 x i8> %v1)\n"


def test_a_rewrite_is_known_by_what_went_and_what_came():
    assert of_rewrite(LOAD + SELECTED, LOAD + MINIMUM).opcodes == ("icmp", "select")
    assert of_rewrite(LOAD + MINIMUM, LOAD).opcodes == ("smin",)
    assert of_rewrite(LOAD, LOAD + MINIMUM).opcodes == ("+smin",)
    assert of_rewrite(MINIMUM, MINIMUM.replace("%r", "%renamed")).opcodes == ()


def test_generated_code_is_known_by_its_arithmetic_and_its_narrowest_vector():
    assert of_generated(LOAD + SELECTED) == Clues(opcodes=("icmp", "select"), lanes=4, lane_bits=1)
    assert of_generated("  %at = mul i32 %id, 4\n" + MINIMUM).opcodes == ("minmax",)
    assert of_generated("  %r = add i8 %a, %b\n") == Clues()


def test_a_shuffles_mask_is_not_one_of_its_types():
    shuffle = "  %r = shufflevector <2 x i64> %a, <2 x i64> poison, <2 x i32> <i32 1, i32 0>\n"
    assert of_generated(shuffle) == Clues(lanes=2, lane_bits=64)


def test_an_assertion_in_support_code_is_put_down_to_its_first_other_caller():
    stack = ["APInt::trunc", "SelectionDAG::getConstant", "combineSelect", "DAGCombiner::combine"]
    assert caller_of_support_code(stack) == "combineSelect"
    assert not caller_of_support_code(stack[2:])
    assert not caller_of_support_code(stack[:2])


def test_a_fold_inside_support_code_is_not_its_caller():
    get, caller = "SelectionDAG::getNode", "DAGTypeLegalizer::PromoteIntRes_TRUNCATE"
    stack = (get, get, "SelectionDAG::FoldConstantArithmetic", get, caller)
    assert caller_of_support_code(stack) == caller
