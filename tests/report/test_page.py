import re
import shlex
from html import unescape
from html.parser import HTMLParser

import pytest

from difftest.cli import main


def section(page, name):
    """Its words, or None if the page has no such section."""
    match = re.search(f'<section id="{name}">(.*?)</section>', page, re.DOTALL)
    return match and " ".join(unescape(re.sub("<[^>]*>", " ", match[1])).split())


def commands(page):
    return [shlex.split(unescape(text)) for text in re.findall('"command">(.*?)</pre>', page)]


def test_a_new_finding_from_another_machine_shows_all_that_is_known_of_it(folder):
    folder.case("corpora/regressions/a.mlir")
    finding = folder.finding("/elsewhere/a.mlir", before="same\nadd", after="same\nshl")
    page = folder.report("r.html", folder.results("a.json", findings=[finding]))
    new = section(page, "new")
    for text in ("arith.addi", "%arg0 = [1, 2, -3]", "1 of 3 elements", "llvm:O0", "llvm 22.1.0"):
        assert text in new
    assert re.findall("<span>([^<]*)</span><mark>(.*?)</mark>", page) == [("4", "77")]
    assert re.findall("<(del|ins)>(.*?)<", page) == [("del", "add"), ("ins", "shl")]
    assert commands(page)[0] == ["difftest", "run", "corpora/regressions/a.mlir"]


def test_observed_values_are_not_set_against_a_guessed_input_set(folder):
    page = folder.report("r.html", folder.case("a.mlir", sets=2))
    assert "<mark>" not in page
    assert "2 input sets" in page


def test_faults_are_grouped_across_shards_and_only_new_ones_are_unfolded(folder):
    for shard in "12":
        folder.case(f"{shard}/old.mlir", "old product", "muli")
        folder.case(f"{shard}/gone.mlir", "gone", "subi", "fixed")
        findings = [folder.finding(f"{shard}.mlir"), folder.finding("old.mlir", new=False)]
        folder.case(f"{shard}/{shard}.mlir")
        folder.results(f"{shard}/r.json", findings=findings)
    page = folder.report("r.html", "1", "2", "1/r.json")
    assert "<h1>1 new finding</h1>" in page
    cards = re.findall('<details class="card (.*?)>', page)
    assert cards == ['new" open', 'known"', 'fixed"']
    assert "met 4 times" in section(page, "new")
    assert "Same fault 2/2.mlir" in section(page, "new")
    assert "Same fault" not in section(page, "known")


def test_the_sections_of_a_file_are_one_fault(folder):
    folder.sections("a.mlir", {}, {"title": "wrong product", "op": "muli", "kind": "crash"})
    page = folder.report("r.html", ".")
    assert "<h1>1 open finding</h1>" in page
    assert re.search("wrong sum.*Same fault a.mlir:16 ", section(page, "known"))
    folder.results("r.json", findings=[folder.finding("a.mlir", kind="crash")])
    assert commands(folder.report("r.html", "."))[1][:3] == ["difftest", "export", "a.mlir:16"]


def test_a_fixed_case_that_fails_again_is_new(folder):
    folder.case("a.mlir", status="fixed")
    folder.results("a.json", findings=[folder.finding("a.mlir")])
    assert "was fixed" in section(folder.report("r.html", "."), "new")


def test_a_failure_in_another_cell_borrows_nothing_from_the_record(folder):
    folder.case("a.mlir")
    folder.results("a.json", findings=[folder.finding("a.mlir", backend="opencl", blame="")])
    page = folder.report("r.html", ".")
    assert commands(page)[0] == ["difftest", "run", "a.mlir", "-b", "opencl", "-p", "vector"]
    assert "arith.addi" in section(page, "new")
    assert not re.search("instcombine|differ|22.1.0", section(page, "new"))


def test_the_grid_adds_up_and_never_calls_an_unchecked_program_ok(folder):
    others = [folder.cell("gpu", ok=5, compile_only=True), folder.cell("picky", unsupported=5)]
    folder.results("1.json", cells=[folder.cell(ok=4, crash=1), *others])
    folder.results("2.json", cells=[folder.cell(ok=5), folder.cell("gpu", ok=5)])
    page = folder.report("r.html", ".")
    assert section(page, "cells") == (
        "Cells vector llvm:O2 9 ok 1 crash gpu compile-only: no values checked 5 compiled "
        "picky 5 unsupported gpu 5 ok"
    )
    assert re.findall('<td class="(.*?)"', page) == ["failing", "unchecked", "unchecked", "right"]


def test_coverage_is_what_any_shard_reached(folder):
    for name, never in (("1.json", ["a", "b"]), ("2.json", ["b", "c"])):
        tally = {"feasible": 4, "reached": 2, "never": never}
        folder.results(name, coverage=dict.fromkeys(("ops", "targets", "pairs"), tally))
    assert "Ops 3 of 4 Never reached: b." in section(folder.report("r.html", "."), "coverage")


def test_the_charts_count_each_fault_when_it_was_first_met(folder):
    folder.case("a.mlir", found="2026-03-03")
    folder.case("again.mlir", found="2026-03-09")
    folder.case("b.mlir", op="muli", found="2026-03-06")
    folder.results("r.json", findings=[folder.finding("a.mlir"), folder.finding("again.mlir")])
    assert re.findall('cx="(.*?)%".*<title>(.*?)<', folder.report("r.html", ".")) == [
        ("25.0", "2026-03-03: 1 more, 1 in all"),
        ("100.0", "2026-03-06: 1 more, 2 in all"),
        ("25.0", "5 s: 1 more, 1 in all"),
    ]


def test_pending_failures_and_harness_errors_reach_the_headline(folder):
    folder.case("corpora/pending/a.mlir", pending="it does not repeat")
    folder.results("r.json", pending=["/far/a.mlir", "/far/b.mlir"], unsaved=1, errors=["oops"])
    page = folder.report("r.html", "r.json")
    assert "<h1>No new findings, 3 pending failures, 1 harness error</h1>" in page
    assert "it does not repeat" in section(page, "pending")
    assert section(page, "known") is None


def test_messages_and_names_stay_text(folder):
    text, name = folder.hostile, "-<script> '$(x)\";.mlir"
    notes = dict.fromkeys(("message", "blame", "upstream"), text)
    folder.case(name, "<script>", right=[text], versions={text: text}, **notes)
    folder.results(
        "<script>.json",
        cells=[folder.cell(text, pipeline=text)],
        findings=[folder.finding(name, before=text, after="x"), folder.finding(text, blame=text)],
        errors=[text],
        pending=[text],
        skipped={text: text},
        unsupported={text: 1},
    )
    page, tags, parser = folder.report("r.html", "."), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert not [tag for tag, attributes in tags if tag in ("script", "link") or "src" in attributes]
    assert all(attributes.get("href", "#").startswith("#") for _, attributes in tags)
    assert "<script>alert(1)</script>" in section(page, "new")
    assert ["difftest", "run", f"./{name}"] in commands(page)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"format": 1,\n "cells": [', "2:12: it is not JSON"),
        ("[" * 100_000, "1:1: it is nested too deeply"),
        ("9" * 5000, "1:1: a number has too many digits"),
        ("\n []", "2:2: these are not the results of --json: expected an object"),
        ('{"format": 2}', "1:12: format: expected 1, not 2"),
        ('{"format": 1, "programs": 1,\n"seconds": NaN}', "2:12: seconds: expected a number"),
        (
            '{"format": 1, "programs": 1, "seconds": 1, "cells": [\n  {"backend": "a"}]}',
            '2:3: cells.0: "pipeline" is missing',
        ),
    ],
    ids=["cut", "deep", "digits", "list", "format", "nan", "missing"],
)
def test_bad_json_is_refused_with_its_place(folder, capsys, text, error):
    assert main(["report", folder.write("a.json", text), "--out", "r.html"]) == 2
    assert capsys.readouterr().err.startswith(f"a.json:{error}")
    assert not (folder.root / "r.html").exists()


@pytest.mark.parametrize(
    ("key", "value"), [("observed", [[1]]), ("observed", [1, 2]), ("found", "May"), ("right", 3)]
)
def test_a_case_with_a_bad_note_is_named_with_its_place(folder, capsys, key, value):
    folder.case("a.mlir", **{key: value})
    folder.case("b.mlir")
    assert "<h1>1 open finding</h1>" in folder.report("r.html", ".")
    assert re.search(rf"a.mlir:\d+:\d+: difftest-{key}: ", capsys.readouterr().err)


def test_a_folder_may_hold_other_json(folder):
    folder.write("package.json", '{"name": "x"}')
    assert "<h1>0 open findings</h1>" in folder.report("r.html", ".")


@pytest.mark.parametrize("arguments", ["--out r.html", ". --out r.pdf", ". --table --out r.html"])
def test_a_missing_corpus_or_a_wrong_suffix_writes_nothing(folder, arguments):
    assert main(["report", *arguments.split()]) == 2
    assert not list(folder.root.iterdir())


def test_two_shards_cases_with_one_root_are_one_fault(folder):
    folder.case("1/a.mlir", root="a partial load")
    folder.case("2/b.mlir", op="muli", kind="crash", blame="llvm:gvn", root="a partial load")
    folder.case("2/c.mlir", op="subi", root="another")
    assert "2 open findings" in folder.report("r.html", "1", "2")


@pytest.mark.parametrize("out", ["r.html", "r.md"])
def test_a_problem_is_shown_as_text_and_the_night_does_not_look_clean(folder, out):
    problem = {"backend": "opencl", "owner": "host", "message": "no <b>linker</b>"}
    text = folder.report(out, folder.results("a.json", problems=[problem]), ".")
    assert "1 problem" in text
    assert ("no &lt;b&gt;linker" if out == "r.html" else "`no <b>linker</b>`") in text


def test_shards_from_different_generators_are_not_one_campaign(folder, capsys):
    for shard in (1, 2):
        folder.results(f"{shard}.json", seed=1, shard=[shard, 2], generator=f"NumPy {shard}")
    assert main(["report", ".", "--out", "r.html"]) == 2
    assert capsys.readouterr().err.startswith("2.json: this shard ran with NumPy 2 and 1.json")
