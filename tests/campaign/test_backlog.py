"""Failures on their way through `pending/`, with made-up outcomes of their investigation."""

from collections import Counter
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from difftest.campaign import confirm, fuzz, investigation
from difftest.campaign.backlog import Backlog
from difftest.campaign.batches import BatchRun
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.runner import Runner
from difftest.campaign.summary import CellCount, Summary
from difftest.campaign.work import Batch, Report, Tally
from difftest.corpus.store import CaseText, save
from difftest.engine.verdict import Verdict
from difftest.generate.options import Options

PENDING = Path("corpora/pending")
PLAN = Plan(Rig(("mock:wrong",), ("bytes",)), Stream(1, Options.parse(["xori"], ["i8"])))
UNSTABLE = CaseText("unstable", "// What did not repeat.\n")


@pytest.fixture
def suspects(bench):
    report = Report()
    BatchRun(Runner(PLAN), report, Batch(range(12), (0,))).run()
    assert len(report.suspects) >= 4
    return report.suspects


def opened(max_pending, left=()):
    for suspect in left:
        save(PENDING, suspect.unreduced)
    cells = PLAN.rig.cells()
    summary = Summary(list(map(CellCount.of, cells)))
    return Backlog(replace(PLAN, max_pending=max_pending), cells, summary, {}), summary


def names():
    return {path.name for path in PENDING.iterdir()}


@pytest.mark.parametrize("max_pending", [0, 1])
def test_a_second_fault_in_a_leftover_takes_its_place_in_a_full_folder(suspects, max_pending):
    backlog, summary = opened(max_pending, suspects[:1])
    leftover, rest = backlog.take_leftover(), replace(suspects[1], batch=range(0))
    backlog.settle(leftover, Report(suspects=[rest], repeated=True))
    assert names() == {rest.unreduced.name}
    backlog.close()
    assert (summary.needs_action, summary.unsaved) == (True, 0)


def test_a_leftover_that_does_not_confirm_is_kept_in_an_overfull_folder(suspects):
    backlog, summary = opened(1, suspects[:3])
    backlog.settle(backlog.take_leftover(), Report(unstable=UNSTABLE, repeated=True))
    assert (len(names()), summary.pending) == (3, [PENDING / UNSTABLE.name])


@pytest.mark.parametrize("repeated", [False, True])
def test_an_unfinished_leftover_needs_action_if_it_failed_again(suspects, repeated):
    backlog, summary = opened(1, suspects[:1])
    backlog.settle(backlog.take_leftover(), Report(unfinished=True, repeated=repeated))
    assert (names(), summary.needs_action) == ({suspects[0].unreduced.name}, repeated)


def test_a_failure_that_had_no_room_is_saved_once_there_is_some(suspects):
    backlog, summary = opened(2, suspects[:1])
    backlog.add(suspects[1])
    backlog.add(suspects[2])
    backlog.settle(backlog.take(), Report())
    backlog.close()
    assert (summary.pending, summary.unsaved) == ([PENDING / suspects[2].unreduced.name], 0)


def test_a_failure_that_is_met_again_is_not_taken_up_as_well(suspects):
    backlog, summary = opened(1, suspects[:1])
    backlog.add(suspects[0])
    assert backlog.take() is suspects[0]
    assert backlog.take_leftover() is None
    assert summary.pending == [PENDING / suspects[0].unreduced.name]


def test_a_full_queue_does_not_delete_an_earlier_campaigns_file(suspects):
    backlog, _ = opened(2, suspects[:1])
    backlog.add(replace(suspects[1], verdict=Verdict("crash", "rare")))
    backlog.add(suspects[2])
    backlog.add(suspects[0])
    assert suspects[0].unreduced.name in names()


@pytest.mark.parametrize("repeated", [False, True])
def test_a_timeout_is_put_down_to_a_busy_host_only_if_it_never_repeated(suspects, repeated):
    backlog, summary = opened(2)
    backlog.add(replace(suspects[0], verdict=Verdict("timeout")))
    backlog.settle(backlog.take(), Report(unstable=UNSTABLE, repeated=repeated))
    assert (names(), summary.needs_action) == ({UNSTABLE.name}, repeated)


def test_what_is_no_case_is_left_alone(suspects):
    (PENDING / "folder.mlir").mkdir(parents=True)
    (PENDING / "empty.mlir").touch()
    (PENDING / "binary.mlir").write_bytes(b"\xff")
    backlog, _ = opened(9, suspects[:1])
    assert backlog.take_leftover().unreduced == suspects[0].unreduced
    assert backlog.take_leftover() is None


def test_leftovers_do_not_take_all_of_a_short_campaign(suspects, monkeypatch):
    opened(9, suspects)
    clock = SimpleNamespace(now=1.0)

    def submit(function, arguments, aside):
        work, done, report = arguments[-1], Future(), Report(seconds=20)
        if isinstance(work, Batch):
            report = Report(Tally(verdicts=Counter({(0, "ok"): len(work.indexes)})), seconds=5)
        clock.now += report.seconds
        done.set_result(report)
        return done

    pool = SimpleNamespace(slots=lambda: 1, submit=submit, close=lambda: None)
    monkeypatch.setattr(fuzz, "LocalPool", lambda *_: pool)
    monkeypatch.setattr(
        fuzz, "time", SimpleNamespace(monotonic=lambda: clock.now, process_time=float)
    )
    summary = fuzz.Campaign(replace(PLAN, seconds=60)).run()
    assert summary.programs > 0
    assert 0 < len(names()) < len(suspects)


def test_wrong_values_get_more_time_than_a_kind_of_crash(suspects):
    backlog, _ = opened(100)
    for verdict in (Verdict("crash", "killed by SIGSEGV"), Verdict("mismatch")):
        for _ in range(10):
            backlog.add(replace(suspects[0], verdict=verdict))
    kinds = Counter(backlog.take().verdict.kind for _ in range(10))
    assert kinds == {"mismatch": 8, "crash": 2}


def test_a_case_that_does_not_read_back_is_our_own_error(suspects, monkeypatch):
    monkeypatch.setattr(confirm, "case_text", lambda *_: CaseText("torn", "func.func @main("))
    runner = Runner(PLAN)
    with runner.session, pytest.raises(RuntimeError, match="cannot read back"):
        investigation.Investigation(runner, Report(), suspects[0]).run()
