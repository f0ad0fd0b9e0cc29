"""From a planted fault to a filed case, through the command line."""

import re
from pathlib import Path

import pytest

from difftest.corpus.store import load_entries
from tests.plugins.bench import holds_xor, small_seed

WRONG = "-b mock:wrong -p bytes"


def cases(folder):
    return sorted(Path("corpora", folder).glob("*.mlir"))


@pytest.mark.parametrize(
    ("cell", "blame"),
    [
        ("-b interp -p bad-xor,vectorize", "pass:bad-xor"),
        ("-b bad-llvm:O0,cpu=x86-64-v2 -p vector", "llvm:"),
        ("-b bad-opencl:noopt,local=8 -p bytes", "opencl:"),
    ],
    ids=["pass", "llvm", "opencl"],
)
def test_a_fault_is_found_reduced_and_filed_and_its_case_passes_once_mended(bench, cell, blame):
    fuzzed = bench.fuzz(f"{cell} --programs 4 --reduce-time 10m")
    (finding,) = fuzzed.json["findings"]
    assert fuzzed.status == 1
    assert (finding["kind"], finding["new"]) == ("mismatch", True)
    assert finding["blame"].startswith(blame)
    assert cases("regressions") == [Path(finding["path"])]
    assert not cases("pending")
    (entry,) = load_entries(cases("regressions"))
    assert entry.is_open
    assert entry.file.case.program.size == finding["ops"] <= 4
    assert entry.record.details["origin"]["seed"] == small_seed()
    assert "hypothesis" in entry.record.details["versions"]

    failing = bench("run", finding["path"])
    assert failing.status == 1
    assert re.search(r"expected .*\n +observed .*\n +\^", failing.out)
    bench.mend()
    assert bench("run", finding["path"]).status == 0


def test_a_fault_met_many_times_is_one_file_and_is_known_next_time(bench):
    first = bench.fuzz(f"{WRONG} --programs 24")
    (finding,), (cell,) = first.json["findings"], first.json["cells"]
    assert finding["hits"] == cell["mismatch"] >= 5
    assert f"met {finding['hits']} times" in first.out
    before = bench.files()
    assert list(before) == [Path(finding["path"])]

    second = bench.fuzz(f"{WRONG} --programs 20 --seed {small_seed() + 1}")
    (again,) = second.json["findings"]
    assert (second.status, again["new"], again["path"]) == (0, False, finding["path"])
    assert "0 new findings, 1 known" in second.out
    assert bench.files() == before


def test_a_fixed_fault_that_comes_back_needs_action(bench):
    bench.fuzz(f"{WRONG} --programs 4")
    (path,) = cases("regressions")
    path.write_text(path.read_text().replace("status: open", "status: fixed"))
    assert bench.fuzz(f"{WRONG} --programs 4").status == 1


def test_an_abort_costs_only_its_program(bench):
    fuzzed = bench.fuzz("-b mock:abort -b interp -p bytes --programs 8")
    (mock, interp), (finding,) = fuzzed.json["cells"], fuzzed.json["findings"]
    aborts = sum(holds_xor(small_seed(), 8))
    assert (mock["crash"], mock["ok"], interp["ok"]) == (aborts, 8 - aborts, 8)
    assert (finding["kind"], finding["hits"], finding["ops"]) == ("crash", aborts, 1)
    assert "lanes > 0" in finding["message"]


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ("-b mock:hang --timeout 2", "timeout", "no result within"),
        ("-b mock:eat --memory-mb 250", "crash", "over the memory limit of 250 MB"),
    ],
    ids=["hang", "memory"],
)
def test_a_stopped_worker_is_a_verdict_on_its_program(bench, options, kind, words):
    fuzzed = bench.fuzz(f"{options} -p bytes --programs 3 --reduce-share 0")
    (cell,) = fuzzed.json["cells"]
    assert (fuzzed.status, cell[kind], cell["ok"]) == (1, 2, 1)
    records = [entry.record for entry in load_entries(cases("pending"))]
    assert [(r.kind, words in r.message) for r in records] == [(kind, True)] * 2


def test_pending_keeps_to_its_limit_and_the_rest_is_counted(bench):
    for _ in range(2):
        fuzzed = bench.fuzz(f"{WRONG} --programs 20 --reduce-share 0 --max-pending 3")
        failures = fuzzed.json["cells"][0]["mismatch"]
        assert fuzzed.status == 1
        assert len(cases("pending")) == 3 < failures
        assert len(fuzzed.json["pending"]) + fuzzed.json["unsaved"] == failures
    assert bench("run", cases("pending")[0]).status == 1


def test_a_failure_that_does_not_repeat_is_pending_and_no_finding(bench):
    fuzzed = bench.fuzz("-b mock:once -p bytes --programs 4")
    assert (fuzzed.status, fuzzed.json["findings"], cases("regressions")) == (1, [], [])
    (path,) = cases("pending")
    assert fuzzed.json["pending"] == [str(path)]
    assert "lanes > 0" in load_entries([path])[0].record.message


def test_a_failure_of_a_batch_is_saved_with_the_programs_that_repeat_it(bench):
    fuzzed = bench.fuzz("-b mock:together -p bytes --programs 4")
    assert (fuzzed.status, cases("regressions")) == (1, [])
    path = cases("pending")[0]
    assert len(load_entries([path])) > 1
    assert bench("run", path).status == 1
    assert bench("run --batch 1", path).status == 0


def test_unsupported_is_counted_and_shown_and_is_never_ok(bench):
    fuzzed = bench.fuzz("-b mock:refuse -p bytes --programs 3")
    (cell,) = fuzzed.json["cells"]
    assert (cell["ok"], cell["unsupported"]) == (0, 3)
    assert "unsupported, 3 times: it takes nothing" in fuzzed.out


def test_a_later_campaign_in_the_same_cell_takes_up_what_was_left_unreduced(bench):
    bench.fuzz(f"{WRONG} --programs 3 --reduce-share 0")
    first, second = cases("pending")
    second.write_text(f"// Mine.\n{second.read_text()}")
    clean = "--programs 1 --ops addi"
    assert bench.json(f"fuzz -j 1 -b interp -p bytes {clean}").status == 0
    assert cases("pending") == [first, second]

    later = bench.json(f"fuzz -j 1 {WRONG} {clean}")
    assert (later.status, cases("pending")) == (1, [second])
    (entry,) = load_entries(cases("regressions"))
    assert entry.record.details["origin"]["seed"] == small_seed()


def test_a_leftover_that_now_passes_is_kept_and_raises_no_alarm(bench):
    bench.fuzz(f"{WRONG} --programs 1 --reduce-share 0")
    (before,) = load_entries(cases("pending"))
    bench.mend()
    assert bench.fuzz(f"{WRONG} --programs 1").status == 0
    (after,) = load_entries(cases("pending"))
    assert after.file.case.program == before.file.case.program
    assert after.record.details["pending"] == "it did not repeat in a later campaign"


def test_the_sections_of_a_file_are_one_fault(bench):
    both = "-b mock:wrong -b mock:abort -p bytes --programs 4"
    assert len(bench.fuzz(both).json["findings"]) == 2
    first, second = cases("regressions")
    first.write_text(f"{first.read_text()}// -----\n{second.read_text()}")
    second.unlink()
    (finding,) = bench.fuzz(both).json["findings"]
    assert (finding["path"], finding["new"]) == (str(first), False)
