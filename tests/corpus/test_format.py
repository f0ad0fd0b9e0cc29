"""A corpus opens in every later version.

Never edit, rename or regenerate the files in format-1/ or release-0.1/. The former are samples of
what the first release wrote, and the latter is the whole corpus that it shipped. Users' corpora
hold their like. If a test here fails, mend the reader. A new format gets a folder of its own.
"""

import hashlib
from pathlib import Path

import pytest

from difftest.campaign.backlog import Backlog
from difftest.campaign.known import Known
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.summary import CellCount, Summary
from difftest.cli import main
from difftest.corpus.store import load_entries
from difftest.engine.cells import Cell, open_backends
from difftest.report.digest import read_digest

FROZEN = Path(__file__).parent / "format-1"
RELEASED = Path(__file__).parent / "release-0.1"
(PENDING,) = FROZEN.glob("pending/*.mlir")


def test_the_files_are_as_they_were_written():
    paths = [FROZEN / "campaign.json", *sorted(FROZEN.rglob("*.mlir"))]
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in paths))
    assert digest.hexdigest()[:16] == "62860f69fed09a3a"


def test_the_released_corpus_opens_whole_and_no_note_is_lost():
    entries = load_entries([RELEASED])
    filed = [entry for entry in entries if entry.record]
    assert (len(entries), len(filed)) == (97, 66)
    for file, record, _ in filed:
        assert record.notes() == file.notes
        assert record.fingerprint(file)


def test_every_section_opens_with_its_record():
    records = [record for _, record, _ in load_entries([FROZEN])]
    assert [(r.status, r.kind, r.blame, bool(r.cause), bool(r.root)) for r in records] == [
        ("open", "mismatch", "iree:vmvx", True, False),
        ("open", "crash", "iree:vmvx", False, False),
        ("open", "mismatch", "llvm:vector-combine", False, True),
        ("open", "crash", "llvm:codegen", True, False),
        ("fixed", "mismatch", "mlir:canonicalize", True, False),
    ]
    for record in records:
        names = [step.name for step in record.cell.passes_in_order().passes]
        assert [name for name in names if name in record.cell.passes] == record.cell.passes


def test_a_campaign_knows_the_open_faults_and_not_the_fixed_one():
    known = Known(FROZEN / "regressions")
    for file, record, _ in load_entries([FROZEN]):
        sighting = known.sighting(record.fingerprint(file))
        assert (sighting and sighting.path) == (file.path if record.status == "open" else None)


def test_a_campaign_in_its_cell_takes_up_the_pending_case():
    ((file, record, _),) = load_entries([PENDING])
    (backend,) = open_backends(record.cell.label)
    cell = Cell(backend, record.cell.passes_in_order())
    summary = Summary([CellCount.of(cell)])
    suspect = Backlog(Plan(Rig(), Stream(1), FROZEN), [cell], summary, {}).take_leftover()
    assert (suspect.case.program, suspect.case.sets) == (file.case.program, 35)
    assert (suspect.verdict.kind, suspect.origin["index"]) == ("crash", 68)


def test_the_campaigns_results_join_their_cases():
    digest = read_digest([FROZEN], FROZEN)
    assert (digest.total("programs"), digest.headline) == (
        150,
        "No new findings, 3 pending failures",
    )
    assert [(fault.lead.blame, fault.state, fault.hits) for fault in digest.faults] == [
        ("iree:vmvx", "known", 0),
        ("llvm:vector-combine", "known", 0),
        ("mlir:canonicalize", "fixed", 0),
        ("llvm:codegen", "known", 1),
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [("page.html", ["iree:vmvx", "llvm:codegen", PENDING.name]), ("summary.md", [PENDING.name])],
)
def test_a_report_is_written(tmp_path, name, words):
    assert main(["report", str(FROZEN), "--out", str(tmp_path / name)]) == 0
    assert all(word in (tmp_path / name).read_text() for word in words)
