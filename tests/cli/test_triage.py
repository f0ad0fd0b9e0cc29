"""Decisions about findings, and what they do to campaigns, replays and reports."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

from difftest.corpus.decisions import case_id
from difftest.corpus.store import load_entries
from tests.plugins.bench import ROOT, filed

REGRESSIONS = Path("corpora/regressions")


@pytest.fixture
def two(bench):
    bench.write(REGRESSIONS / "first.mlir", filed())
    bench.write(REGRESSIONS / "second.mlir", filed(backend="mock:abort", kind="crash"))
    return bench


def faults(bench):
    return bench("triage list").out.splitlines()[-1]


def test_a_merged_pair_is_one_fault_in_the_report_and_in_the_next_campaign(bench):
    cells = "-b mock:wrong -b mock:abort -p bytes --programs 3"
    found = bench.fuzz(cells).json["findings"]
    shutil.copy(bench.state / "results.json", "night.json")
    assert bench("report night.json --out r.md").out.startswith("2 new findings")
    assert bench("triage merge", *(finding["path"] for finding in found)).status == 0
    assert bench("report night.json --out r.md").out.startswith("1 new finding")
    (again,) = bench.fuzz(cells).json["findings"]
    assert (again["new"], again["hits"]) == (False, sum(finding["hits"] for finding in found))


def test_decisions_stay_with_a_case_that_is_renamed_moved_and_marked_fixed(two):
    two("triage link first https://example.org/old")
    two("triage link first https://example.org/7")
    two("triage note first", "Only <b>on</b> Tuesdays.\nSee the log.")
    two("triage merge first second")
    two.write(REGRESSIONS / "x86/renamed.mlir", f"// A title.\n{filed('fixed')}")
    (REGRESSIONS / "first.mlir").unlink()
    shown = two("triage show renamed").out
    assert "  upstream: https://example.org/7\n" in shown
    assert "note: Only <b>on</b> Tuesdays.\nSee the log." in shown
    assert faults(two) == "1 fault: 1 open"
    two("report --out r.html")
    assert "Only &lt;b&gt;on&lt;/b&gt; Tuesdays." in Path("r.html").read_text()


def test_a_muted_finding_fails_nothing_until_its_decision_is_deleted(bench):
    bench.write(REGRESSIONS / "case.mlir", filed("fixed"))
    undo = bench("triage mute case", "the driver is not ours").out.split()[-1]
    replayed = bench("replay")
    assert (replayed.status, replayed.out.splitlines()[-1]) == (0, "1 case: 1 muted")
    assert faults(bench) == "1 fault: 1 muted"
    bench("report --out r.html")
    assert "the driver is not ours" in Path("r.html").read_text()
    Path(undo).unlink()
    assert bench("replay").status == 1


def test_two_branches_that_triage_one_finding_merge_in_git(two):
    def git(command):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *command.split()], check=True, capture_output=True)

    def commit():
        git("add .")
        git("commit -m triage")

    git("init -b one")
    commit()
    git("branch two")
    two("triage note first here")
    git(f"mv {REGRESSIONS}/first.mlir {REGRESSIONS}/named.mlir")
    commit()
    git("checkout two")
    two("triage note first there")
    commit()
    git("merge --no-edit one")
    shown = two("triage show named").out
    assert "note: here\n" in shown and "note: there\n" in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["show", "third"], "third: no finding has this ID or name"),
        (["show", "s"], "s: it could be any of"),
        (["merge", "first", "corpora/regressions/first.mlir"], "are the same case"),
        (["mute", "first", " "], "it is empty"),
        (["list", "--corpus", "absent"], "absent: there is no such folder"),
    ],
)
def test_a_bad_command_names_its_cause_and_writes_nothing(two, arguments, cause):
    two.write(REGRESSIONS / "sixth.mlir", filed(backend="interp"))
    before, outcome = two.files(), two("triage", *arguments)
    assert (outcome.status, cause in outcome.err, two.files()) == (2, True, before)


def test_a_decision_may_be_edited_by_hand_but_not_emptied(two):
    path = Path(two("triage mute first reason").out.split()[-1])
    path.write_bytes("\ufeffanother reason\r\n".encode())
    assert "muted: another reason\n" in two("triage show first").out
    path.write_text("")
    outcome = two("replay")
    assert (outcome.status, outcome.err.startswith(f"{path}:1:1: expected some text")) == (2, True)


def test_the_ids_of_a_released_corpus_never_change():
    entries = load_entries([ROOT / "tests/corpus/release-0.1"])
    ids = " ".join(case_id(entry.file) for entry in entries)
    assert hashlib.sha256(ids.encode()).hexdigest()[:16] == "4061d559196cc56e"
