from difftest_backends.llvm.cause import misused_helper, of_generated, of_rewrite, wrong_type

LOAD = "  %v0 = load <4 x i8>, ptr %input0, align 1\n"
SELECTED = """\
  %less = icmp slt <4 x i8> %v0, %v1
  %r = select <4 x i1> %less, <4 x i8> %v0, <4 x i8> %v1
"""
MINIMUM = "  %r = tail call <4 x i8> @llvm.smin.v4i8(<4 x i8> %v0, <4 x i8> %v1)\n"


def test_a_rewrite_is_known_by_what_went_and_what_came():
    assert of_rewrite(LOAD + SELECTED, LOAD + MINIMUM) == "a rewrite of icmp, select"
    assert of_rewrite(LOAD + MINIMUM, LOAD) == "a rewrite of smin"
    assert of_rewrite(LOAD, LOAD + MINIMUM) == "nothing to smin"
    assert of_rewrite(MINIMUM, MINIMUM.replace("%r", "%renamed")) == ""


def test_generated_code_is_known_by_its_arithmetic_and_its_narrowest_vector():
    assert of_generated(LOAD + SELECTED) == "icmp, select on lanes of i1"
    assert of_generated("  %at = mul i32 %id, 4\n" + MINIMUM) == "min or max on lanes of i8"
    assert of_generated("  %r = add i8 %a, %b\n") == ""


def test_a_shuffles_mask_is_not_one_of_its_types():
    shuffle = "  %r = shufflevector <2 x i64> %a, <2 x i64> poison, <2 x i32> <i32 1, i32 0>\n"
    assert of_generated(shuffle) == "casts and moves on <2 x i64>"


def test_only_a_type_assertion_on_an_uneven_bitcast_has_a_root():
    uneven = "  %r = bitcast <2 x i3> splat (i3 1) to <3 x i2>\n"
    types = "f(): Assertion `Op0->getType() == Op1->getType()' failed"
    assert wrong_type(uneven, types)
    assert not wrong_type(uneven, "f(): Assertion `Wide % Narrow == 0' failed")
    assert not wrong_type("  %r = bitcast <2 x i4> %v to <4 x i2>\n", types)


def test_an_assertion_in_a_helper_is_put_down_to_its_first_other_caller():
    stack = ["APInt::trunc", "SelectionDAG::getConstant", "combineSelect", "DAGCombiner::combine"]
    words = "Assertion `width <= BitWidth' failed"
    assert misused_helper(words, stack) == "combineSelect trips an assertion in APInt::trunc"
    assert not misused_helper(words, stack[2:])
    assert not misused_helper(words, stack[:2])


def test_a_fold_inside_a_helper_is_not_its_caller():
    get, caller = "SelectionDAG::getNode", "DAGTypeLegalizer::PromoteIntRes_TRUNCATE"
    stack = (get, get, "SelectionDAG::FoldConstantArithmetic", get, caller)
    assert (
        misused_helper("Assertion `ok' failed.", stack) == f"{caller} trips an assertion in {get}"
    )
