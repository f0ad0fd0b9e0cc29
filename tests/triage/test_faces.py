"""Each file of faces/ holds cases that look different, and that one mistake in a compiler fails."""

from itertools import combinations
from pathlib import Path

import pytest
from difftest.triage.signature import signature

from difftest.campaign.check import Planner, run_on
from difftest.campaign.plan import Rig
from difftest.corpus.store import load_entries
from difftest.triage.blame import blame

FACES = Path(__file__).parent / "faces"
CORPUS = Path(__file__).parents[2] / "corpora" / "regressions"
NEEDS = {"llvm": "avx2", "qemu": "qemu", "mlir": "mlir", "iree": "iree"}


def studied(session, path):
    checks = [Planner(Rig()).recorded(entry) for entry in load_entries([path])]
    for check in checks:
        (result,) = run_on(session, [check])
        assert result.verdict.failed
        guilty = blame(session, result.failure)
        yield guilty, signature(result.verdict, guilty, result.failure.case.program)


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=pytest.mark.needs(NEEDS[path.name[:4]]))
        for path in sorted(FACES.glob("*.mlir"))
    ],
)
def test_the_faces_of_a_fault_are_grouped(session, path):
    first, *others = (key for _, key in studied(session, path))
    assert others
    assert all(first.same_fault(other) for other in others)


@pytest.mark.needs("mlir")
def test_canonicalize_is_blamed_down_to_the_pattern(session):
    guilty, _ = next(studied(session, FACES / "mlir-trunci-nsw.mlir"))
    assert guilty.cause == "the pattern TruncIShrSIToTrunciShrUI"


def test_no_two_files_of_the_corpus_are_grouped():
    keys = [(file.path, record.signature(file)) for file, record, _ in load_entries([CORPUS])]
    pairs = combinations(keys, 2)
    assert [(a.name, b.name) for (a, x), (b, y) in pairs if a != b and x.same_fault(y)] == []
