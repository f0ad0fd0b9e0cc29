"""Which programs a campaign runs, and in which cells."""

import re
from pathlib import Path

from difftest.campaign.pacing import Cursor, Pacing
from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.work import Report, Tally
from difftest.corpus.store import load_entries
from tests.plugins.faults import fingerprint


def fuzzed(bench, options):
    assert bench(f"fuzz -b recorder --programs 9 {options}").status == 0
    return bench.recorded()


def generated(bench, options, folder):
    assert bench(f"gen --programs 9 --out {folder} {options}").status == 0
    return sorted(fingerprint(*entry.file.case) for entry in load_entries([Path(folder)]))


def test_a_seed_gives_the_same_cases_whatever_the_jobs_batch_and_shards(bench):
    whole = generated(bench, "--seed 7", "whole")
    assert len(set(whole)) == 9
    assert fuzzed(bench, "--seed 7 -j 2 --batch 2") == whole
    shards = [fuzzed(bench, f"--seed 7 -j 1 --shard {number}/2") for number in (1, 2)]
    assert sorted(shards[0] + shards[1]) == whole
    assert generated(bench, "--seed 7 --shard 2/2", "second") == shards[1]
    assert not set(whole) & set(generated(bench, "--seed 8", "other"))


def test_backends_that_take_different_languages_each_get_their_own_stream(bench):
    narrow = ["-b recorder:only=i8", "-b recorder:only=i16"]
    alone = [generated(bench, f"--seed 7 {b}", f"out{n}") for n, b in enumerate(["", *narrow])]
    together = sorted(case for stream in alone for case in stream)
    assert len(set(together)) == 27
    assert fuzzed(bench, f"--seed 7 -j 1 {' '.join(narrow)}") == together
    assert generated(bench, f"--seed 7 -b recorder {' '.join(narrow)}", "all") == together


def test_gen_leaves_out_what_the_default_backends_do_not_take(bench):
    assert fuzzed(bench, "--seed 100 -j 1 --programs 30") == generated(
        bench, "--seed 100 --programs 30", "out"
    )


def test_options_that_leave_a_backend_nothing_name_it(bench):
    outcome = bench("fuzz -b interp -b recorder:only=i8 --types i16")
    assert (outcome.status, outcome.err.startswith("for recorder:only=i8, no program")) == (2, True)


def test_a_seed_is_chosen_and_printed(bench):
    outcome = bench.json("fuzz -b recorder --programs 9 -j 1")
    seed = int(re.match(r"seed (\d+)", outcome.out)[1])
    assert outcome.json["seed"] == seed
    assert generated(bench, f"--seed {seed}", "again") == bench.recorded()


def test_a_fair_schedule_takes_every_cell_through_a_bounded_stream(bench):
    results = bench.fuzz("-b interp -p bytes -p vector --schedule fair --programs 10").json
    assert (results["programs"], [cell["ok"] for cell in results["cells"]]) == (10, [10, 10])


def test_a_fair_schedule_gives_a_cheap_cell_more_programs():
    pacing = Pacing(
        Plan(Rig(), Stream(1), seconds=600, schedule="fair"), [Cursor("a"), Cursor("b")]
    )
    clock = 0.0
    while batch := pacing.next(600 - clock, 1):
        seconds = len(batch.indexes) * (0.02, 0.2)[batch.cells[0]]
        clock += seconds
        pacing.finish(batch, Report(Tally(), seconds=seconds), clock)
    cheap, dear = pacing.cursors
    assert clock <= 600
    assert 9 < cheap.position / dear.position < 11
