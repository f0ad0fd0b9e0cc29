"""The backend: a variant's passes, the lowering, then LLVM's JIT."""

import logging
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self

from difftest.engine.backend import (
    Blame,
    Evidence,
    Job,
    Options,
    Outcome,
    ProgramBackend,
    Ran,
)
from difftest.errors import MissingPassError, UserError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.batches import in_groups
from difftest.kit.options import spell_spec
from difftest.kit.stages import run_stages
from difftest_backends.llvm.toolchain import LLVMLITE
from difftest_backends.mlir import support, syntax
from difftest_backends.mlir.blame import locate
from difftest_backends.mlir.choices import BIN_VARIABLE, OFFSETS, Choice, choose
from difftest_backends.mlir.execute import USUAL_MACHINE, execute
from difftest_backends.mlir.export import reproducer
from difftest_backends.mlir.read_back import read_back
from difftest_backends.mlir.runtime import link_runtime
from difftest_backends.mlir.toolchain import MlirToolchain, find_tools
from difftest_backends.mlir.variants import VARIANTS, Variant

_missing = cache(MlirToolchain.missing)


def _require_passes(name: str, variant: Variant, tools: MlirToolchain) -> None:
    if complaint := _missing(tools, variant.passes + variant.structured_lowering):
        advice = "the test passes need a build with MLIR_INCLUDE_TESTS=ON, such as Debian's"
        raise MissingPassError(
            f"{tools.opt} cannot run mlir:{name}: {complaint}"
            + (f"; {advice}" if "'test-" in complaint else "")
        )


@cache
def _say_left_out(reason: str) -> None:
    logging.getLogger("difftest").warning("left out: %s", reason)


class MlirBackend(ProgramBackend):
    """Blame adds job options.

    `upto` keeps that many passes, `fold` adds the folders after them, `without` names patterns for
    canonicalize to leave out, and `machine` sets up LLVM.
    """

    host_options = ("bin",)
    # Bufferised programs never free what they allocate.
    jobs_per_worker = 1500

    def __init__(self, choice: Choice, options: Options) -> None:
        name, self.variant, self.tools, recorded = choice
        self.offset = options.get("offset")
        self._shared = {key: options[key] for key in ("bin", "lowering") if key in options}
        self.takes, self.accepts = self.variant.takes, self.variant.accepts
        build = {"bin": options["bin"]} if "bin" in options else {}
        offset = {"offset": self.offset} if self.variant.packed and self.offset else {}
        self.label = spell_spec("mlir", {**build, **offset}, name)
        self.resolved = spell_spec("mlir", {**recorded, **offset}, name)
        if self.variant.packed and not offset:
            self.varied = {"offset": OFFSETS}

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        choices, backends = choose(options, settings), []
        is_bare = not {choice.name for choice in choices} & options.keys() and len(choices) > 1
        every_pass = tuple(each for choice in choices for each in choice.variant.passes)
        # One call settles it for a build that lacks nothing.
        complete = is_bare and not _missing(
            choices[0].tools, every_pass + choices[0].variant.structured_lowering
        )
        for choice in choices:
            try:
                if not complete:
                    _require_passes(*choice[:3])
                backends.append(cls(choice, options))
            except MissingPassError as error:
                if not (is_bare and backends):
                    raise
                _say_left_out(str(error))
        return backends

    @classmethod
    def survey(cls) -> Sequence[str]:
        try:
            tools = find_tools(os.environ.get(BIN_VARIABLE))
            return [f"{tools.opt}: {tools.build.version}", f"variants: {', '.join(VARIANTS)}"]
        except UserError as error:
            return [str(error)]

    def versions(self) -> Mapping[str, str]:
        return self.tools.versions()

    def host_problem(self) -> str | None:
        return self.tools.host_problem() or LLVMLITE.host_problem()

    def neighbours(self) -> Sequence[str]:
        return [spell_spec("mlir", self._shared, "plain")] if self.variant.passes else []

    def unsupported(self, subject: Program) -> str | None:
        rules = (*self.variant.rules, support.plain_lowering, self._unwritable)
        return next(filter(None, (rule(subject) for rule in rules)), None)

    def _unwritable(self, subject: Program) -> str | None:
        return syntax.unwritable(subject, self.tools.lacks)

    def source(self, subject: Program, options: Options) -> str:
        return self.tools.respell(self.variant.boundary(subject, self._pinned(options)).text())

    def _pinned(self, options: Options) -> Options:
        return {"offset": self.offset or "0", **options}

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Outcome]:
        # Only a job that runs alone has fewer passes.
        passes = self.variant.kept_passes(jobs[0].options)
        boundaries = [self.variant.boundary(job.code, self._pinned(job.options)) for job in jobs]
        tools = self.tools
        changed = run_stages(tools.stages(passes), [tools.respell(b.text()) for b in boundaries])
        modules = in_groups(
            changed,
            (self.variant.lowering_for(job.code) for job in jobs),
            lambda lowering, texts: run_stages(tools.stages(lowering), texts),
        )
        modules = tools.translation().run(modules)
        outcomes = []
        for job, boundary, text, module in zip(jobs, boundaries, changed, modules, strict=True):
            machine = job.options.get("machine", USUAL_MACHINE)
            outcome = (
                execute(link_runtime(module, tools), boundary, job.inputs, machine)
                if isinstance(module, str)
                else module
            )
            program = read_back(text, boundary) if passes and isinstance(text, str) else None
            if program and isinstance(outcome, Ran):
                outcome = Ran(outcome.outputs, [(", ".join(each.name for each in passes), program)])
            outcomes.append(outcome)
        return outcomes

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        options = self._pinned(evidence.job.options)
        return locate(self.tools, self.variant, options, evidence).blame

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        options = self._pinned(evidence.job.options)
        culprit = locate(self.tools, self.variant, options, evidence)
        return reproducer(self.tools, culprit, evidence)
