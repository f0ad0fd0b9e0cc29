"""Tries things on a failing case, in the backend's worker, where they may crash or hang."""

import resource
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from difftest.engine.backend import BatchError, Blame, Evidence, Fault, Job, Outcome
from difftest.engine.worker import WorkerError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.stages import Stage, Text, first_bad

Result = TypeVar("Result")
AnyEvidence = Evidence[Any, Any]


def _within(cpu_seconds: int, function: Callable[..., Result], *arguments: Any) -> Result:
    """The limit ends the worker even inside a library, and the tools that it starts inherit it."""
    limits = resource.getrlimit(resource.RLIMIT_CPU)
    if cpu_seconds and limits[0] == resource.RLIM_INFINITY:
        end = round(time.process_time()) + cpu_seconds
        resource.setrlimit(resource.RLIMIT_CPU, (end, limits[1]))
    try:
        return function(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_CPU, limits)


def attempt(
    evidence: AnyEvidence, function: Callable[..., Result], *arguments: Any, cpu_seconds: int = 0
) -> Result | Fault:
    """Call a module-level function in the worker. If that dies, the Fault holds its log.

    `cpu_seconds` ends a hang sooner than the user's timeout does. An exception from the function
    is the host's or the backend's failure, and so passes through.
    """
    try:
        result: Result = evidence.isolated(_within, cpu_seconds, function, *arguments)
    except WorkerError as error:
        return Fault(error.kind, str(error), ending=error.ending)
    except BatchError as error:
        return error.fault
    return result


def attempt_stage(evidence: AnyEvidence, stage: Stage, text: str, cpu_seconds: int = 0) -> Text:
    after = attempt(evidence, stage.run, [text], cpu_seconds=cpu_seconds)
    return after if isinstance(after, Fault) else after[0]


def trace(evidence: AnyEvidence, stages: Sequence[Stage], text: str) -> list[str]:
    """The text before each stage and after the last, as far as the stages get."""
    texts = [text]
    for stage in stages:
        after = attempt_stage(evidence, stage, texts[-1])
        if isinstance(after, Fault):
            break
        texts.append(after)
    return texts


def blame_stages(
    evidence: AnyEvidence,
    stages: Sequence[Stage],
    text: str,
    finish: Callable[[str, Job[Any]], Outcome],
) -> Blame | None:
    """The first of `stages` that stops on `text`, or after which the program is wrong.

    `finish(text, job)` is the rest of the compiler, and runs the program. It must take the text
    from before and after any stage. None if the case fails with no stage, or is right with all.
    """
    texts = trace(evidence, stages, text)

    def is_right_after(count: int) -> bool:
        if count >= len(texts):
            return False
        return not evidence.judge(attempt(evidence, finish, texts[count], evidence.job)).failed

    stopped = len(texts) <= len(stages)
    if stopped and evidence.verdict.kind != "mismatch":
        return Blame(stages[len(texts) - 1].name, texts[-1])
    if not stages or not is_right_after(0) or is_right_after(len(stages)):
        return None
    at = first_bad(len(stages), is_right_after).start
    return Blame(stages[at].name, texts[at], texts[at + 1] if texts[at + 1 :] else "")


def failing_sets(evidence: Evidence[Program, Group]) -> list[tuple[Group, Group]]:
    """The input set that fails, or each if that is not known, with the reference's results."""
    inputs, where = evidence.case.inputs, evidence.verdict.where
    every = [(group, at) for group, each in enumerate(inputs) for at in range(each.sets)]
    return [
        (inputs[group].take([at]), evidence.expected[group].take([at]))
        for group, at in ([where] if where else every)
    ]
