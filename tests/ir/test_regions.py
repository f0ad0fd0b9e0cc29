import numpy as np
import pytest

from difftest import Group, Pass, UserError, format_program, read_program, rewrite
from difftest.ir.edit import assemble
from difftest.ir.syntax.affine import read_map
from difftest.ir.syntax.tokens import tokenize
from difftest.ir.verify import VerifyError, verify
from difftest.passes.lower import Lowering
from difftest.passes.rewrite import UnsupportedError
from difftest.reference.evaluate import evaluate
from difftest.reference.scope import step_limit

SUM_OF_ODD = """
func.func @main(%n: i8, %step: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %sum = scf.for %i = %zero to %n step %step iter_args(%acc = %zero) -> i8 : i8 {
    %odd = arith.trunci %i : i8 to i1
    %unused = arith.muli %i, %i : i8
    %next = scf.if %odd -> i8 {
      %added = arith.addi %acc, %i : i8
      scf.yield %added : i8
    } else {
      scf.yield %acc : i8
    }
    scf.yield %next : i8
  }
  return %sum : i8
}
"""

COUNT_DOWN = """
func.func @main(%x: i16) -> i16 {
  %zero = arith.constant 0 : i16
  %one = arith.constant 1 : i16
  %r:2 = "scf.while"(%x, %zero) ({
  ^bb0(%left: i16, %turns: i16):
    %more = arith.cmpi ne, %left, %zero : i16
    "scf.condition"(%more, %left, %turns) : (i1, i16, i16) -> ()
  }, {
  ^bb0(%left: i16, %turns: i16):
    %half = arith.shrsi %left, %one : i16
    %next = arith.addi %turns, %one : i16
    "scf.yield"(%half, %next) : (i16, i16) -> ()
  }) : (i16, i16) -> (i16, i16)
  return %r#1 : i16
}
"""


def results(text, *columns):
    group = Group(len(columns[0]), tuple(np.array(column, np.uint64) for column in columns))
    evaluation = evaluate(read_program(text), group)
    values = evaluation.results.values[0].tolist()
    return [
        evaluation.undefined[n].cause if n in evaluation.undefined else v
        for n, v in enumerate(values)
    ]


@pytest.mark.parametrize("text", [SUM_OF_ODD, COUNT_DOWN])
def test_regions_print_as_they_read(text):
    program = read_program(text)
    assert read_program(format_program(program)) == program


def test_each_input_set_takes_its_own_way():
    assert results(SUM_OF_ODD, [0, 6, 200, 10, 5, 127], [1, 1, 1, 3, 0, 100]) == [
        *(0, 9, 0, 12),
        "the step is not positive",
        "the counter overflows",
    ]


def test_a_loop_that_never_ends_is_dropped():
    stuck = COUNT_DOWN.replace("arith.addi %turns", "arith.xori %turns")
    assert results(stuck, [0, 5, 2**15]) == [0, 1, "the loop never ends"]


def test_a_long_loop_is_dropped():
    with step_limit(100):
        assert results(COUNT_DOWN, [0, 5, 2**15]) == [0, 3, "it is over the limit of 100 steps"]


def test_edits_reach_into_regions():
    program = read_program(SUM_OF_ODD)
    assert (program.size, assemble(*program).size) == (5, 4)

    def commute(op, build):
        return (
            build.addi(build.ori(op.operands[1], 0), op.operands[0])
            if "addi" in op.kind.name
            else None
        )

    changed = rewrite(program, commute)
    verify(changed, program)
    assert changed.size == 6
    assert results(format_program(changed), [6], [1]) == [9]


def test_a_value_does_not_outlive_its_region():
    with pytest.raises(UserError, match="'%next' is not defined"):
        read_program(SUM_OF_ODD.replace("return %sum", "return %next"))
    program = read_program(SUM_OF_ODD)
    with pytest.raises(VerifyError, match="not defined"):
        verify(program._replace(results=program.ops[1].regions[0].results))


def test_a_pass_opts_in_to_regions():
    lowering = Lowering(read_program(SUM_OF_ODD))
    assert lowering.through([Pass("new", lambda ir: ir, accepts=("regions",))]) is lowering.program
    with pytest.raises(UnsupportedError, match="the pass old does not take loops"):
        lowering.through([Pass("old", lambda ir: ir)])


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("(i, j)[n] -> (2 * (i + n) - j)", "(d0, d1)[s0] -> ((d0 + s0) * 2 + d1 * -1)"),
        (
            "(i) -> (-i floordiv 2, i + (i + 1) mod 3)",
            "(d0) -> (d0 * -1 floordiv 2, d0 + (d0 + 1) mod 3)",
        ),
    ],
)
def test_affine_maps(written, printed):
    read = read_map(tokenize(f"affine_map<{written}>", "", 1))
    assert str(read) == f"affine_map<{printed}>"
    assert read_map(tokenize(str(read), "", 1)) == read
