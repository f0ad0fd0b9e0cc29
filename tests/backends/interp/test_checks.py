"""What the interpreter reports, on modules of one kernel: buffer 0 in, 1 out, 2 temporary."""

import numpy as np
import pytest

from difftest.engine.backend import Fault, Job
from difftest.engine.layout import Arena
from difftest.ir.builder import Builder
from difftest.ir.case import Group
from difftest.ir.module import Buffer, Kernel, Layout, Module
from difftest.ir.ops import arith, kernel
from difftest.ir.types import I32, Type, vector
from difftest.ir.verify import verify
from difftest_backends.interp import InterpBackend

WORD, WORDS = Type(I32), Layout(32, 32)
INPUTS = Group(2, (np.array([[1, 1], [0, 40]], np.uint64),))
UNWRITTEN = "output 0 depends on poison or on memory never written"


@pytest.fixture
def build():
    return Builder()


@pytest.fixture
def item(build):
    return build.op(kernel.ID)


def run(build):
    """The output of two work items, or the fault's message and input set."""
    buffers = tuple(Buffer(role, WORDS, WORDS, 2, 8) for role in ("input", "output", "temporary"))
    module = Module((), buffers, (Kernel(2, tuple(build.ops)),))
    verify(module)
    launch = Arena(module, (), INPUTS, INPUTS, seed=0).launch
    before = launch.memory.copy()
    (outcome,) = InterpBackend().run([Job(module, {}, [launch])])
    assert np.array_equal(launch.memory, before)
    if isinstance(outcome, Fault):
        return outcome.message, outcome.where[1]
    start = launch.offsets[1]
    return outcome.outputs[0][:, start : start + 8].copy().view("<u4").tolist()


def atomic(build, kind, value, address):
    build.multiple(kind, value, build.like(address, value), buffer=1)


def test_a_right_kernel_gives_its_values(build, item):
    build.store(build.subi(build.load(0, item, WORD), 1), 1, item)
    assert run(build) == [[0, 0], [2**32 - 1, 39]]


@pytest.mark.parametrize("offset", [1, -1])
def test_a_store_out_of_bounds(build, item, offset):
    build.store(item, 1, build.addi(item, offset))
    assert run(build) == ("an access out of bounds of buffer 1", 0)


def test_a_load_out_of_bounds_names_the_input_set(build, item):
    build.store(build.load(0, build.load(0, item, WORD), WORD), 1, item)
    assert run(build) == ("an access out of bounds of buffer 0", 1)


def test_a_vector_that_ends_out_of_bounds(build):
    build.load(0, 1, vector([2], I32))
    assert run(build) == ("an access out of bounds of buffer 0", 0)


def test_a_lane_out_of_bounds(build, item):
    build.extract_lane(build.load(0, 0, vector([2], I32)), build.load(0, item, WORD))
    assert run(build) == ("a lane number is out of bounds", 1)


def test_two_stores_race(build, item):
    build.store(item, 1, 0)
    assert run(build) == ("work items race on a cell of buffer 1", 0)


def test_a_load_races_with_another_items_store(build, item):
    build.store(item, 2, item)
    build.store(build.load(2, build.xori(item, 1), WORD), 1, item)
    assert run(build) == ("work items race on a cell of buffer 2", 0)


def test_an_item_may_read_its_own_store(build, item):
    build.store(item, 2, item)
    build.store(build.load(2, item, WORD), 1, item)
    assert run(build) == [[0, 1], [0, 1]]


def test_an_atomic_races_with_a_plain_store(build, item):
    build.store(item, 1, item)
    atomic(build, kernel.ATOMIC_OR, item, 0)
    assert run(build) == ("work items race on a cell of buffer 1", 0)


@pytest.mark.parametrize(
    ("cleared", "bits", "outcome"),
    [
        (0xFFFF, 0x0012, [[0x120012] * 2] * 2),
        (0x1FFFF, 0x0012, ("the atomics of work items race on a bit of buffer 1", 0)),
        (0xFFFF, 0x10012, ("the atomics of work items race on a bit of buffer 1", 0)),
        (0x00FF, 0x0012, (UNWRITTEN, 0)),
    ],
)
def test_each_item_must_clear_and_set_just_its_own_half_word(build, item, cleared, bits, outcome):
    shift = build.muli(item, 16)
    mask, value = (build.shli(build.constant(n, WORD), shift) for n in (cleared, bits))
    for word in (0, 1):
        atomic(build, kernel.ATOMIC_AND, build.xori(mask, -1), word)
        atomic(build, kernel.ATOMIC_OR, value, word)
    assert run(build) == outcome


def test_an_output_never_written(build, item):
    build.store(item, 2, item)
    assert run(build) == (UNWRITTEN, 0)


@pytest.mark.parametrize(
    ("kind", "operand", "outcome"),
    [
        (arith.ANDI, 0, [[0, 0]] * 2),
        (arith.ORI, -1, [[2**32 - 1] * 2] * 2),
        (arith.ANDI, 256, (UNWRITTEN, 0)),
        (arith.ADDI, 0, (UNWRITTEN, 0)),
    ],
)
def test_unwritten_memory_is_followed_bit_by_bit(build, item, kind, operand, outcome):
    build.store(build.binary(kind, build.load(2, item, WORD), operand), 1, item)
    assert run(build) == outcome


def test_an_address_from_unwritten_memory(build, item):
    build.load(0, build.andi(build.load(2, item, WORD), 1), WORD)
    assert run(build) == ("an address in buffer 0 is poison", 0)


def test_a_shift_too_far_is_poison(build, item):
    build.store(build.shli(item, build.load(0, item, WORD)), 1, item)
    assert run(build) == (UNWRITTEN, 1)


def test_a_select_drops_poison(build, item):
    amount = build.load(0, item, WORD)
    build.store(build.select(build.cmpi("ult", amount, 32), build.shli(item, amount), 9), 1, item)
    assert run(build) == [[0, 2], [0, 9]]


def test_a_broken_flag_is_poison(build, item):
    less = build.op(arith.SUBI, build.load(0, item, WORD), build.like(1, item), flags=("nuw",))
    build.store(less, 1, item)
    assert run(build) == (UNWRITTEN, 1)


def test_a_division_by_zero_stops_at_once(build, item):
    build.binary(arith.REMUI, item, build.load(0, item, WORD))
    assert run(build) == ("a division by zero", 1)


def test_a_division_that_overflows(build):
    build.binary(arith.DIVSI, build.constant(2**31, WORD), -1)
    assert run(build) == ("a division overflows", 0)
