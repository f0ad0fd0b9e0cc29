"""Finds the first pass that goes wrong."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from difftest.engine.backend import Blame, Clues, Evidence, Fault, Options
from difftest.ir.case import Group
from difftest.ir.program import Program, walk
from difftest.kit.experiments import attempt, attempt_stage, trace
from difftest.kit.stages import first_bad
from difftest_backends.llvm import clues as llvm_clues
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.explore.tracing import trace_all
from difftest_backends.mlir.pipeline import CANONICALIZE, FOLD, LOWERING, Pass, canonicalizes
from difftest_backends.mlir.toolchain import MlirToolchain
from difftest_backends.mlir.variants import Variant

OF_A_PASS = Clues(folder="mlir:folder", on_source=True)
_LLVM_INSTRUCTION = re.compile(r"= llvm\.(?!mlir\.)")


class Culprit(NamedTuple):
    blame: Blame
    symptom: Literal["stops", "untranslatable", "wrong", "codegen"]
    """`stops`: `mlir-opt` itself crashes, hangs or refuses. `wrong`: the code that it gives is."""
    given: str
    passes: Sequence[Pass]
    """What shows the symptom on the module `given`, the lowering left out if it runs well."""
    boundary: Boundary
    lowering: Sequence[Pass] = LOWERING


class Search:
    def __init__(
        self, tools: MlirToolchain, variant: Variant, evidence: Evidence[Program, Group]
    ) -> None:
        self.tools, self.variant, self.evidence = tools, variant, evidence

    def text(self, boundary: Boundary) -> str:
        return self.tools.respell(boundary.text())

    def name(self, at: int) -> str:
        """Of a pass in the variant's list and the lowering, which may both have it."""
        tested = [each.name for each in self.variant.passes]
        name = (self.variant.passes + self.variant.lowering)[at].name
        return f"mlir:lowering/{name}" if at >= len(tested) and name in tested else f"mlir:{name}"

    def trace(self, passes: Sequence[Pass], text: str) -> list[str]:
        """A process for each pass, except that the lowering's many passes share one."""
        lowering = self.variant.lowering
        own = passes[: -len(lowering)] if tuple(passes[-len(lowering) :]) == lowering else passes
        texts = self._trace_singly(own, text)
        if len(own) < len(passes) and len(texts) > len(own):
            last = texts[-1]
            texts += (self._trace_at_once(lowering, last) or self._trace_singly(lowering, last))[1:]
        return texts

    def _trace_singly(self, passes: Sequence[Pass], text: str) -> list[str]:
        return trace(self.evidence, [self.tools.stage(each) for each in passes], text)

    def _trace_at_once(self, passes: Sequence[Pass], text: str) -> list[str] | None:
        """None where broken IR may have outlasted the pass that made it."""
        if self.evidence.verdict.kind == "timeout":
            return None
        runs = attempt(self.evidence, trace_all, self.tools, passes, [text])
        if isinstance(runs, Fault):
            return None
        texts = runs[0].texts
        if self.evidence.isolated(self.tools.complaint, texts[-1]):
            return None
        stopped_in = passes[len(texts) - 1 : len(texts)]
        return None if self._trace_singly(stopped_in, texts[-1])[1:] else texts

    def stopped(self, boundary: Boundary) -> Culprit | None:
        passes = self.variant.passes + self.variant.lowering
        texts = self.trace(passes, self.text(boundary))
        if len(texts) <= len(passes):
            # The verifier lets through some IR that the parser refuses.
            complaint = self.evidence.isolated(self.tools.complaint, texts[-1])
            if complaint and texts[1:]:
                texts.pop()
            guilty = passes[len(texts) - 1]
            by_folding = not guilty.tool and self.stops(FOLD, texts[-1])
            clues = self.narrow_down(guilty, texts[-1], by_folding)
            blame = Blame(self.name(len(texts) - 1), texts[-1], clues=clues)
            if by_folding and (op := self.op_whose_folder_stops()):
                given = self.text(Boundary(self.evidence.subject))
                blame = blame._replace(name=f"mlir:fold/{op}", before=given)
                guilty = CANONICALIZE if self.stops(CANONICALIZE, given) else FOLD
            return Culprit(blame, "stops", blame.before, [guilty], boundary)
        if not isinstance(attempt_stage(self.evidence, self.tools.translation(), texts[-1]), Fault):
            return None
        blame = Blame("mlir:mlir-translate", texts[-1], clues=Clues(folder=llvm_clues.FOLDER))
        # An op that is left over is the fault of the pass that converts its dialect.
        left = self.evidence.isolated(self.tools.unconverted_op, texts[-1])
        for at, each in enumerate(passes):
            if left and each.name.endswith(f"-{left.partition('.')[0]}-to-llvm"):
                gap = Clues(unimplemented=True)
                blame = Blame(self.name(at), texts[at], texts[at + 1], clues=gap)
        return Culprit(blame, "untranslatable", texts[0], self.variant.passes, boundary)

    def stops(self, tried: Pass, text: str) -> bool:
        after = attempt_stage(self.evidence, self.tools.stage(tried), text)
        return isinstance(after, Fault) or bool(self.evidence.isolated(self.tools.complaint, after))

    def op_whose_folder_stops(self) -> str | None:
        """The last op of the shortest start of the program that cannot be folded."""
        program: Program = self.evidence.subject

        def folds(count: int) -> bool:
            ops = program.ops[:count]
            made = (result for op in ops for result in op.results)
            results = tuple(each for each in made if each.type.container != "shape")
            start = Boundary(Program(program.arguments, ops, results))
            return not self.stops(FOLD, self.text(start))

        whole = self.text(Boundary(program))
        if not (program.ops and self.stops(FOLD, whole)):
            return None
        if self.evidence.isolated(self.tools.complaint, whole):
            return None
        last: int = first_bad(len(program.ops), folds, bisect=True).start
        # The folder at fault may be that of any op in a region.
        return None if program.ops[last].regions else program.ops[last].kind.name

    def upto(self, kept: int) -> Options:
        """The job options that keep so many of the variant's passes."""
        return {"upto": str(kept)}

    def folders_go_wrong(self, kept: int) -> bool:
        verdict = self.evidence.retry({**self.upto(kept), "fold": ""})
        return verdict.kind == "mismatch" and bool(verdict.stage)

    def narrow_down(self, guilty: Pass, text: str, by_folding: bool) -> Clues:
        """To the ops' folders, which most passes call, or to one of canonicalize's patterns."""
        if by_folding:
            ops = (op for op in walk(self.evidence.subject.ops) if not op.kind.constant)
            return replace(OF_A_PASS, folded=tuple(sorted({op.kind.name for op in ops})))
        pattern = self.guilty_pattern(text) if canonicalizes(guilty) else ""
        return replace(OF_A_PASS, rewrite=pattern)

    def guilty_pattern(self, text: str) -> str:
        """The rewrite without which the values are right. A folder cannot be left out."""
        names = self.evidence.isolated(self.tools.patterns_tried, text)

        def fails_without(count: int) -> bool:
            return self.evidence.retry({"without": ",".join(names[:count])}).kind != "ok"

        if not names or fails_without(len(names)):
            return ""
        guilty: str = names[first_bad(len(names), fails_without, bisect=True).start]
        return guilty.rpartition("::")[2]

    def guilty_access(self) -> str:
        """A program on packed memory both loads and stores, so each is tried by itself."""
        tried = ("load", "store") if self.variant.packed else ()
        wrong = [each for each in tried if self.evidence.retry({"only": each}).kind == "mismatch"]
        # If both are wrong, an op between them is at fault, unless there is none.
        is_copy = all(op.kind.casts for op in self.evidence.subject.ops)
        return wrong[0] if len(wrong) == 1 or (wrong and is_copy) else ""

    def only_one_machine_fails(self) -> bool:
        others = MACHINES.keys() - {USUAL_MACHINE}
        return not any(self.evidence.retry({"machine": name}).failed for name in sorted(others))

    def is_right_after(self, kept: int) -> bool | None:
        """None if it fails in another way, as when the passes leave ops that nothing lowers."""
        kind = self.evidence.retry(self.upto(kept)).kind
        return kind == "ok" if kind in ("ok", self.evidence.verdict.kind) else None

    def in_folders(self) -> Culprit | None:
        """The lowering's first pass that folds would otherwise be named for a folder's value."""
        if self.evidence.verdict.kind != "mismatch" or not self.folders_go_wrong(0):
            return None
        boundary = Boundary(self.evidence.subject)
        texts = self.trace([FOLD], self.text(boundary))
        clues = self.narrow_down(FOLD, texts[0], by_folding=True)
        name = "mlir:fold" + (f"/{clues.folded[0]}" if len(clues.folded) == 1 else "")
        blame = Blame(name, texts[0], texts[-1], clues=clues)
        return Culprit(blame, "wrong", texts[0], [FOLD], boundary)

    def in_lowering(self) -> Culprit:
        """No pass of it can be left out, so one is named only if it lowers every op."""
        boundary = Boundary(self.evidence.subject)
        texts = self.trace(self.variant.lowering, self.text(boundary))
        names = {op.kind.name for op in walk(boundary.program.ops) if not op.kind.constant}
        last_seen = {
            max((at for at, text in enumerate(texts) if re.search(rf"\b{name}\b", text)), default=0)
            for name in names
        }
        blame = Blame("mlir:lowering", texts[0], texts[-1])
        clues = replace(OF_A_PASS, several_stages=True)
        if len(last_seen) == 1 and (at := last_seen.pop()) + 1 < len(texts):
            blame = Blame(self.name(len(self.variant.passes) + at), texts[at], texts[at + 1])
            clues = OF_A_PASS
        if _LLVM_INSTRUCTION.search(texts[-1]):
            # What MLIR has not folded, `mlir-translate` gives LLVM to fold.
            clues = replace(clues, folder=llvm_clues.FOLDER)
        return Culprit(blame._replace(clues=clues), "wrong", texts[0], [], boundary)


def locate(
    tools: MlirToolchain, variant: Variant, options: Options, evidence: Evidence[Program, Group]
) -> Culprit:
    boundary = variant.boundary(evidence.subject, options)
    variant = replace(variant, lowering=variant.lowering_for(evidence.subject))
    return run_search(Search(tools, variant, evidence), boundary)._replace(
        lowering=variant.lowering
    )


def run_search(search: Search, boundary: Boundary) -> Culprit:
    variant, evidence, given = search.variant, search.evidence, search.text(boundary)
    if evidence.verdict.kind != "mismatch" and (culprit := search.stopped(boundary)):
        return culprit
    if not evidence.verdict.stage and search.only_one_machine_fails():
        return Culprit(Blame("llvm:codegen"), "codegen", given, variant.passes, boundary)
    # If a pass's own output is wrong, the lowering may only be running the same folder.
    if not variant.passes or (not evidence.verdict.stage and search.is_right_after(0) is False):
        return search.in_folders() or search.in_lowering()
    span = first_bad(len(variant.passes), search.is_right_after)
    texts, passes = search.trace(variant.passes[: span.stop], given), variant.passes[span]
    name = "+".join(each.name for each in passes)
    by_folding = not passes[0].tool and search.folders_go_wrong(span.start)
    clues = search.narrow_down(passes[0], texts[span.start], by_folding)
    clues = replace(clues, access=search.guilty_access())
    blame = Blame(f"mlir:{name}", texts[span.start], texts[-1], clues=clues)
    return Culprit(blame, "wrong", blame.before, passes, boundary)
