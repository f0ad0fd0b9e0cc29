"""Trivial programs that tell a broken backend or host from a compiler's fault on one program."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from difftest.campaign.plan import Rig
from difftest.engine.cells import AnyBackend, Cell, pair
from difftest.engine.problem import Problem, ProblemError, backend_code, scratch_problem
from difftest.engine.session import Session, StallError, widest_vector
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.errors import HostError, UserError
from difftest.ir.builder import Builder
from difftest.ir.case import Case, Group
from difftest.ir.types import I8, I32, Element, Type, integer
from difftest.kit.diagnostics import headline
from difftest.passes.pipelines import find_pipeline
from difftest.triage.reduce import Failure

ORIGIN = "probe"
"""What a probe's case records in place of a seed."""

_PLAIN_TYPES = (
    Type(I32, "tensor", (4,)),
    Type(I32, "vector", (4,)),
    Type(I32, "scalar", ()),
    Type(I8, "vector", (8,)),
)
_PLAIN_PIPELINES = ("bytes", "i32", "vector")
"""Never the selected ones, in which a user's own pass could be at fault."""
_VECTOR_BITS = (128, 256, 512, 1024)
_WIDE = 512
"""Every host has registers for the narrower ones."""


class Diagnosis(NamedTuple):
    """With no problem, the backend is sound."""

    problem: Problem | None = None
    failure: Failure | None = None
    """The trivial program that shows it, if the compiler is at fault."""
    vector_bits: int | None = None
    """If only vectors of this size or more fail, the backend can go on without them."""


def in_brief(verdict: Verdict) -> str:
    return f"{verdict.kind}: {headline(verdict.message)}"


@cache
def _trial(op: str | None, type_: Type) -> Trial:
    """The op on two arguments, or with no op a copy of one."""
    build = Builder([type_] * (2 if op else 1))
    program = build.program([build.op(op, *build.arguments) if op else build.arguments[0]])
    counting = np.arange(1, type_.count + 1, dtype=np.uint64).reshape(1, *type_.shape)
    return Trial(Case(program, (Group(1, (3 * counting, counting)[: len(build.arguments)]),)))


def _supported(session: Session, pairs: Iterator[tuple[Cell, Trial]]) -> list[tuple[Cell, Trial]]:
    """The first of them that reaches the backend, if any does."""
    for one in pairs:
        (task,) = session.plan([one])
        if task.job or isinstance(task.outcome, ProblemError):
            return [one]
    return []


def _plain_probes(session: Session, backend: AnyBackend) -> list[tuple[Cell, Trial]]:
    """Two, so that a fault in one op or in copying does not stop the backend."""
    cells = pair([backend], [find_pipeline(name) for name in _PLAIN_PIPELINES])
    return [
        probe
        for op in ("arith.addi", None)
        for probe in _supported(
            session, ((cell, _trial(op, type_)) for cell in cells for type_ in _PLAIN_TYPES)
        )
    ]


def _vector_probes(session: Session, cells: Sequence[Cell], bits: int) -> list[tuple[Cell, Trial]]:
    """Two unlike programs, each in a cell that hands its compiler a vector of that size."""

    def keeping_the_vector(op: str, element: Element) -> Iterator[tuple[Cell, Trial]]:
        trial = _trial(op, Type(element, "vector", (bits // element.bits,)))
        for cell in cells:
            (task,) = session.plan([(cell, trial)])
            if task.job and widest_vector(task.subject) >= bits:
                yield cell, trial

    unlike = (("arith.addi", integer(max(32, bits // 16))), ("arith.subi", integer(64)))
    return [probe for each in unlike for probe in _supported(session, keeping_the_vector(*each))]


def _failures(session: Session, probes: Sequence[tuple[Cell, Trial]]) -> list[Failure]:
    """Each probe's failure, or nothing if one of them passes."""
    failures = []
    for cell, trial in probes:
        # Not `session.verdict`, which would excuse a failure that a baseline shares.
        (task,) = session.plan([(cell, trial)])
        session.settle([task])
        verdict = task.verdict
        if not verdict.failed:
            return []
        failures.append(Failure(trial.case, cell, trial.seed, verdict))
    return failures


def looks_sound(session: Session, cells: Sequence[Cell]) -> bool:
    """One quick compile, for the cells of one backend as it opens. If not, ask `diagnose`."""
    wide = (
        p for bits in _VECTOR_BITS if bits >= _WIDE for p in _vector_probes(session, cells, bits)
    )
    try:
        tasks = session.plan([*_plain_probes(session, cells[0].backend), *wide])
        with session.hasty():
            session.settle(tasks, may_stall=True)
        return not any(task.verdict.failed for task in tasks)
    except (StallError, ProblemError):
        return False


def check_working(session: Session, backend: AnyBackend) -> Diagnosis:
    """Whether the backend can run anything at all, and whose fault it is if not."""
    if backend.isolated and (full := scratch_problem()):
        return Diagnosis(Problem(backend.label, "host", full))
    try:
        probes = _plain_probes(session, backend)
        failures = _failures(session, probes[:1])
        # A second hang would double the wait, and say no more.
        if failures and failures[0].verdict.kind != "timeout" and probes[1:]:
            failures = _failures(session, probes[1:]) and failures
        if not failures:
            return Diagnosis()
        cause = f"it fails even on a trivial program ({in_brief(failures[0].verdict)})"
        diagnosis = Diagnosis(Problem(backend.label, "compiler", cause), failures[0])
    except ProblemError as error:
        diagnosis = Diagnosis(error.problem)
    try:
        with backend_code(backend.label):
            lacking = backend.host_problem()
    except ProblemError as error:
        return Diagnosis(error.problem)
    return Diagnosis(Problem(backend.label, "host", lacking)) if lacking else diagnosis


def check_vectors(session: Session, cells: Sequence[Cell]) -> Diagnosis:
    """The size from which vectors fail. The smallest size is the control, and has to pass."""
    label = cells[0].backend.label
    for bits in _VECTOR_BITS:
        probes = _vector_probes(session, cells, bits)
        with session.hasty():
            failures = _failures(session, probes)
        if len(failures) > 1 and bits == _VECTOR_BITS[0]:
            break
        if len(failures) > 1:
            # Any other failure is quicker to show than a hang.
            failure = min(failures, key=lambda failure: failure.verdict.kind == "timeout")
            cause = (
                f"it fails even trivial programs on vectors of {bits} bits or more "
                f"({in_brief(failure.verdict)}), so it is given none; "
                "update its driver or compiler, or choose another from `difftest list`"
            )
            return Diagnosis(Problem(label, "compiler", cause), failure, bits)
    return Diagnosis()


def diagnose(session: Session, cells: Sequence[Cell]) -> Diagnosis:
    """For the cells of one backend. This can take as long as the session's timeout."""
    diagnosis = check_working(session, cells[0].backend)
    return diagnosis if diagnosis.problem else check_vectors(session, cells)


def require_baselines(rig: Rig, backends: Iterable[AnyBackend]) -> None:
    """A baseline that fails everything would excuse everything. Raises UserError."""
    if rig.baseline is None:
        return
    with rig.session() as session:
        gated = [backend for backend in dict.fromkeys(backends) if session.gates(backend)]
        if not gated:
            raise UserError("--baseline needs a backend that takes bin=DIR: llvm, mlir or iree")
        for baseline in filter(None, map(session.baseline_of, gated)):
            if problem := check_working(session, baseline).problem:
                raise HostError(f"the baseline {baseline.label} cannot judge: {problem.message}")
