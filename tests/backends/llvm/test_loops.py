"""LLVM's loop vectoriser, unroller and SLP vectoriser each transform what we emit."""

import re
from pathlib import Path

import numpy as np

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.ir.case import Case, Group
from difftest.ir.reader import read_program
from difftest_backends.llvm.toolchain import LLVMLITE, Machine

SPEC, MACHINE = "llvm:O2,cpu=x86-64", Machine(2, cpu="x86-64")
VECTOR_TYPE = re.compile(r"<\d+ x i\d+>")

FOLD = """
func.func @f(%a: tensor<?xi8>) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = arith.constant 7 : i32
  %n = tensor.dim %a, %c0 : tensor<?xi8>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%total = %start) -> i32 {{
    %x = tensor.extract %a[%i] : tensor<?xi8>
    %wide = arith.extsi %x : i8 to i32
    %next = arith.{op} %wide, %total : i32
    scf.yield %next : i32
  }}
  return %r : i32
}}"""
SQUARES = """
func.func @f(%a: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.muli %a, %a : tensor<?xi8>
  return %r : tensor<?xi8>
}"""


def optimised(session, text, pipeline):
    """The IR before and after, of a program that is right with and without a vector body."""
    random = np.random.default_rng(0)
    groups = [Group(4, (random.integers(0, 256, (4, n), np.uint64),)) for n in (1, 3, 64, 77)]
    (cell,), trial = open_cells([SPEC], [pipeline]), Trial(Case(read_program(text), tuple(groups)))
    assert session.verdict(cell, trial).kind == "ok"
    return before_and_after(cell, trial)


def before_and_after(cell, trial):
    before = cell.backend.source(trial.lowering.through(cell.pipeline.passes), {})
    assert not VECTOR_TYPE.search(before)
    return before, LLVMLITE.optimiser(MACHINE).run([before])[0]


def test_the_loop_vectoriser_takes_a_sum(session):
    _, after = optimised(session, FOLD.format(op="addi"), "vector")
    assert "vector.body:" in after
    assert "@llvm.vector.reduce.add" in after


def test_the_loop_vectoriser_interleaves_work_items_with_no_check_for_overlap(session):
    _, after = optimised(session, SQUARES, "bytes")
    assert after.count("mul <16 x i8>") > 1
    assert "memcheck" not in after


def test_the_unroller_takes_a_loop_that_cannot_be_vectorised(session):
    before, after = optimised(session, FOLD.format(op="subi"), "vector")
    assert before.count(" = sub i32") == 1
    assert ".epil" in after
    assert not VECTOR_TYPE.search(after)


def test_the_slp_vectoriser_joins_scalars_and_is_blamed_for_its_fault(session):
    (found,) = load_cases(Path(__file__).parents[2] / "data/reports/slp-mixed-sign-compare.mlir")
    (cell,), trial = open_cells([SPEC], ["fused"]), Trial(found.case)
    before, after = before_and_after(cell, trial)
    assert " phi " not in before
    assert VECTOR_TYPE.search(after)
    verdict = session.verdict(cell, trial)
    blame = cell.backend.blame(session.evidence(cell, trial, verdict))
    assert (verdict.kind, blame.name) == ("mismatch", "llvm:slp-vectorizer")
