from collections import Counter

import pytest

from difftest.generate import ratios, rows
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import SeededChoices
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.generate.type_picker import TypePicker
from difftest.ir.edit import live_ops
from difftest.ir.ops import arith
from difftest.ir.subset import EVERYTHING
from difftest.ir.types import I8, scalar
from difftest.ir.verify import verify
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import find_pipeline
from difftest_backends.llvm.emit import emit
from difftest_backends.llvm.toolchain import LLVMLITE, Machine


def draw(count, *ops, **options):
    parsed = Options.parse(["rows", *ops], **options)
    return [draw_case(1, index, parsed).case.program for index in range(count)]


@pytest.fixture(scope="module")
def programs():
    return draw(60)


def test_rows_are_valid_with_nothing_dead(programs):
    for program in programs:
        verify(program)
        assert program.size <= ratios.MAX_ROW_OPS
        assert live_ops(program.ops, program.results) == list(program.ops)


@pytest.mark.parametrize(("sibling", "flags"), [(arith.REMSI, ()), (arith.DIVSI, ("exact",))])
def test_a_lane_with_another_opcode_keeps_only_the_flags_that_it_can_have(
    monkeypatch, sibling, flags
):
    monkeypatch.setattr(ratios, "LANE_CHANGES", {"opcode": 1})
    monkeypatch.setattr(rows, "_SIBLINGS", [(arith.DIVUI, sibling)])
    choose = SeededChoices(1)
    build = ProgramBuilder(TypePicker(EVERYTHING, choose), choose, 9)
    x = build.argument(scalar(I8))
    build.op(arith.DIVUI, x, x, flags=("exact",))
    rows._one_detail_off(build, build.ops[-1])
    assert (build.ops[-1].kind, build.ops[-1].flags) == (sibling, flags)


def test_llvm_packs_many_of_them_into_vectors(programs):
    machine = Machine(2, "x86_64-unknown-linux-gnu", "x86-64-v3")
    scalars = [
        program
        for program in programs
        if all(op.type.is_scalar for op in program.ops if op.kind.elementwise)
    ]
    modules = [Lowering(each).through(find_pipeline("vector").passes) for each in scalars]
    texts = [emit(module, "vector", None) for module in modules]
    arithmetic = [f"= {name} <" for name in ("add", "sub", "mul", "xor", "or", "sext", "zext")]
    packed = [
        text
        for text in LLVMLITE.optimiser(machine).run(texts)
        if any(a in text for a in arithmetic)
    ]
    assert len(packed) >= len(programs) / 5


def test_the_lanes_are_alike_but_for_one_detail(monkeypatch):
    def lone_extensions(programs):
        counts = (Counter(op.kind for op in program.ops) for program in programs)
        return sum(count[arith.EXTSI] % 2 or count[arith.EXTUI] % 2 for count in counts)

    monkeypatch.setattr(ratios, "CHAIN_LANES", {2: 1})
    monkeypatch.setattr(ratios, "STEP_AFTER_ROWS", 0)
    monkeypatch.setattr(ratios, "ODD_LANE", 0)
    assert not lone_extensions(draw(30))
    monkeypatch.setattr(ratios, "ODD_LANE", 1)
    assert lone_extensions(draw(30)) >= 3


def test_rows_keep_to_the_options():
    for program in draw(20, "addi,xori,ext?i,vector.extract", types=["i8,i32"], max_ops=12):
        assert program.size <= 12
        assert {str(value.type.element) for value in program.values()} <= {"i8", "i32", "index"}
    assert all(program.size <= ratios.MAX_OPS for program in draw(10, "tosa.add"))
