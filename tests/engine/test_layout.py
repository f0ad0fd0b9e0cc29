import numpy as np
import pytest

from difftest.engine.layout import GUARD_BYTES, Arena, LayoutError, judge_results, pack, unpack
from difftest.ir.case import Group
from difftest.ir.reader import read_program
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import find_pipeline

COPY = read_program("func.func @f(%a: vector<5xi2>) -> vector<5xi2> { return %a : vector<5xi2> }")
VALUES = Group(2, (np.array([[1, 2, 3, 0, 1], [3, 3, 0, 0, 2]], np.uint64),))


def lowered(pipeline):
    return Lowering(COPY).through(find_pipeline(pipeline).passes)


def arena(pipeline="packed", seed=0):
    return Arena(lowered(pipeline), (), VALUES, VALUES, seed)


def judge_flipped(pipeline, buffer, byte, bits):
    laid_out = arena(pipeline)
    after = laid_out.wanted.copy()
    after[1, laid_out.launch.offsets[buffer] + byte] ^= bits
    return laid_out.judge(after, group=3)


@pytest.mark.parametrize(
    ("slot", "elements", "data"),
    [
        (1, [1, 0, 1, 1, 0, 0, 0, 0, 1], "0d01"),
        (2, [1, 2, 3, 0, 1], "3901"),
        (4, [1, 10, 15], "a10f"),
        (16, [0x1234, 1], "34120100"),
        (64, [2**63 + 1], "0100000000000080"),
    ],
)
def test_element_0_is_in_the_lowest_bits(slot, elements, data):
    (row,) = pack(np.array([elements], np.uint64), slot)
    assert row.tobytes().hex() == data
    assert unpack(row, slot, len(elements)).tolist() == elements


@pytest.mark.parametrize(
    ("pipeline", "length"), [("bytes", 5), ("packed", 2), ("i32", 8), ("packed-i32", 4)]
)
def test_buffers_are_aligned_with_guards_on_both_sides(pipeline, length):
    memory, offsets, lengths, *_ = arena(pipeline).launch
    assert lengths == (length, length)
    starts, ends = (*offsets, memory.shape[1]), (0, *(offset + length for offset in offsets))
    for start, end in zip(starts, ends, strict=True):
        assert start % 16 == 0
        assert start - end >= GUARD_BYTES


def test_padding_and_outputs_are_junk_that_the_seed_decides():
    memories = [arena(seed=seed).launch.memory for seed in range(8)]
    source, output = arena().launch.offsets
    assert {(memory[0, source], memory[0, source + 1] & 3) for memory in memories} == {(0x39, 1)}
    for byte in (source + 1, source + 2, output):
        assert len({memory[0, byte] for memory in memories}) > 4
    assert np.array_equal(arena(seed=5).launch.memory, memories[5])


def test_a_wrong_element_is_shown():
    verdict = judge_flipped("packed", 1, 1, 0b01)
    assert (verdict.kind, verdict.where) == ("mismatch", (3, 1))
    assert verdict.observed.values[0].tolist() == [[3, 3, 0, 0, 3]]


@pytest.mark.parametrize(
    ("pipeline", "buffer", "byte", "bits", "message"),
    [
        ("packed", 1, 1, 0b100, ""),
        ("packed-i32", 1, 3, 0xFF, ""),
        ("packed", 1, 2, 1, "a write outside output 0"),
        ("packed-i32", 1, 4, 1, "a write outside output 0"),
        ("packed", 0, -1, 1, "a write outside input 0"),
        ("packed", 0, 1, 0x80, "a write to input 0, which is read-only"),
        ("bytes", 1, 0, 0b100, "the elements of output 0 are not zero-extended"),
    ],
)
def test_only_an_outputs_padding_may_change(pipeline, buffer, byte, bits, message):
    verdict = judge_flipped(pipeline, buffer, byte, bits)
    assert (verdict.failed, verdict.message) == (bool(message), message)


def test_a_size_rounded_down_is_caught():
    module = lowered("packed")
    short = module._replace(buffers=(module.buffers[0], module.buffers[1]._replace(nbytes=1)))
    with pytest.raises(LayoutError, match="output 0 has 1 bytes for 5 elements"):
        Arena(short, (), VALUES, VALUES, 0)


def test_values_are_judged_set_by_set():
    assert not judge_results([VALUES], [VALUES]).failed
    assert judge_results([VALUES, VALUES.take([0, 0])], [VALUES, VALUES]).where == (1, 1)
