"""The ways to lower what the drawn passes leave. Each differs from the default in one pass."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from difftest_backends.mlir.explore.conditions import SYMBOLIC_SIZES, Condition
from difftest_backends.mlir.lowering import Lowering
from difftest_backends.mlir.pipeline import BUFFERIZE, Pass, options_of, parse_passes, with_options

DEFAULT, IN_PLACE = "default", "in-place"
REFERENCE = "reference"
"""The reference alone judges the passes' output. What it cannot read goes the default way."""


class Path(NamedTuple):
    on: str
    """A pattern for the start of the name of an op that it lowers differently."""
    name: str
    """Of the pass that differs."""
    options: Mapping[str, str] = MappingProxyType({})
    replaces: str = ""
    """A pattern for the passes that it stands in for, if it is not in the default lowering."""
    needs: tuple[Condition, ...] = ()

    def applied(self, lowering: Sequence[Pass]) -> Lowering:
        if not self.replaces:
            return tuple(
                self._changed(each) if each.name == self.name else each for each in lowering
            )
        gone = [at for at, each in enumerate(lowering) if re.fullmatch(self.replaces, each.name)]
        kept = [each for at, each in enumerate(lowering) if at not in gone]
        return (*kept[: gone[0]], *parse_passes(self.name), *kept[gone[0] :])

    def _changed(self, each: Pass) -> Pass:
        given = {name: value or "true" for name, value in options_of(each).items()}
        return with_options(each, {**given, **self.options})


_LOOPS = "convert-linalg-to-loops"
PATHS = {
    IN_PLACE: Path("tensor|linalg|tosa", BUFFERIZE, {"copy-before-write": ""}),
    "affine-loops": Path(
        "linalg|tosa", "convert-linalg-to-affine-loops", replaces=_LOOPS, needs=(SYMBOLIC_SIZES,)
    ),
    "parallel-loops": Path("linalg|tosa", "convert-linalg-to-parallel-loops", replaces=_LOOPS),
    "unrolled-transfers": Path("vector.transfer", "convert-vector-to-scf", {"full-unroll": "true"}),
    "inner-reductions": Path(
        "vector.multi_reduction",
        "lower-vector-multi-reduction",
        {"lowering-strategy": "inner-reduction"},
    ),
    "shuffles": Path(
        "vector.transpose", "convert-vector-to-llvm", {"vector-transpose-lowering": "shuffle1d"}
    ),
    "one-step": Path(
        "",
        "convert-to-llvm",
        replaces="finalize-memref-to-llvm|convert-(math|arith|index|cf|func|ub)-to-llvm",
    ),
}
