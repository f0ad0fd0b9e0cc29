"""The backend: a variant's passes, the lowering, then LLVM's JIT."""

import logging
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from difftest.engine.backend import (
    Blame,
    Evidence,
    Fault,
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
from difftest.kit.stages import Text, run_stages
from difftest_backends.llvm.toolchain import LLVMLITE
from difftest_backends.mlir import support
from difftest_backends.mlir.blame import locate
from difftest_backends.mlir.choices import BIN_VARIABLE, EXPLORE, OFFSETS, Choice, choose
from difftest_backends.mlir.execute import JOBS_PER_WORKER, OVERHEAD, USUAL_MACHINE, execute
from difftest_backends.mlir.explore.backend import Drawn
from difftest_backends.mlir.explore.offer import survey
from difftest_backends.mlir.export import reproducer
from difftest_backends.mlir.read_back import UNREADABLE, read_back
from difftest_backends.mlir.runtime import link_runtime
from difftest_backends.mlir.toolchain import MlirToolchain, find_tools
from difftest_backends.mlir.variants import VARIANTS

_missing = cache(MlirToolchain.missing)


def _lack(choice: Choice) -> str:
    """Why the build cannot run a choice, if it cannot."""
    name, variant, tools, _ = choice
    if not tools.lowers and (variant.packed or variant.as_words or not variant.passes):
        return f"{tools.opt} cannot run mlir:{name}: it has no lowering to LLVM"
    complaint = _missing(tools, variant.passes + variant.structured_lowering)
    if complaint.startswith("'test-"):
        complaint += "; the test passes need a build with MLIR_INCLUDE_TESTS=ON, such as Debian's"
    return complaint and f"{tools.opt} cannot run mlir:{name}: {complaint}"


def _available(choices: list[Choice]) -> list[Choice]:
    """Says which it leaves out. One call settles it for a build that lacks nothing."""
    tools, lowering = choices[0].tools, choices[0].variant.structured_lowering
    every_pass = tuple(each for choice in choices for each in choice.variant.passes)
    if tools.lowers and not _missing(tools, every_pass + lowering):
        return choices
    lacks = list(map(_lack, choices))
    if all(lacks):
        raise MissingPassError(lacks[0])
    for lack in filter(None, lacks):
        _say_left_out(lack)
    return [choice for choice, lack in zip(choices, lacks, strict=True) if not lack]


@cache
def _say_left_out(reason: str) -> None:
    logging.getLogger("difftest").warning("left out: %s", reason)


def _excuse_new_syntax(tools: MlirToolchain, given: list[str], results: list[Text]) -> list[Text]:
    """A program that an older version cannot even read is none of its faults."""
    refused = [at for at, result in enumerate(results) if isinstance(result, Fault)]
    read = dict(zip(refused, tools.stage().run([given[at] for at in refused]), strict=True))
    reason = f"MLIR {tools.build.major} cannot read the program, which has a later op or flag"
    return [
        Fault("unsupported", reason) if isinstance(read.get(at), Fault) else result
        for at, result in enumerate(results)
    ]


class MlirBackend(ProgramBackend):
    """Blame adds job options.

    `upto` keeps that many passes, `fold` adds the folders after them, `without` names patterns for
    canonicalize to leave out, and `machine` sets up LLVM.
    """

    host_options = ("bin",)
    overhead, jobs_per_worker = OVERHEAD, JOBS_PER_WORKER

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
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Any]:
        if EXPLORE in options:
            return Drawn.open(options, settings)
        choices = choose(options, settings)
        if len(choices) > 1 and not options.keys() & {choice.name for choice in choices}:
            choices = _available(choices)
        else:
            for choice in choices:
                if lack := _lack(choice):
                    raise MissingPassError(lack)
        return [cls(choice, options) for choice in choices]

    @classmethod
    def survey(cls) -> Sequence[str]:
        try:
            tools = find_tools(os.environ.get(BIN_VARIABLE))
            variants = f"variants: {', '.join([*VARIANTS, EXPLORE])}"
            return [f"{tools.opt}: {tools.build.version}", variants, *survey(tools)]
        except UserError as error:
            return [str(error)]

    def versions(self) -> Mapping[str, str]:
        return self.tools.versions()

    def host_problem(self) -> str | None:
        return self.tools.host_problem() or LLVMLITE.host_problem()

    def neighbours(self) -> Sequence[str]:
        return [spell_spec("mlir", self._shared, "plain")] if self.variant.passes else []

    def unsupported(self, subject: Program) -> str | None:
        rules = (*self.variant.rules, support.plain_lowering)
        return next(filter(None, (rule(subject) for rule in rules)), None)

    def source(self, subject: Program, options: Options) -> str:
        return self.tools.respell(self.variant.boundary(subject, self._pinned(options)).text())

    def _pinned(self, options: Options) -> Options:
        return {"offset": self.offset or "0", **options}

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Outcome]:
        # Only a job that runs alone has fewer passes.
        passes = self.variant.kept_passes(jobs[0].options)
        boundaries = [self.variant.boundary(job.code, self._pinned(job.options)) for job in jobs]
        tools = self.tools
        given = [tools.respell(boundary.text()) for boundary in boundaries]
        changed = run_stages(tools.stages(passes), given)
        modules = in_groups(
            changed,
            (self.variant.lowering_for(job.code) for job in jobs),
            lambda lowering, texts: run_stages(tools.stages(lowering), texts),
        )
        modules = tools.translation().run(modules)
        if tools.is_older:
            modules = _excuse_new_syntax(tools, given, modules)
        names, outcomes = ", ".join(each.name for each in passes), list[Outcome]()
        for job, boundary, text, module in zip(jobs, boundaries, changed, modules, strict=True):
            if isinstance(module, Fault):
                outcomes.append(module)
                continue
            assert isinstance(text, str)
            program = read_back(text, boundary) if passes else boundary.program
            if not tools.lowers:
                outcomes.append(Ran([], [(names, program)]) if program else UNREADABLE)
                continue
            machine = job.options.get("machine", USUAL_MACHINE)
            outcome = execute(link_runtime(module, tools), boundary, job.inputs, machine)
            if program and program != boundary.program and isinstance(outcome, Ran):
                outcome = Ran(outcome.outputs, [(names, program)])
            outcomes.append(outcome)
        return outcomes

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        options = self._pinned(evidence.job.options)
        return locate(self.tools, self.variant, options, evidence).blame

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        options = self._pinned(evidence.job.options)
        culprit = locate(self.tools, self.variant, options, evidence)
        return reproducer(self.tools, culprit, evidence)
