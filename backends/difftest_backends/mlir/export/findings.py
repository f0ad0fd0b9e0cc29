"""What came of running a reproducer's final script."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from difftest.engine.verdict import Verdict
from difftest.ir.case import Group
from difftest.kit.account import mlir_construct
from difftest.kit.reproducer import FAULTY, Control, Reproducer, Shown
from difftest_backends.mlir.export.recipe import Recipe
from difftest_backends.mlir.export.transforms import transforms_in
from difftest_backends.mlir.packed import Packed
from difftest_backends.mlir.pipeline import Pass, files_of

WHOLE = "run.mlir"
POISON_TAKEN = "poison taken as: "
_MOST_NAMED_PASSES = 3
_DIALECT = re.compile(r"\b(affine|arith|linalg|math|memref|scf|tensor|tosa|vector)\b")


class ByHand(NamedTuple):
    """The shortest way to run the output that shows what the script does."""

    text: str
    """The function with its caller."""
    lowering: Sequence[str]
    """The commands that take that to the LLVM dialect."""
    runner_flag: str
    varies: bool = False
    """Whether it gives other wrong values than the script did."""


@dataclass(frozen=True)
class Findings:
    recipe: Recipe
    script: Reproducer
    shown: Shown
    verdict: Verdict
    given: Group
    wanted: Group
    left: str
    """The op that a conversion leaves unconverted, if that is the fault."""
    by_hand: ByHand | None
    uncut: Recipe
    """Before ops were cut from its function, so that it still computes `wanted`."""
    main: str
    """A caller of that with the values `given`. Empty if earlier passes changed its signature."""
    control: Control | None
    lowering: Sequence[Pass]
    by_folder: bool
    """Whether an op's folder is at fault, so that every lowering is wrong too."""

    @property
    def runs(self) -> bool:
        return "main.mlir" in self.script.files

    @property
    def hidden(self) -> bool:
        """Whether the output is undefined, and yet a run of it gives the expected values."""
        return "wrong.mlir" in self.script.files and not self.recipe.checks

    @property
    def may_refuse(self) -> bool:
        """Whether it is a transform that reports a failure. A pattern just does not match."""
        return self.passes.startswith("transform.") and "apply_patterns" not in self.passes

    @property
    def junk(self) -> str:
        """What the script had to put in place of poison before the values differed, if anything."""
        return "".join(self.shown.said(POISON_TAKEN))

    @property
    def kind(self) -> str:
        """As `kit.account.title` takes it."""
        kind, shown = self.verdict.kind, self.shown
        if kind == "mismatch" and shown.status == FAULTY and (self.junk or not shown.values_differ):
            return "undefined" if self.verdict.breach and not self.junk else "poison"
        if kind == "rejected" and not self.left and "legalize" not in shown.log:
            return "invalid"
        return "trap" if kind == "crash" and self.runs else kind

    @property
    def poisonous(self) -> str:
        """The line of the output that gives poison, if only one can be it."""
        op, output = self.verdict.undefined_op, self.shown.output
        lines = [line.strip(" {") for line in output.splitlines() if op and f"= {op} " in line]
        return lines[0] if len(lines) == 1 and "select" not in output else ""

    @property
    def construct(self) -> str:
        text, boundary = self.recipe.text, self.recipe.boundary
        accesses = [line for line in text.splitlines() if re.search(r"\.(load|store) ", line)]
        if not isinstance(boundary, Packed) or not accesses:
            return mlir_construct(text)
        of_values = re.sub(r": memref<\w+>,", ":", "\n".join(accesses))
        return f"{mlir_construct(of_values)} at offset {boundary.offset}"

    @property
    def dialect(self) -> str:
        """The first that the passes name, or else that of the input's outermost op."""
        if self.passes.endswith("-bufferize"):
            return "bufferization"
        if "spirv" in self.passes:
            return "spirv"
        named = _DIALECT.findall(f"{self.passes.replace('structured', 'linalg')} {self.construct}")
        return next(iter(named), "")

    @property
    def passes(self) -> str:
        """Their flags, or the ops of their transform script. Empty if they are many."""
        passes = self.recipe.passes
        steps = transforms_in("".join(text for _, text in files_of(passes)))
        names = [each.name if each.tool or each.files else f"--{each.name}" for each in passes]
        return " ".join(steps or names) if len(names) <= _MOST_NAMED_PASSES else ""
