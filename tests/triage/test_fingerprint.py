import pytest

from difftest.engine.backend import Blame, Clues, Fault
from difftest.engine.trial import verdict_of
from difftest.engine.verdict import Verdict
from difftest.ir.reader import read_program
from difftest.passes.lower import PassError
from difftest.triage.fingerprint import RULES, Facts, fingerprint
from difftest.triage.symptom import Symptom

WRONG = Verdict("mismatch", "wrong values")
SEGFAULT = Verdict("crash", ending="SIGSEGV")
HANG = Verdict("timeout")
REFUSAL = verdict_of(Fault("rejected", "error: no such type"))


def assertion(function):
    words = f"f.cpp:1: void {function}(int): Assertion `ok' failed."
    return verdict_of(Fault("crash", words, ending="SIGABRT"))


def one_op(text, source, result=None):
    return read_program(
        f"func.func @main(%a: {source}, %b: {source}) -> {result or source} {{\n"
        f"  %0 = arith.{text}\n  return %0 : {result or source}\n}}"
    )


def cast(name, source, result):
    return one_op(f"{name} %a : {source} to {result}", source, result)


def binary(name, type_, result=None):
    return one_op(f"{name} %a, %b : {type_}", type_, result)


def copy(type_):
    return read_program(f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}")


WIDEN, NARROW = cast("extsi", "i8", "i16"), cast("trunci", "i16", "i8")


def key(verdict, stage="x:a", program=WIDEN, spec="", root="", cause="", **clues):
    guilty = Blame(stage, cause=cause, root=root, clues=Clues(**clues))
    return fingerprint(Facts(Symptom.of(verdict), guilty, program), spec)


def source(program, verdict=WRONG):
    return key(verdict, program=program, on_source=True)


def poison(op):
    return Verdict("mismatch", undefined_op=f"arith.{op}")


CHECK, BAD_CAST = assertion("combine"), assertion("llvm::cast")
# For each rule: a failure, another of the same fault, and failures of other faults.
EXAMPLES = {
    "by_root": (
        key(WRONG, root="r"),
        key(SEGFAULT, "x:b", NARROW, root="r"),
        [key(WRONG, root="s"), key(WRONG)],
    ),
    "by_our_pass": (
        key(WRONG, "pass:fold", binary("addi", "i8"), "opencl:platform=one"),
        key(WRONG, "pass:fold", binary("subi", "i4"), "opencl:platform=two"),
        [key(WRONG, "pass:cse", binary("addi", "i8")), key(WRONG, "pass:fold", WIDEN)],
    ),
    "by_rewrite": (
        key(WRONG, rewrite="P"),
        key(REFUSAL, program=NARROW, rewrite="P"),
        [key(WRONG, rewrite="Q")],
    ),
    "by_folder": (
        key(WRONG, folder="f", folded=("arith.cmpi",)),
        key(BAD_CAST, "x:b", NARROW, folder="f", folded=("arith.cmpi",)),
        [key(WRONG, folder="f", folded=("arith.subi",)), key(WRONG, folded=("arith.cmpi",))],
    ),
    "by_gap": (
        key(REFUSAL, unimplemented=True),
        key(SEGFAULT, program=NARROW, unimplemented=True),
        [key(REFUSAL, "x:b", unimplemented=True), key(REFUSAL)],
    ),
    "by_check": (
        key(CHECK),
        key(CHECK, program=NARROW),
        [key(CHECK, "x:b"), key(assertion("lower"))],
    ),
    "by_caller": (
        key(BAD_CAST, caller="f"),
        key(BAD_CAST, "x:b", NARROW, caller="f"),
        [key(BAD_CAST, caller="g"), key(BAD_CAST, "y:a", caller="f")],
    ),
    "by_undefined_op": (
        key(poison("shli")),
        key(poison("shrui"), program=NARROW),
        [key(poison("muli")), key(poison("trunci")), key(poison("shli"), "x:b")],
    ),
    "by_access": (
        key(WRONG, access="load"),
        key(WRONG, program=NARROW, access="load"),
        [key(WRONG, access="store"), key(WRONG, "x:b", access="load")],
    ),
    "by_cause": (
        key(WRONG, cause="c"),
        key(WRONG, program=NARROW, cause="c"),
        [key(WRONG, cause="d"), key(SEGFAULT, cause="c")],
    ),
    "by_source_ops": (
        source(binary("minsi", "i8")),
        source(binary("cmpi ult,", "i3", "i1")),
        [
            source(binary("cmpi eq,", "i8", "i1")),
            source(binary("addi", "i8")),
            source(binary("minsi", "i32")),
            source(binary("remsi", "i8"), Verdict("crash", ending="SIGFPE")),
            source(binary("minsi", "i8"), SEGFAULT),
        ],
    ),
    "by_instructions": (
        key(WRONG, opcodes=("sub",), lanes=4, lane_bits=8),
        key(WRONG, program=NARROW, opcodes=("sub",), lanes=9, lane_bits=8),
        [
            key(WRONG, opcodes=("mul",), lanes=4, lane_bits=8),
            key(WRONG, opcodes=("sub",), lanes=4, lane_bits=1),
            key(WRONG, opcodes=("sub",), lanes=4, lane_bits=8, right_on="x86-64"),
            key(HANG, opcodes=("sub",), lanes=4, lane_bits=8),
        ],
    ),
    "by_message": (
        key(REFUSAL),
        key(REFUSAL, program=cast("extsi", "i1", "i3")),
        [key(REFUSAL, program=NARROW), key(verdict_of(Fault("rejected", "no such op")))],
    ),
    "by_program": (
        key(WRONG),
        key(WRONG, program=cast("extsi", "vector<3xi16>", "vector<3xi64>")),
        [
            key(WRONG, "x:b"),
            key(WRONG, program=NARROW),
            key(WRONG, program=cast("extsi", "i1", "i16")),
            key(SEGFAULT),
        ],
    ),
}


@pytest.mark.parametrize("rule", [rule.__name__ for rule in RULES])
def test_each_rule_joins_one_faults_forms_and_no_others(rule):
    failure, same, others = EXAMPLES[rule]
    assert failure.rule == rule
    assert failure == same
    assert len({failure, same, *others}) == 1 + len(others)


def test_our_own_words_are_no_part_of_a_fingerprint():
    for kind in ("mismatch", "crash", "timeout", "rejected"):
        assert key(Verdict(kind, "some words")) == key(Verdict(kind, "Assertion `x' failed"))


def test_invalid_ir_from_our_pass_is_told_by_the_pass_and_not_by_the_verifiers_words():
    def invalid(name, cause):
        return Symptom.of(verdict_of(PassError(name, invalid=True, cause=cause)))

    assert invalid("fold", "no condition") == invalid("fold", "it must widen")
    assert invalid("fold", "no condition") != invalid("cse", "no condition")


def test_a_slice_stops_a_pass_alike_when_read_and_when_written():
    def stopping(op, result):
        text = f"""func.func @main(%a: tensor<1xi8>, %b: tensor<2xi8>) -> tensor<{result}xi8> {{
          %0 = tensor.{op} tensor<{result}xi8>
          return %0 : tensor<{result}xi8>
        }}"""
        return source(read_program(text), SEGFAULT)

    read = stopping("extract_slice %b[0] [1] [1] : tensor<2xi8> to", 1)
    assert read == stopping("insert_slice %a into %b[0] [1] [1] : tensor<1xi8> into", 2)
    assert read != stopping("concat dim(0) %a, %b : (tensor<1xi8>, tensor<2xi8>) ->", 3)


def test_two_signals_are_two_faults():
    assert key(SEGFAULT) != key(Verdict("crash", ending="SIGILL"))


def test_a_copy_is_told_by_where_it_ends():
    ends = [key(WRONG, program=copy(f"vector<{lanes}xi4>")) for lanes in (3, 5, 4)]
    assert ends[0] == ends[1] != ends[2]


@pytest.mark.parametrize("verdict", [WRONG, CHECK, REFUSAL, HANG])
def test_two_drivers_never_share_a_fault(verdict):
    specs = ("platform=pocl,device=a", "device=b,platform=pocl", "platform=intel,device=a")
    first, same, other = (key(verdict, spec=f"opencl:{spec}") for spec in specs)
    assert first == same != other
