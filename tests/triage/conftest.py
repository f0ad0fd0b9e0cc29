import pytest

from difftest.engine.cells import Cell, open_backends
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest.passes.pipelines import find_pipeline
from difftest.selftest.faults import FAULTS
from difftest.triage.reduce import Failure


class CountingSession(Session):
    trials = 0

    def run(self, cells, trials):
        self.trials += len(trials)
        return super().run(cells, trials)


@pytest.fixture
def session():
    with CountingSession() as session:
        yield session


@pytest.fixture
def planted():
    """A cell whose pipeline has these faults."""

    def cell(pipeline_name, *faults, backend="interp"):
        pipeline = find_pipeline(pipeline_name)
        for name in faults:
            pipeline = FAULTS[name].planted_in(pipeline)
        return Cell(open_backends(backend)[0], pipeline)

    return cell


@pytest.fixture
def failing(session):
    """The failure of a program's text in a cell."""

    def failure(cell, text):
        program = read_program(text)
        case = Case(program, generate_inputs(program, 1))
        verdict = session.verdict(cell, Trial(case, 1))
        assert verdict.failed
        return Failure(case, cell, 1, verdict)

    return failure
