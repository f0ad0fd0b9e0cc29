"""Loops, linalg and TOSA's layers, on tensors."""

from pathlib import Path

import pytest

from difftest.engine.cells import open_cells
from tests.backends.mlir.helpers import CONFORMANCE, load

pytestmark = pytest.mark.needs("iree")

CPU = "iree:llvm-cpu,cpu=generic,storage=bytes"
STRUCTURED = CONFORMANCE / "structured"


def test_structured_programs_run_and_a_known_fault_shows(session):
    kinds = {
        STRUCTURED / "contract_max.mlir": "ok",
        STRUCTURED / "for_accumulate.mlir": "ok",
        STRUCTURED / "rescale_per_channel.mlir": "ok",
        Path(__file__).with_name("tosa_i48.mlir"): "ok",
        STRUCTURED / "masked_load.mlir": "unsupported",
        Path(__file__).parents[2] / "data/reports/iree-transpose-i4-odd-rows.mlir": "mismatch",
    }
    (verdicts,) = session.run(open_cells([CPU]), list(map(load, kinds)))
    assert [verdict.kind for verdict in verdicts] == list(kinds.values())
