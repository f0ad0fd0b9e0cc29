import pytest
from difftest.triage.signature import signature as full_signature

from difftest.engine.backend import Blame
from difftest.engine.verdict import Verdict
from difftest.ir.reader import read_program
from difftest.triage.symptom import Symptom, headline, normalise

WRONG = Verdict("mismatch", "wrong values")


def assertion(function, condition, place="/build/lib/X86.cpp:120"):
    return (
        f"killed by SIGABRT\npython: {place}: llvm::SDValue {function}(unsigned int, int): "
        f"Assertion `{condition}' failed.\n"
    )


def cast(name, source, result):
    return read_program(
        f"func.func @main(%a: {source}) -> {result} {{\n"
        f"  %0 = arith.{name} %a : {source} to {result}\n  return %0 : {result}\n}}"
    )


def signature(verdict, blame, program, root=""):
    return full_signature(verdict, Blame(blame, root=root), program)


WIDEN, NARROW = cast("extsi", "i8", "i16"), cast("trunci", "i16", "i8")

ONE_FAULT = [
    (assertion("combine", "N % 8 == 0"), assertion("combine", "N % 8 == 0", "/tmp/X86.cpp:77")),
    (
        "LLVM ERROR: Cannot select: 0x55d0c8: v5i2 = add t3, t7",
        "LLVM ERROR: Cannot select: 0x7f01ab: v33i1 = add t12, t4",
    ),
    (
        "/tmp/a/in.mlir:3:8: error: failed to legalize %3 of vector<3xi4>",
        "note\n/tmp/b/in.mlir:41:2: error: failed to legalize %arg0 of vector<2x5xi1>",
    ),
    (
        "fold made invalid IR: kernel 0: arith.select: i8 is no condition for i8",
        "fold made invalid IR: kernel 3: arith.extui: it must widen an integer",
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
    ("fold made invalid IR: bad", "cse made invalid IR: bad"),
    ("killed by SIGSEGV", "killed by SIGILL"),
]


@pytest.mark.parametrize(("first", "second"), ONE_FAULT)
def test_what_is_incidental_is_left_out(first, second):
    assert normalise(first) == normalise(second)


@pytest.mark.parametrize(("first", "second"), TWO_FAULTS)
def test_what_tells_faults_apart_is_kept(first, second):
    assert normalise(first) != normalise(second)


@pytest.mark.parametrize(
    "message", ["", assertion("f", "g(x) && " * 80), *(pair[0] for pair in ONE_FAULT + TWO_FAULTS)]
)
def test_a_filed_headline_gives_the_same_symptom(message):
    assert normalise(headline(message)) == normalise(message)


def test_an_assertion_is_one_fault_whatever_meets_it():
    crash = Verdict("crash", assertion("combine", "N % 8 == 0"))
    assert signature(crash, "llvm:codegen", WIDEN) == signature(crash, "llvm:instcombine", NARROW)


def test_an_assertion_that_every_pass_can_meet_needs_the_pass():
    crash = Verdict("crash", assertion("llvm::cast", "isa<To>(Val)"))
    assert not Symptom.of(crash).names_the_fault
    assert signature(crash, "llvm:gvn", WIDEN) == signature(crash, "llvm:gvn", NARROW)
    assert signature(crash, "llvm:gvn", WIDEN) != signature(crash, "llvm:codegen", WIDEN)


@pytest.mark.parametrize("verdict", [WRONG, Verdict("crash", "killed by SIGSEGV")])
def test_a_silent_failure_is_told_by_its_blame_and_its_ops(verdict):
    key = signature(verdict, "llvm:codegen", WIDEN)
    assert key == signature(
        verdict, "llvm:codegen", cast("extsi", "vector<3xi16>", "vector<3xi64>")
    )
    assert key != signature(verdict, "llvm:instcombine", WIDEN)
    assert key != signature(verdict, "llvm:codegen", NARROW)
    assert key != signature(verdict, "llvm:codegen", cast("extsi", "i1", "i16"))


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
def test_a_common_check_is_known_through_its_templates(declaration, function):
    message = f"killed by SIGABRT\nopt: Support.h:56: {declaration}: Assertion `i < n' failed."
    assert headline(message) == f"{function}: Assertion `i < n' failed"
    assert not Symptom.of(Verdict("crash", message)).names_the_fault
    # A case records the headline, and its signature is recomputed from that.
    assert normalise(headline(message)) == normalise(message)


def test_one_assertion_in_two_targets_is_two_faults():
    crash = Verdict("crash", "f.cpp:1: void getNode(int): Assertion `ok' failed.")
    targets = ("llvm:codegen", "llvm:codegen-aarch64", "llvm:codegen-amdgpu")
    assert len({signature(crash, blame, WIDEN) for blame in targets}) == 3


def test_a_node_that_cannot_be_selected_is_known_by_its_opcode():
    def symptom(node):
        return Symptom.of(Verdict("crash", f"LLVM ERROR: Cannot select: 0x7f48: {node}"))

    one = symptom("v8i32 = BUILD_VECTOR Constant:i32<1>, Constant:i32<0>")
    assert one == symptom("v4i32 = BUILD_VECTOR undef:i32")
    assert one != symptom("ch = store<(store (s16))> t0, t38")


def test_a_root_joins_failures_of_any_verdict_and_pass():
    wrong = signature(WRONG, "llvm:gvn", WIDEN, "a partial load")
    crash = Verdict("crash", "killed by SIGFPE")
    assert wrong.same_fault(signature(crash, "llvm:sroa", NARROW, "a partial load"))
    assert wrong.same_fault(signature(WRONG, "llvm:gvn", WIDEN))
    assert not wrong.same_fault(signature(crash, "llvm:sroa", NARROW, "another"))
    assert not signature(WRONG, "llvm:gvn", WIDEN).same_fault(signature(crash, "llvm:gvn", WIDEN))
