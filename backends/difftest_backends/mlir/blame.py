"""Finds the first pass that goes wrong."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from difftest.engine.backend import Blame, Clues, Evidence, Fault, Options
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.experiments import attempt_stage, trace
from difftest.kit.stages import first_bad
from difftest_backends.llvm import clues as llvm_clues
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.pipeline import CANONICALIZE, FOLD, LOWERING, Pass
from difftest_backends.mlir.toolchain import MlirToolchain
from difftest_backends.mlir.variants import Variant

_OF_A_PASS = Clues(folder="mlir:folder", on_source=True)
_LLVM_INSTRUCTION = re.compile(r"= llvm\.(?!mlir\.)")


class Culprit(NamedTuple):
    blame: Blame
    symptom: Literal["stops", "untranslatable", "wrong", "codegen"]
    """`stops`: `mlir-opt` itself crashes, hangs or refuses. `wrong`: the code that it gives is."""
    given: str
    passes: Sequence[Pass]
    """What shows the symptom on the module `given`, the plain lowering left out if it runs well."""
    boundary: Boundary


class _Search:
    def __init__(self, tools: MlirToolchain, evidence: Evidence[Program, Group]) -> None:
        self.tools, self.evidence = tools, evidence

    def trace(self, passes: Sequence[Pass], text: str) -> list[str]:
        return trace(self.evidence, [self.tools.stage(each) for each in passes], text)

    def stopped(self, variant: Variant, boundary: Boundary) -> Culprit | None:
        passes = variant.passes + LOWERING
        texts = self.trace(passes, boundary.text())
        if len(texts) <= len(passes):
            # The verifier lets through some IR that the parser refuses.
            complaint = self.evidence.isolated(self.tools.complaint, texts[-1])
            if complaint and texts[1:]:
                texts.pop()
            guilty = passes[len(texts) - 1]
            clues = self.narrow_down(guilty, texts[-1], self.folders_stop(texts[-1]))
            blame = Blame(f"mlir:{guilty.name}", texts[-1], clues=clues)
            return Culprit(blame, "stops", texts[-1], [guilty], boundary)
        if not isinstance(attempt_stage(self.evidence, self.tools.translation(), texts[-1]), Fault):
            return None
        blame = Blame("mlir:mlir-translate", texts[-1])
        # An op that is left over is the fault of the pass that converts its dialect.
        left = self.evidence.isolated(self.tools.unconverted_op, texts[-1])
        for at, each in enumerate(passes):
            if left and each.name.endswith(f"-{left.partition('.')[0]}-to-llvm"):
                gap = Clues(unimplemented=True)
                blame = Blame(f"mlir:{each.name}", texts[at], texts[at + 1], clues=gap)
        return Culprit(blame, "untranslatable", texts[0], variant.passes, boundary)

    def folders_stop(self, text: str) -> bool:
        folded = attempt_stage(self.evidence, self.tools.stage(FOLD), text)
        return isinstance(folded, Fault) or bool(
            self.evidence.isolated(self.tools.complaint, folded)
        )

    def folders_go_wrong(self, kept: int) -> bool:
        verdict = self.evidence.retry({"upto": str(kept), "fold": ""})
        return verdict.kind == "mismatch" and bool(verdict.stage)

    def narrow_down(self, guilty: Pass, text: str, by_folding: bool) -> Clues:
        """To the ops' folders, which most passes call, or to one of canonicalize's patterns."""
        if by_folding:
            ops = (op for op in self.evidence.subject.ops if not op.kind.constant)
            return replace(_OF_A_PASS, folded=tuple(sorted({op.kind.name for op in ops})))
        pattern = self.guilty_pattern(text) if guilty == CANONICALIZE else ""
        return replace(_OF_A_PASS, rewrite=pattern)

    def guilty_pattern(self, text: str) -> str:
        """The rewrite without which the values are right. A folder cannot be left out."""
        names = self.evidence.isolated(self.tools.patterns_tried, text)

        def fails_without(count: int) -> bool:
            return self.evidence.retry({"without": ",".join(names[:count])}).kind != "ok"

        if not names or fails_without(len(names)):
            return ""
        guilty: str = names[first_bad(len(names), fails_without, bisect=True).start]
        return guilty.rpartition("::")[2]

    def only_one_machine_fails(self) -> bool:
        others = MACHINES.keys() - {USUAL_MACHINE}
        return not any(self.evidence.retry({"machine": name}).failed for name in sorted(others))

    def is_right_after(self, kept: int) -> bool | None:
        """None if it fails in another way, as when the passes leave ops that nothing lowers."""
        kind = self.evidence.retry({"upto": str(kept)}).kind
        return kind == "ok" if kind in ("ok", self.evidence.verdict.kind) else None

    def in_lowering(self) -> Culprit:
        """No pass of it can be left out, so one is named only if it lowers every op."""
        boundary = Boundary(self.evidence.subject)
        texts = self.trace(LOWERING, boundary.text())
        names = {op.kind.name for op in boundary.program.ops if not op.kind.constant}
        last_seen = {
            max(at for at, text in enumerate(texts) if re.search(rf"\b{name}\b", text))
            for name in names
        }
        blame = Blame("mlir:lowering", texts[0], texts[-1])
        if len(last_seen) == 1 and (at := last_seen.pop()) + 1 < len(texts):
            blame = Blame(f"mlir:{LOWERING[at].name}", texts[at], texts[at + 1])
        clues = _OF_A_PASS
        if _LLVM_INSTRUCTION.search(texts[-1]):
            # What MLIR has not folded, `mlir-translate` gives LLVM to fold.
            clues = replace(clues, folder=llvm_clues.FOLDER)
        return Culprit(blame._replace(clues=clues), "wrong", texts[0], [], boundary)


def locate(
    tools: MlirToolchain, variant: Variant, options: Options, evidence: Evidence[Program, Group]
) -> Culprit:
    search, boundary = _Search(tools, evidence), variant.boundary(evidence.subject, options)
    if evidence.verdict.kind != "mismatch" and (culprit := search.stopped(variant, boundary)):
        return culprit
    if search.only_one_machine_fails():
        return Culprit(Blame("llvm:codegen"), "codegen", boundary.text(), variant.passes, boundary)
    # If a pass's own output is wrong, the lowering may only be running the same folder.
    if not variant.passes or (not evidence.verdict.stage and search.is_right_after(0) is False):
        return search.in_lowering()
    span = first_bad(len(variant.passes), search.is_right_after)
    texts, passes = search.trace(variant.passes[: span.stop], boundary.text()), variant.passes[span]
    name = "+".join(each.name for each in passes)
    clues = search.narrow_down(passes[0], texts[span.start], search.folders_go_wrong(span.start))
    blame = Blame(f"mlir:{name}", texts[span.start], texts[-1], clues=clues)
    return Culprit(blame, "wrong", blame.before, passes, boundary)
