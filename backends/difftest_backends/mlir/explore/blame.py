"""Blame among drawn passes, of which most change nothing and some may not count."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from difftest.engine.backend import Blame, Evidence, Fault, Options
from difftest.engine.verdict import Verdict
from difftest.ir.case import Group
from difftest.ir.features import features_of
from difftest.ir.program import Program
from difftest.kit.experiments import attempt
from difftest_backends.mlir.blame import OF_A_PASS, Culprit, Search, locate, run_search
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.explore.paths import DEFAULT, IN_PLACE, PATHS, REFERENCE
from difftest_backends.mlir.explore.running import traced
from difftest_backends.mlir.explore.table import only_reshapes_loops
from difftest_backends.mlir.explore.tracing import Trace, trace_all
from difftest_backends.mlir.pipeline import Pass, options_of
from difftest_backends.mlir.read_back import read_back
from difftest_backends.mlir.toolchain import MlirToolchain
from difftest_backends.mlir.variants import VARIANTS, Variant

_DRIVER = re.compile(r"Pattern|[wW]alk|transform::|Conversion|MLIRContext|splitAndProcess")
_OP_NAME = re.compile(r"^'[\w.]+' op")


class _Search(Search):
    """Among the passes that changed the program or stopped on it."""

    def __init__(
        self, tools: MlirToolchain, drawn: Variant, evidence: Evidence[Program, Group], run: Trace
    ) -> None:
        texts = run.texts
        self._places = [at for at in range(len(texts) - 1) if texts[at] != texts[at + 1]]
        self._texts = [texts[0], *(texts[at + 1] for at in self._places)]
        self._stops = run.stop is not None and run.stop.kind != "unsupported"
        self._places += [len(texts) - 1] * self._stops
        passes = tuple(drawn.passes[at] for at in self._places if drawn.passes)
        super().__init__(tools, replace(drawn, passes=passes), evidence)

    def upto(self, kept: int) -> Options:
        return {"upto": str(self._places[kept - 1] + 1 if kept else 0)}

    def trace(self, passes: Sequence[Pass], text: str) -> list[str]:
        tested = self.variant.passes
        if tuple(passes) == tested[: len(passes)] or self._stops:
            return self._texts[: len(passes) + 1]
        traces = attempt(self.evidence, trace_all, self.tools, passes, [text])
        return super().trace(passes, text) if isinstance(traces, Fault) else traces[0].texts

    def in_path(self, path: str, other: str) -> Culprit | None:
        """The one pass that `path` changes, if the lowering `other` is right."""
        if self.evidence.retry({"via": other}).kind != "ok":
            return None
        lowering = self.variant.lowering
        at = [each.name for each in lowering].index(PATHS[path].name)
        texts = self.trace(lowering[: at + 1], self._texts[-1])
        name = self.name(len(self.variant.passes) + at)
        blame = Blame(name, texts[-2:][0], texts[-1], clues=OF_A_PASS)
        boundary = Boundary(self.evidence.subject)
        return Culprit(blame, "wrong", self._texts[-1], [], boundary)

    def acquitted(self, culprit: Culprit) -> Culprit | None:
        """If the reference finds a pass's output right, the lowering goes wrong on it."""
        after = culprit.blame.after
        if culprit.passes[0] not in self.variant.passes or not read_back(after, culprit.boundary):
            return None
        judged = self.evidence.retry({**self.upto(self._texts.index(after)), "via": REFERENCE})
        if judged.kind != "ok":
            return None
        blame = Blame("mlir:lowering", after, clues=replace(OF_A_PASS, several_stages=True))
        return Culprit(blame, "wrong", after, [], culprit.boundary)


def _with_root(blame: Blame, verdict: Verdict) -> Blame:
    """Many structured programs reach one mistake, so where the pass stopped says more than they."""
    if blame.clues.folded or blame.clues.rewrite:
        return blame
    if verdict.diagnostic:
        complaint = _OP_NAME.sub("an op", verdict.diagnostic.text)
        return blame._replace(root=f"{blame.name}: {complaint}")
    frames = list(takewhile(lambda name: not _DRIVER.search(name), verdict.stack))
    # An analysis or a utility crashes alike under every pass that calls it.
    place = frames[:2] if frames[1:] else [*frames, blame.name]
    return blame._replace(root=f"crash in {' in '.join(place)}")


def _by_switches(blame: Blame, guilty: Pass) -> Blame:
    """Any loop's body shows a wrong number of turns, so only the pass's mode tells faults apart."""
    if blame.clues.folded or not only_reshapes_loops(guilty.name):
        return blame
    switches = [name for name, value in options_of(guilty).items() if value == "true"]
    # A step that takes both kinds of loop calls each dialect's own code.
    is_affine = guilty.name.startswith("transform.") and "affine.for" in blame.before
    wrong = f"wrong {'affine ' * is_affine}loop from {blame.name}"
    return blame._replace(root=" with ".join([wrong, *switches]))


def locate_drawn(
    tools: MlirToolchain, drawn: Variant, path: str, evidence: Evidence[Program, Group]
) -> Culprit:
    boundary = Boundary(evidence.subject)
    runs = attempt(evidence, traced, tools, drawn.passes, [tools.respell(boundary.text())])
    if isinstance(runs, Fault):
        return locate(tools, drawn, {}, evidence)
    search = _Search(tools, drawn, evidence, runs[0])
    culprit = run_search(search, boundary)
    if culprit.symptom == "wrong" and not evidence.verdict.stage:
        found = search.in_path(path, DEFAULT) if path in PATHS else None
        if culprit.passes:
            found = found or search.acquitted(culprit)
        elif path != IN_PLACE:
            found = found or search.in_path(IN_PLACE, IN_PLACE)
        culprit = found or culprit
    if culprit.symptom == "wrong" and len(culprit.passes) == 1:
        culprit = culprit._replace(blame=_by_switches(culprit.blame, culprit.passes[0]))
    elif culprit.symptom == "stops" and runs[0].stop:
        # What a variant can meet too is grouped as it is there.
        known = {p.name for v in VARIANTS.values() for p in (*v.passes, *drawn.lowering)}
        if features_of(evidence.subject) or known.isdisjoint(p.name for p in culprit.passes):
            culprit = culprit._replace(blame=_with_root(culprit.blame, evidence.verdict))
    return culprit._replace(lowering=drawn.lowering)
