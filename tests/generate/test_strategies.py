from random import Random

from hypothesis import find, given, settings

from difftest.generate.strategies import cases, programs, types
from difftest.ir.verify import check_type, verify
from difftest.reference.evaluate import evaluate

PINNED = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def smallest(strategy, condition):
    return find(strategy, condition, settings=settings(PINNED, max_examples=300), random=Random(1))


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


def test_a_program_shrinks_to_little_more_than_the_op_at_fault():
    def has_shift(program):
        return any(op.kind.name == "arith.shrsi" and op.type.count > 2 for op in program.ops)

    assert smallest(programs(ops=["sh*i", "addi", "trunci", "select"]), has_shift).size <= 2
