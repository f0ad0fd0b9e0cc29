import pytest

from difftest.kit.diagnostics import headline, parse_log, parse_message


def assertion(function, condition, place="/build/lib/X86.cpp:120"):
    return (
        f"killed by SIGABRT\npython: {place}: llvm::SDValue {function}(unsigned int, int): "
        f"Assertion `{condition}' failed.\n"
    )


ONE_FAULT = [
    (assertion("combine", "N % 8 == 0"), assertion("combine", "N % 8 == 0", "/tmp/X86.cpp:77")),
    (
        "LLVM ERROR: Cannot select: 0x55d0c8: v5i2 = add t3, t7",
        "LLVM ERROR: Cannot select: 0x7f01ab: v33i1 = add t12, t4",
    ),
    (
        "LLVM ERROR: Cannot select: 0x7f48: v8i32 = BUILD_VECTOR Constant:i32<1>, Constant:i32<0>",
        "LLVM ERROR: Cannot select: 0x7f48: v4i32 = BUILD_VECTOR undef:i32",
    ),
    (
        "/tmp/a/in.mlir:3:8: error: failed to legalize %3 of vector<3xi4>",
        "note\n/tmp/b/in.mlir:41:2: error: failed to legalize %arg0 of vector<2x5xi1>",
    ),
]
TWO_FAULTS = [
    (assertion("combine", "N % 8 == 0"), assertion("combine", "N % 4 == 0")),
    (assertion("combine", "N == 0"), assertion("lower", "N == 0")),
    ("LLVM ERROR: Cannot select: t1: v5i2 = add", "LLVM ERROR: Cannot select: t1: v5i2 = ctpop"),
    (
        "Node is not in map!\nUNREACHABLE executed at /build/SelectionDAG.cpp:1257!",
        "Unknown opcode\nUNREACHABLE executed at /build/SelectionDAG.cpp:3310!",
    ),
]


@pytest.mark.parametrize(("first", "second"), ONE_FAULT)
def test_what_is_incidental_is_left_out(first, second):
    assert parse_message(first) == parse_message(second)


@pytest.mark.parametrize(("first", "second"), TWO_FAULTS)
def test_what_tells_faults_apart_is_kept(first, second):
    assert parse_message(first) != parse_message(second)


@pytest.mark.parametrize(
    "message", ["", assertion("f", "g(x) && " * 80), *(pair[0] for pair in ONE_FAULT + TWO_FAULTS)]
)
def test_a_filed_headline_gives_the_same_diagnostic(message):
    assert parse_message(headline(message)) == parse_message(message)


@pytest.mark.parametrize(
    ("declaration", "function"),
    [
        ("decltype(auto) llvm::cast(From*) [with To = llvm::Constant]", "llvm::cast"),
        ("const T& llvm::ArrayRef<T>::front() const [with T = int]", "llvm::ArrayRef::front"),
        (
            "T& llvm::SmallVectorTemplateCommon<T, <template-parameter-1-2> >::operator[](size_t)",
            "llvm::SmallVectorTemplateCommon::operator[]",
        ),
    ],
)
def test_support_code_is_known_through_its_templates(declaration, function):
    message = f"killed by SIGABRT\nopt: Support.h:56: {declaration}: Assertion `i < n' failed."
    assert headline(message) == f"{function}: Assertion `i < n' failed"
    assert parse_message(message).form == parse_message(headline(message)).form == "misuse"


def test_a_check_that_types_agree_does_not_locate_the_fault():
    assert parse_message(assertion("simplify", 'A->getType() && "none"')).locates_the_fault
    agree = assertion("simplify", 'A->getType() == B->getType() && "mismatched"')
    assert not parse_message(agree).locates_the_fault


def test_a_log_may_hold_no_complaint():
    assert parse_log("compiling 3 kernels\n") is None


def test_a_failed_allocation_does_not_say_where_the_fault_is():
    assert not parse_log("LLVM ERROR: out of memory\nAllocation failed").locates_the_fault
    assert parse_log("LLVM ERROR: unable to legalize instruction").locates_the_fault
