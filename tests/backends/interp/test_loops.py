"""Loops and branches in a kernel of one work item: buffer 0 in, 1 out, each of four words."""

import numpy as np
import pytest

from difftest.engine.backend import Fault, Job
from difftest.engine.layout import Arena
from difftest.ir import limits
from difftest.ir.builder import Builder
from difftest.ir.case import Group
from difftest.ir.module import Buffer, Kernel, Layout, Module
from difftest.ir.ops import arith, kernel, scf
from difftest.ir.types import I32, Type
from difftest.ir.verify import verify
from difftest_backends.interp import InterpBackend, control

WORD, WORDS = Type(I32), Layout(32, 32)
INPUTS = Group(2, (np.array([[4, 1, 2, 3], [0, 40, 5, 0]], np.uint64),))


@pytest.fixture
def build():
    return Builder()


def run(build, items=1, host=WORDS, view=WORDS):
    """The output's cells, or the fault's kind, message and input set."""
    buffers = (
        Buffer("input", WORDS, WORDS, 4, 16),
        Buffer("output", host, view, 4, host.nbytes(4)),
    )
    module = Module((), buffers, (Kernel(items, tuple(build.ops)),))
    verify(module)
    launch = Arena(module, (), INPUTS, INPUTS, seed=0).launch
    (outcome,) = InterpBackend().run([Job(module, {}, [launch])])
    if isinstance(outcome, Fault):
        return outcome.kind, outcome.message, outcome.where[1]
    start = launch.offsets[1]
    cells = outcome.outputs[0][:, start : start + launch.lengths[1]]
    return cells.copy().view(f"<u{view.slot // 8}").tolist()


def word(build, value):
    return build.constant(value, WORD) if isinstance(value, int) else value


def loop(build, lower, upper, body, step=1):
    bounds = [word(build, bound) for bound in (lower, upper, step)]
    build.multiple(scf.FOR, *bounds, regions=(build.region([WORD], lambda i: body(i) or ()),))


def fill(build, value):
    loop(build, 0, 4, lambda i: build.store(word(build, value), 1, i))


def when(build, condition, then, otherwise):
    regions = tuple(build.region((), lambda part=part: [part()]) for part in (then, otherwise))
    return build.op(scf.IF, condition, regions=regions)


def test_each_input_set_takes_its_own_number_of_turns(build):
    fill(build, 9)
    loop(build, 0, build.load(0, 0, WORD), lambda i: build.store(i, 1, i))
    assert run(build) == [[0, 1, 2, 3], [9, 9, 9, 9]]


def test_an_element_that_no_turn_writes_is_reported(build):
    loop(build, 0, build.load(0, 0, WORD), lambda i: build.store(i, 1, i))
    assert run(build) == ("mismatch", "output 0 depends on poison or on memory never written", 1)


def test_a_turn_sees_what_the_turn_before_stored(build):
    fill(build, 1)

    def double_the_last(i):
        build.store(build.muli(build.load(1, build.subi(i, 1), WORD), 2), 1, i)

    loop(build, 1, 4, double_the_last)
    assert run(build) == [[1, 2, 4, 8]] * 2


def test_the_last_turn_to_store_an_element_wins(build):
    loop(build, 0, 3, lambda i: loop(build, i, 4, lambda j: build.store(i, 1, build.subi(j, i))))
    assert run(build) == [[2, 2, 1, 0]] * 2


def test_turns_that_share_a_byte_keep_their_order(build):
    """Turns 1 and 2 share byte 1, although they are not a pair of packed neighbours."""
    byte = WORD.with_bits(8)
    loop(build, 0, 2, lambda i: build.store(build.constant(0, byte), 1, i))

    def append_digit(i):
        at = build.shrui(build.addi(i, 1), 1)
        shifted = build.muli(build.load(1, at, byte), 10)
        build.store(build.addi(shifted, build.resize(build.addi(i, 1), 8)), 1, at)

    loop(build, 0, 3, append_digit)
    assert run(build, host=Layout(4, 4), view=Layout(8, 8)) == [[1, 23]] * 2


def test_one_turn_too_many_is_out_of_bounds(build):
    loop(build, 0, 5, lambda i: build.store(i, 1, i))
    assert run(build) == ("mismatch", "an access out of bounds of buffer 1", 0)


@pytest.mark.parametrize(
    ("risky", "at", "safe", "values", "fault"),
    [
        (lambda b, x: b.load(0, x, WORD), 1, "ult", [1, 7], "an access out of bounds of buffer 0"),
        (lambda b, x: b.binary(arith.DIVUI, x, x), 0, "uge", [1, 7], "a division by zero"),
    ],
)
def test_only_the_sets_that_take_a_branch_are_checked(risky, at, safe, values, fault):
    def outcome(predicate):
        build = Builder()
        x = build.load(0, at, WORD)
        condition = build.cmpi(predicate, x, 4)
        fill(build, when(build, condition, lambda: risky(build, x), lambda: word(build, 7)))
        return run(build)

    assert outcome(safe) == [[value] * 4 for value in values]
    assert outcome({"ult": "uge", "uge": "ult"}[safe]) == ("mismatch", fault, 1)


def test_a_branch_on_poison(build):
    shifted = build.shli(word(build, 1), build.load(0, 1, WORD))
    fill(build, when(build, build.cmpi("eq", shifted, 2), lambda: shifted, lambda: shifted))
    assert run(build) == ("mismatch", "a condition is poison", 1)


def test_work_items_race_in_their_loops(build):
    item = build.op(kernel.ID)
    loop(build, item, 4, lambda i: build.store(item, 1, i))
    assert run(build, items=2) == ("mismatch", "work items race on a cell of buffer 1", 0)


@pytest.mark.parametrize(
    ("bounds", "kind", "message"),
    [
        ((0, 4, 0), "mismatch", "a loop's step is not positive"),
        ((2**31 - 3, 2**31 - 1, 3), "mismatch", "a loop's counter overflows"),
        ((0, 2**30, 1), "timeout", f"the kernels' loops are over the limit of {control.MAX_STEPS}"),
    ],
)
def test_a_for_loop_that_would_not_end_is_not_started(build, bounds, kind, message):
    loop(build, *bounds[:2], lambda i: build.store(i, 1, 0), bounds[2])
    assert run(build)[0] == kind
    assert run(build)[1].startswith(message)


def test_a_while_loop_that_does_not_end(build, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 50)
    test = build.region([WORD], lambda x: [build.cmpi("ne", x, 1), x])
    halve = build.region([WORD], lambda x: [build.shrui(x, 1)])
    fill(build, build.op(scf.WHILE, build.load(0, 0, WORD), regions=(test, halve)))
    assert run(build) == ("timeout", "a loop is over the limit of 50 turns", 1)
