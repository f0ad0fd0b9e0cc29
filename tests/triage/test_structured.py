"""Reduction and grouping of programs with loops, nests and buffers."""

import math
from types import SimpleNamespace

import pytest

from difftest.engine.cells import Cell
from difftest.engine.verdict import OK, Verdict
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.ops.nests import nest_of
from difftest.ir.program import walk
from difftest.ir.reader import read_program
from difftest.passes.pipelines import find_pipeline
from difftest.reduce.editing import runnable
from difftest.reference.scope import Frame
from difftest.triage.finding import investigate
from difftest.triage.op_classes import working_ops
from difftest.triage.recognise import recognise
from difftest.triage.reduce import Failure, Reducer
from difftest_backends.interp import InterpBackend

ADD = """func.func @main(%a: i64, %b: i64) -> i64 {
  %r = arith.addi %a, %b : i64
  return %r : i64
}"""
# The first turn adds 0, so only a later one loses a carry.
ADD_IN_A_BRANCH_IN_A_LOOP = """func.func @main(%a: i64, %c: i1) -> i64 {
  %zero = arith.constant 0 : i64
  %r = affine.for %i = 0 to 3 iter_args(%total = %zero) -> i64 {
    %next = scf.if %c -> i64 {
      %sum = arith.addi %total, %a : i64
      scf.yield %sum : i64
    } else {
      scf.yield %total : i64
    }
    affine.yield %next : i64
  }
  return %r : i64
}"""
POOL = """func.func @main(%a: tensor<1x2x2x1xi64>, %w: tensor<2x2xi64>, %o: tensor<1x1x1x1xi64>)
    -> tensor<1x1x1x1xi64> {
  %r = linalg.pooling_nhwc_sum ins(%a, %w : tensor<1x2x2x1xi64>, tensor<2x2xi64>)
      outs(%o : tensor<1x1x1x1xi64>) -> tensor<1x1x1x1xi64>
  return %r : tensor<1x1x1x1xi64>
}"""
LOOP = """func.func @main(%a: i16, %b: i32) -> (i16, i32) {{
  %lower = arith.constant {} : index
  %upper = arith.constant {} : index
  %step = arith.constant {} : index
  %r:2 = scf.for %i = %lower to %upper step %step iter_args(%x = %a, %y = %b) -> (i16, i32) {{
    %n = arith.index_cast %i : index to i16
    %u = arith.addi %x, %n : i16
    %v = arith.muli %y, %b : i32
    scf.yield %u, %v : i16, i32
  }}
  return %r#0, %r#1 : i16, i32
}}"""
MATMUL = """func.func @main(%a: tensor<7x7xi8>, %c: tensor<7x7xi32>) -> tensor<7x7xi32> {
  %r = linalg.matmul ins(%a, %a : tensor<7x7xi8>, tensor<7x7xi8>)
      outs(%c : tensor<7x7xi32>) -> tensor<7x7xi32>
  return %r : tensor<7x7xi32>
}"""
BUFFERS = """func.func @main(%a: vector<4xi32>, %b: i32) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %first = memref.alloc() : memref<4xi32>
  %second = memref.alloca() : memref<4xi32>
  vector.store %a, %first[%c0] : memref<4xi32>, vector<4xi32>
  affine.for %i = 0 to 4 {
    %x = affine.load %first[%i] : memref<4xi32>
    %y = arith.xori %x, %b : i32
    affine.store %y, %second[%i] : memref<4xi32>
  }
  %r = vector.load %second[%c0] : memref<4xi32>, vector<4xi32>
  memref.dealloc %first : memref<4xi32>
  return %r : vector<4xi32>
}"""

COUNTDOWN = """func.func @main(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %r = scf.while (%x = %three) : (i32) -> i32 {
    %more = arith.cmpi ne, %x, %zero : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%y: i32):
    %less = arith.subi %y, %one : i32
    scf.yield %less : i32
  }
  return %r : i32
}"""


def reduced_while(holds, text):
    """The least program of which `holds` is true."""

    def run(_, trials):
        assert all(runnable(trial.case).sets == trial.case.sets for trial in trials)
        return [[Verdict("crash") if holds(trial.case.program) else OK for trial in trials]]

    program = read_program(text)
    cell = Cell(InterpBackend(), find_pipeline("bytes"))
    failure = Failure(Case(program, generate_inputs(program, 1)), cell, 1, Verdict("crash"))
    return Reducer(SimpleNamespace(run=run), failure, math.inf).run().failure.case.program


def names(program):
    return [op.kind.name for op in working_ops(program)]


@pytest.mark.parametrize("text", [ADD_IN_A_BRANCH_IN_A_LOOP, POOL], ids=["loop", "layer"])
def test_a_straight_line_fault_inside_keeps_its_fingerprint(session, planted, failing, text):
    cell = planted("i32", "carry-lost")
    plain, inside = (investigate(session, failing(cell, each), 60) for each in (ADD, text))
    assert inside.failure.case.program == plain.failure.case.program
    assert inside.fingerprint == plain.fingerprint


def test_a_known_fault_is_recognised_inside_a_loop(session, planted, failing):
    cell = planted("i32", "carry-lost")
    known = investigate(session, failing(cell, ADD), 60)
    found = recognise(session, failing(cell, ADD_IN_A_BRANCH_IN_A_LOOP), known.patterns)
    assert found == ([known.fingerprint], None)


def test_two_faults_of_one_pass_on_loops_are_apart(session, planted, failing):
    def finding(fault, *bounds):
        return investigate(session, failing(planted("bytes", fault), LOOP.format(*bounds)), 60)

    empty, also_empty = (finding("empty-loop-runs-once", *b) for b in ((9, 4, 1), (5, 5, 3)))
    uneven = finding("trips-rounded-down", 3, 14, 4)
    assert empty.blame.name == uneven.blame.name
    assert empty.fingerprint == also_empty.fingerprint != uneven.fingerprint
    (loop,) = working_ops(empty.failure.case.program)
    assert [str(result.type) for result in loop.results] == ["i8"]


def test_a_nest_keeps_only_the_loop_that_matters(session, planted, failing):
    found = investigate(session, failing(planted("bytes", "last-tile-dropped"), MATMUL), 60)
    nest, _ = working_ops(found.failure.case.program)
    assert nest_of(nest).iterators == ("reduction",)
    assert max(operand.type.count for operand in nest.operands) == 5


def test_buffers_and_stores_go_and_every_step_is_defined():
    def stores_in_a_loop(program):
        return any(op.kind.writes_memory for op in walk(o for o in program.ops if o.kind.loops))

    reduced = reduced_while(stores_in_a_loop, BUFFERS)
    assert names(reduced) == ["memref.alloc", "affine.for", "affine.store"]
    assert str(reduced.ops[0].type) == "memref<1xi8>"


def test_an_edit_that_makes_a_loop_endless_is_soon_given_up(monkeypatch):
    turns, run = [], Frame.run
    monkeypatch.setattr(Frame, "run", lambda *given: turns.append(None) or run(*given))
    reduced = reduced_while(
        lambda program: {"scf.while", "arith.subi"} <= {*names(program)}, COUNTDOWN
    )
    assert reduced.size <= 3
    assert len(turns) < 15_000
