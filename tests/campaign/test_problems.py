"""Backends and hosts that misbehave: whose failure it is, and what it costs the other cells."""

import errno
import os
from pathlib import Path

import pytest

from difftest.campaign.plan import Plan, Rig, Stream
from difftest.campaign.runner import Runner
from difftest.corpus.store import load_entries
from difftest.engine import problem
from difftest.errors import HostError
from tests.plugins.bench import holds_xor, small_seed

PROGRAMS = 16
WIDE_VECTORS = "fuzz -j 1 --seed 1 --ops addi --types i32 --shapes vector -p vector --programs 24"
BESIDE_INTERP = f"-b interp -p bytes --programs {PROGRAMS} --timeout 1 --reduce-time 5s"


def owners(outcome):
    return [(each["backend"], each["owner"]) for each in outcome.json["problems"]]


def cell(outcome, backend):
    return next(each for each in outcome.json["cells"] if each["backend"] == backend)


def filed_cases():
    return load_entries(Path("corpora").glob("regressions/*.mlir"))


@pytest.mark.parametrize(
    ("act", "owner", "status", "words"),
    [
        ("hang", "compiler", 1, "fails even on a trivial program (timeout"),
        ("abort", "compiler", 1, "lanes > 0"),
        ("realtime", "compiler", 1, "fails even on a trivial program (crash"),
        ("throw", "backend", 3, "KeyError: 'no such register'"),
        ("drop", "backend", 3, "0 results for 1 job"),
        ("leave", "backend", 3, "SystemExit: 0"),
        ("untranslatable", "backend", 3, "SystemExit: cannot translate"),
        ("lack", "host", 2, "install the linker"),
        ("exhaust", "host", 2, "the GPU is out of memory"),
    ],
)
def test_a_backend_that_fails_everything_is_stopped_and_said_once(bench, act, owner, status, words):
    broken = f"mock:{act},on=all"
    outcome = bench.fuzz(f"{BESIDE_INTERP} -b {broken}")
    assert (outcome.status, owners(outcome)) == (status, [(broken, owner)]), outcome.out
    assert outcome.out.count(words) == 1
    assert "Traceback" not in outcome.out + outcome.err
    assert (cell(outcome, "interp")["ok"], filed_cases()) == (PROGRAMS, [])


@pytest.mark.parametrize("act", ["throw", "drop"])
def test_a_backends_own_error_on_some_programs_costs_only_those(bench, act):
    outcome = bench.fuzz(f"{BESIDE_INTERP} -b mock:{act}")
    assert (outcome.status, owners(outcome)) == (3, [(f"mock:{act}", "backend")])
    without_xor = PROGRAMS - sum(holds_xor(small_seed(), PROGRAMS))
    assert [cell(outcome, name)["ok"] for name in ("interp", f"mock:{act}")] == [
        PROGRAMS,
        without_xor,
    ]


def test_a_backend_that_exits_as_it_opens_is_no_pass(bench):
    outcome = bench.fuzz("-b mock:quit --programs 1")
    assert (outcome.status, owners(outcome)) == (3, [("mock:quit", "backend")])


def test_one_kill_from_outside_is_no_failure(bench):
    outcome = bench.fuzz("-b mock:killed -p bytes --programs 3")
    assert (outcome.status, outcome.json["cells"][0]["ok"]) == (0, 3)


def test_a_program_that_spoils_its_worker_is_not_taken_for_a_broken_host(bench):
    outcome = bench.fuzz("-b mock:spoil -p bytes --programs 1 --reduce-share 0")
    assert (outcome.status, outcome.json["cells"][0]["rejected"]) == (1, 1)


def test_a_signal_with_no_name_is_a_crash_like_any_other(bench):
    outcome = bench.fuzz("-b mock:realtime -p bytes --programs 3")
    ((_, record, _),) = filed_cases()
    assert (outcome.status, record.kind, "40" in record.message) == (1, "crash", True)


def test_a_cell_that_hangs_on_some_programs_costs_no_verdict_and_is_known_next_time(bench):
    options = "-b interp -b mock:hang -p bytes --programs 3 --timeout 0.5 --reduce-time 2s"
    for status in (1, 0):
        outcome = bench.fuzz(options)
        hanging = cell(outcome, "mock:hang")
        assert (outcome.status, cell(outcome, "interp")["ok"]) == (status, 3), outcome.out
        assert (hanging["ok"], hanging["timeout"]) == (1, 2)
    ((_, record, _),) = filed_cases()
    assert record.timeout == 0.5
    assert 0 < record.details["learned-timeout"] <= 0.5


def test_a_backend_that_hangs_only_in_batches_is_no_pass(bench):
    outcome = bench.fuzz("-b mock:jam -p bytes --programs 3 --timeout 0.5")
    assert (outcome.status, filed_cases(), len(outcome.json["pending"])) == (1, [], 1)


def test_a_backend_that_fails_nearly_every_program_is_stopped(bench):
    outcome = bench.json(
        "fuzz -j 1 --seed 1 --ops xori,subi --types i8 --shapes scalar -p bytes -b interp"
        " -b mock:abort,on=nonadd --programs 96 --batch 16 --reduce-share 0"
    )
    assert (outcome.status, owners(outcome)) == (1, [("mock:abort,on=nonadd", "compiler")])
    assert "fails nearly every program" in outcome.json["problems"][0]["message"]
    assert cell(outcome, "interp")["ok"] == 96


def test_a_backend_that_takes_no_program_is_no_pass(bench):
    outcome = bench.fuzz(f"{BESIDE_INTERP} -b mock:refuse")
    assert (outcome.status, owners(outcome)) == (2, [("mock:refuse", "host")])


def test_a_full_tmpdir_is_the_hosts_and_is_not_known_next_time(bench, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(problem.tempfile, "TemporaryFile", full)
    bench.write("case.mlir")
    outcome = bench.json("run case.mlir -p bytes -b mock:abort")
    assert (outcome.status, owners(outcome)) == (2, [("mock:abort", "host")])
    assert "set TMPDIR to another folder" in outcome.err


def test_a_flaky_failure_is_kept_but_not_filed(bench):
    outcome = bench.fuzz("-b mock:flicker -p bytes --programs 8 --batch 1")
    assert (outcome.status, filed_cases()) == (1, [])
    assert outcome.json["pending"]


def test_a_class_that_fails_is_one_finding_and_is_kept_off_while_it_fails(bench):
    options = f"{WIDE_VECTORS} -b mock:abort,on=wide"
    first, second = bench.json(options), bench.json(options)
    assert (first.status, second.status, len(filed_cases())) == (1, 0, 1)
    for outcome in (first, second):
        (counts,) = outcome.json["cells"]
        assert (counts["crash"], counts["ok"] + counts["unsupported"]) == (0, 24)
        assert counts["ok"] and counts["unsupported"]
        assert outcome.out.count("vectors of 512 bits or more") == 1
    bench.mend()
    mended = bench.json(options)
    assert (mended.status, mended.json["cells"][0]["ok"], owners(mended)) == (0, 24, [])


def test_a_class_that_hangs_is_one_finding(bench):
    outcome = bench.json(f"{WIDE_VECTORS} -b mock:hang,on=wide --timeout 1")
    ((file, record, _),) = filed_cases()
    assert (outcome.status, record.kind, file.case.program.size) == (1, "timeout", 1)
    assert outcome.json["cells"][0]["timeout"] == 0


def test_a_driver_that_fails_on_wide_vectors_is_given_narrower_ones(bench):
    outcome = bench.json(f"{WIDE_VECTORS} -b wide-crash")
    assert (outcome.status, outcome.json["cells"][0]["ok"], len(filed_cases())) == (1, 24, 1)


def test_a_campaign_refuses_a_host_with_another_generator():
    with pytest.raises(HostError, match="the campaign has difftest 0, NumPy 2"):
        Runner(Plan(Rig(), Stream(1, generator="difftest 0, NumPy 2")))
