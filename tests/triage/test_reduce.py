import numpy as np
import pytest

from difftest.engine.backend import Blame, Fault
from difftest.engine.cells import Cell
from difftest.engine.trial import Trial
from difftest.engine.worker import WorkerError
from difftest.generate.inputs import generate_inputs
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Case
from difftest.ir.ops import LANGUAGE, arith
from difftest.ir.printer import format_ir, format_program
from difftest.ir.reader import read_program
from difftest.ir.verify import verify_program
from difftest.passes.pipelines import Pipeline, find_pipeline
from difftest.passes.rewrite import Pass
from difftest.reduce.editing import CaseEditor, is_valid
from difftest.reduce.order import complexity
from difftest.reduce.simplify_ops import simplify_attributes
from difftest.reference.evaluate import evaluate
from difftest.triage.finding import investigate
from difftest.triage.reduce import Failure, reduce, with_one_set
from difftest.triage.symptom import Symptom
from difftest_backends.interp import InterpBackend

SUMS = """
func.func @main(%a: tensor<3x5xi64>, %b: tensor<3x5xi64>) -> (tensor<15xi64>, tensor<3x5xi64>) {
  %0 = arith.xori %a, %b : tensor<3x5xi64>
  %1 = arith.addi %0, %a : tensor<3x5xi64>
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<3x5xi64> into tensor<15xi64>
  return %2, %0 : tensor<15xi64>, tensor<3x5xi64>
}"""


def drawn(count):
    return [draw_case(7, index, Options()).case for index in range(count)]


def body(case):
    return [line.strip() for line in format_ir(case.program).splitlines()[1:-2]]


def inputs(case):
    return [value.tolist() for value in case.inputs[0].values]


def refusing(name):
    """A cell that crashes on any program with this op."""

    def run(program):
        if any(op.kind is LANGUAGE[name] for op in program.ops):
            raise ValueError("no")
        return program

    return Cell(
        InterpBackend(), Pipeline("", (Pass("refuse", run), *find_pipeline("bytes").passes))
    )


@pytest.mark.parametrize(
    ("pipeline", "fault"),
    [
        ("packed", "offset-ignored"),
        ("packed", "size-rounded-down"),
        ("i32", "load-not-sign-extended"),
        ("i32", "trunc-dropped"),
    ],
)
def test_a_reduced_case_is_valid_defined_simpler_and_fails_alike(session, planted, pipeline, fault):
    cell = planted(pipeline, fault)
    failures = [Failure(case, cell, 3, session.verdict(cell, Trial(case, 3))) for case in drawn(25)]
    failures = [failure for failure in failures if failure.verdict.failed][:3]
    assert failures
    for failure in failures:
        reduced, core, complete, _ = reduce(session, failure, float("inf"))
        program, (group,) = reduced.case
        verify_program(program)
        assert complete
        assert not evaluate(program, group).undefined
        assert (reduced.cell, reduced.seed) == (cell, 3)
        again = session.verdict(cell, Trial(reduced.case, 3))
        assert Symptom.of(again) == Symptom.of(failure.verdict)
        assert complexity(program) <= complexity(core) <= complexity(failure.case.program)
        assert program.size <= 2
        assert reduce(session, reduced, float("inf")).failure.case.program == program


def test_ops_shapes_and_inputs_all_shrink(session, planted, failing):
    reduced = reduce(session, failing(planted("i32", "carry-lost"), SUMS)).failure.case
    assert body(reduced) == ["%0 = arith.addi %arg0, %arg1 : i64"]
    assert all(number < 2**32 for (number,) in inputs(reduced))


def test_a_table_keeps_only_the_entry_that_matters(session, planted, failing):
    text = """
    func.func @main(%x: tensor<4x33xi8>, %t: tensor<256xi8>) -> tensor<4x33xi8> {
      %0 = tosa.table %x, %t : (tensor<4x33xi8>, tensor<256xi8>) -> tensor<4x33xi8>
      return %0 : tensor<4x33xi8>
    }"""
    reduced = reduce(session, failing(planted("bytes", "table-last-entry"), text)).failure.case
    x, table = inputs(reduced)
    assert x == [[127]]
    assert np.sum(table) == 1


def test_a_size_shrinks_as_far_as_the_fault_allows(session, planted, failing):
    text = "func.func @main(%a: tensor<3x21xi4>) -> tensor<3x21xi4> { return %a : tensor<3x21xi4> }"
    reduced = reduce(session, failing(planted("packed", "size-7-modulo-8"), text)).failure.case
    assert str(reduced.program.results[0].type) == "vector<7xi1>"


def test_a_run_time_size_shrinks_in_the_inputs(session, planted, failing):
    text = "func.func @main(%a: tensor<?x3xi1>) -> tensor<?x3xi1> { return %a : tensor<?x3xi1> }"
    failure = failing(planted("packed", "run-time-size-rounded-down"), text)
    reduced = reduce(session, failure).failure.case
    assert str(reduced.program.results[0].type) == "tensor<?xi1>"
    assert inputs(reduced) == [[[0]]]


def test_a_reduction_gives_way_to_the_plainest_op_that_fails(session, planted, failing):
    text = """
    func.func @main(%a: vector<5xi16>) -> i16 {
      %0 = vector.reduction <maxsi>, %a : vector<5xi16> into i16
      return %0 : i16
    }"""
    reduced = reduce(session, failing(planted("i32", "load-not-sign-extended"), text)).failure.case
    assert body(reduced) == ["%0 = arith.extsi %arg0 : i8 to i16"]
    assert inputs(reduced) == [[128]]


@pytest.mark.parametrize(
    ("source", "op", "result"),
    [
        ("tensor<3x2x5xi7>", "tensor.collapse_shape %a [[0, 1, 2]] : {} into {}", "tensor<30xi7>"),
        (
            "tensor<30xi7>",
            "tensor.expand_shape %a [[0, 1, 2]] output_shape [3, 2, 5] : {} into {}",
            "tensor<3x2x5xi7>",
        ),
        (
            "tensor<4x9xi3>",
            "tensor.extract_slice %a[1, 2] [2, 3] [1, 3] : {} to {}",
            "tensor<2x3xi3>",
        ),
        ("vector<2x3x5xi4>", "vector.transpose %a, [2, 0, 1] : {} to {}", "vector<5x2x3xi4>"),
        ("vector<3x10xi3>", "vector.bitcast %a : {} to {}", "vector<3x6xi5>"),
    ],
)
def test_ops_whose_attributes_hold_a_shape_shrink_too(session, failing, source, op, result):
    text = f"""
    func.func @main(%a: {source}) -> {result} {{
      %0 = {op.format(source, result)}
      return %0 : {result}
    }}"""
    reduced = reduce(session, failing(refusing(op.split()[0]), text)).failure.case
    for value in reduced.program.values():
        assert value.type.count <= 2
        assert value.type.rank <= 2
        assert value.type.bits in (8, 16)


def test_a_named_op_loses_maps_that_the_fault_does_not_need():
    maps = ", ".join(f"affine_map<(m, n, k) -> ({axes})>" for axes in ("m, k", "n, k", "m, n"))
    program = read_program(f"""
    func.func @main(%a: tensor<1x1xi8>) -> tensor<1x1xi8> {{
      %0 = linalg.matmul indexing_maps = [{maps}]
          ins(%a, %a : tensor<1x1xi8>, tensor<1x1xi8>) outs(%a : tensor<1x1xi8>) -> tensor<1x1xi8>
      return %0 : tensor<1x1xi8>
    }}""")
    plainer = next(
        filter(None, simplify_attributes(CaseEditor(Case(program, generate_inputs(program, 0)))))
    )
    assert is_valid(plainer) and "indexing_maps" not in format_program(plainer.program)
    assert complexity(plainer.program) < complexity(program)


class TwoFaults(InterpBackend):
    """Wrong on any multiplication, and for another cause on any i8 that is not multiplied."""

    def cause(self, module):
        ops = [op for kernel in module.kernels for op in kernel.ops if op.results]
        if any(op.kind is arith.MULI and op.type.bits == 16 for op in ops):
            return "rare"
        return "common" if any(op.type.bits == 8 for op in ops) else None

    def run(self, jobs):
        outcomes = zip(jobs, super().run(jobs), strict=True)
        wrong = Fault("mismatch", "wrong values", (0, 0))
        return [wrong if self.cause(job.code) else outcome for job, outcome in outcomes]

    def blame(self, evidence):
        return Blame(self.cause(evidence.subject))


def test_a_rare_fault_does_not_slide_into_a_common_one(session, failing):
    text = """
    func.func @main(%a: vector<3xi16>, %b: vector<3xi16>) -> vector<3xi16> {
      %0 = arith.muli %a, %b : vector<3xi16>
      %1 = arith.xori %0, %b : vector<3xi16>
      return %1 : vector<3xi16>
    }"""
    failure = failing(Cell(TwoFaults(), find_pipeline("bytes")), text)
    assert body(reduce(session, failure).failure.case) == ["%0 = arith.muli %arg0, %arg1 : i16"]


def test_with_no_time_only_the_failing_input_set_is_picked(session, planted, failing):
    failure = failing(planted("i32", "carry-lost"), SUMS)
    for reduced in (reduce(session, failure, 0).failure, with_one_set(session, failure)):
        assert (reduced.case.program, reduced.case.sets) == (failure.case.program, 1)
    assert not reduce(session, failure, 0).complete


def test_the_time_budget_ends_a_reduction_midway(session, planted, failing, monkeypatch):
    failure = failing(planted("i32", "carry-lost"), SUMS)
    # Each trial takes a second.
    monkeypatch.setattr("difftest.triage.reduce.time.monotonic", lambda: session.trials)
    start = session.trials
    reduced, _, complete, _ = reduce(session, failure, 8)
    assert not complete
    assert session.trials - start <= 9
    assert reduced.case.program.size < failure.case.program.size


def test_a_crash_is_narrowed_to_one_set_although_it_names_none(session):
    class Traps(InterpBackend):
        def run(self, jobs):
            ((launch,),) = (job.inputs for job in jobs)
            trapped = 77 in launch.memory[:, launch.offsets[0]]
            return [Fault("crash", "killed by SIGFPE")] if trapped else super().run(jobs)

    cell = Cell(Traps(), find_pipeline("bytes"))
    program = read_program("func.func @main(%a: i8) -> i8 { return %a : i8 }")
    case = Case(program, generate_inputs(program, 1))
    failure = Failure(case, cell, 1, session.verdict(cell, Trial(case, 1)))
    (group,) = with_one_set(session, failure).case.inputs
    assert group.values[0].tolist() == [77]


class Picky(InterpBackend):
    """Gives the fault that `judge` finds in a module's ops, if it finds one."""

    def __init__(self, judge):
        self.judge = judge

    def run(self, jobs):
        faults = (self.judge([op for k in job.code.kernels for op in k.ops]) for job in jobs)
        return [fault or ran for fault, ran in zip(faults, super().run(jobs), strict=True)]


def crashing_on_constants(trips):
    def judge(ops):
        constants = (op.attr("value") for op in ops if op.kind is arith.CONSTANT)
        divides = any(op.kind is arith.DIVUI for op in ops)
        return (
            Fault("crash", "killed by SIGSEGV") if divides and any(map(trips, constants)) else None
        )

    return Cell(Picky(judge), find_pipeline("vector"))


def dividing_by(elements):
    type_ = f"vector<{len(elements)}xi8>"
    return f"""
    func.func @main(%a: {type_}) -> {type_} {{
      %c = arith.constant dense<{elements}> : {type_}
      %0 = arith.divui %a, %c : {type_}
      return %0 : {type_}
    }}"""


def test_a_divisor_shrinks_to_ones_since_it_cannot_hold_zeros(session, failing):
    cell = crashing_on_constants(lambda value: len(value) == 12 and value[5] == 77)
    text = dividing_by([*range(101, 106), 77, *range(111, 117)])
    (divisor,) = reduce(session, failing(cell, text)).failure.case.program.constants().values()
    assert divisor == (1, 1, 1, 1, 1, 77, 1, 1, 1, 1, 1, 1)


def test_a_fault_in_the_last_lanes_of_a_constant_shrinks(session, failing):
    cell = crashing_on_constants(lambda value: {77, 99} <= set(value))
    text = dividing_by([*range(101, 120), 77, 99])
    (divisor,) = reduce(session, failing(cell, text)).failure.case.program.constants().values()
    assert sorted(divisor) == [77, 99]


@pytest.fixture
def sluggish(session, monkeypatch):
    """A cell whose programs take the seconds that `seconds` says, on a clock that stands still."""
    monkeypatch.setattr("difftest.triage.reduce.time.monotonic", lambda: 0.0)
    call, given, limits = session.call, [], []

    def call_and_note_the_limit(backend, timeout, *rest):
        given.append(timeout)
        return call(backend, timeout, *rest)

    monkeypatch.setattr(session, "call", call_and_note_the_limit)

    def cell(seconds):
        def judge(ops):
            if seconds({op.kind for op in ops}) < given[-1]:
                return None
            limits.append(given[-1])
            return Fault("timeout", "no result")

        return Cell(Picky(judge), find_pipeline("vector")), limits

    return cell


def test_a_hang_is_reduced_under_a_short_limit(session, failing, sluggish):
    usual = session.timeout
    cell, limits = sluggish(lambda kinds: float("inf") if arith.XORI in kinds else 0)
    reduced = reduce(session, failing(cell, SUMS)).failure.case
    assert body(reduced) == ["%0 = arith.xori %arg0, %arg1 : i8"]
    first, *steps, last = limits
    assert (first, last) == (usual, usual)
    assert max(steps) < usual / 4


def test_a_hang_does_not_shrink_to_a_program_that_is_only_slow(session, failing, sluggish):
    both = {arith.XORI, arith.ADDI}
    cell, _ = sluggish(lambda kinds: float("inf") if both <= kinds else 5 * (arith.XORI in kinds))
    reduced = reduce(session, failing(cell, SUMS)).failure
    assert session.verdict(cell, Trial(reduced.case, reduced.seed)).kind == "timeout"
    assert reduced.case.program.size == 2


def test_a_failure_keeps_a_plain_blame_if_the_backends_study_kills_its_worker(session, failing):
    class Fragile(TwoFaults):
        def blame(self, evidence):
            raise WorkerError("timeout", "no result", "")

    text = "func.func @main(%a: vector<3xi8>) -> vector<3xi8> { return %a : vector<3xi8> }"
    failure = failing(Cell(Fragile(), find_pipeline("bytes")), text)
    # The interpreter is right, so none of our passes is at fault.
    assert investigate(session, failure, 60).blame.name == "interp"
