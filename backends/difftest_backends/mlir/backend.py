"""The backend: a variant's passes, the plain lowering, then LLVM's JIT."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self
from urllib.parse import quote, unquote

from difftest.engine.backend import (
    Blame,
    Evidence,
    Job,
    Options,
    Outcome,
    ProgramBackend,
    Ran,
)
from difftest.errors import MissingBackendError, UserError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.options import NAME, NO_VALUE, Takes, check_options, one_of, spell_spec
from difftest.kit.stages import run_stages
from difftest.kit.toolchains import version_line
from difftest_backends.llvm.toolchain import LLVMLITE
from difftest_backends.mlir import support
from difftest_backends.mlir.blame import locate
from difftest_backends.mlir.driver import load_runtime
from difftest_backends.mlir.execute import USUAL_MACHINE, execute
from difftest_backends.mlir.export import reproducer
from difftest_backends.mlir.pipeline import (
    LOWERING,
    format_passes,
    may_name_a_file,
    parse_passes,
)
from difftest_backends.mlir.read_back import read_back
from difftest_backends.mlir.toolchain import MlirToolchain, find_tools
from difftest_backends.mlir.variants import VARIANTS, Variant

BIN_VARIABLE = "DIFFTEST_MLIR_BIN"
_OFFSETS = tuple(map(str, range(8)))
_OPTIONS = {
    "bin": Takes(".+", "a folder"),
    "passes": Takes("(?s:.+)", "a pass list"),
    "offset": one_of(_OFFSETS),
}


def _check_name(name: str) -> None:
    """A pass list's name becomes part of SPECs and labels."""
    if name in VARIANTS or name in _OPTIONS:
        raise UserError(f"a pass list for mlir may not have the built-in name {name!r}")
    if not re.fullmatch(NAME, name, re.ASCII):
        raise UserError(f"a pass list for mlir needs a name such as my-passes, not {name!r}")


def _own_variants(settings: Mapping[str, Any]) -> dict[str, Variant]:
    for key in settings.keys() - {"bin", "pipelines"}:
        raise UserError(f"[backend.mlir] has no setting {key!r}; it takes bin and pipelines")
    lists = settings.get("pipelines", {})
    if not isinstance(lists, Mapping) or not all(isinstance(text, str) for text in lists.values()):
        raise UserError("[backend.mlir.pipelines] must give each name a pass list, as a string")
    for name in lists:
        _check_name(name)
    return {name: Variant(parse_passes(text)) for name, text in lists.items()}


def _recorded_variant(text: str, own: Mapping[str, Variant]) -> Variant:
    """A SPEC may come from a stranger's case file, so only the settings may name files."""
    variant = Variant(parse_passes(unquote(text)))
    if may_name_a_file(variant.passes) and variant not in own.values():
        raise UserError(
            f"the pass list {unquote(text)!r} may name a file; "
            "if you trust it, add it to [backend.mlir.pipelines] in the settings"
        )
    return variant


def _choose(options: Options, own: Mapping[str, Variant]) -> Mapping[str, Variant]:
    names = [name for name, value in options.items() if not value]
    if options.get("passes"):
        name = names[0] if names else "custom"
        _check_name(name)
        known_options = {name: NO_VALUE, "bin": _OPTIONS["bin"], "passes": _OPTIONS["passes"]}
        check_options("mlir", options, known_options)
        return {name: _recorded_variant(options["passes"], own)}
    known = {**VARIANTS, **own}
    check_options("mlir", options, {**dict.fromkeys(known, NO_VALUE), **_OPTIONS})
    return {name: known[name] for name in names} or VARIANTS


_complaint = cache(MlirToolchain.complaint)


def _require_passes(tools: MlirToolchain, chosen: Mapping[str, Variant]) -> None:
    passes = tuple(each for variant in chosen.values() for each in variant.passes)
    if complaint := _complaint(tools, "", passes + LOWERING):
        advice = "the test passes need a build with MLIR_INCLUDE_TESTS=ON, such as Debian's"
        raise MissingBackendError(
            f"{tools.opt} cannot run mlir:{','.join(chosen)}: {complaint}"
            + (f"; {advice}" if "'test-" in complaint else "")
        )


class MlirBackend(ProgramBackend):
    """Blame adds job options.

    `upto` keeps that many passes, `fold` adds the folders after them, `without` names patterns for
    canonicalize to leave out, and `machine` sets up LLVM.
    """

    host_options = ("bin",)
    # Bufferised programs never free what they allocate.
    jobs_per_worker = 1500

    def __init__(self, name: str, variant: Variant, tools: MlirToolchain, options: Options) -> None:
        self.variant, self.tools = variant, tools
        self.offset = options.get("offset")
        self._build = {"bin": options["bin"]} if "bin" in options else {}
        self.takes = variant.takes
        own = {} if name in VARIANTS else {"passes": quote(format_passes(variant.passes), safe="")}
        offset = {"offset": self.offset} if variant.packed and self.offset else {}
        self.label = spell_spec("mlir", {**self._build, **offset}, name)
        self.resolved = spell_spec("mlir", {**own, **offset}, name)
        if variant.packed and not offset:
            self.varied = {"offset": _OFFSETS}

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        chosen = _choose(options, _own_variants(settings))
        folder = options.get("bin") or os.environ.get(BIN_VARIABLE) or settings.get("bin")
        if not isinstance(folder, str | None):
            raise UserError("[backend.mlir] bin must be a folder's name, as a string")
        tools = find_tools(folder)
        _require_passes(tools, chosen)
        return [cls(name, variant, tools, options) for name, variant in chosen.items()]

    @classmethod
    def survey(cls) -> Sequence[str]:
        try:
            opt = find_tools(os.environ.get(BIN_VARIABLE)).opt
            return [f"{opt}: {version_line(opt)}", f"variants: {', '.join(VARIANTS)}"]
        except UserError as error:
            return [str(error)]

    def versions(self) -> Mapping[str, str]:
        return self.tools.versions()

    def host_problem(self) -> str | None:
        return self.tools.host_problem() or LLVMLITE.host_problem()

    def neighbours(self) -> Sequence[str]:
        return [spell_spec("mlir", self._build, "plain")] if self.variant.passes else []

    def unsupported(self, subject: Program) -> str | None:
        rules = (*self.variant.rules, support.plain_lowering)
        return next(filter(None, (rule(subject) for rule in rules)), None)

    def source(self, subject: Program, options: Options) -> str:
        return self.variant.boundary(subject, self._pinned(options)).text()

    def _pinned(self, options: Options) -> Options:
        return {"offset": self.offset or "0", **options}

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Outcome]:
        load_runtime(self.tools.runtime)
        # Only a job that runs alone has fewer passes.
        passes = self.variant.kept_passes(jobs[0].options)
        boundaries = [self.variant.boundary(job.code, self._pinned(job.options)) for job in jobs]
        stage = self.tools.stage(*passes)
        changed = run_stages([stage] if passes else [], [each.text() for each in boundaries])
        modules = run_stages([self.tools.stage(*LOWERING), self.tools.translation()], changed)
        outcomes = []
        for job, boundary, text, module in zip(jobs, boundaries, changed, modules, strict=True):
            machine = job.options.get("machine", USUAL_MACHINE)
            outcome = (
                execute(module, boundary, job.inputs, machine)
                if isinstance(module, str)
                else module
            )
            program = read_back(text, boundary) if passes and isinstance(text, str) else None
            if program and isinstance(outcome, Ran):
                outcome = Ran(outcome.outputs, [(stage.name, program)])
            outcomes.append(outcome)
        return outcomes

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        options = self._pinned(evidence.job.options)
        return locate(self.tools, self.variant, options, evidence).blame

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        options = self._pinned(evidence.job.options)
        culprit = locate(self.tools, self.variant, options, evidence)
        return reproducer(self.tools, culprit, evidence)
