from collections import Counter

import pytest

from difftest.engine.cells import open_backends, open_cells, pair
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Case
from difftest.ir.module import MACHINE_WIDTHS
from difftest.ir.ops import kernel, vector
from difftest.ir.reader import read_program
from difftest.passes.legalise_vectors import legalise_vectors, legalise_vectors_within
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pipeline, schedule


def program_of(arguments, op, result):
    return read_program(
        f"func.func @main({arguments}) -> {result} {{\n%r = {op}\nreturn %r : {result}\n}}"
    )


def lowered(program, pipeline="vector"):
    return Lowering(program).through(find_pipeline(pipeline).passes)


def ops_of(module):
    return [op for body in legalise_vectors.run(module).kernels for op in body.ops]


def assert_legal(op):
    assert op.kind not in (kernel.PACK, kernel.UNPACK, vector.REDUCTION)
    values = (*op.operands, *op.results)
    assert all(value.type.count in (1, 2, 3, 4, 8, 16) for value in values)
    if op.kind is vector.BITCAST:
        assert all(value.type.bits in MACHINE_WIDTHS and value.type.count != 3 for value in values)
    if op.kind is vector.SHUFFLE:
        assert min(op.attr("mask")) >= 0


def assert_legal_and_right(cases):
    """The interpreter runs the pass's output, before and after its widths are promoted."""
    pipelines = [
        ",".join([*PIPELINES[name], *more])
        for name in ("vector", "vector-packed")
        for more in (["legalise-vectors"], ["legalise-vectors", "promote-widths"])
    ]
    for case in cases:
        for op in ops_of(lowered(case.program, "vector-packed")):
            assert_legal(op)
    with Session() as session:
        rows = session.run(open_cells(["interp"], pipelines), [Trial(case) for case in cases])
    assert {(verdict.kind, verdict.message) for row in rows for verdict in row} == {("ok", "")}


def case_of(*parts):
    program = program_of(*parts)
    return Case(program, generate_inputs(program, seed=1))


def bitcast(count, bits, new_bits):
    old, new = f"vector<{count}xi{bits}>", f"vector<{count * bits // new_bits}xi{new_bits}>"
    return f"%a: {old}", f"vector.bitcast %a : {old} to {new}", new


def test_a_module_with_no_vectors_is_returned_as_it_is():
    module = lowered(program_of("%a: i8", "arith.addi %a, %a : i8", "i8"), "bytes")
    assert legalise_vectors.run(module) is module


@pytest.mark.parametrize(
    ("count", "lengths"), [(3, [3]), (5, [4, 1]), (10, [8, 2]), (23, [16, 4, 3]), (33, [16, 16, 1])]
)
def test_an_op_becomes_one_for_each_piece(count, lengths):
    type_ = f"vector<{count}xi8>"
    module = lowered(program_of(f"%a: {type_}", f"arith.muli %a, %a : {type_}", type_))
    assert [op.type.count for op in ops_of(module) if op.kind.name == "arith.muli"] == lengths


def test_a_bitcast_between_machine_widths_stays_a_bitcast():
    kinds = Counter(op.kind.name for op in ops_of(lowered(program_of(*bitcast(20, 8, 32)))))
    assert (kinds["vector.bitcast"], kinds["vector.shuffle"], kinds["arith.shli"]) == (2, 0, 0)


def test_joining_64_bits_takes_fewer_ops_than_bits():
    ops = ops_of(lowered(program_of(*bitcast(64, 1, 64))))
    assert sum(not op.kind.constant for op in ops) < 64


def test_bitcasts_keep_their_bits():
    shapes = [(6, 8, 16), (3, 32, 8), (3, 16, 24), (7, 3, 7), (33, 2, 3), (5, 64, 5), (48, 1, 24)]
    both_ways = [*shapes, *((count * old // new, new, old) for count, old, new in shapes)]
    assert_legal_and_right([case_of(*bitcast(*shape)) for shape in both_ways])


@pytest.mark.parametrize("count", [1, 3, 7, 16, 39])
def test_reductions_and_run_time_lanes_cross_pieces(count):
    row = f"vector<{count}xi4>"
    arguments = f"%a: {row}, %x: i4, %at: index"
    ops = [f"vector.reduction <{kind}>, %a, %x : {row} into i4" for kind in vector.COMBINERS]
    ops += [f"vector.extract %a[%at] : i4 from {row}"]
    cases = [case_of(arguments, op, "i4") for op in ops]
    cases += [case_of(arguments, f"vector.insert %x, %a[%at] : i4 into {row}", row)]
    assert_legal_and_right(cases)


def test_generated_programs_keep_their_results():
    assert_legal_and_right([draw_case(1, index, Options()).case for index in range(40)])


def test_short_pieces_keep_the_results_too():
    pipelines = [
        Pipeline(str(bits), schedule([*PIPELINES["vector-packed"], legalise_vectors_within(bits)]))
        for bits in (8, 64, 256)
    ]
    trials = [Trial(draw_case(2, index, Options()).case) for index in range(15)]
    with Session() as session:
        rows = session.run(pair(open_backends("interp"), pipelines), trials)
    assert {(verdict.kind, verdict.message) for row in rows for verdict in row} == {("ok", "")}
