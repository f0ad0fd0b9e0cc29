"""The end of a campaign's time, on a clock that the test moves."""

from collections import Counter
from concurrent.futures import Future
from types import SimpleNamespace

from difftest.campaign import fuzz
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.work import Report, Tally


def test_a_batch_that_the_overtime_stopped_is_still_counted(tmp_path, monkeypatch):
    clock, batch, submitted = SimpleNamespace(now=1.0), Future(), []

    def submit(*work):
        submitted.append(work)
        clock.now += 107
        return batch

    def hand_in(summary):
        if not batch.done():
            batch.set_result(Report(Tally(4, verdicts=Counter({(0, "ok"): 4})), seconds=107))

    pool = SimpleNamespace(slots=lambda: 1, submit=submit, close=lambda: None)
    monkeypatch.setattr(fuzz, "LocalPool", lambda *_: pool)
    monkeypatch.setattr(
        fuzz, "time", SimpleNamespace(monotonic=lambda: clock.now, process_time=float)
    )
    plan = Plan(Rig(("interp",), ("bytes",), batch=4), Stream(1), tmp_path, seconds=100)
    summary = fuzz.Campaign(plan).run(hand_in)
    assert (len(submitted), summary.programs, summary.unfinished) == (1, 4, 0)
