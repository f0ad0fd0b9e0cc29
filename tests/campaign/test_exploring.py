"""Campaigns whose backend draws its own set-up, and that steer."""

from collections import Counter
from pathlib import Path

from difftest.campaign.batches import BatchRun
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


def test_a_finding_keeps_only_its_guilty_pass_and_replays_without_exploring(bench):
    found = bench.fuzz("-b drawn:explore --programs 4")
    ((finding,), (cell,)) = found.json["findings"], found.json["cells"]
    assert (found.status, finding["blame"], finding["ops"]) == (1, "fold", 1)
    assert (found.json["programs"], cell["runs"]) == (4, 8)
    assert '"backend": "drawn:passes=fold"' in Path(finding["path"]).read_text()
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


def test_only_a_guided_campaign_avoids_a_known_fault(bench):
    options = "-b drawn:passes=fold --programs 48 --batch 8"
    plain = bench.fuzz(options).json
    assert (plain["avoided"], plain["cells"][0]["runs"]) == ({}, 48)
    guided = bench.fuzz(f"{options} --guide")
    ((case, runs),), (cell,) = guided.json["avoided"].items(), guided.json["cells"]
    assert (guided.status, Path(case).parent) == (0, REGRESSIONS)
    assert runs == cell["left_out"] == 48 - cell["runs"] > 0
    assert cell["mismatch"] < plain["cells"][0]["mismatch"]
    assert guided.json["unfinished"] == 0


def test_the_commoner_a_repeat_the_rarer_its_runs_but_some_always_go_through():
    rare, common, always, twice = (Likeness(cell, "fault", True, True) for cell in range(4))
    runs = Counter({rare: 1000, common: 1000, always: 1000, twice: 2})
    chances = Odds(runs, Counter({rare: 5, common: 102, always: 1000, twice: 2})).chances()
    assert chances.keys() == {common, always}
    assert 1 > chances[common] > chances[always] > 0


def test_an_explorer_that_cannot_draw_ends_its_campaign(bench):
    found = bench.fuzz("-b drawn:explore,broken --programs 4")
    assert found.status == 3
    assert "no such pass" in found.json["problems"][0]["message"]
