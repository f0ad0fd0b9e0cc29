"""Bad input gets exit status 2 and its cause, and changes no file."""

import re
import shutil
from pathlib import Path

import pytest

from tests.plugins.bench import ROOT, filed

INVALID = sorted((ROOT / "tests/data/invalid").glob("*.mlir"))
BAD = "corpora/regressions/bad.mlir"
COMMANDS = [
    f"run {BAD} --json out.json",
    "replay --update --junit out.xml",
    f"reduce {BAD} -o {BAD}",
    f"blame {BAD}",
    f"export {BAD} --out exported",
    f"lower {BAD} -p bytes",
]


@pytest.mark.parametrize("source", INVALID, ids=lambda path: path.stem)
def test_each_command_refuses_an_invalid_case(bench, source):
    shutil.copy(source, bench.write(BAD))
    before = bench.files()
    for command in COMMANDS:
        outcome = bench(command)
        assert outcome.status == 2, command
        assert re.fullmatch(rf"{BAD}:[1-9]\d*:[1-9]\d*: \S.*\n", outcome.err), command
        assert bench.files() == before, command


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run missing.mlir", "missing.mlir:1:1: cannot read it"),
        ("replay empty", "there is no .mlir file in empty"),
        ("run case.mlir -b gcc", "there is no backend 'gcc'"),
        ("run case.mlir -b interp:fast", "has no option 'fast'"),
        ("run case.mlir -b interp -p fastest", "there is no pipeline or pass 'fastest'"),
        ("run case.mlir -b interp -p access-bytes,pack-sub-byte", "cannot run after"),
        ("run case.mlir --function other", "there is no function"),
        ("run case.mlir -b mock", "the mock is not installed"),
        ("fuzz -b mock", "the mock is not installed"),
        ("fuzz --time soon", "'soon' is not a time"),
        ("fuzz --time 0", "'0' is not a time"),
        ("fuzz --shard 3/2", "'3/2' is not I/N"),
        ("fuzz -j 0", "--jobs"),
        ("fuzz --ops frobnicate", "there is no op 'frobnicate'"),
        ("fuzz --ops tosa.table --types i1", "no program can be made"),
        ("fuzz --corpus case.mlir", "is a file"),
        ("fuzz --time 1h --corpus case.mlir/corpus", "case.mlir is not a folder"),
        ("fuzz --time 1h --json case.mlir/out.json", "case.mlir is not a folder"),
        ("fuzz --time 1h --junit case.mlir/out.xml", "case.mlir is not a folder"),
        ("run --json case.mlir case.mlir", "the file to write the results to, not 'case.mlir'"),
        ("replay --junit case.mlir", "the file to write the results to, not 'case.mlir'"),
        ("run case.mlir --json -", "the file to write the results to, not '-'"),
        ("reduce case.mlir -o case.mlir/out.mlir", "case.mlir is not a folder"),
        ("export case.mlir --out case.mlir/out", "case.mlir is not a folder"),
        pytest.param(f"run {'n' * 300}.mlir", "too long", id="long-name"),
        ("run case.mlir -b unloadable", "the backend unloadable cannot be loaded"),
        ("gen --out cases", "--programs"),
        ("gen --programs 1 --out case.mlir/cases", "cannot write"),
        ("lower case.mlir", "-p"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_usage_names_its_cause(bench, command, cause):
    bench.write("case.mlir")
    Path("empty").mkdir()
    bench.remove_mock()
    before, outcome = bench.files(), bench(command)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert bench.files() == before


def test_a_bad_recorded_cell_is_refused_at_its_line(bench):
    outcome = bench("replay", bench.write("case.mlir", filed().replace('"junk": 0', '"junk": "0"')))
    assert outcome.status == 2
    assert re.match(r"case\.mlir:3:\d+: difftest-cell.junk: expected a whole number", outcome.err)


def test_a_file_name_cannot_drive_the_terminal(bench):
    assert bench("run", "\x1b[2J.mlir").err.startswith(r"\x1b[2J.mlir:1:1:")


def test_a_fault_in_a_backend_itself_is_no_disagreement(bench):
    outcome = bench("run -b mock:no-such-act -p bytes", bench.write("case.mlir"))
    assert (outcome.status, "AttributeError" in outcome.err) == (3, True)
