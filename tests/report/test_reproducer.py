from difftest import Case, read_program
from difftest.engine.backend import Blame
from difftest.engine.cells import open_cells
from difftest.engine.verdict import Verdict
from difftest.report.reproducer import bug_report
from difftest.triage.reduce import Failure
from tests.plugins.bench import XOR_CASE


def test_only_configurations_that_had_the_same_input_are_called_right():
    (cell,) = open_cells(["interp"], ["packed"])
    failure = Failure(Case(read_program(XOR_CASE), ()), cell, 0, Verdict("crash", "abort"))
    right = ["interp / bytes", "interp / vector-packed", "other:O0 / packed"]
    lines = bug_report(failure, Blame("interp"), right, {}, ["run.sh"]).splitlines()
    assert [line for line in lines if line.startswith("right in")] == ["right in: other:O0"]
