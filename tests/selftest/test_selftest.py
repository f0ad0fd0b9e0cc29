import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from difftest.cli.selftest import selftest
from difftest.selftest.faults import FAULTS, QUICK
from difftest.selftest.hunt import Budget, Result, hunt
from difftest.selftest.score import Summary, score, summarise


def run(*arguments):
    return CliRunner().invoke(selftest, arguments, catch_exceptions=False)


def untimed(results):
    return [replace(result, seconds=0) for result in results]


def test_the_quick_part_finds_reduces_and_blames_every_fault(tmp_path):
    outcome = run("--quick", "--json", str(tmp_path / "score.json"))
    assert outcome.exit_code == 0
    assert f"found: {len(QUICK)} of {len(QUICK)}" in outcome.output
    document = json.loads((tmp_path / "score.json").read_text())
    assert [result["fault"] for result in document["results"]] == list(QUICK)
    for result in document["results"]:
        assert result["programs"] <= 200
        assert result["ops"] <= 3
        assert result["blame"] == f"pass:{FAULTS[result['fault']].real.name}"
    assert document["summary"]["median_files"] <= 2


def test_a_missed_fault_is_shown_and_exits_1():
    outcome = run("--fault", "negate-wraps", "--programs", "1", "--seeds", "2")
    assert outcome.exit_code == 1
    assert outcome.output.count("MISSED") == 2
    assert "found: 0 of 2" in outcome.output


def test_a_variant_with_no_fault_is_never_found():
    fault = FAULTS["offset-ignored"]
    harmless = fault._replace(faulty=replace(fault.real, run=lambda ir: fault.real.run(ir)))
    (result,) = hunt([harmless], 1, Budget(programs=15, further=0))
    assert (result.found, result.programs, result.hits) == (False, 15, 0)


def test_results_do_not_depend_on_what_is_shared_or_on_the_jobs():
    names, budget = ["offset-ignored", "store-not-cleared"], Budget(programs=100, further=3)
    assert untimed(score(names, [2], budget, jobs=2)) == untimed(score(names, [2], budget))


def test_the_summary_counts_a_miss_but_leaves_it_out_of_the_medians():
    results = [
        Result("a", 1, True, 50, ops=1, blame_is_right=True, files=["x"]),
        Result("b", 1, True, 52, ops=4, files=["x", "y"]),
        Result("c", 1, False, 2000),
    ]
    assert summarise(results) == Summary(3, 2, 1, 52, 51, 2.5, 1, 1.5)


def test_the_faults_can_be_listed():
    assert [line.split()[0] for line in run("--list").output.splitlines()] == list(FAULTS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fault", "nonsense"], "there is no fault 'nonsense'"),
        (["--seed", "1", "--seeds", "2"], "not both"),
        (["--programs", "0"], "--programs"),
        (["--json", f"{__file__}/score.json"], "is not a folder"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(arguments, cause):
    outcome = run(*arguments)
    assert outcome.exit_code == 2
    assert cause in outcome.output
