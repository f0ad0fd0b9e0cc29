"""examples/cc-backend, installed as its user would install it."""

import ast

import pytest

import difftest
from tests.plugins.bench import ROOT, small

EXAMPLE = ROOT / "examples/cc-backend"

pytestmark = pytest.mark.needs("cc")


def test_it_is_fuzzed_on_the_whole_language(installed):
    outcome = installed.json("fuzz -b cc:O0 --programs 12 --seed 1 -j 1")
    cells = {cell["pipeline"]: cell for cell in outcome.json["cells"]}
    assert outcome.status == 0, outcome.out
    assert [cells[name]["ok"] for name in ("bytes", "packed", "fused")] == [12] * 3
    assert cells["packed-i32"]["ok"] >= 9
    assert outcome.json["unsupported"]["C has no vector types"] > 0
    assert outcome.json["cpu_seconds"]["compiling"] > 0


def test_it_passes_the_conformance_corpus(installed):
    straight_line = sorted(ROOT.glob("corpora/conformance/*.mlir"))
    results = installed.json("replay -b cc:O0 -p packed -p i32 -j 1", *straight_line).json
    assert [cell["ok"] for cell in results["cells"]] == [results["programs"]] * 2


@pytest.mark.parametrize(("edit", "kind"), [("s/ ^ / | /", "mismatch"), ("s/ ^ / @ /", "rejected")])
def test_a_faulty_compiler_gives_a_finding(installed, edit, kind):
    compiler = installed.write(
        "faulty-cc",
        f'#!/bin/sh\n[ "$1" = --version ] && exec cc "$1"\nsed "{edit}" | cc "$@"\n',
    )
    compiler.chmod(0o755)
    installed.write("difftest.toml", f"[backend.cc]\ncompiler = '{compiler.absolute()}'\n")
    outcome = installed.json(f"fuzz -j 1 {small()} -b cc:O0 -p bytes --programs 4")
    assert [(f["kind"], f["blame"], f["ops"]) for f in outcome.json["findings"]] == [
        (kind, "cc", 1)
    ]


def test_it_uses_only_public_names():
    trees = [ast.parse(path.read_text()) for path in EXAMPLE.rglob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if type(node) is ast.ImportFrom]
    ours = [node for node in imports if node.module.split(".")[0] == "difftest"]
    assert {node.module for node in ours} == {"difftest"}
    assert {name.name for node in ours for name in node.names} <= set(difftest.__all__)
