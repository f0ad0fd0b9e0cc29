"""Campaigns that are stopped, killed, starved of disk or run side by side."""

import errno
import json
import os
import resource
import shutil
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from difftest.campaign.known import Known
from difftest.campaign.work import Confirmed
from difftest.corpus.store import case_text, load_entries
from difftest.engine.backend import Blame
from tests.plugins.bench import filed, small, small_seed, wait_for

WRONG = "-b mock:wrong -p bytes"
ENDLESS = f"fuzz -j 1 {small()} {WRONG} --time 1h --batch 8"


def findings(corpus="corpora"):
    return sorted(Path(corpus, "regressions").glob("*.mlir"))


def assert_nothing_is_left(bench):
    assert bench.survivors() == []
    assert list(bench.temporary.iterdir()) == []


def test_the_time_limit_ends_a_campaign_even_while_a_compiler_hangs(bench):
    process = bench.start(f"fuzz -j 1 {small()} -b mock:hang -p bytes --time 3 --timeout 1h")
    output, _ = process.communicate(timeout=180)
    assert process.returncode in (1, 2), output  # By whether the hang had begun.
    assert "0 new findings" in output
    assert "the time ran out" in output
    assert_nothing_is_left(bench)


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda stop: stop.name
)
def test_a_signal_saves_the_findings_and_writes_the_reports(bench, stop):
    process = bench.start(f"{ENDLESS} --json out.json --junit out.xml", start_new_session=True)
    wait_for(findings, "a finding")
    assert len(bench.survivors()) > 1
    os.killpg(process.pid, stop)  # As a terminal does.
    output, _ = process.communicate(timeout=180)
    assert (process.returncode, "Traceback" in output) == (130, False), output
    results = json.loads(Path("out.json").read_text())
    assert results["interrupted"]
    assert [Path(finding["path"]) for finding in results["findings"]] == findings()
    assert ElementTree.parse("out.xml").findall(".//failure")
    assert_nothing_is_left(bench)


@pytest.mark.parametrize(
    "command", [f"fuzz --time 1h {small()}", "run case.mlir"], ids=["fuzz", "run"]
)
def test_an_interrupt_does_not_wait_for_a_hanging_compiler(bench, command):
    bench.write("case.mlir")
    process = bench.start(f"{command} -j 1 -b mock:hang -p bytes --timeout 1h")
    wait_for((bench.state / "hanging").exists, "the hang")
    process.send_signal(signal.SIGINT)
    output, _ = process.communicate(timeout=180)
    assert process.returncode == 130, output
    assert_nothing_is_left(bench)


def test_after_a_kill_the_corpus_opens_whole_and_the_workers_go(bench):
    process = bench.start(ENDLESS)
    wait_for(findings, "a finding")
    process.kill()
    process.wait()
    wait_for(lambda: not bench.survivors(), "the workers to end")
    assert_nothing_is_left(bench)
    assert load_entries(Path("corpora").rglob("*.mlir"))
    replayed = bench("replay")
    assert (replayed.status, "1 case: 1 known" in replayed.out) == (0, True)


def test_a_runner_that_is_killed_gets_its_work_again(bench):
    outcome = bench.fuzz("-b mock:killed_in_runner -p bytes --programs 4")
    (cell,) = outcome.json["cells"]
    assert (outcome.status, cell["ok"], outcome.json["errors"]) == (0, 4, []), outcome.out
    assert (bench.state / "calls").exists(), "nothing was killed"


def test_after_a_full_disk_the_corpus_is_as_it_was(bench):
    bench.fuzz("-b interp -p bad-xor --programs 4")
    before = bench.files()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    process = bench.start(ENDLESS, preexec_fn=fill_the_disk, env=environment)
    output, _ = process.communicate(timeout=180)
    assert process.returncode == 2, output
    assert "cannot write: File too large" in output
    assert bench.files() == before
    assert bench("replay").status == 0
    assert_nothing_is_left(bench)


def test_a_full_corpus_disk_does_not_leave_results_that_look_clean(bench, monkeypatch):
    replace = Path.replace

    def full_in_the_corpus(path, target):
        if "corpora" in Path(target).parts:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", full_in_the_corpus)
    outcome = bench.fuzz(f"{WRONG} --programs 4 --junit out.xml")
    (problem,) = outcome.json["problems"]
    assert (outcome.status, problem["owner"]) == (2, "host")
    assert "No space left on device" in problem["message"]
    assert ElementTree.parse("out.xml").findall(".//error")


def test_a_torn_case_is_named_and_stops_only_replay(bench):
    bench.fuzz(f"{WRONG} --programs 4")
    torn = bench.write("corpora/regressions/torn.mlir", filed()[:-40])
    fuzzed, reported = bench.fuzz(f"{WRONG} --programs 4"), bench("report --out report.html")
    assert (fuzzed.status, len(fuzzed.json["findings"]), reported.status) == (0, 1, 0)
    assert "1 open finding" in Path("report.html").read_text()
    replayed = bench("replay")
    assert replayed.status == 2
    assert all(f"{torn}:" in outcome.err for outcome in (fuzzed, reported, replayed))


def test_two_campaigns_share_a_corpus(bench):
    command = f"fuzz -j 1 {small()} {WRONG} --programs 16"
    seeds = (small_seed(), small_seed() + 1)
    processes = [bench.start(f"{command} --seed {seed} --json {seed}.json") for seed in seeds]
    outputs = [process.communicate(timeout=180)[0] for process in processes]
    assert sorted(process.returncode for process in processes) in ([0, 1], [1, 1]), outputs
    reported = [json.loads(Path(f"{seed}.json").read_text())["findings"] for seed in seeds]
    assert {Path(finding["path"]) for (finding,) in reported} == set(bench.files("corpora"))
    assert bench("replay").status == 0


def test_corpora_merge_by_copying(bench):
    cells = {"here": WRONG, "there": "-b interp -p bad-xor"}
    for corpus, cell in cells.items():
        assert bench.fuzz(f"{cell} --programs 4 --corpus {corpus}").status == 1
        shutil.copytree(corpus, "corpora", dirs_exist_ok=True)
    assert "2 cases: 2 known" in bench("replay").out
    for cell in cells.values():
        fuzzed = bench.fuzz(f"{cell} --programs 4")
        assert (fuzzed.status, len(fuzzed.json["findings"]), len(findings())) == (0, 1, 2)


@pytest.mark.parametrize(("cell", "status"), [("-b interp -p bytes", 0), (WRONG, 1)])
def test_a_closed_pipe_costs_neither_the_report_nor_the_exit_status(bench, cell, status):
    reader, writer = os.pipe()
    os.close(reader)
    process = bench.start(f"fuzz -j 1 {small()} {cell} --programs 1 --json out.json", output=writer)
    os.close(writer)
    assert process.wait(timeout=180) == status
    assert len(json.loads(Path("out.json").read_text())["findings"]) == status


def test_a_half_copied_case_does_not_stop_a_finding_from_being_filed(bench):
    ((file, record, _),) = load_entries([bench.write("case.mlir", filed())])
    known = Known(Path("corpora/regressions"))
    half = bench.write("corpora/regressions/half.mlir", filed()[:-40])
    known.file(
        Confirmed(record.fingerprint(file), case_text(file.case, record), record, Blame(""), 3, 1)
    )
    sighting = known.sighting(record.fingerprint(file))
    assert set(findings()) == {half, sighting.path}
