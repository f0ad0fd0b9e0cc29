"""`run` and `replay`."""

from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.ir.features import features_of
from tests.plugins.bench import ROOT, filed


def test_the_conformance_corpus_passes_in_the_28_default_cells(bench):
    corpus = ROOT / "corpora/conformance"
    outcome = bench.json("replay -j 1 -b interp -b llvm:cpu=x86-64-v2 -b opencl", corpus)
    programs = [each.case.program for path in corpus.rglob("*.mlir") for each in load_cases(path)]
    with_memory = sum("memory" in features_of(program) for program in programs)
    assert outcome.status == 0, outcome.out
    counts = [(cell["ok"], cell["unsupported"]) for cell in outcome.json["cells"]]
    assert counts == [(len(programs) - with_memory, with_memory)] * 28


@pytest.mark.needs("mlir")
def test_the_structured_cases_pass_on_mlir(bench):
    outcome = bench.json("replay -j 1 -b mlir:plain", ROOT / "corpora/conformance/structured")
    assert outcome.status == 0, outcome.out
    assert [cell["ok"] for cell in outcome.json["cells"]] == [outcome.json["programs"]]


def test_with_no_options_a_case_runs_in_28_cells(bench):
    cells = bench.json("run", bench.write("case.mlir")).json["cells"]
    assert {cell["backend"] for cell in cells} == {"interp", "llvm:O0", "llvm:O2", "opencl"}
    assert [cell["ok"] for cell in cells] == [1] * 28


def test_run_marks_the_elements_that_differ(bench):
    outcome = bench("run -b mock:wrong -p bytes", bench.write("case.mlir"))
    assert outcome.status == 1
    assert outcome.out.startswith("case.mlir: mismatch in mock:wrong / bytes\n")
    assert [line[4:] for line in outcome.out.splitlines()[-6:]] == [
        "%arg0 = [1, 2, 4]",
        "%arg1 = [0, 0, 8]",
        "result 0, vector<3xi8>: 1 of 3 elements differ",
        "  expected 0 0 0",
        "  observed 0 0 8",
        "               ^",
    ]


@pytest.mark.parametrize(
    ("options", "status", "cell"),
    [
        ("", 1, "mock:wrong / bytes"),
        ("-b interp", 0, "interp / bytes"),
        ("-p vector", 1, "mock:wrong / vector"),
    ],
)
def test_run_replaces_only_what_it_is_told_of_the_recorded_cell(bench, options, status, cell):
    outcome = bench(f"run {options}", bench.write("case.mlir", filed()))
    assert outcome.status == status
    assert outcome.out.splitlines()[0].endswith(f" in {cell}")


@pytest.mark.parametrize(
    ("status", "mended", "exit_status", "word"),
    [
        ("open", False, 0, "known"),
        ("open", True, 0, "now passing"),
        ("fixed", False, 1, "failed"),
        ("fixed", True, 0, "passed"),
    ],
)
def test_replay_judges_a_filed_case_in_its_own_cell(bench, status, mended, exit_status, word):
    path = bench.write("corpora/regressions/case.mlir", filed(status))
    if mended:
        bench.mend()
    outcome = bench("replay -b interp")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (exit_status, f"1 case: 1 {word}")
    assert path.read_text() == filed(status)


def test_replay_fails_on_an_unfiled_case_and_leaves_pending_out(bench):
    bench.write("corpora/conformance/case.mlir")
    bench.write("corpora/pending/case.mlir", filed("fixed"))
    assert bench("replay -b interp -p bytes").out.endswith("1 case: 1 passed\n")
    assert bench("replay -b mock:wrong -p bytes").status == 1


def test_update_marks_only_the_cases_that_now_pass(bench):
    failing = bench.write("corpora/failing.mlir", filed())
    passing = bench.write("corpora/passing.mlir", filed(backend="interp"))
    assert bench("replay --update").status == 0
    assert (failing.read_text(), passing.read_text()) == (filed(), filed("fixed", "interp"))


def test_a_cell_that_this_host_cannot_run_is_skipped_with_the_reason(bench):
    path = bench.write("corpora/case.mlir", filed())
    bench.write("corpora/other.mlir", filed("fixed", "interp"))
    bench.remove_mock()
    outcome = bench.json("replay --update")
    assert outcome.status == 0
    assert outcome.out.endswith("2 cases: 1 passed, 1 skipped\n")
    assert f"{path}: skipped: the mock is not installed" in outcome.out
    assert list(outcome.json["skipped"]) == [str(path)]
    assert path.read_text() == filed()


def test_an_unsupported_case_is_not_taken_for_mended(bench):
    path = bench.write("corpora/case.mlir", filed(backend="mock:refuse"))
    assert bench("replay --update").out.endswith("1 case: 1 unsupported\n")
    assert path.read_text() == filed(backend="mock:refuse")


@pytest.mark.parametrize("backend", ["mock:wrong", "mock:refuse"])
def test_a_replay_that_ran_no_case_is_no_pass(bench, backend):
    bench.write("corpora/case.mlir", filed(backend=backend))
    if backend == "mock:wrong":
        bench.remove_mock()
    outcome = bench.json("replay")
    assert (outcome.status, [p["owner"] for p in outcome.json["problems"]]) == (2, ["host"])


def test_a_mistake_in_the_settings_is_not_taken_for_a_missing_backend(bench):
    bench.write("corpora/case.mlir", filed("fixed", "llvm:O0"))
    bench.write("corpora/other.mlir", filed("fixed", "interp"))
    bench.write("difftest.toml", "[backend.llvm]\nplugnis = []\n")
    outcome = bench("replay")
    assert (outcome.status, "plugnis" in outcome.err) == (2, True)


def test_an_open_case_that_fails_in_a_new_way_needs_action(bench):
    path = bench.write("corpora/case.mlir", filed(backend="mock:abort", kind="mismatch"))
    outcome = bench("replay --update")
    assert outcome.status == 1
    assert f"{path}: fails in a new way; it was filed as mismatch" in outcome.out
    bench.write(path, filed(backend="mock:abort", kind="crash"))
    assert bench("replay").status == 0


def test_a_flaky_case_is_not_marked_fixed_on_one_pass(bench):
    text = filed(backend="mock:flicker", kind="crash")
    path = bench.write("corpora/case.mlir", text)
    outcome = bench("replay --update")
    assert (outcome.status, outcome.out.splitlines()[-1]) == (0, "1 case: 1 flaky")
    assert path.read_text() == text
    (bench.state / "calls").unlink()
    bench.write(path, filed(backend="mock:flicker", kind="mismatch"))
    assert bench("replay").status == 1


def test_a_broken_host_does_not_pass_for_a_known_crash(bench):
    bench.write("corpora/case.mlir", filed(backend="mock:lack,on=all", kind="crash"))
    outcome = bench.json("replay")
    assert (outcome.status, [p["owner"] for p in outcome.json["problems"]]) == (2, ["host"])


def test_the_report_says_which_open_cases_now_pass(bench):
    bench.write("cases/mended.mlir", filed("open", "interp"))
    bench.write("cases/old.mlir", filed("fixed", "interp"))
    assert bench("replay cases --json replay.json").status == 0
    for name in ("summary.md", "report.html"):
        assert bench(f"report cases replay.json --out {name}").status == 0
        news = Path(name).read_text().split("Open cases that now pass")
        assert "1 case now passing" in news[0]
        assert "mended.mlir" in news[1][:100]
