"""Candidates that share a compile: how few compiles it takes, and whose failure is whose."""

import pytest

from difftest.engine.backend import BatchError, Blame, Fault
from difftest.engine.cells import Cell
from difftest.engine.trial import Trial
from difftest.ir.ops import arith
from difftest.passes.pipelines import find_pipeline
from difftest.triage.finding import investigate
from difftest.triage.op_classes import working_ops
from difftest.triage.reduce import reduce
from difftest_backends.interp import InterpBackend

CHAIN = """
func.func @main(%a: vector<3xi16>, %b: vector<3xi16>) -> vector<3xi16> {
  %0 = arith.xori %a, %b : vector<3xi16>
  %1 = arith.subi %0, %a : vector<3xi16>
  %2 = arith.ori %1, %b : vector<3xi16>
  %3 = arith.muli %2, %0 : vector<3xi16>
  %4 = arith.minsi %3, %1 : vector<3xi16>
  %5 = arith.andi %4, %2 : vector<3xi16>
  return %5 : vector<3xi16>
}"""
WRONG = Fault("mismatch", "wrong values", (0, 0))
CRASH = Fault("crash", "killed by SIGSEGV")
REFUSAL = Fault("rejected", "failed to legalize an operation")


def widths_of(module, kind):
    return {op.type.bits for kernel in module.kernels for op in kernel.ops if op.kind is kind}


class Batching(InterpBackend):
    """Fails on a product of i16. Its compiles are dear, so candidates share them."""

    isolated, overhead = True, 14.0

    def __init__(self, fault):
        self.fault, self.compiles = fault, []

    def faults(self, modules):
        return [self.fault if 16 in widths_of(each, arith.MULI) else None for each in modules]

    def run(self, jobs):
        self.compiles.append(len(jobs))
        faults = self.faults([job.code for job in jobs])
        if CRASH in faults:
            raise BatchError(CRASH)
        return [fault or ran for fault, ran in zip(faults, super().run(jobs), strict=True)]


@pytest.fixture
def failure_of(session, failing, monkeypatch):
    monkeypatch.setattr(session, "call", lambda _, __, function, *given: function(*given))
    return lambda backend: failing(Cell(backend, find_pipeline("vector")), CHAIN)


def ops(failure):
    return [f"{op.kind.name} {op.type}" for op in working_ops(failure.case.program)]


@pytest.mark.parametrize("fault", [WRONG, REFUSAL, CRASH], ids=lambda fault: fault.kind)
def test_batches_end_where_single_candidates_do_in_fewer_compiles(session, failure_of, fault):
    together, singly = Batching(fault), Batching(fault)
    singly.overhead = 0.01
    for backend in (together, singly):
        assert ops(reduce(session, failure_of(backend)).failure) == ["arith.muli i16"]
    assert max(singly.compiles) == 1
    assert len(together.compiles) < len(singly.compiles) / (1 if fault is CRASH else 2)


def test_the_first_cut_leaves_one_op_of_six(session, failure_of):
    sizes = []

    class Watched(Batching):
        def faults(self, modules):
            sizes.append([len(widths_of(each, arith.XORI)) for each in modules])
            return super().faults(modules)

    reduce(session, failure_of(Watched(WRONG)))
    given, first, *later = sizes
    assert any(given)
    assert any(first)
    assert not any(map(any, later))


@pytest.mark.parametrize("fault", [WRONG, REFUSAL], ids=lambda fault: fault.kind)
def test_a_candidate_is_not_credited_with_its_neighbours_failure(session, failure_of, fault):
    class Contagious(Batching):
        def faults(self, modules):
            return [fault if any(super().faults(modules)) else None] * len(modules)

    reduced = reduce(session, failure_of(Contagious(fault))).failure
    assert ops(reduced) == ["arith.muli i16"]
    assert session.verdict(reduced.cell, Trial(reduced.case, reduced.seed)).kind == fault.kind


class TwoCauses(Batching):
    """Another pass fails in the same words on a product of i8."""

    def faults(self, modules):
        return [self.fault if widths_of(each, arith.MULI) & {8, 16} else None for each in modules]

    def blame(self, evidence):
        return Blame("rare" if 16 in widths_of(evidence.subject, arith.MULI) else "common")


def test_a_batch_does_not_slide_into_another_fault(session, failure_of):
    finding = investigate(session, failure_of(TwoCauses(WRONG)), 60)
    assert (finding.blame.name, ops(finding.failure)) == ("rare", ["arith.muli i16"])


def test_a_reduction_that_runs_out_of_time_gives_its_last_step_with_the_same_fault(
    session, failure_of, monkeypatch
):
    has_slid = []

    class Slow(TwoCauses):
        def faults(self, modules):
            has_slid.extend(each for each in modules if 8 in widths_of(each, arith.MULI))
            # With nothing else to take, the batch that ends the time takes the product of i8.
            slid = [self.fault if 8 in widths_of(m, arith.MULI) else None for m in modules]
            return slid if any(slid) else super().faults(modules)

    monkeypatch.setattr("difftest.triage.reduce.time.monotonic", lambda: 100.0 * bool(has_slid))
    finding = investigate(session, failure_of(Slow(WRONG)), 60)
    assert not finding.complete
    assert finding.blame.name == "rare"
    assert finding.failure.case.program.size == 1
