"""Which cells get work, on a clock that the test moves."""

from collections import Counter

from difftest.campaign.health import Health
from difftest.campaign.pacing import Cursor, Pacing
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.summary import CellCount, Summary
from difftest.campaign.work import Checkup, Report, Tally
from difftest.engine.problem import Problem

FOREVER = float("inf")


def passed(batch, cells):
    return Tally(verdicts=Counter({(cell, "ok"): len(batch.indexes) for cell in cells}))


def test_a_cell_that_stalls_is_left_behind_and_later_gets_every_program_that_it_missed():
    pacing = Pacing(Plan(Rig(batch=8), Stream(1, programs=80)), [*map(Cursor, ["a", "b", "hangs"])])
    first = pacing.next(FOREVER, 1)
    stalled = Report(passed(first, (0, 1)), unrun={2: list(first.indexes)}, stalled={2})
    pacing.finish(first, stalled, 1.0)
    given = {(0, 1): list(first.indexes)}
    for aside in (False, True):
        while batch := pacing.next(FOREVER, 1, aside) or pacing.next(FOREVER, 1):
            given.setdefault(batch.cells, []).extend(batch.indexes)
            pacing.finish(batch, Report(passed(batch, batch.cells)), 2.0)
    assert given == {(0, 1): list(range(80)), (2,): list(range(80))}
    assert pacing.share_behind == 0


def test_a_stopped_backend_is_tried_again_after_longer_and_longer_pauses():
    summary = Summary([CellCount("gpu", "bytes", "gpu", False)])
    health, broken = Health(summary), Report(problems=[Problem("gpu", "host", "out of memory")])
    health.after_work(broken, 0)
    tried = []
    for now in range(20):
        if health.take_checkup(now, only_urgent=False) == Checkup("gpu"):
            tried.append(now)
            assert health.held == {"gpu"}
            health.after_checkup("gpu", broken if len(tried) < 3 else Report(), now)
    assert (tried, health.held, summary.problems) == ([2, 6, 14], set(), broken.problems)


def test_a_stall_that_was_never_judged_is_the_compilers_only_if_it_came_twice():
    for doubted, owner in ((set(), "host"), ({"gpu"}, "compiler")):
        summary = Summary([CellCount("gpu", "bytes", "gpu", False)])
        health = Health(summary)
        health.after_work(Report(doubted={"gpu"}), 0)
        health.after_checkup("gpu", Report(unfinished=True, doubted=doubted), 1)
        health.close([])
        assert [problem.owner for problem in summary.problems] == [owner]


def test_a_backend_that_worked_and_then_hangs_on_its_probes_is_no_pass():
    summary = Summary([CellCount("gpu", "bytes", "gpu", False, Counter(ok=90, mismatch=1))])
    health = Health(summary)
    health.after_checkup("gpu", Report(unfinished=True, doubted={"gpu"}), 50)
    health.close([])
    assert summary.needs_action


def test_a_cell_is_stalled_only_until_it_finishes_a_batch():
    pacing = Pacing(Plan(Rig(batch=8), Stream(1, programs=80)), [Cursor("slow")])
    (cursor,), batch = pacing.cursors, pacing.next(FOREVER, 1)
    pacing.finish(batch, Report(Tally(), unrun={0: list(batch.indexes)}, stalled={0}), 1.0)
    seen = [cursor.stalled_since]
    for unfinished in (True, False):
        batch = pacing.next(FOREVER, 1, aside=True)
        pacing.finish(batch, Report(passed(batch, (0,)), unfinished=unfinished), 2.0)
        seen.append(cursor.stalled_since)
    assert (seen, cursor.behind) == ([1.0, 1.0, None], True)
