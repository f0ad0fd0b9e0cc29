"""Blame and export, on faults of LLVM 22."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest_backends.llvm import backend
from difftest_backends.llvm.experiments import Experiments

CASES = Path(__file__).parent / "cases"
V2, V3 = "llvm:O2,cpu=x86-64-v2", "llvm:O2,cpu=x86-64-v3"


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
    return verdict, blame, lambda: cell.backend.export(evidence, blame)


def run_script(files, folder, *arguments, **tools):
    for name, text in files.items():
        (folder / name).write_text(text)
    environment = {**os.environ, "PYTHON": sys.executable, **tools}
    command = ["sh", folder / "run.sh", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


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
    verdict, blame, _ = investigate(session, name, spec)
    assert (verdict.kind, blame.name) == (kind, f"llvm:{guilty}")
    assert "void @f(" in blame.before


@pytest.mark.needs("llvm-tools")
@pytest.mark.parametrize(("name", "spec", "kind", "guilty"), FAULTS)
def test_the_script_shows_the_fault_and_its_control_passes(
    session, tmp_path, name, spec, kind, guilty
):
    files = investigate(session, name, spec)[2]()
    faulty, control = run_script(files, tmp_path), run_script(files, tmp_path, "control")
    assert (faulty.returncode, control.returncode) == (1, 0), (faulty, control)
    assert "Assertion" in faulty.stderr if kind == "crash" else "values differ" in faulty.stdout
    assert not any("difftest" in text for text in files.values())


@pytest.mark.needs("llvm-tools")
def test_a_bitcast_that_every_folder_gets_wrong_has_a_control(session, tmp_path):
    files = investigate(session, "uneven_constant_bitcast", "llvm:O0,cpu=x86-64", "vector")[2]()
    faulty, control = run_script(files, tmp_path), run_script(files, tmp_path, "control")
    assert (faulty.returncode, control.returncode) == (1, 0), (faulty, control)


@pytest.mark.needs("llvm-tools")
def test_where_no_ir_compiles_for_a_gpu_the_control_is_another_target(session, tmp_path):
    files = investigate(session, "add_of_i24", "llvm:O2,target=amdgpu", "vector")[2]()
    faulty, control = run_script(files, tmp_path), run_script(files, tmp_path, "control")
    assert (faulty.returncode, control.returncode) == (1, 0), (faulty, control)
    assert "compiles for x86-64" in control.stdout
    assert "add <3 x i24>" in files["control.ll"]


@pytest.mark.needs("llvm-tools", "qemu")
@pytest.mark.parametrize(("spec", "other"), [(V2, "aarch64"), ("llvm:O2,target=riscv64", "x86-64")])
def test_a_control_on_another_target_checks_the_values(session, tmp_path, monkeypatch, spec, other):
    export, is_right = (
        investigate(session, "narrowed_load", f"{spec},load=vector")[2],
        Experiments.is_right,
    )
    monkeypatch.setattr(
        Experiments,
        "is_right",
        lambda self, text, setup: setup.target != self.setup.target and is_right(self, text, setup),
    )
    files = export()
    faulty, control = run_script(files, tmp_path), run_script(files, tmp_path, "control")
    assert (faulty.returncode, control.returncode) == (1, 0), (faulty, control)
    assert f"right values for {other}" in control.stdout and "observed" in control.stdout


@pytest.mark.needs("llvm-tools")
def test_a_missing_tool_or_instruction_is_not_the_fault(session, tmp_path, statuses_without_tools):
    files = investigate(session, "narrowed_load", f"{V2},load=vector")[2]()
    trap = "define void @f() {\n  call void @llvm.trap()\n  ret void\n}\n"
    assert run_script({**files, "fault.ll": trap}, tmp_path).returncode == 2
    assert run_script(files, tmp_path).returncode == 1
    assert statuses_without_tools(tmp_path / "run.sh", ["opt-22", "llc-22", "cc"]) == {2}


@pytest.mark.usefixtures("false_promise")
def test_the_pass_that_changes_a_value_is_blamed(session):
    verdict, blame, _ = investigate(session, "next_is_greater", V2, "fused")
    assert (verdict.kind, blame.name) == ("mismatch", "llvm:early-cse")
    assert "icmp sgt" in blame.before
    assert "icmp sgt" not in blame.after


@pytest.mark.needs("llvm-tools")
@pytest.mark.usefixtures("false_promise")
def test_the_script_follows_the_tools_it_is_given(session, tmp_path):
    files = investigate(session, "next_is_greater", V2, "fused")[2]()
    mended = tmp_path / "mended-opt"
    mended.write_text('#!/bin/sh\nexec opt-22 -opt-bisect-limit=0 "$@"\n')
    mended.chmod(0o755)
    assert run_script(files, tmp_path).returncode == 1
    assert run_script(files, tmp_path, OPT=str(mended)).returncode == 0
    assert run_script(files, tmp_path, LLC=str(tmp_path / "absent")).returncode == 2


@pytest.mark.needs("llvm-tools")
def test_a_fatal_error_that_release_builds_lack_still_shows(session, tmp_path):
    verdict, _, export = investigate(
        session, "pairwise_products", "llvm:O2,target=wasm32", "vector"
    )
    assert "LLVM ERROR" in verdict.message
    files = export()
    assert run_script(files, tmp_path).returncode == 1
    assert run_script(files, tmp_path, LLC="llc-22").returncode == 0
