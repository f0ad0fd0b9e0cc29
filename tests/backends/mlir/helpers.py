from pathlib import Path

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program

CASES = Path(__file__).with_name("cases")
REPORTS = Path(__file__).parents[2] / "data" / "reports"
CONFORMANCE = Path(__file__).parents[3] / "corpora" / "conformance"


def load(path):
    return Trial(load_cases(path)[0].case)


def with_inputs(text):
    program = read_program(text)
    return Trial(Case(program, generate_inputs(program, seed=1)))


def written(arguments, op, result):
    return with_inputs(
        f"func.func @main({arguments}) -> {result} {{\n%r = {op}\nreturn %r : {result}\n}}"
    )


def binary(name, type_="i32"):
    return written(f"%a: {type_}, %b: {type_}", f"arith.{name} %a, %b : {type_}", type_)


def blamed(session, spec, trial, settings=None):
    (cell,) = open_cells([spec], settings=settings)
    verdict = session.verdict(cell, trial)
    return verdict, cell.backend.blame(session.evidence(cell, trial, verdict))
