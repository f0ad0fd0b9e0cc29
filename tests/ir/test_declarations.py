"""Each op's traits are true of it. A new op joins these tests through every_op.mlir."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from difftest.ir.ops import LANGUAGE
from difftest.ir.ops.kind import KINDS
from difftest.ir.ops.positions import static_sources
from difftest.ir.reader import read_program
from difftest.ir.types import I1, INDEX
from difftest.ir.verify import infer_types
from difftest.reference.evaluate import apply
from difftest.reference.values import MEANINGS, Sample

MAIN_TRAITS = (
    *("computes_index", "by_position", "gathers", "allocates", "views", "masks"),
    *("constant", "uninitialised", "reads_size", "elementwise", "looks_up"),
    *("reshapes", "regroups_bits", "moves", "reduces", "layer", "loops", "branches"),
    *("nest", "reads_point", "transfers", "generates"),
)
REFINEMENTS = {
    "elementwise": ("same_type", "casts", "compares", "selects", "broadcasts", "commutative"),
    "moves": ("extracts", "inserts", "repeats", "joins"),
}


@cache
def examples():
    return read_program((Path(__file__).parents[1] / "data/every_op.mlir").read_text()).ops


def types(values):
    return tuple(value.type for value in values)


@pytest.mark.parametrize("kind", LANGUAGE.values(), ids=str)
def test_an_op_has_one_main_trait_and_a_meaning(kind):
    is_call = kind.isolated and not (kind.loops or kind.branches)
    traits = [getattr(kind, trait) for trait in MAIN_TRAITS]
    assert sum(map(bool, [*traits, is_call, kind.accesses_memory])) == 1
    assert kind in MEANINGS


def test_a_finer_trait_comes_with_its_main_one():
    for kind in KINDS.values():
        for main, finer in REFINEMENTS.items():
            assert getattr(kind, main) or not any(getattr(kind, each) for each in finer), kind
        assert (kind.accesses_memory and kind.in_kernels) == ("buffer" in kind.attributes), kind


def test_the_traits_agree_with_the_signatures():
    for op in examples():
        kind = op.kind
        assert len(op.results) == kind.results, kind
        assert not kind.same_type or set(types(op.operands)) == {op.type}, kind
        assert not kind.compares or op.type.element == I1, kind
        assert not (kind.moves or kind.reshapes) or op.type.bits == op.operands[0].type.bits, kind


def test_every_choice_of_attributes_is_valid():
    with_choices = [op for op in examples() if op.kind.choices]
    assert with_choices
    for op in with_choices:
        choices = list(op.kind.choices(op.operands[0].type))
        assert dict(op.attrs) in choices
        for named in choices:
            assert infer_types(op.kind, types(op.operands), None, op.with_attrs(**named).attrs)


def test_rebuilding_an_op_at_its_own_types_keeps_them():
    for op in examples():
        if op.type.is_static and all(type_.is_static for type_ in types(op.operands)):
            rebuilt, wanted = op.kind.rebuild(op, op.type)
            results = infer_types(op.kind, types(op.operands), wanted, rebuilt.attrs)
            assert results == types(op.results), op.kind


def test_position_maps_agree_with_the_reference():
    """Each element is numbered, so the reference shows where each one goes."""
    fixed = [
        op
        for op in examples()
        if op.kind.moves
        and all(type_.is_static and type_.element != INDEX for type_ in types(op.operands))
    ]
    assert len({op.kind for op in fixed}) >= 10
    for op in fixed:
        numbered = [
            Sample.clean(
                (1000 * at + np.arange(type_.count, dtype=np.uint64)).reshape(1, *type_.shape)
            )
            for at, type_ in enumerate(types(op.operands))
        ]
        for number, result in enumerate(apply(op, numbered, 1)[0]):
            mapped = np.array([1000 * operand + at for operand, at in static_sources(op, number)])
            assert ((mapped == result.bits.ravel()) | result.poison.ravel()).all(), op.kind
