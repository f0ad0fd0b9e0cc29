"""`--seeds`, as a user meets it."""

import shutil
from pathlib import Path

import pytest

from difftest.corpus.store import load_entries
from tests.campaign.test_streams import fuzzed, generated
from tests.plugins.bench import XOR_CASE, filed

SUITE = Path(__file__).parents[1] / "data/seeds/suite.mlir"


def test_a_seed_fixes_the_mutants_whatever_the_jobs_shards_and_file_names(bench):
    shutil.copy(SUITE, "suite.mlir")
    bench.write("more/deep/xor.mlir")
    options = "--seed 7 --seeds suite.mlir --seeds more"
    whole, plain = generated(bench, options, "whole"), generated(bench, "--seed 7", "plain")
    mutants = [path for path in Path("whole").iterdir() if "a mutant of " in path.read_text()]
    assert 0 < len(mutants) == len(set(whole) - set(plain)) < 9
    shutil.copy(SUITE, "more/z.mlir")
    shards = [
        fuzzed(bench, f"{options} -j 2 --batch 2 --shard 1/2"),
        fuzzed(bench, "--seed 7 --seeds more -j 1 --shard 2/2"),
    ]
    assert sorted(shards[0] + shards[1]) == whole


def test_it_says_what_it_read_and_which_ops_it_lacked(bench):
    bench.write("lit/suite.mlir", SUITE.read_text())
    Path("lit/binary.mlir").write_bytes(b"ML\xefR")
    outcome = bench.json("fuzz -b interp -p bytes --seeds lit --seed 7 --programs 9 -j 1")
    assert (outcome.status, outcome.json["cells"][0]["ok"]) == (0, 9)
    seeds = outcome.json["seeds"]
    assert (seeds["functions"], seeds["read"]) == (8, 4)
    assert list(seeds["lacking"].items()) == [("my.scramble", 2), ("my.blend", 1)]
    assert len(seeds["unread"]) == 6
    cause = "its test expects an error"
    assert seeds["unread"][4] == {
        "file": "lit/suite.mlir",
        "line": 70,
        "function": "refused",
        "cause": cause,
    }
    assert seeds["mutants"] > 0
    for said in (
        "seeds: read 4 of 8 functions\n",
        "my.scramble (2), my.blend (1)\n",
        "2 unreadable parts, the first at lit/binary.mlir:1: it is not UTF-8\n",
        f"mutants of the seeds: {seeds['mutants']} of the 9 programs drawn\n",
    ):
        assert said in outcome.out


def test_a_corpus_is_seeds_and_a_finding_names_its_parent(bench):
    bench.write("old/regressions/xor.mlir", filed())
    bench.write("old/pending/unreduced.mlir", XOR_CASE.replace("addi", "muli"))
    bench.write("difftest.toml", 'seeds = ["old"]')
    results = bench.json("fuzz -b mock:wrong -p bytes --seed 2 --programs 1 -j 1").json
    assert (results["seeds"]["functions"], results["seeds"]["mutants"]) == (1, 1)
    (entry,) = load_entries([Path(finding["path"]) for finding in results["findings"]])
    assert entry.record.details["origin"] == {
        "seed": 2,
        "index": 0,
        "options": ["-b", "mock:wrong", "--seeds=old"],
        "mutant_of": ["old/regressions/xor.mlir:5 @main"],
        "digest": results["seeds"]["digest"],
    }


def test_it_says_when_no_seed_suits_a_backend(bench):
    bench.write("xor.mlir")
    outcome = bench("gen --programs 4 --out out --seeds xor.mlir --ops muli")
    assert (outcome.status, "interp gets no mutants" in outcome.out) == (0, True)
    assert not any(b"xori" in text for text in bench.files("out").values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("good.mlir --seeds typo", "cannot read the seeds at typo: No such file or directory"),
        ("good.mlir --seeds binary.mlir", "binary.mlir:1:3: it is not UTF-8"),
        ("empty", "there is no seed in empty: no .mlir file there holds a func.func"),
        ("odd.mlir", "the first is odd.mlir:3 @main: the op 'my.op' is outside the language"),
        ("good.mlir --sweep", "cannot go with --seeds"),
    ],
)
def test_bad_seeds_are_refused_before_anything_runs(bench, options, message):
    bench.write("good.mlir")
    bench.write("odd.mlir", XOR_CASE.replace("arith.xori", "my.op"))
    bench.write("empty/notes.txt")
    Path("binary.mlir").write_bytes(b"ML\xefR")
    outcome = bench(f"fuzz -b interp --programs 1 --seeds {options}")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
