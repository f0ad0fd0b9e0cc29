"""examples/runner-backend, installed as its user would install it."""

import ast
import subprocess
from pathlib import Path

import pytest

import difftest
from tests.plugins.bench import ROOT

EXAMPLE = ROOT / "examples/runner-backend"

pytestmark = pytest.mark.needs("cc", "mlir")


CASE = """\
// difftest-format: 1
// difftest-run: {"args": [[1, -2, 4], [3, 0, 8], 0, -5]}
func.func @main(%a: vector<3xi8>, %b: vector<3xi8>, %c: i1, %d: index)
    -> (vector<3xi8>, i1, index) {
  %r = arith.xori %a, %b : vector<3xi8>
  %true = arith.constant true
  %s = arith.addi %c, %true : i1
  return %r, %s, %d : vector<3xi8>, i1, index
}
"""


def spoil(installed, flag, edit):
    """An `mlir-opt` that edits its input whenever it is given `flag`."""
    compiler = installed.write(
        "my-opt",
        f'#!/bin/sh\ncase " $* " in *" {flag} "*) sed "{edit}" | mlir-opt-22 "$@" ;;\n'
        '*) exec mlir-opt-22 "$@" ;; esac\n',
    )
    compiler.chmod(0o755)
    installed.write("difftest.toml", "[backend.runner]\ncompiler = './my-opt'\n")
    return installed.write("case.mlir", CASE)


def script(*arguments):
    return subprocess.run(["sh", "out/run.sh", *arguments], capture_output=True, text=True)


def test_it_is_fuzzed_on_what_it_takes(installed):
    outcome = installed.json("fuzz -b runner --ops addi,xori,trunci --programs 8 --seed 1 -j 1")
    (cell,) = outcome.json["cells"]
    assert outcome.status == 0, outcome.out
    assert (cell["pipeline"], cell["ok"]) == ("source", 8)


@pytest.mark.parametrize(
    ("flag", "edit", "kind"),
    [("--int-range-optimizations", "s/xori/ori/", "mismatch"), ("--cse", "s/xori/no/", "rejected")],
)
def test_a_fault_is_blamed_on_its_stage_and_exported(installed, flag, edit, kind):
    case = spoil(installed, flag, edit)
    exported = installed("export -b runner -j 1 --out out", case)
    assert f"blame runner:{flag.removeprefix('--')};" in exported.out, exported.err
    assert Path("out/REPORT.md").exists()
    shown, control = script(), script("control")
    assert (shown.returncode, control.returncode) == (1, 0)
    # Export gives both vectors the plain values 1, 2 and 3.
    values = "expected: 0 0 0 0 1\nobserved: 1 2 3 0 1"
    assert (values in shown.stdout) == (kind == "mismatch")
    assert f"right without {flag}" in control.stdout
    spoil(installed, flag, "")
    assert script().returncode == 0


def test_a_fault_that_needs_no_stage_is_not_blamed_on_one(installed):
    case = spoil(installed, "--arith-expand", "s/xori/ori/")
    assert "blame runner:lowering" in installed("blame -b runner -j 1", case).out


def test_it_uses_only_public_names():
    tree = ast.parse((EXAMPLE / "difftest_runner/__init__.py").read_text())
    imports = [node for node in ast.walk(tree) if type(node) is ast.ImportFrom]
    (ours,) = [node for node in imports if node.module.split(".")[0] == "difftest"]
    assert ours.module == "difftest"
    assert {name.name for name in ours.names} <= set(difftest.__all__)
