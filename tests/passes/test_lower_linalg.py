"""Each op's meaning against our lowering of it, and against MLIR's."""

import pytest

from difftest.corpus.casefile import format_case
from difftest.generate import nests
from difftest.generate.builder import ProgramBuilder
from difftest.generate.choices import SeededChoices
from difftest.generate.coverage_points import new_subject
from difftest.generate.inputs import search_inputs
from difftest.generate.type_picker import Rejected, TypePicker
from difftest.ir.case import Case
from difftest.ir.subset import EVERYTHING, Subset
from tests.plugins.bench import bench

__all__ = ["bench"]

WHOLE_BYTES = Subset(EVERYTHING.ops, frozenset(("i8", "i16", "i32", "index")))
"""MLIR's plain lowering transfers no others."""


def drops_cast(op):
    """MLIR 22 sign-extends the inputs of this op, whatever its `cast` says."""
    return op.kind.name == "linalg.batch_reduce_matmul" and op.attr("cast") == "cast_unsigned"


def example(production, choose):
    for _ in range(50):
        build = ProgramBuilder(TypePicker(WHOLE_BYTES, choose), choose, 30, structured=True)
        try:
            program = build.finish(production.results(build, new_subject(build, production)))
        except Rejected:
            continue
        groups = search_inputs(program, 0, 4).groups
        if groups and not any(map(drops_cast, program.ops)):
            return Case(program, (groups[0].take(list(range(groups[0].sets))[-3:]),))
    raise AssertionError(f"{production} gives no defined program")


@pytest.mark.needs("mlir")
def test_every_production_is_right_in_interp_and_in_mlir(bench):
    choose = SeededChoices(1)
    texts = [format_case(example(production, choose)) for production in nests.PRODUCTIONS]
    path = bench.write("cases.mlir", "// -----\n".join(texts))
    outcome = bench.json("replay -j 1 -b interp -b mlir:plain -p packed -p vector", path)
    assert outcome.status == 0, outcome.out
    *ours, theirs = [cell["ok"] for cell in outcome.json["cells"]]
    assert ours == [len(texts)] * 2
    assert theirs >= len(texts) - 1  # It lowers only some contractions.
