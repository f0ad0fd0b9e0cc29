import numpy as np
import pytest

from difftest import Group, read_program
from difftest.ir.builder import Builder
from difftest.ir.ops.vector import COMBINERS
from difftest.ir.program import walk
from difftest.ir.types import INDEX, Type
from difftest.passes.lower import Lowering
from difftest.passes.lower_control import floor_divide
from difftest.passes.pipelines import schedule
from difftest.reference.evaluate import evaluate


def results(program, *columns):
    values = tuple(np.array(column, np.int64).astype(np.uint64) for column in columns)
    evaluation = evaluate(program, Group(len(values[0]), values))
    assert not evaluation.undefined
    return evaluation.results.values[0].astype(np.int64).tolist()


def lowered(program, *passes):
    return Lowering(program).through(schedule([*passes, "lower-control"], then=()))


@pytest.mark.parametrize("divisor", [1, 2, 3, 7, 641, 2**30, 2**30 + 1, 2**31 - 1])
def test_division_by_a_multiplication_is_exact(divisor):
    multiples = (0, divisor, -divisor, (2**63 - 2) // divisor * divisor)
    numbers = [-(2**63), 2**63 - 1, *(n + d for n in multiples for d in (-1, 0, 1))]
    build = Builder([Type(INDEX)])
    program = build.program([floor_divide(build, *build.arguments, divisor)])
    assert results(program, numbers) == [number // divisor for number in numbers]


def test_a_switch_of_many_cases_nests_shallowly():
    cases = "".join(
        f"case {n * n - 9} {{ %x = arith.constant {n} : i8 scf.yield %x : i8 }}\n"
        for n in range(40)
    )
    program = lowered(
        read_program(f"""func.func @main(%i: index, %other: i8) -> i8 {{
          %r = scf.index_switch %i -> i8 {cases} default {{ scf.yield %other : i8 }}
          return %r : i8 }}""")
    )

    def depth(ops):
        return max((1 + depth(region.ops) for op in ops for region in op.regions), default=0)

    assert depth(program.ops) == 6
    indices = [*(n * n - 9 for n in range(40)), 1, 2**32 - 9]
    assert results(program, indices, [99] * 42) == [*range(40), 99, 99]


@pytest.mark.parametrize("kind", COMBINERS)
def test_a_lane_that_is_off_leaves_a_reduction_as_it_is(kind):
    program = read_program(f"""func.func @main(%v: vector<2xi3>, %n: index) -> i3 {{
      %mask = vector.create_mask %n : vector<2xi1>
      %r = vector.mask %mask {{ vector.reduction <{kind}>, %v : vector<2xi3> into i3 }}
          : vector<2xi1> -> i3
      return %r : i3 }}""")
    for form in (program, lowered(program)):
        assert results(form, [[x, 5] for x in range(8)], [1] * 8) == [*range(8)]


def test_no_pass_takes_a_masked_op_for_a_plain_one():
    program = read_program("""func.func @main(%v: vector<2xi8>, %mask: vector<2xi1>) -> i8 {
      %all = vector.reduction <add>, %v : vector<2xi8> into i8
      %some = vector.mask %mask { vector.reduction <add>, %v : vector<2xi8> into i8 }
          : vector<2xi1> -> i8
      %r = arith.subi %all, %some : i8
      return %r : i8 }""")
    assert results(lowered(program, "cse", "fold"), [[3, 4]], [[1, 0]]) == [4]


def test_a_size_from_a_map_in_a_callee_is_computed_as_the_host_can():
    program = read_program("""
    func.func private @tiles(%n: index) -> index {
      %r = affine.apply affine_map<()[s0] -> (s0 ceildiv 3)>()[%n]
      return %r : index }
    func.func @main(%n: index, %x: i8) -> tensor<?xi8> {
      %size = call @tiles(%n) : (index) -> index
      %r = tensor.splat %x[%size] : tensor<?xi8>
      return %r : tensor<?xi8> }""")
    plain = lowered(program)
    assert not any(op.kind.structured for op in walk(plain.ops))
    assert results(plain, [7], [5]) == results(program, [7], [5]) == [[5, 5, 5]]
