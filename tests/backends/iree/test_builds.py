"""`bin=`, with the environment's own `bin` folder standing in for a user's build."""

import sysconfig
from pathlib import Path

import pytest

from difftest.engine.cells import open_backends, open_cells
from difftest.errors import MissingBackendError, MissingPassError
from difftest_backends.iree.toolchain import find_tools
from tests.backends.mlir.helpers import CONFORMANCE, binary, load

pytestmark = pytest.mark.needs("iree")

SCRIPTS = Path(sysconfig.get_path("scripts"))
CPU = "iree:llvm-cpu,cpu=generic,storage=bytes"


def wrapped(folder, name, prelude):
    for each in ("iree-compile", "iree-run-module"):
        lines = ["#!/bin/sh", prelude * (each == name), f'exec {find_tools().program(each)} "$@"']
        (folder / each).write_text("\n".join(lines))
        (folder / each).chmod(0o755)
    return folder


def test_a_build_runs_in_its_own_runtime(session):
    (cell,) = open_cells([f"{CPU},bin={SCRIPTS}"])
    assert (cell.backend.resolved, "bin=" in cell.backend.label) == (CPU, True)
    assert list(cell.backend.versions()) == ["iree-compile", "commit", "assertions"]
    trials = [load(CONFORMANCE / "i1_dynamic.mlir"), binary("xori", "tensor<8xi4>")]
    (verdicts,) = session.run([cell], trials)
    assert [verdict.kind for verdict in verdicts] == ["ok", "ok"]


def test_a_dead_runtime_is_a_crash(session, tmp_path):
    folder = wrapped(tmp_path, "iree-run-module", "kill -SEGV $$")
    (cell,) = open_cells(["iree:vmvx"], settings={"iree": {"bin": str(folder)}})
    verdict = session.verdict(cell, binary("addi"))
    assert (verdict.kind, verdict.ending) == ("crash", "SIGSEGV")


def test_what_a_build_lacks_is_named(tmp_path):
    with pytest.raises(MissingBackendError, match="no iree-compile in"):
        open_backends(f"iree:vmvx,bin={tmp_path}")
    listing = 'case "$*" in *list-target*) printf "Registered:\\n  llvm-cpu\\n"; exit;; esac'
    with pytest.raises(MissingPassError, match="without that target"):
        open_backends(f"iree:vmvx,bin={wrapped(tmp_path, 'iree-compile', listing)}")
