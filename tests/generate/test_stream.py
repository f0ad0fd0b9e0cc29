import os
import pickle
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from difftest.errors import UserError
from difftest.generate import ratios
from difftest.generate.choices import ByteChoices, OutOfBytesError
from difftest.generate.coverage import Coverage
from difftest.generate.coverage_points import CoveragePoint, feasible, point_of
from difftest.generate.generator import generate_case
from difftest.generate.options import Options
from difftest.generate.registry import PRODUCTION_FOR_OP, PRODUCTIONS
from difftest.generate.strategies import generated
from difftest.generate.stream import BYTES, draw_case
from difftest.ir.case import Group
from difftest.ir.edit import live_ops
from difftest.ir.features import features_of
from difftest.ir.ops import STRAIGHT_LINE
from difftest.ir.program import walk
from difftest.ir.reader import read_program
from difftest.ir.sizes import size_values
from difftest.ir.subset import EVERYTHING, Subset, shape_class
from difftest.ir.types import DYNAMIC
from difftest.ir.verify import verify
from difftest.reference.evaluate import evaluate


def draw(count, options):
    return [draw_case(1, index, options).case for index in range(count)]


def worked_on(cases):
    return [op for case in cases for op in case.program.ops if not op.kind.constant]


@pytest.fixture(scope="module")
def cases():
    return draw(600, Options())


def test_programs_are_valid_with_nothing_dead(cases):
    for program, _ in cases:
        verify(program)
        assert program.size <= ratios.MAX_OPS
        assert live_ops(program.ops, program.results) == list(program.ops)
        used = {operand for op in program.ops for operand in op.operands}
        assert used.issuperset(program.arguments)


def test_inputs_are_defined_plentiful_and_matter(cases):
    alive = 0
    for case in cases:
        evaluations = [evaluate(case.program, group) for group in case.inputs]
        assert evaluations
        assert not any(evaluation.undefined for evaluation in evaluations)
        sizes = size_values(case.program)  # These take only the few values that fit.
        bits = sum(v.type.bits * v.type.count for v in case.program.arguments if v not in sizes)
        assert case.sets >= 32 or bits <= 10
        alive += any(np.any(v != v[0]) for each in evaluations for v in each.results.values)
    assert alive >= 0.9 * len(cases)


def test_programs_are_distinct(cases):
    assert len({case.program for case in cases}) >= 0.95 * len(cases)


def test_the_forms_of_ops_are_reached(cases):
    ops = worked_on(cases)
    assert {flag for op in ops for flag in op.flags} == {"nsw", "nuw", "exact"}
    assert {op.type.rank for op in ops} == {0, 1, 2, 3, 4}
    assert {op.type.element.kind for op in ops} == {"int", "float", "index"}
    assert any(DYNAMIC in (op.attr("position") or ()) for op in ops)
    assert any(max(op.attr("strides") or [1]) > 1 for op in ops)
    assert any(len(case.program.results) > 1 for case in cases)
    assert any(len(case.inputs) > 1 for case in cases)
    assert any(not case.program.arguments for case in cases)


def undefined_share(program):
    rng = np.random.default_rng(1)
    values = (rng.integers(2**a.type.bits, size=100, dtype=np.uint64) for a in program.arguments)
    return len(evaluate(program, Group(100, tuple(values))).undefined) / 100


def test_some_programs_get_a_flag_that_fails_on_most_inputs_and_keep_defined_ones(monkeypatch):
    options = Options.parse(["addi,subi,muli,shli,shrui,trunci"], ["i8,i16"], ["scalar"], 4)
    cases = draw(400, options)
    monkeypatch.setattr(ratios, "FORCED_FLAGS", 0)
    bold = [
        case
        for case, timid in zip(cases, draw(400, options), strict=True)
        if case.program != timid.program
        and undefined_share(timid.program) < 0.5 < undefined_share(case.program)
    ]
    assert len(bold) >= 3
    for program, (group,) in bold:
        assert not evaluate(program, group).undefined


def test_tosa_keeps_to_its_specification():
    cases = draw(150, Options.parse(ops=["tosa"], structured=False))
    ops = worked_on(cases)
    for op in ops:
        assert (
            op.operands[op.kind.main_operand].type.bits,
            op.type.bits,
        ) in op.kind.widths
    tables = [
        (op.operands[1].type.count, op.operands[1] in program.arguments)
        for program, _ in cases
        for op in program.ops
        if op.kind.looks_up
    ]
    assert set(tables) == {(256, False), (256, True), (513, False), (513, True)}
    assert any(op.operands[0].type.shape != op.type.shape for op in ops)


def test_every_op_has_a_production_and_every_ratio_names_one():
    assert PRODUCTION_FOR_OP.keys() >= STRAIGHT_LINE.keys()
    assert {target.op for target in feasible(Subset())} == STRAIGHT_LINE.keys()
    names = {
        production.kind.name if production.kind else production.apply.__name__
        for production in PRODUCTIONS
    }
    assert names.issuperset(ratios.PRODUCTIONS)
    assert {production.group for production in PRODUCTIONS} <= {*ratios.GROUPS, *ratios.THEMES}


def test_a_sweep_meets_every_target_once_round():
    options = Options.parse(types=["i1", "i8"], shapes=["vector-1d", "dynamic"], sweep=True)
    targets = feasible(options.subset)
    cases = draw(len(targets), options)
    reached = {point_of(op) for case in cases for op in walk(case.program.ops)}
    assert reached.issuperset(targets)
    assert {
        CoveragePoint("tosa.table", "i8", "dynamic"),
        CoveragePoint("arith.divsi", "i1", "vector-1d"),
    } <= reached


@pytest.mark.parametrize(
    "asked",
    [
        {"ops": ["arith.addi", "trunci"], "types": ["i4", "i8"], "shapes": ["vector-1d"]},
        {"ops": ["tosa.table"], "max_ops": 1},
        {"ops": ["vector.bitcast"], "shapes": ["vector-0d"]},
        {"ops": ["tensor.*_slice", "tensor.dim"], "shapes": ["dynamic"]},
        {"types": ["f32"]},
        {"types": ["i1"], "shapes": ["scalar"], "max_ops": 3},
        {"types": ["i64"], "shapes": ["tensor"], "max_ops": 40},
    ],
    ids=str,
)
def test_options_narrow_the_programs(asked):
    options = Options.parse(**asked)
    cases = draw(30, options)
    for program, _ in cases:
        usual = options.max_structured_ops if features_of(program) else options.max_row_ops
        assert 1 <= program.size <= asked.get("max_ops", usual)
    # Like an index, a reshape's list of sizes has the one type that its op allows.
    sizes = {op.operands[1] for op in worked_on(cases) if op.kind.name == "tensor.reshape"}
    for op in worked_on(cases):
        assert op.kind.name in options.subset.ops
        if set(op.results) - sizes and not op.kind.compares and str(op.type) != "index":
            assert str(op.type.element) in options.subset.elements
            assert shape_class(op.type).replace("memref", "tensor") in options.subset.shapes


def test_whole_bytes():
    subset = Subset(elements=frozenset(("i2", "i4", "i8")), whole_bytes=True)
    programs = [case.program for case in draw(150, Options(subset))]
    # The scalar constants that an op cannot do without are outside any subset.
    values = [v for p in programs for v in p.values() if v.type.shape or v not in p.constants()]
    packed = {value.type for value in values if value.type.bits in (2, 4)}
    assert len(packed) > 20
    assert all(type_.is_static and type_.count * type_.bits % 8 == 0 for type_ in packed)


def test_a_compiler_that_tiles_gets_uneven_matrices_and_short_changes_of_layout():
    def counts(tiled):
        options = Options.parse().within(replace(EVERYTHING, whole_bytes=True, tiled=tiled))
        programs = [case.program for case in draw(200, options)]
        types = [value.type for program in programs for value in program.arguments]
        uneven = [t for t in types if sum(size > 4 and size % 4 > 0 for size in t.shape) > 1]
        names = ("linalg.transpose", "linalg.broadcast", "linalg.pack", "tensor.pad")
        short = [p for p in programs if p.size < 5 and any(op.kind.name in names for op in p.ops)]
        return sum(t.bits in (2, 4) for t in uneven), sum(t.bits >= 8 for t in uneven), len(short)

    for with_tiles, without in zip(counts(True), counts(False), strict=True):
        assert with_tiles > 2 * without


def test_names_may_be_short_patterns_or_lists():
    subset = Options.parse(["sh*i,math", "tosa.add"], ["i1?"], ["vector"]).subset
    assert subset.ops == {
        *("arith.constant", "arith.shli", "arith.shrui", "arith.shrsi", "tosa.add"),
        *("math.absi", "math.ctpop", "math.ctlz", "math.cttz"),
    }
    assert subset.elements == {f"i{bits}" for bits in range(10, 20)}
    assert subset.shapes == {"vector-0d", "vector-1d", "vector-nd"}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"ops": ["addf"]}, "no op 'addf'.*arith.addi"),
        ({"types": ["i65"]}, "no type 'i65'.*i1 to i64"),
        ({"shapes": ["cube"]}, "no shape class 'cube'.*vector-nd"),
        ({"max_ops": 0}, "must be 1 to"),
        ({"ops": ["tosa.add"], "types": ["i8"]}, "no program can be made"),
        ({"ops": ["trunci"], "types": ["i8"]}, "no program can be made"),
    ],
)
def test_bad_options(asked, message):
    with pytest.raises(UserError, match=message):
        Options.parse(**asked)


def test_cases_are_the_same_in_any_process_and_order_and_leave_no_file(tmp_path, cases):
    script = (
        "import pickle, sys\n"
        "from difftest.generate.options import Options\n"
        "from difftest.generate.stream import draw_case\n"
        "drawn = [draw_case(1, index, Options()).case for index in reversed(range(150))]\n"
        "pickle.dump(drawn[::-1], sys.stdout.buffer)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "12345"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    for theirs, ours in zip(pickle.loads(output), cases[:150], strict=True):
        assert theirs.program == ours.program
        np.testing.assert_equal(theirs.inputs, ours.inputs)
    assert not list(tmp_path.iterdir())


def test_hypothesis_makes_a_campaigns_programs_from_the_same_bytes():
    options, made = Options.parse(), []

    @settings(database=None, deadline=None)
    @given(generated(lambda choose: generate_case(choose, options)))
    def collect(drawn):
        made.append(drawn.case.program)

    for index in range(100):
        random = Random(f"1/{index}")
        while len(made) <= index:
            collect.hypothesis.fuzz_one_input(random.randbytes(BYTES))
    assert made == [case.program for case in draw(100, options)]


def test_a_choice_takes_more_bytes_until_one_is_in_range_and_stops_at_the_end():
    choose = ByteChoices(bytes([0xFF, 0xF6, 0xF4, 0x81, 0x2B, 200, 7]))
    assert [choose.below(bound) for bound in (1, 5, 300, 256)] == [0, 4, 0x12B, 200]
    with pytest.raises(OutOfBytesError):
        choose.below(5)


def test_a_campaign_does_not_import_hypothesis():
    script = "import sys, difftest.campaign.fuzz; print('hypothesis' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_coverage_counts_merges_and_names_what_is_missing():
    coverage, other = Coverage(), Coverage()
    other.add(
        read_program("""func.func @main(%a: i8) -> i4 {
          %b = arith.addi %a, %a : i8
          %r = arith.trunci %b : i8 to i4
          return %r : i4
        }""")
    )
    coverage.merge(pickle.loads(pickle.dumps(other)))
    ops = frozenset(("arith.addi", "arith.trunci", "arith.xori"))
    subset = Subset(ops, frozenset(("i4", "i8")), frozenset(("scalar",)))
    tallies = coverage.to_json(subset)
    assert tallies["targets"] == {
        "reached": 2,
        "feasible": 5,
        "never": ["arith.addi i4 scalar", "arith.xori i4 scalar", "arith.xori i8 scalar"],
    }
    assert (tallies["pairs"]["reached"], tallies["pairs"]["feasible"]) == (1, 8)
    assert "arith.trunci -> arith.addi" in tallies["pairs"]["never"]
    assert coverage.summary(subset).endswith("never reached: arith.xori")


def test_a_value_is_never_computed_only_for_its_size():
    for program, _ in draw(150, Options.parse(shapes=["dynamic"])):
        read = {v for op in program.ops if op.kind.name != "tensor.dim" for v in op.operands}
        computed = [op.result for op in program.ops if op.kind.same_type]
        assert read.union(program.results).issuperset(computed)
