import subprocess
import sys

import numpy as np
import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis.errors import Unsatisfiable

from difftest import (
    Case,
    Group,
    Pass,
    UnsupportedError,
    UserError,
    assert_agree,
    cases,
    format_program,
    programs,
    read_program,
    rewrite,
)
from tests.plugins.bench import XOR_CASE
from tests.plugins.faults import BAD_XOR, Mock

LLVM = "llvm:O0,cpu=x86-64-v2"
quickly = settings(
    max_examples=10,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def expand_xor(op, build):
    """x ^ y  ->  (x | y) - (x & y)."""
    if op.kind.name != "arith.xori":
        return None
    return build.subi(build.ori(*op.operands), build.andi(*op.operands))


@quickly
@given(programs(ops=["xori", "addi", "trunci"]))
def test_a_right_pass_agrees_among_ours(program):
    own = Pass("expand-xor", lambda ir: rewrite(ir, expand_xor))
    assert_agree(program, backends="interp", pipelines=[own, ["fold", own, "packed-i32"]])
    assert read_program(format_program(program)) == program


def test_a_wrong_pass_fails_and_hypothesis_shrinks_the_case():
    tried = []

    @quickly
    @given(cases(ops=["xori", "addi"], types=["i8"], shapes=["scalar"], max_ops=4))
    def check(case):
        tried.append(case)
        assert_agree(case, backends=["interp"], pipelines=[[BAD_XOR, "bytes"]])

    with pytest.raises(AssertionError, match="mismatch in interp / bad-xor,bytes"):
        check()
    assert tried[-1].program.size <= 2


def test_text_runs_on_its_own_inputs_and_the_message_names_each_wrong_cell():
    with pytest.raises(AssertionError) as caught:
        assert_agree(XOR_CASE, backends=["interp", Mock("wrong")], pipelines=["bytes", "packed"])
    lines = str(caught.value).splitlines()
    assert lines[0] == "mismatch in mock:wrong / bytes; mock:wrong / packed"
    assert lines[-3:] == ["  expected 0 0 0", "  observed 0 0 8", "               ^"]


def test_backends_with_one_label_all_run():
    wrong = Mock("wrong")
    wrong.label = "interp"
    with pytest.raises(AssertionError):
        assert_agree(XOR_CASE, backends=[wrong, "interp"], pipelines="bytes")


def test_an_abort_is_an_assertion_error():
    with pytest.raises(AssertionError, match=r"(?s)crash in mock:abort / bytes.*lanes > 0"):
        assert_agree(XOR_CASE, backends=Mock("abort"), pipelines="bytes")


def test_a_program_that_no_cell_takes_is_no_agreement():
    assert_agree(XOR_CASE, backends=[Mock("refuse"), "interp"], pipelines="bytes")
    with pytest.raises(UnsupportedError, match="mock:refuse / bytes: it takes nothing"):
        assert_agree(XOR_CASE, backends=Mock("refuse"), pipelines="bytes")

    @settings(quickly, max_examples=2)
    @given(programs(ops=["addi"], types=["i1"], shapes=["scalar"], max_ops=1))
    def check(program):
        assert_agree(program, backends=Mock("refuse"), pipelines="bytes")

    with pytest.raises(Unsatisfiable):
        check()


NEVER_DEFINED = """func.func @main(%a: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %r = arith.divui %a, %zero : i8
  return %r : i8
}"""


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        (XOR_CASE.replace("xori", "frob"), {}, "<text>:5:12: "),
        (read_program(NEVER_DEFINED), {}, "no input"),
        (XOR_CASE, {"backends": []}, "at least one backend"),
        (XOR_CASE, {"pipelines": []}, "at least one backend and one pipeline"),
        (XOR_CASE, {"backends": "gcc"}, "there is no backend 'gcc'"),
        (XOR_CASE, {"pipelines": [["outline", BAD_XOR]]}, "bad-xor cannot run after outline"),
    ],
    ids=["text", "undefined", "no-backend", "no-pipeline", "backend", "order"],
)
def test_bad_input_is_a_user_error(subject, options, cause):
    with pytest.raises(UserError, match=cause):
        assert_agree(subject, **{"backends": "interp", **options})


def divisions(*values):
    type_ = "tensor<?x2xi8>"
    program = read_program(f"""func.func @main(%a: {type_}) -> {type_} {{
      %r = arith.divui %a, %a : {type_}
      return %r : {type_}
    }}""")
    return Case(program, (Group(1, values),))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([], "one array for each argument"),
        ([np.int64([[[1, -1]]])], "%arg0, .*: expected an array of uint64"),
        ([np.uint64([[1, 2]])], r"the shape \(1, 2\) does not fit"),
        ([np.uint64([[[1, 2, 3]]])], "the shape .* does not fit"),
        ([np.ones((1, 0, 2), np.uint64)], "the shape .* does not fit"),
        ([np.uint64([[[1, 256]]])], "256 does not fit"),
        ([np.uint64([[[1, 0]]])], "undefined on input set 0: it divides by zero"),
    ],
)
def test_inputs_made_by_hand_that_do_not_fit_raise_no_false_alarm(values, cause):
    assert_agree(divisions(np.uint64([[[1, 255]] * 3])), backends="interp", pipelines="bytes")
    with pytest.raises(UserError, match=cause):
        assert_agree(divisions(*values), backends="interp", pipelines="bytes")


def test_workers_stay_warm_between_calls():
    def workers_after_a_call():
        assert_agree(XOR_CASE, backends=LLVM, pipelines="vector")
        return set(psutil.Process().children(recursive=True))

    assert workers_after_a_call() == workers_after_a_call() != set()


def test_workers_are_gone_at_exit(bench):
    script = f"import difftest; difftest.assert_agree({XOR_CASE!r}, backends={LLVM!r})"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert (bench.survivors(), list(bench.temporary.iterdir())) == ([], [])
