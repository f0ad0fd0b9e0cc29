"""Wrong values that `mlir:plain` gives, with no pass under test."""

import subprocess

import pytest

from tests.plugins.bench import ROOT

pytestmark = pytest.mark.needs("mlir")


def filed(name):
    (case,) = (ROOT / "corpora/regressions").glob(f"mlir-{name}-*")
    return case


def test_a_fault_of_the_whole_lowering_on_tensors_has_a_script(bench):
    assert bench("export", filed("batch-reduce-matmul"), "--out", "out").status == 0
    assert subprocess.run(["sh", "out/run.sh"], capture_output=True).returncode == 1


def test_a_folders_wrong_value_is_blamed_on_the_folder(bench):
    assert "mlir:fold/linalg.pack" in bench("blame", filed("pack-folder")).out
