"""Finds the first pass that goes wrong."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal, NamedTuple

from difftest.engine.backend import Blame, Evidence, Fault, Options
from difftest.engine.verdict import WRONG_VALUES
from difftest.engine.worker import WorkerError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest_backends.mlir import cause, invoke
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.pipeline import CANONICALIZE, LOWERING, Pass
from difftest_backends.mlir.tools import Tools
from difftest_backends.mlir.variants import Variant

_AFTER_A_PASS = re.compile(f"({WRONG_VALUES} )?after ")


class Culprit(NamedTuple):
    blame: Blame
    symptom: Literal["stops", "untranslatable", "wrong", "codegen"]
    """`stops`: `mlir-opt` itself crashes, hangs or refuses. `wrong`: the code that it gives is."""
    given: str
    passes: Sequence[Pass]
    """What shows the symptom on the module `given`, the plain lowering left out if it runs well."""
    boundary: Boundary


class _Study:
    def __init__(self, tools: Tools, evidence: Evidence[Program, Group]) -> None:
        self.tools, self.evidence = tools, evidence

    def trace(self, passes: Sequence[Pass], text: str) -> list[str]:
        """The module before each pass and after the last, as far as the passes get."""
        texts = [text]
        for each in passes:
            try:
                (after,) = self.evidence.isolated(invoke.run_passes, self.tools, [each], texts[-1:])
            except WorkerError:
                break
            if isinstance(after, Fault):
                break
            texts.append(after)
        return texts

    def stopped(self, variant: Variant, boundary: Boundary) -> Culprit | None:
        passes = variant.passes + LOWERING
        texts = self.trace(passes, boundary.text())
        if len(texts) <= len(passes):
            # The verifier lets through some IR that the parser refuses.
            complaint = self.evidence.isolated(cause.complaint, self.tools, texts[-1])
            if complaint and texts[1:]:
                texts.pop()
            guilty = passes[len(texts) - 1]
            root = complaint or self.root_of_stop(guilty)
            blame = Blame(f"mlir:{guilty.name}", texts[-1], root=root)
            return Culprit(blame, "stops", texts[-1], [guilty], boundary)
        (module,) = self.evidence.isolated(invoke.to_llvm_ir, self.tools, texts[-1:])
        if isinstance(module, Fault):
            blame = Blame("mlir:mlir-translate", texts[-1])
            # An op that is left over is the fault of the pass that converts its dialect.
            for at, each in enumerate(passes):
                dialect = re.fullmatch(r"\w+-(\w+)-to-llvm", each.name)
                if dialect and f"'{dialect[1]}." in module.message:
                    blame = Blame(f"mlir:{each.name}", texts[at], texts[at + 1])
                    blame = blame._replace(root=self.root_of_stop(each))
            return Culprit(blame, "untranslatable", texts[0], variant.passes, boundary)
        return None

    def root_of_stop(self, guilty: Pass) -> str:
        return cause.root_of_stop(guilty.name, self.evidence.subject, self.evidence.verdict.message)

    def guilty_pattern(self, text: str) -> str:
        """The rewrite without which the values are right. A folder cannot be left out."""
        names = self.evidence.isolated(cause.patterns_tried, self.tools, text)

        def is_right_without(count: int) -> bool:
            return self.evidence.retry({"without": ",".join(names[:count])}).kind == "ok"

        if not names or not is_right_without(len(names)):
            return ""
        count = bisect_left(range(len(names)), True, lo=1, key=is_right_without)
        return f"the pattern {names[count - 1].rpartition('::')[2]}"

    def only_one_machine_fails(self) -> bool:
        others = MACHINES.keys() - {USUAL_MACHINE}
        return not any(self.evidence.retry({"machine": name}).failed for name in sorted(others))

    def guilty_span(self, count: int) -> slice | None:
        """From the longest prefix of the passes that is right to the shortest that is wrong.

        Between them lie those that leave ops which the plain lowering does not know.
        """
        # If a pass's own output is wrong, the lowering may only be running the same folder.
        start, first = None, int(bool(_AFTER_A_PASS.match(self.evidence.verdict.message)))
        for kept in range(first, count):
            kind = self.evidence.retry({"upto": str(kept)}).kind
            if kind == "ok":
                start = kept
            elif kind == self.evidence.verdict.kind:
                return slice(start or 0, kept) if kept else None
        return slice(start or 0, count) if count else None

    def in_lowering(self) -> Culprit:
        """No pass of it can be left out, so one is named only if it lowers every op."""
        boundary = Boundary(self.evidence.subject)
        texts = self.trace(LOWERING, boundary.text())
        names = {op.kind.name for op in boundary.program.ops if op.kind.family != "constant"}
        last_seen = {
            max(at for at, text in enumerate(texts) if re.search(rf"\b{name}\b", text))
            for name in names
        }
        blame = Blame("mlir:lowering", texts[0], texts[-1])
        if len(last_seen) == 1 and (at := last_seen.pop()) + 1 < len(texts):
            blame = Blame(f"mlir:{LOWERING[at].name}", texts[at], texts[at + 1])
        blame = blame._replace(root=cause.root_in_lowering(boundary.program))
        return Culprit(blame, "wrong", texts[0], [], boundary)


def locate(
    tools: Tools, variant: Variant, options: Options, evidence: Evidence[Program, Group]
) -> Culprit:
    study, boundary = _Study(tools, evidence), variant.boundary(evidence.subject, options)
    if evidence.verdict.kind != "mismatch" and (culprit := study.stopped(variant, boundary)):
        return culprit
    if study.only_one_machine_fails():
        return Culprit(Blame("llvm:codegen"), "codegen", boundary.text(), variant.passes, boundary)
    span = study.guilty_span(len(variant.passes))
    if span is None:
        return study.in_lowering()
    texts, passes = study.trace(variant.passes[: span.stop], boundary.text()), variant.passes[span]
    name = "+".join(each.name for each in passes)
    blame = Blame(f"mlir:{name}", texts[span.start], texts[-1])
    if passes == (CANONICALIZE,):
        pattern = study.guilty_pattern(blame.before)
        blame = blame._replace(cause=pattern, root=cause.root_of_pattern(pattern, evidence.verdict))
    return Culprit(blame, "wrong", blame.before, passes, boundary)
