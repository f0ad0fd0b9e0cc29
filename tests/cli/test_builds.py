"""`--baseline`, `--bin` and `--bisect`: one compiler in several builds."""

from pathlib import Path

import pytest

from difftest.corpus.store import load_entries
from tests.plugins.bench import filed
from tests.plugins.builds import ASSERTION, build

GATE = "-b built -p bytes --programs 12 --bin patched --baseline old"


def ops_of(finding):
    (entry,) = load_entries([Path(finding["path"])])
    return [op.kind.name for op in entry.file.case.program.ops if not op.kind.constant]


def test_a_fault_that_the_baseline_has_too_is_shown_and_does_not_count(bench):
    for folder in ("old", "patched"):
        build(folder, xori="ori")
    outcome = bench.fuzz(GATE)
    assert (outcome.status, outcome.json["findings"], outcome.json["pending"]) == (0, [], [])
    (shared,) = outcome.json["in_baseline"]
    assert shared["hits"] == outcome.json["cells"][0]["mismatch"] > 0
    assert "with the baseline too: mismatch in built:bin=patched" in outcome.out


def test_the_patchs_fault_is_found_beside_an_old_one_and_stays_red_once_filed(bench):
    build("old", xori="ori")
    build("patched", xori="ori", subi="addi")
    for _ in range(2):
        outcome = bench.fuzz(f"{GATE} --programs 32")
        (finding,) = outcome.json["findings"]
        assert (outcome.status, finding["new"], ops_of(finding)) == (1, True, ["arith.subi"])
    assert outcome.out.endswith(f"difftest run {finding['path']} --bin patched\n")
    assert [bench("run", finding["path"], "--bin", b).status for b in ("old", "patched")] == [0, 1]


@pytest.mark.parametrize(("old", "status"), [({"company": "crash"}, 0), ({}, 1)])
def test_a_failure_only_in_a_batch_is_compared_in_that_batch(bench, old, status):
    build("old", **old)
    build("patched", company="crash")
    outcome = bench.fuzz(GATE)
    assert (outcome.status, bool(outcome.json["in_baseline"])) == (status, not status)


def test_a_failure_in_a_pass_that_the_baseline_lacks_is_new(bench):
    build("old", xori="ori", lacks="it")
    build("patched", xori="ori")
    assert bench.fuzz(GATE).status == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-b built --baseline absent", "there is no build in absent"),
        ("-b built --baseline broken", "the baseline built:bin=broken cannot judge"),
        ("-b interp --baseline default", "--baseline needs a backend that takes bin=DIR"),
        ("-b built --baseline a,b", "no comma"),
    ],
)
@pytest.mark.parametrize("command", ["fuzz --programs 1", "replay case.mlir"])
def test_a_baseline_that_cannot_judge_is_an_error(bench, command, options, cause):
    build("default")
    build("broken", all="assert")
    bench.write("case.mlir")
    outcome = bench(f"{command} -p bytes {options}")
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize("status", ["open", "fixed"])
@pytest.mark.parametrize(("old", "exit_status"), [({"xori": "assert"}, 0), ({}, 1)])
def test_replay_with_a_baseline_asks_it_and_not_the_corpus(bench, status, old, exit_status):
    build("default", xori="ori")
    build("old", **old)
    bench.write("corpora/case.mlir", filed(status, "built", "mismatch"))
    assert bench("replay --baseline old").status == exit_status
    assert bench("replay --baseline old --bin default").status == exit_status


@pytest.fixture
def history(bench):
    """An assertion that came in version 2 and went in version 10."""
    build("v1", "1.0", "off")
    build("v2", "2.0", xori="assert")
    build("v2-release", "2.1", "off", xori="ori")
    build("v10", "10.0")
    build("lacking", lacks="it")
    text = filed(backend="built", kind="crash").replace(
        "// difftest-run", f'// difftest-message: "{ASSERTION}"\n// difftest-run'
    )
    return bench.write("corpora/case.mlir", text)


def test_cases_are_shown_against_builds_and_update_records_them(bench, history):
    text = f"{history.read_text()}// -----\n{history.read_text()}".replace("\n", "\r\n")
    history.write_bytes(text.encode())
    outcome = bench.json("replay --bin v1 --bin v2 --update")
    assert (outcome.status, outcome.json["builds"][f"{history}:1"]) == (
        0,
        {"v1": "cannot tell", "v2": "wrong"},
    )
    assert f"cannot tell  wrong        {history}:1\n" in outcome.out
    bench("replay --bin v10 --bin v2-release --update")
    wanted = {
        "built 1.0": "right",
        "built 2.0": "wrong",
        "built 2.1": "wrong",
        "built 10.0": "right",
    }
    assert [entry.file.notes["builds"] for entry in load_entries([history])] == [wanted] * 2
    lines = history.read_bytes().decode().splitlines(keepends=True)
    assert "".join(line for line in lines if "difftest-builds" not in line) == text
    assert "  fixed in: built 10.0\n" in bench("triage show case").out


def test_a_build_without_assertions_is_wrong_if_it_breaks_and_noted_if_it_does_not(bench, history):
    build("breaks", "2.2", "off", xori="assert")
    history.write_text(history.read_text().replace("select()", "other()"))
    bench("replay --bin v1 --update")
    assert load_entries([history])[0].file.notes["builds-unchecked"] == ["built 1.0"]
    both = bench.json("replay --bin v1 --bin breaks").json["builds"]
    assert both == {str(history): {"v1": "right", "breaks": "wrong"}}
    bench("replay --bin breaks --update")
    notes = load_entries([history])[0].file.notes
    assert notes["builds"] == {"built 1.0": "right", "built 2.2": "wrong"}
    assert notes["builds-unchecked"] == []
    assert bench(f"replay --bisect {history} --bin v1").status == 0


def test_a_folder_that_ran_no_case_is_no_pass(bench, history):
    outcome = bench("replay --bin v2 --bin absent")
    assert (outcome.status, "there is no build in absent" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("folder", "status"),
    [("v2", 1), ("v2-release", 1), ("v10", 0), ("v1", 125), ("lacking", 125), ("absent", 125)],
)
def test_bisect_exits_as_git_wants(bench, history, folder, status):
    assert bench(f"replay --bisect {history} --bin {folder}").status == status


@pytest.mark.parametrize(("filed_from", "word"), [("on", "cannot tell"), ("off", "right")])
def test_a_fatal_error_may_need_assertions_too(bench, history, filed_from, word):
    notes = f'LLVM ERROR: not met"\n// difftest-versions: {{"assertions": "{filed_from}"}}'
    history.write_text(history.read_text().replace(f'{ASSERTION}"', notes))
    assert bench.json("replay --bin v1").json["builds"] == {str(history): {"v1": word}}
