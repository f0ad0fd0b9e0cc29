"""Each file of forms/ holds cases that look different, and that one mistake in a compiler fails."""

from pathlib import Path

import pytest

from difftest.campaign.check import Planner, run_on
from difftest.campaign.plan import Rig
from difftest.corpus.store import load_entries
from difftest.triage.finding import reduce_and_blame
from difftest.triage.recognise import recognise

HERE = Path(__file__).parent
NEEDS = {"llvm": "avx2", "qemu": "qemu", "mlir": "mlir", "iree": "iree"}


def findings(session, path):
    """The cases are reduced already."""
    for entry in load_entries([path]):
        (result,) = run_on(session, [Planner(Rig()).recorded(entry)])
        assert result.verdict.failed
        yield reduce_and_blame(session, result.failure, 0)


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=pytest.mark.needs(NEEDS[path.name[:4]]))
        for path in sorted(HERE.glob("forms/*.mlir"))
    ],
)
def test_the_forms_of_a_fault_are_grouped(session, path):
    first, *others = (finding.fingerprint for finding in findings(session, path))
    assert others
    assert others == [first] * len(others)


@pytest.mark.needs("mlir")
def test_canonicalize_is_blamed_down_to_the_pattern(session):
    finding = next(findings(session, HERE / "forms/mlir-trunci-nsw.mlir"))
    assert finding.blame.clues.rewrite == "TruncIShrSIToTrunciShrUI"


@pytest.mark.needs("mlir")
def test_two_mistakes_that_give_one_message_are_apart(session):
    subi, cmpi = findings(session, HERE / "dynamic-constants.mlir")
    assert subi.failure.verdict.diagnostic == cmpi.failure.verdict.diagnostic
    assert subi.fingerprint != cmpi.fingerprint
    for known, new in ((subi, cmpi), (cmpi, subi)):
        assert recognise(session, new.failure, known.patterns).fingerprints == []
        assert recognise(session, known.failure, known.patterns) == ([known.fingerprint], None)
