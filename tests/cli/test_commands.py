"""`lower`, `list`, `reduce`, `blame`, `export`, and the shape of `--json`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from difftest.corpus.store import case_text, load_entries
from difftest.passes.pipelines import PIPELINES
from tests.plugins.bench import XOR_CASE, filed

BAD_LLVM = "-b bad-llvm:O0,cpu=x86-64-v2 -p vector"
SECTIONS = "// -----\n".join([XOR_CASE.replace("xori", "andi"), XOR_CASE, XOR_CASE])
"""They start at lines 1, 9 and 18, and only the first is right in `mock:wrong`."""


def test_lower_prints_each_stage_and_ends_with_the_lowered_program(bench):
    path = bench.write("case.mlir")
    lowered, stages = bench("lower -p packed", path), bench("lower -p packed --after-each", path)
    assert re.findall(r"// ----- after (\S+)", stages.out) == PIPELINES["packed"]
    assert "kernel.store" in lowered.out
    assert stages.out.rstrip().endswith(lowered.out.rstrip())


@pytest.mark.parametrize(("backend", "text"), [("llvm", "xor <3 x i8>"), ("opencl", "__kernel")])
def test_lower_emits_a_backends_source(bench, backend, text):
    outcome = bench(f"lower -p vector --emit {backend}", bench.write("case.mlir"))
    assert (outcome.status, text in outcome.out) == (0, True)


def test_lower_names_each_section(bench):
    outcome = bench("lower -p bytes", bench.write("a.mlir", SECTIONS))
    assert re.findall(r"// ----- (.*)", outcome.out) == ["a.mlir:1", "a.mlir:9", "a.mlir:18"]
    assert bench("lower -p bytes a.mlir:9").out == bench("lower -p bytes", bench.write("b")).out


@pytest.mark.needs("mlir")
def test_lower_needs_no_pipeline_for_a_backend_that_takes_the_program_as_written(bench):
    outcome = bench("lower --emit mlir", bench.write("case.mlir"))
    assert (outcome.status, "arith.xori" in outcome.out) == (0, True)


def test_help_cuts_no_commands_summary(bench, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in bench("--help").out.partition("Commands:")[2]


def test_list_shows_versions_pipelines_and_how_to_get_what_is_missing(bench):
    bench.remove_mock()
    outcome = bench("list")
    assert outcome.status == 0
    assert re.search(r"^  llvm: llvm \d+\.", outcome.out, re.MULTILINE)
    assert "  mock: missing\n    the mock is not installed: unset the variable\n" in outcome.out
    assert all(f"\n  {name}: " in outcome.out for name in PIPELINES)
    assert "bad-xor" in outcome.out


def test_reduce_writes_a_smaller_case_that_fails_in_the_same_cell(bench):
    outcome = bench.json("reduce -b mock:wrong -p bytes -o small.mlir", bench.write("case.mlir"))
    (entry,) = load_entries([Path("small.mlir")])
    assert outcome.status == 1
    assert [op.kind.name for op in entry.file.case.program.ops] == ["arith.xori"]
    assert outcome.json["findings"][0]["ops"] == 1
    assert bench("run small.mlir").out.startswith("small.mlir: mismatch in mock:wrong / bytes")


def test_reduce_keeps_the_users_title_and_notes_but_not_those_of_the_old_failure(bench):
    own = {"upstream": "issue 1", "counted": False, "label": [1], "found": "2026-01-31"}
    old = {"observed": [[9, 9, 9]], "pending": "unreduced", "cause": "old", "right": ["none"]}
    notes = "".join(f"// difftest-{k}: {json.dumps(v)}\n" for k, v in (own | old).items())
    bench("reduce -o out.mlir", bench.write("case.mlir", f"// Xor is or.\n{notes}{filed()}"))
    ((file, _, _),) = load_entries([Path("out.mlir")])
    assert (file.title, {key: file.notes[key] for key in own}) == ("Xor is or.", own)
    assert not [key for key in old if file.notes.get(key) == old[key]]


def test_reduce_renews_a_title_that_difftest_wrote(bench):
    ((file, record, _),) = load_entries([bench.write("case.mlir", filed())])
    bench("reduce case.mlir -o", bench.write("case.mlir", case_text(file.case, record).text))
    assert load_entries([file.path])[0].file.title.startswith("mock: wrong result for xori on ")


@pytest.mark.parametrize("command", ["reduce -o out.mlir", "blame", "export --out out"])
def test_a_command_on_one_case_says_which_section_it_takes(bench, command):
    outcome = bench(f"{command} -b mock:wrong -p bytes", bench.write("a.mlir", SECTIONS))
    assert outcome.out.splitlines()[:2] == [
        "taking a.mlir:9, the first section that fails",
        "a.mlir:18 fails too; give that name to take it",
    ]


def test_a_section_is_chosen_by_its_name(bench):
    bench.write("a.mlir", SECTIONS)
    outcomes = [bench(f"run -b mock:wrong -p bytes a.mlir:{line}") for line in (1, 18, 2)]
    assert [outcome.status for outcome in outcomes] == [0, 1, 2]
    assert outcomes[1].out.count("mismatch in") == 1
    assert "there are a.mlir:1, a.mlir:9, a.mlir:18" in outcomes[2].err


@pytest.mark.parametrize("name", ["a.mlir", "a.mlir:9"])
def test_reduce_does_not_write_over_a_files_other_sections(bench, name):
    path = bench.write("a.mlir", SECTIONS)
    assert bench(f"reduce -b mock:wrong -p bytes {name} -o ./a.mlir").status == 2
    assert path.read_text() == SECTIONS


def test_a_case_that_no_cell_takes_is_not_said_only_not_to_fail(bench):
    outcome = bench("blame -b mock:refuse -p bytes", bench.write("case.mlir"))
    assert "unsupported, 1 time: it takes nothing" in outcome.out


@pytest.mark.parametrize(
    ("command", "status"), [("reduce -o out.mlir", 0), ("blame", 0), ("export --out out", 2)]
)
def test_a_case_that_does_not_fail_gives_no_file(bench, command, status):
    path = bench.write("case.mlir")
    outcome = bench(f"{command} -b interp -p bytes", path)
    assert (outcome.status, "does not fail in 1 cell" in outcome.out) == (status, True)
    assert list(bench.files()) == [path]


def test_blame_shows_the_guilty_pass_with_the_ir_on_each_side(bench):
    outcome = bench("blame -b interp -p fold,bad-xor,cse", bench.write("case.mlir"))
    _, before, after = re.split(r"// ----- \w+ pass:bad-xor\n", outcome.out)
    assert outcome.status == 1
    assert ("arith.xori" in before, "arith.xori" in after) == (True, False)
    assert "right in interp / bytes" in after


def test_export_refuses_a_fault_in_a_pass(bench):
    outcome = bench("export -b interp -p bad-xor --out out", bench.write("case.mlir"))
    assert (outcome.status, "the fault is in pass:bad-xor" in outcome.err) == (2, True)
    assert not Path("out").exists()


def test_export_writes_a_script_that_shows_the_fault(bench):
    assert bench(f"export {BAD_LLVM} --out out", bench.write("case.mlir")).status == 0
    # On the plain inputs 1 to 6, which export chooses.
    assert "expected 00 00 0c\n  observed 04 05 0c" in Path("out/REPORT.md").read_text()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shown = subprocess.run(["out/run.sh"], env={**os.environ, "PATH": path}, capture_output=True)
    assert shown.returncode == 1, shown


@pytest.mark.parametrize(
    "command", ["fuzz -j 1 --programs 4 --seed 1 --ops xori", "run case.mlir", "replay case.mlir"]
)
def test_json_has_the_documented_shape(bench, command):
    bench.write("case.mlir")
    results = bench.json(f"{command} -b mock:wrong -p vector").json
    (cell,), finding = results["cells"], results["findings"][0]
    kinds = ("ok", "mismatch", "crash", "timeout", "rejected", "unsupported")
    assert (results["format"], type(results["seconds"])) == (1, float)
    assert sum(cell[kind] for kind in kinds) == results["programs"]
    for named in (cell, finding):
        assert (named["backend"], named["pipeline"]) == ("mock:wrong", "vector")
    types = {"path": str, "kind": str, "blame": str, "ops": int, "hits": int, "new": bool}
    assert {key: type(finding[key]) for key in types} == types
