"""examples/runner-backend, installed as its user would install it."""

import ast

import pytest

import difftest
from tests.plugins.bench import ROOT, XOR_CASE

EXAMPLE = ROOT / "examples/runner-backend"

pytestmark = pytest.mark.needs("cc", "mlir")


def test_it_is_fuzzed(installed):
    narrowing = "--shapes scalar --types i1,i8,i64,index --ops straight-line"
    outcome = installed.json(f"fuzz -b runner {narrowing} --programs 6 --seed 1 -j 1")
    (cell,) = outcome.json["cells"]
    assert outcome.status == 0, outcome.out
    assert (cell["pipeline"], cell["ok"]) == ("source", 6)


@pytest.mark.parametrize(
    ("edit", "kind"), [("", "ok"), ("s/xori/ori/", "mismatch"), ("s/xori/nori/", "rejected")]
)
def test_it_tells_a_faulty_compiler_from_a_right_one(installed, edit, kind):
    compiler = installed.write(
        "my-opt",
        "#!/bin/sh\n"
        '[ "$1" = --version ] && exec mlir-opt-22 "$1"\n'
        f'sed "{edit}" | mlir-opt-22 "$@"\n',
    )
    compiler.chmod(0o755)
    installed.write("difftest.toml", f"[backend.runner]\ncompiler = '{compiler.absolute()}'\n")
    case = installed.write("case.mlir", XOR_CASE)
    (cell,) = installed.json("run -b runner -j 1", case).json["cells"]
    assert cell[kind] == 1


def test_it_uses_only_public_names():
    tree = ast.parse((EXAMPLE / "difftest_runner/__init__.py").read_text())
    imports = [node for node in ast.walk(tree) if type(node) is ast.ImportFrom]
    (ours,) = [node for node in imports if node.module.split(".")[0] == "difftest"]
    assert ours.module == "difftest"
    assert {name.name for name in ours.names} <= set(difftest.__all__)
