"""Runs programs through drawn passes, and tells a fault from a request that was not legal."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from difftest.engine.backend import Fault, Job, Outcome, Ran
from difftest.ir.affine import Input
from difftest.ir.case import Group
from difftest.ir.ops import linalg, masks
from difftest.ir.ops.kind import types_of
from difftest.ir.ops.nests import PARALLEL
from difftest.ir.program import Op, Program, walk
from difftest.kit.stages import run_stages
from difftest_backends.mlir import support
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.execute import CHANGED_SIGNATURE, USUAL_MACHINE, execute
from difftest_backends.mlir.explore.conditions import WHOLE_CELLS, Condition
from difftest_backends.mlir.explore.table import DESCENTS, needs_of
from difftest_backends.mlir.explore.tracing import Trace, declined, trace_all
from difftest_backends.mlir.lowering import Lowering, needed_for
from difftest_backends.mlir.pipeline import Pass
from difftest_backends.mlir.read_back import UNREADABLE, read_back
from difftest_backends.mlir.runtime import link_runtime
from difftest_backends.mlir.toolchain import MlirToolchain
from difftest_backends.mlir.variants import Variant

_NOT_LOWERED = Fault("unsupported", "the lowering does not take what the drawn passes left")
_PADDED = Fault("unsupported", f"the lowering needs {WHOLE_CELLS.requirement}")
_UNCHANGED = Fault("unsupported", "the drawn passes leave the program as it is")
_MOST_LINES = 250
_TOO_LONG = Fault("unsupported", f"the drawn passes make more than {_MOST_LINES} lines")
_POISON = re.compile(r"%(\w+) = ub\.poison : ((?:vector<(?:\d+x)*)?(\w+)>?)$", re.MULTILINE)
_INCIDENTAL = re.compile(r"^.* = arith\.constant .*\n|%[\w-]+", re.MULTILINE)


def _unwritten(poison: re.Match[str]) -> str:
    """Vectorisers pad with `ub.poison`. Our language has poison as an element never written."""
    name, type_, element = poison.groups()
    made = f"%empty{name} = tensor.empty() : tensor<{element}>\n"
    if type_ == element:
        return f"{made}%{name} = tensor.extract %empty{name}[] : tensor<{element}>"
    made += f"%lane{name} = tensor.extract %empty{name}[] : tensor<{element}>\n"
    return f"{made}%{name} = vector.broadcast %lane{name} : {element} to {type_}"


def _differ(before: str, after: str) -> bool:
    """In more than their constants, which nearly every pass gathers, and their values' names."""
    return before != after and _INCIDENTAL.sub("", before) != _INCIDENTAL.sub("", after)


def legal_part(tools: MlirToolchain, passes: Sequence[Pass], trace: Trace) -> Trace:
    """Up to the first pass that declined, or that acted without its preconditions.

    Its `stop` is a fault, or else `unsupported` with the reason why the rest does not count.
    """
    texts, stop = trace
    for at, (each, before) in enumerate(zip(passes, texts, strict=False)):
        if texts[at + 1 : at + 2] == [before]:
            continue
        for condition in needs_of(each.name):
            if not condition.holds(before):
                reason = f"{each.name} needs {condition.requirement}"
                return trace._replace(texts=texts[: at + 1], stop=Fault("unsupported", reason))
    last = passes[len(texts) - 1 : len(texts)]
    if stop and stop.kind == "rejected" and declined(tools, last, texts[-1], stop):
        return trace._replace(stop=Fault("unsupported", f"{last[0].name} declines the program"))
    return trace


def traced(tools: MlirToolchain, passes: Sequence[Pass], texts: Sequence[str]) -> list[Trace]:
    return [legal_part(tools, passes, each) for each in trace_all(tools, passes, texts)]


def _lower_and_run(
    tools: MlirToolchain, lowering: Lowering, texts: Sequence[str], jobs: Sequence[Job[Group]]
) -> Iterator[Outcome]:
    lowered = run_stages(tools.stages(needed_for(lowering, texts)), texts)
    modules = tools.translation().run(lowered)
    for text, job, low, module in zip(texts, jobs, lowered, modules, strict=True):
        if isinstance(low, Fault):
            yield _NOT_LOWERED if declined(tools, lowering, text, low) else low
        elif isinstance(module, Fault):
            yield _NOT_LOWERED if module.kind == "rejected" else module
        else:
            machine = job.options.get("machine", USUAL_MACHINE)
            outcome = execute(link_runtime(module, tools), Boundary(job.code), job.inputs, machine)
            yield _NOT_LOWERED if outcome is CHANGED_SIGNATURE else outcome


def _while_small(trace: Trace) -> Trace:
    """Judging a long program costs as much as many short ones, which show the same faults."""
    small = list(takewhile(lambda text: text.count("\n") <= _MOST_LINES, trace.texts[1:]))
    if len(small) == len(trace.texts) - 1:
        return trace
    return trace._replace(texts=[trace.texts[0], *small], stop=_TOO_LONG)


def _changers(passes: Sequence[Pass], trace: Trace) -> frozenset[str]:
    steps = zip(passes, trace.texts, trace.texts[1:], strict=False)
    return frozenset(each.name for each, before, after in steps if _differ(before, after))


def _flat_gathers(program: Program) -> int:
    """Passes let the offsets run on from one row into the next."""
    return sum(op.kind is masks.GATHER and op.operands[0].type.rank > 1 for op in walk(program.ops))


def _writes_a_place_twice(op: Op) -> bool:
    """From a parallel loop. The reference forbids that even where the result is not used."""
    if op.kind is not linalg.GENERIC:
        return False
    assert op.kind.nest
    maps, iterators, outputs = op.kind.nest(types_of(op.operands), dict(op.attrs))
    parallel = {Input(at) for at, each in enumerate(iterators) if each == PARALLEL}
    return any(not parallel <= set(map_.results) for map_ in maps[-outputs:])


def _judgeable(text: str, boundary: Boundary) -> Program | None:
    """None also where the reference is stricter than MLIR, so that only a run can tell."""
    program = read_back(_POISON.sub(_unwritten, text), boundary)
    if program is None or any(map(_writes_a_place_twice, walk(program.ops))):
        return None
    return None if _flat_gathers(program) > _flat_gathers(boundary.program) else program


def _stages(
    passes: Sequence[Pass], texts: Sequence[str], boundary: Boundary
) -> tuple[list[tuple[str, Program]], Program | None]:
    """The program after each pass that changed it, and at the end, where the reference reads it."""
    stages, names = [], list[str]()
    last: Program | None = boundary.program
    for each, before, after in zip(passes, texts, texts[1:], strict=False):
        if before == after:
            continue
        is_tested = _differ(before, after) and each.name not in DESCENTS
        names += [each.name] * is_tested
        if last := _judgeable(after, boundary) if is_tested or after == texts[-1] else None:
            stages.append((", ".join(names) or each.name, last))
            names = []
    return stages, last


class Run(NamedTuple):
    """How to judge what the passes make."""

    lowers_all: bool
    """Otherwise only what the reference cannot read is lowered."""
    tested: Collection[str] = ()
    """If it names passes, a program is judged only if one changes it, and while it stays small."""
    needs: Sequence[Condition] = ()
    """What the lowering needs of the passes' output."""


def run_drawn(
    tools: MlirToolchain, variant: Variant, jobs: Sequence[Job[Group]], run: Run
) -> list[Outcome]:
    passes = variant.kept_passes(jobs[0].options)
    given = [tools.respell(Boundary(job.code).text()) for job in jobs]
    traces = traced(tools, passes, given)
    traces = list(map(_while_small, traces)) if run.tested else traces
    outcomes: dict[int, Outcome] = {}
    stages: list[list[tuple[str, Program]]] = [[] for _ in jobs]
    for at, (job, (texts, stop)) in enumerate(zip(jobs, traces, strict=True)):
        if stop and (stop.kind != "unsupported" or texts[-1] == texts[0]):
            outcomes[at] = stop
            stages[at], _ = _stages(passes, texts, Boundary(job.code))
        elif run.tested and _changers(passes, traces[at]).isdisjoint(run.tested):
            outcomes[at] = stop or _UNCHANGED
        else:
            stages[at], program = _stages(passes, texts, Boundary(job.code))
            if program and passes and not run.lowers_all:
                outcomes[at] = Ran([])
                stages[at] = stages[at] or [("no pass", program)]
            elif not tools.lowers:
                outcomes[at] = UNREADABLE
            elif texts[-1] != texts[0] and not all(map(WHOLE_CELLS.holds, texts)):
                outcomes[at] = _PADDED
            elif lack := next((each for each in run.needs if not each.holds(texts[-1])), None):
                outcomes[at] = Fault("unsupported", f"the lowering needs {lack.requirement}")
            elif reason := support.plain_lowering(program or job.code):
                outcomes[at] = Fault("unsupported", reason)
    rest = [at for at in range(len(jobs)) if at not in outcomes]
    ran = _lower_and_run(
        tools, variant.lowering, [traces[at].texts[-1] for at in rest], [jobs[at] for at in rest]
    )
    outcomes |= zip(rest, ran, strict=True)
    for at, outcome in outcomes.items():
        if isinstance(outcome, Ran):
            outcomes[at] = Ran(outcome.outputs, stages[at])
        elif outcome.kind == "unsupported" and stages[at] and tools.lowers:
            # The reference can still judge what the passes made.
            outcomes[at] = Ran([], stages[at])
        elif stages[at]:
            outcomes[at] = outcome._replace(stages=stages[at])
    return [outcomes[at] for at in range(len(jobs))]
