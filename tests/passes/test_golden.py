"""The IR before and after each pass. `DIFFTEST_UPDATE_GOLDEN=1` rewrites the files.

A file starts with a list of passes and a program. The rest is what the list's last pass does.
"""

import os
from pathlib import Path

import pytest

from difftest.engine.cells import Cell, open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.printer import format_ir
from difftest.ir.reader import read_program
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import PIPELINES, Pipeline, pass_names, schedule

FILES = sorted((Path(__file__).parent / "golden").glob("*.txt"))


def read(path):
    written = path.read_text().partition("\n// before ")[0]
    names = pass_names(written.partition("\n")[0].removeprefix("// passes: "))
    return written, schedule(names, then=()), read_program(written)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_before_and_after(path):
    written, passes, program = read(path)
    before, after = (Lowering(program).through(steps) for steps in (passes[:-1], passes))
    name = passes[-1].name
    text = f"{written}\n// before {name}\n{format_ir(before)}\n// after {name}\n{format_ir(after)}"
    if os.environ.get("DIFFTEST_UPDATE_GOLDEN"):
        path.write_text(text)
    assert after != before
    assert text == path.read_text()

    # A refreshed file cannot bless wrong code.
    cell = Cell(open_cells(["interp"])[0].backend, Pipeline(name, schedule(passes, ["outline"])))
    trial = Trial(Case(program, generate_inputs(program, seed=0)))
    assert trial.case.sets
    assert Session().verdict(cell, trial).kind == "ok"


def test_every_pass_of_the_pipelines_has_a_file():
    tested = {read(path)[1][-1].name for path in FILES}
    assert tested >= {name for names in PIPELINES.values() for name in names}
