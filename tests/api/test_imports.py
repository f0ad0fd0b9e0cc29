import re
import subprocess
import sys

import pytest

import difftest
from tests.plugins.bench import ROOT


@pytest.mark.parametrize(
    "code",
    [
        "import difftest",
        "import difftest.pytest_plugin",
        "from difftest.cli import main; assert main(['--help']) == main(['fuzz', '-h']) == 0",
    ],
)
def test_starting_imports_nothing_heavy(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1]
    assert "difftest" in modules.split()
    assert not {"numpy", "llvmlite", "pyopencl", "hypothesis"} & set(modules.split())


def test_the_public_names_exist_and_are_those_in_the_manual():
    assert [getattr(difftest, name).__name__ for name in difftest.__all__] == difftest.__all__
    section = (ROOT / "docs/python.md").read_text().partition("## What is public")[2]
    first_column = "".join(re.findall(r"^\| ([^|]*)", section, re.MULTILINE))
    assert sorted(re.findall(r"`(\w+)", first_column)) == sorted(difftest.__all__)
    assert not hasattr(difftest, "Session")
