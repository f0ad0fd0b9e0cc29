"""Blame, on faults of LLVM 22."""

from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest_backends.llvm import backend, host
from difftest_backends.llvm.experiments import Experiments

CASES = Path(__file__).parent / "cases"
V2, V3 = "llvm:O2,cpu=x86-64-v2", "llvm:O2,cpu=x86-64-v3"
SCALARISED = "passes=scalarizer<load-store>+instcombine"


@pytest.fixture
def false_promise(monkeypatch):
    """An nsw that does not hold lets a pass change the result, as a faulty pass would."""
    emit = backend.emit
    monkeypatch.setattr(
        backend, "emit", lambda *given: emit(*given).replace("add i8", "add nsw i8")
    )


def investigate(session, name, spec, pipeline="vector-packed"):
    (cell,) = open_cells([spec], [pipeline])
    trial = Trial(load_cases(CASES / f"{name}.mlir")[0].case)
    verdict = session.verdict(cell, trial)
    evidence = session.evidence(cell, trial, verdict)
    blame = cell.backend.blame(evidence)
    return verdict, blame


FAULTS = [
    pytest.param(
        "mask24", f"{V3},load=integer", "mismatch", "codegen", marks=pytest.mark.needs("avx2")
    ),
    pytest.param(
        "mask24_loaded",
        f"{V3},codegen-only,load=integer",
        "mismatch",
        "codegen",
        marks=pytest.mark.needs("avx2"),
    ),
    ("mask33", f"{V3},load=integer", "crash", "codegen"),
    ("mask33", "llvm:O0,cpu=x86-64-v2,load=integer", "crash", "codegen"),
    ("bitcast_of_shuffle", f"{V2},load=integer", "crash", "vector-combine"),
    ("bitcast_of_shuffle", "llvm:O2,target=nvptx,load=integer", "crash", "vector-combine"),
    ("narrowed_load", f"{V2},load=vector", "mismatch", "vector-combine"),
    ("three_constant_bytes", f"{V2},isel=global,load=integer", "mismatch", "codegen-globalisel"),
    ("uneven_wide_bitcast", f"{V2},{SCALARISED},load=vector", "mismatch", "instcombine"),
    pytest.param(
        "narrowed_load",
        "llvm:O2,target=riscv64,load=vector",
        "mismatch",
        "vector-combine",
        marks=pytest.mark.needs("qemu"),
    ),
]


@pytest.mark.parametrize(("name", "spec", "kind", "guilty"), FAULTS)
def test_blame(session, name, spec, kind, guilty):
    pipeline = "vector" if SCALARISED in spec else "vector-packed"
    verdict, blame = investigate(session, name, spec, pipeline)
    assert (verdict.kind, blame.name) == (kind, f"llvm:{guilty}")
    assert "void @f(" in blame.before


@pytest.mark.skipif("amdfam10" not in host.runnable_cpus(), reason="the host lacks SSE4a")
def test_a_fault_that_no_level_has_is_known_by_its_cpu(session):
    _, blame = investigate(session, "wide_extension", "llvm:O2,cpu=amdfam10,load=vector")
    assert (blame.name, blame.cause) == ("llvm:codegen", "code for amdfam10 alone")


@pytest.mark.needs("avx2")
def test_a_fault_that_a_level_shares_is_not(session):
    _, blame = investigate(session, "mask24", "llvm:O2,cpu=haswell,load=integer")
    assert (blame.name, blame.cause) == ("llvm:codegen", "")


@pytest.mark.usefixtures("false_promise")
def test_the_pass_that_changes_a_value_is_blamed(session):
    verdict, blame = investigate(session, "next_is_greater", V2, "fused")
    assert (verdict.kind, blame.name) == ("mismatch", "llvm:early-cse")
    assert "icmp sgt" in blame.before
    assert "icmp sgt" not in blame.after


@pytest.mark.parametrize(("offset", "restarts"), [(0, 0), (-1, 1)])
def test_an_experiment_replaces_its_worker_only_after_a_stray_write(session, offset, restarts):
    (cell,) = open_cells([V2], ["vector"])
    trial = Trial(load_cases(CASES / "signed_shift.mlir")[0].case)
    evidence, ended = session.evidence(cell, trial, session.verdict(cell, trial)), []
    evidence.restart = lambda: ended.append(True)
    spoilt = evidence.job.code.replace(
        "  ret void",
        f"  %at = getelementptr i8, ptr %output{len(trial.case.program.arguments)}, i64 {offset}\n"
        "  %old = load volatile i8, ptr %at\n"
        "  %new = xor i8 %old, 1\n"
        "  store volatile i8 %new, ptr %at\n"
        "  ret void",
    )
    case = Experiments(evidence, cell.backend.setup)
    assert case.is_right(evidence.job.code, case.setup)
    assert not case.is_right(spoilt, case.setup)
    assert len(ended) == restarts
