from random import Random

import pytest
from hypothesis import Phase, find, given, settings

from difftest.generate.strategies import cases, programs, types
from difftest.ir.ops import arith
from difftest.ir.reader import read_program
from difftest.ir.verify import check_type, verify
from difftest.reference.evaluate import evaluate

PINNED = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def smallest(strategy, condition):
    quick = settings(PINNED, max_examples=300, phases=[Phase.generate, Phase.shrink])
    return find(strategy, condition, settings=quick, random=Random(1))


@PINNED
@given(types(types=["i4", "f16"], shapes=["vector"]))
def test_types(type_):
    check_type(type_)
    assert type_.container == "vector"
    assert str(type_.element) in ("i4", "f16")


@PINNED
@given(programs(max_ops=4))
def test_programs(program):
    verify(program)
    assert program.size <= 4


@PINNED
@given(cases(ops=["arith"], shapes=["vector-1d", "scalar"]))
def test_cases(case):
    assert case.sets
    assert not any(evaluate(case.program, group).undefined for group in case.inputs)


def test_the_simplest_program_is_one_scalar_op():
    program = smallest(programs(), bool)
    assert program.size == 1
    assert all(value.type.is_scalar for value in program.values())


def test_a_search_for_one_op_ends_with_only_that_op():
    program = smallest(programs(), lambda p: any(op.kind is arith.TRUNCI for op in p.ops))
    assert program.size == 1


@pytest.mark.parametrize("strategy", [programs, cases])
def test_a_failing_test_prints_the_program(strategy):
    seen = []

    @settings(PINNED, phases=[Phase.generate])
    @given(strategy())
    def fails(drawn):
        seen.append(getattr(drawn, "program", drawn))
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as raised:
        fails()
    _, text, _ = "\n".join(raised.value.__notes__).split('"""')
    assert read_program(text) == seen[-1]


def test_a_test_gets_mostly_distinct_programs():
    seen = []
    PINNED(given(programs())(lambda program: seen.append(program)))()
    assert len(set(seen)) >= 0.8 * len(seen) >= 80
