"""One case on its way through cells: lowered, laid out, and judged against the reference."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from difftest.engine.backend import Fault, Launch, Outcome
from difftest.engine.layout import Arena, LayoutError, judge_results
from difftest.engine.verdict import OK, WRONG_VALUES, Verdict
from difftest.engine.worker import WorkerError
from difftest.ir.case import Case, Group, read_sizes
from difftest.ir.module import Module
from difftest.ir.program import Program
from difftest.kit.diagnostics import parse_log, parse_message
from difftest.passes.lower import Lowering, PassError
from difftest.passes.rewrite import IR
from difftest.reference.evaluate import evaluate
from difftest.reference.values import BadResult, Limit, Unwritten


def verdict_of(failure: Fault | WorkerError | PassError | LayoutError) -> Verdict:
    """For a run that gave no values to judge."""
    match failure:
        case WorkerError():
            return Verdict(
                failure.kind,
                str(failure),
                log=failure.log,
                ending=failure.ending,
                diagnostic=parse_log(failure.log) if failure.kind == "crash" else None,
            )
        case PassError(invalid=True):
            # The verifier names the op that met the bad value, which says nothing of the cause.
            return Verdict("rejected", str(failure), stage=failure.name)
        case PassError():
            raised = parse_message(failure.cause)
            return Verdict("crash", str(failure), stage=failure.name, diagnostic=raised)
        case LayoutError():
            return Verdict("mismatch", str(failure))
    parse = parse_log if failure.ending else parse_message
    complained = failure.kind in ("crash", "rejected") and not failure.silent
    return Verdict(
        failure.kind,
        failure.message,
        failure.where,
        ending=failure.ending,
        stack=failure.stack,
        diagnostic=parse(failure.words or failure.message) if complained else None,
    )


class Trial:
    """`seed` decides the junk, the backends' varied options and a random pipeline's order."""

    def __init__(self, case: Case, seed: int = 0, expected: Sequence[Group] | None = None) -> None:
        """`expected` spares evaluating the case again, if the reference's results are at hand."""
        self.case, self.seed, self._expected = case, seed, expected
        self.lowering = Lowering(case.program)
        self._arenas: list[tuple[Module, list[Arena]]] = []

    @cached_property
    def expected(self) -> Sequence[Group]:
        if self._expected is not None:
            return self._expected
        evaluations = [evaluate(self.case.program, group) for group in self.case.inputs]
        for evaluation in evaluations:
            for undefined in evaluation.undefined.values():
                raise ValueError(f"the case is undefined on one of its inputs: {undefined.cause}")
        return [evaluation.results for evaluation in evaluations]

    def arenas(self, module: Module) -> list[Arena]:
        """Raises LayoutError."""
        for known, arenas in self._arenas:
            if known is module:
                return arenas
        # A pass may have dropped a dead size, so the module's list can differ from the program's.
        arenas = [
            Arena(module, read_sizes(module.sizes, group, expected), group, expected, self.seed)
            for group, expected in zip(self.case.inputs, self.expected, strict=True)
        ]
        self._arenas.append((module, arenas))
        return arenas

    def inputs(self, subject: IR) -> Sequence[Launch] | Sequence[Group]:
        if isinstance(subject, Program):
            return self.case.inputs
        return [arena.launch for arena in self.arenas(subject)]

    def judge(self, subject: IR, outcome: Outcome, compile_only: bool) -> Verdict:
        if isinstance(outcome, Fault):
            earlier = (self.judge_stage(*stage) for stage in outcome.stages)
            return next((each for each in earlier if each.failed), None) or verdict_of(outcome)
        if compile_only:
            return OK
        outputs: Sequence[Any] = outcome.outputs
        if isinstance(subject, Program):
            verdicts = (
                [judge_results(outputs, self.expected)] if outputs or not outcome.stages else []
            )
        else:
            runs = enumerate(zip(self.arenas(subject), outputs, strict=True))
            verdicts = [arena.judge(after, group) for group, (arena, after) in runs]
        # A pass's own output comes first: it shows the poison that a wrong value came from.
        verdicts[:0] = [self.judge_stage(*stage) for stage in outcome.stages]
        if failure := next((verdict for verdict in verdicts if verdict.failed), None):
            return failure
        # Only the last speaks for all the passes. If nothing ran, it may have checked nothing.
        return verdicts[-1] if verdicts and verdicts[-1].kind == "unsupported" else OK

    def judge_stage(self, name: str, program: Program) -> Verdict:
        """Whether the program that a pass left is still defined, and gives the same results.

        It is `unsupported` if the program is beyond the reference's limits.
        """
        results = []
        for number, group in enumerate(self.case.inputs):
            evaluation = evaluate(program, group)
            for at, undefined in sorted(evaluation.undefined.items()):
                if isinstance(undefined.cause, Limit):
                    reason = f"the reference cannot judge the output of {name}: {undefined.cause}"
                    return Verdict("unsupported", reason)
                op = "" if undefined.op is None else program.op_at(undefined.op).kind.name
                message = f"after {name}, {op} is undefined: {undefined.cause}"
                verdict = Verdict("mismatch", message, (number, at), stage=name, undefined_op=op)
                breach = "" if isinstance(undefined.cause, BadResult) else undefined.cause
                unwritten = isinstance(undefined.cause, Unwritten)
                return replace(verdict, breach=breach, unwritten=unwritten)
            results.append(evaluation.results)
        verdict = judge_results(results, self.expected)
        if not verdict.failed:
            return OK
        return replace(verdict, message=f"{WRONG_VALUES} after {name}", stage=name)
