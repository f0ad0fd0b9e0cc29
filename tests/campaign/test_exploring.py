"""Campaigns whose backend draws its own set-up, with steering and feedback."""

import json
from collections import Counter
from pathlib import Path
from random import Random

from difftest.campaign import feedback
from difftest.campaign.batches import BatchRun
from difftest.campaign.feedback import Feedback
from difftest.campaign.fuzz import Campaign
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.runner import Runner
from difftest.campaign.steering import Likeness, Odds
from difftest.campaign.summary import Sighting
from difftest.campaign.work import Batch, Knowledge, Report
from difftest.generate.options import Options
from tests.plugins.bench import small_seed
from tests.plugins.faults import Mock

REGRESSIONS, PENDING = Path("corpora/regressions"), Path("corpora/pending")
STORE = Path("corpora/feedback/drawn-explore.json")


def test_a_finding_keeps_only_its_guilty_pass_and_replays_without_exploring(bench):
    found = bench.fuzz("-b drawn:explore --programs 4")
    ((finding,), (cell,)) = found.json["findings"], found.json["cells"]
    assert (found.status, finding["blame"], finding["ops"]) == (1, "fold", 1)
    assert (found.json["programs"], cell["runs"]) == (4, 8)
    assert '"backend": "drawn:passes=fold"' in Path(finding["path"]).read_text()
    STORE.unlink()
    assert bench("run", finding["path"]).status == 1
    bench.mend()
    assert bench("run", finding["path"]).status == 0


def test_a_later_campaign_reduces_a_leftover_in_the_passes_that_it_failed_in(bench):
    bench.fuzz("-b drawn:explore --programs 1 --reduce-share 0")
    assert (len(list(PENDING.iterdir())), REGRESSIONS.exists()) == (1, False)
    later = bench.json("fuzz -j 1 -b drawn:explore --ops addi --programs 1 --seed 1")
    assert [finding["blame"] for finding in later.json["findings"]] == ["fold"]
    assert not list(PENDING.iterdir())


def test_hangs_are_deferred_only_in_a_short_campaign_with_a_new_finding(bench):
    def defers(seconds, *news):
        campaign = Campaign(Plan(Rig(("drawn:explore",)), Stream(1), seconds=seconds))
        campaign.summary.findings += [Sighting(Path(), None, 1, new=new) for new in news]
        return campaign._defers_hangs()

    assert defers(300, False, True)
    assert not any([defers(300), defers(300, False), defers(3600, True), defers(None, True)])


def test_a_deferred_hang_is_saved_and_holds_no_cell_back(bench, monkeypatch):
    monkeypatch.setattr(Mock, "explores", True)
    options = Options.parse(["xori,addi,subi"], ["i8"], ["scalar,vector-1d"], 6)
    runner = Runner(Plan(Rig(("mock:hang",), ("bytes",)), Stream(small_seed(), options)))
    report, vetted = Report(), frozenset(["mock:hang"])
    with runner.session:
        runner.begin(Knowledge(vetted=vetted, defers_hangs=True), 600)
        BatchRun(runner, report, Batch([0], (0,))).run()
    (saved,) = report.overdue
    assert 'difftest-kind: "timeout"' in saved.text
    assert not (report.suspects or report.stalled or report.tally.verdicts)


def test_only_a_guided_campaign_avoids_a_known_fault_or_keeps_feedback(bench):
    options = "-b drawn:passes=fold --programs 48 --batch 8"
    plain = bench.fuzz(options).json
    assert (plain["avoided"], plain["cells"][0]["runs"]) == ({}, 48)
    assert not STORE.parent.exists()
    guided = bench.fuzz(f"{options} --guide")
    ((case, runs),), (cell,) = guided.json["avoided"].items(), guided.json["cells"]
    assert (guided.status, Path(case).parent) == (0, REGRESSIONS)
    assert runs == cell["left_out"] == 48 - cell["runs"] > 0
    assert cell["mismatch"] < plain["cells"][0]["mismatch"]
    assert (guided.json["unfinished"], STORE.parent.exists()) == (0, True)


def test_the_commoner_a_repeat_the_rarer_its_runs_but_some_always_go_through():
    rare, common, always, twice = (Likeness(cell, "fault", True, True) for cell in range(4))
    runs = Counter({rare: 1000, common: 1000, always: 1000, twice: 2})
    chances = Odds(runs, Counter({rare: 5, common: 102, always: 1000, twice: 2})).chances()
    assert chances.keys() == {common, always}
    assert 1 > chances[common] > chances[always] > 0


def test_feedback_outlasts_its_campaign_and_stays_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(feedback, "MOST_NAMES", 5)
    monkeypatch.setattr(feedback, "MOST_PROGRAMS", 3)
    for night in range(20):
        reached = {"always": f"dull {night}", f"name {night}": f"program {night}"}
        Feedback(tmp_path, ["a"]).learn("a", reached)
    kept = json.loads((tmp_path / "feedback/a.json").read_text())
    assert (len(kept["reached"]), len(kept["programs"])) == (5, 3)
    assert "program 19" in Feedback(tmp_path, ["a"]).parents(["a"], Random(1))


def test_a_program_that_reaches_nothing_new_is_not_kept(tmp_path):
    store = Feedback(tmp_path, ["a"])
    store.learn("a", {"name": "first"})
    store.learn("a", {"name": "second"})
    assert store.parents(["a"], Random(1)) == ("first",)


def test_a_kept_program_is_mutated_in_the_next_campaign(bench):
    program = """func.func @main(%a: i8, %b: i8) -> i8 {
      %r = arith.xori %a, %b : i8
      return %r : i8
    }"""
    bench.write(STORE, json.dumps({"programs": [program, "from a later version"]}))
    bench.fuzz("-b drawn:explore --programs 16 --reduce-share 0")
    assert any('"feedback": true' in path.read_text() for path in PENDING.iterdir())


def test_a_damaged_store_is_named_and_left_alone(bench):
    bench.mend()
    bench.write(STORE, '{"programs": [')
    found = bench.fuzz("-b drawn:explore --programs 2")
    (problem,) = found.json["unreadable"]
    assert problem.startswith(f"{STORE}: ")
    assert (found.json["programs"], STORE.read_text()) == (2, '{"programs": [')


def test_an_explorer_that_cannot_draw_ends_its_campaign(bench):
    found = bench.fuzz("-b drawn:explore,broken --programs 4")
    assert found.status == 3
    assert "no such pass" in found.json["problems"][0]["message"]
