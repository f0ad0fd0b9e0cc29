import pytest

from difftest.engine.backend import Blame, Fault
from difftest.engine.cells import Cell
from difftest.engine.problem import ProblemError
from difftest.ir.ops import arith
from difftest.passes.pipelines import find_pipeline
from difftest.triage.finding import investigate
from difftest.triage.reduce import reduce, with_one_set
from difftest_backends.interp import InterpBackend

PRODUCT = """
func.func @main(%a: vector<3xi16>, %b: vector<3xi16>) -> vector<3xi16> {
  %0 = arith.muli %a, %b : vector<3xi16>
  %1 = arith.xori %0, %b : vector<3xi16>
  return %1 : vector<3xi16>
}"""
WRONG = Fault("mismatch", "wrong values", (0, 0))


class Drawn(InterpBackend):
    """`mul` gets a product wrong. Without `clean`, the compiler stops on an xori."""

    label = "drawn:explore"

    def __init__(self, *passes):
        self.passes = passes
        self.resolved = f"drawn:platform={'+'.join(passes)}"

    def simpler(self):
        for at in range(len(self.passes)):
            yield type(self)(*self.passes[:at], *self.passes[at + 1 :])

    def fault(self, kinds):
        if "clean" not in self.passes and arith.XORI in kinds:
            return Fault("crash", "killed by SIGSEGV")
        return WRONG if "mul" in self.passes and arith.MULI in kinds else None

    def run(self, jobs):
        faults = (self.fault({op.kind for k in job.code.kernels for op in k.ops}) for job in jobs)
        return [fault or ran for fault, ran in zip(faults, super().run(jobs), strict=True)]

    def blame(self, evidence):
        return Blame("mul" if "mul" in self.passes else "codegen", " ".join(self.passes))


@pytest.fixture
def failure_of(failing):
    return lambda backend: failing(Cell(backend, find_pipeline("bytes")), PRODUCT)


def test_a_finding_has_only_the_passes_that_its_reduced_program_needs(session, failure_of):
    finding = investigate(session, failure_of(Drawn("cse", "clean", "mul", "dce")), 60)
    assert finding.failure.cell.backend.passes == ("mul",)
    assert finding.failure.case.program.size == 1
    assert finding.blame.before == "mul"
    assert finding.fingerprint.platform == "mul"
    assert {pattern.backend for pattern in finding.patterns} == {"drawn:explore"}


def test_a_pass_stays_if_another_fault_would_take_its_place(session, failure_of):
    class AlwaysWrong(Drawn):
        def fault(self, kinds):
            return WRONG if arith.MULI in kinds else None

    reduced = reduce(session, failure_of(AlwaysWrong("cse", "mul"))).failure
    assert reduced.cell.backend.passes == ("mul",)


def test_with_no_time_the_backend_stays(session, failure_of):
    failure = failure_of(Drawn("cse", "clean", "mul"))
    assert reduce(session, failure, 0).failure.cell == failure.cell
    assert with_one_set(session, failure).cell == failure.cell


def test_a_mistake_in_simpler_is_the_backends_own(session, failure_of):
    class Careless(Drawn):
        def simpler(self):
            yield self.passes[9]

    with pytest.raises(ProblemError, match="its own code failed in simpler"):
        reduce(session, failure_of(Careless("clean", "mul")))
