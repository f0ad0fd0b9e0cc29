from functools import cache
from importlib.metadata import EntryPoint
from random import Random

import pytest

from difftest.engine.cells import Cell, open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.module import Module
from difftest.ir.ops import arith
from difftest.ir.reader import read_program
from difftest.ir.verify import VerifyError
from difftest.passes import pipelines
from difftest.passes.lower import Lowering, PassError
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pass, find_pipeline, schedule
from difftest.passes.rewrite import BUILT_IN, Pass, UnsupportedError, rewrite

INTERP = open_cells(["interp"])[0].backend
ADD = read_program("func.func @f(%a: i8) -> i8 { %r = arith.addi %a, %a : i8  return %r : i8 }")
NOTHING = Pass("nothing", lambda ir: ir)


@cache
def drawn(index):
    return draw_case(7, index, Options()).case


def divides_wide(program):
    return any(op.kind.divides and op.type.bits > 32 for op in program.ops)


def check(trial, passes):
    verdict = Session().verdict(Cell(INTERP, Pipeline("tried", passes)), trial)
    names = [step.name for step in passes]
    may_refuse = "split-i64" in names and divides_wide(trial.case.program)
    assert verdict.kind == "ok" or (may_refuse and verdict.kind == "unsupported"), (names, verdict)


@pytest.mark.parametrize("index", range(24))
def test_every_stage_of_every_pipeline_gives_the_right_values(index):
    trial, seen = Trial(drawn(index), index), set()
    for name in PIPELINES:
        passes = find_pipeline(name).passes
        for end in range(1, len(passes) + 1):
            # `interp` runs modules, so a stage that is still a program is outlined.
            stage = schedule(passes[:end], then=["outline"])
            if stage not in seen:
                seen.add(stage)
                check(trial, stage)


@pytest.mark.parametrize("index", range(24))
def test_any_list_of_passes_runs_or_is_refused_as_bad_usage(index):
    random, trial, ran = Random(index), Trial(drawn(index), index), 0
    find_pass("outline")
    while ran < 6:
        try:
            passes = schedule(random.choices(sorted(BUILT_IN), k=random.randint(1, 6)))
        except UserError:
            continue
        check(trial, passes)
        ran += 1


def test_random_orders_differ_repeat_and_are_right():
    orders = [find_pipeline("random").for_program(seed).passes for seed in range(24)]
    assert len(set(orders)) > 20
    assert find_pipeline("random").for_program(3).passes == orders[3]
    for index, passes in enumerate(orders):
        check(Trial(drawn(index), index), passes)


@pytest.mark.parametrize("name", ["i32", "packed-i32"])
def test_only_words_and_conditions_remain(name):
    for index in range(24):
        try:
            module = Lowering(drawn(index).program).through(find_pipeline(name).passes)
        except UnsupportedError:
            assert divides_wide(drawn(index).program)
            continue
        assert {buffer.view for buffer in module.buffers} == {(32, 32)}
        for op in (op for body in module.kernels for op in body.ops):
            wanted = "i1" if op.kind is arith.CMPI else "i32"
            assert all(str(value.type) == wanted for value in op.results)


def test_the_proof_of_widths_can_fail():
    module = Lowering(ADD).through(find_pipeline("access-words").passes)
    with pytest.raises(VerifyError, match="still works on i8"):
        find_pass("split-i64").ensures(module)


def test_a_partial_list_gets_what_it_needs():
    assert [step.name for step in find_pipeline("cse, pack-sub-byte").passes] == [
        *("cse", "lower-control", "lower-tosa", "lower-linalg", "outline", "pack-sub-byte"),
        *("expand-arith", "lower-table", "lower-bitcast", "freeze-stores", "access-bytes"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cse,,dce", "no pipeline or pass ''"),
        ("bytes,cse", "no pipeline or pass 'bytes'"),
        ("outline,vectorize", "vectorize cannot run after outline"),
        ("access-bytes,pack-sub-byte", "pack-sub-byte cannot run after access-bytes"),
        ("vectorize,split-i64", "access-words, which split-i64 needs, cannot run after vectorize"),
    ],
)
def test_an_illegal_list_is_explained(text, message):
    with pytest.raises(UserError, match=message):
        find_pipeline(text)


def test_a_pass_that_needs_itself_is_refused(monkeypatch):
    monkeypatch.setitem(pipelines.known_passes(), "loop", Pass("loop", NOTHING.run, ("loop",)))
    with pytest.raises(UserError, match="each need another"):
        find_pipeline("loop")


def test_passes_come_from_entry_points(monkeypatch):
    def found(name, value):
        entry = EntryPoint(name, value, "difftest.passes")
        monkeypatch.setattr(pipelines, "entry_points", lambda group: [entry])
        return pipelines.known_passes.__wrapped__()

    assert found("nothing", "tests.passes.test_pipelines:NOTHING")["nothing"].name == "nothing"
    with pytest.raises(UserError, match="must be a Pass named 'mine'"):
        found("mine", "builtins:len")
    for missing in ("no_such_module:MINE", "builtins:MINE"):
        with pytest.raises(UserError, match=f"{missing} cannot be loaded"):
            found("mine", missing)


@pytest.mark.parametrize("field", ["after", "before", "stands_for"])
@pytest.mark.parametrize("names", ["outline", ["outline"]])
def test_rules_of_order_must_be_tuples(field, names):
    with pytest.raises(TypeError, match="needs a tuple of pass names"):
        Pass("mine", NOTHING.run, **{field: names})


def _without_first_op(module):
    return module._replace(kernels=tuple(k._replace(ops=k.ops[1:]) for k in module.kernels))


def _with_wider_cells(module):
    wider = [buffer._replace(view=buffer.view._replace(bits=16)) for buffer in module.buffers]
    return module._replace(buffers=tuple(wider))


def _add_none(op, build):
    return build.addi(op.operands[0], None) if op.kind is arith.ADDI else None


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (_without_first_op, "made invalid IR: kernel 0"),
        (_with_wider_cells, "made invalid IR: .* not that of the buffer's cells"),
        (lambda module: None, "made invalid IR: it returned NoneType"),
        (lambda module: ADD, "made invalid IR: a module has become a program"),
        (lambda module: rewrite(module, _add_none), "made invalid IR: AttributeError"),
        (lambda module: module.kernels[9], "raised: IndexError"),
    ],
)
def test_a_faulty_pass_is_named(run, message):
    with pytest.raises(PassError, match=f"faulty {message}"):
        Lowering(ADD).through(schedule(["outline", Pass("faulty", run)]))


def test_a_pass_must_keep_the_type_of_the_function():
    def narrow(program):
        return rewrite(program, lambda op, build: build.resize(op.operands[0], 7))

    with pytest.raises(PassError, match=r"was \[i8\] -> \[i8\], and has become \[i8\] -> \[i7\]"):
        Lowering(ADD).through([Pass("narrow", narrow)])


def test_pipelines_share_their_common_passes():
    calls = []
    counting = Pass("counting", lambda module: calls.append(module) or module)
    lowering = Lowering(ADD)
    for last in ("access-bytes", "access-words"):
        assert isinstance(lowering.through(schedule(["outline", counting, last])), Module)
    assert len(calls) == 1
