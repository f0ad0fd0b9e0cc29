"""The ops of docs/extending.md, which only their declarations make known to the rest."""

from functools import cache

import pytest

from difftest.engine.cells import Cell, open_backends, open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.ops import tosa
from difftest.ir.ops.positions import by_coordinates
from difftest.passes.pipelines import Pipeline, find_pipeline
from difftest.passes.rewrite import Pass
from difftest.triage.reduce import Failure, reduce

each_op = pytest.mark.parametrize("kind", [tosa.INTDIV, tosa.REVERSE], ids=str)


@pytest.fixture(scope="module")
def session():
    with Session(timeout=120) as opened:
        yield opened


def uses(program, kind):
    return [op for op in program.ops if op.kind is kind]


@cache
def cases_with(kind):
    options = Options.parse([kind.name], max_ops=3)
    drawn = (draw_case(1, index, options).case for index in range(24))
    return [case for case in drawn if uses(case.program, kind)]


@each_op
def test_it_is_generated_among_all_the_other_ops(kind):
    options = Options.parse(shapes=["tensor"], types=["i32"])
    assert any(uses(draw_case(1, index, options).case.program, kind) for index in range(1000))


@each_op
def test_it_is_generated_at_each_of_its_widths_and_at_run_time_sizes(kind):
    types = [op.type for case in cases_with(kind) for op in uses(case.program, kind)]
    assert {type_.bits for type_ in types} == {bits for bits, _ in kind.widths}
    assert {type_.is_static for type_ in types} == {True, False}


@pytest.mark.parametrize(
    ("spec", "cells", "programs"),
    [
        ("interp", 7, 24),
        ("llvm:cpu=x86-64-v2", 14, 2),
        # The wheel's PoCL hangs on 512-bit vectors on some processors.
        ("opencl:vector-bits=256", 7, 1),
        pytest.param("mlir:plain", 1, 8, marks=pytest.mark.needs("mlir")),
        pytest.param("iree:vmvx", 1, 2, marks=pytest.mark.needs("iree")),
    ],
)
def test_they_are_right_in_every_cell(session, spec, cells, programs):
    cases = cases_with(tosa.INTDIV)[:programs] + cases_with(tosa.REVERSE)[:programs]
    rows = session.run(open_cells([spec]), [Trial(case, 1) for case in cases])
    assert [verdict.kind for row in rows for verdict in row] == ["ok"] * cells * len(cases)


def reduced(session, cell, cases):
    failures = (Failure(case, cell, 1, session.verdict(cell, Trial(case, 1))) for case in cases)
    failure = next(failure for failure in failures if failure.verdict.failed)
    return reduce(session, failure, float("inf")).failure.case.program


def largest_first(kind):
    return sorted(cases_with(kind), key=lambda case: -uses(case.program, kind)[0].type.rank)


@each_op
def test_it_is_reduced_to_itself_on_one_element(session, kind):
    def refuse(program):
        if uses(program, kind):
            raise ValueError("no")
        return program

    passes = (Pass("refuse", refuse), *find_pipeline("bytes").passes)
    cell = Cell(open_backends("interp")[0], Pipeline("", passes))
    (op,) = reduced(session, cell, largest_first(kind)).ops
    assert (op.kind, op.type.shape) == (kind, (1,))


def test_a_wrong_position_map_is_found_since_the_reference_does_not_use_it(session, monkeypatch):
    monkeypatch.setitem(vars(tosa.REVERSE), "moves", by_coordinates(lambda op, at, shape: at))
    (cell,) = open_cells(["interp"], ["bytes"])
    (op,) = reduced(session, cell, largest_first(tosa.REVERSE)).ops
    assert (op.kind, op.type.shape) == (tosa.REVERSE, (2,))
