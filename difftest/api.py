"""`assert_agree`: one case through some cells, for use in anyone's tests."""

import atexit
import threading
from collections.abc import Sequence
from functools import cache
from typing import NoReturn

import hypothesis
import numpy as np

from difftest.corpus.casefile import read_cases
from difftest.engine.backend import Backend
from difftest.engine.cells import DEFAULT_BACKENDS, AnyBackend, Cell, open_backends, pair
from difftest.engine.problem import ProblemError
from difftest.engine.session import DEFAULT_TIMEOUT, Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.errors import UserError
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, Group
from difftest.ir.program import Program
from difftest.ir.types import DYNAMIC
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pipeline, pass_names, schedule
from difftest.passes.rewrite import Pass, UnsupportedError
from difftest.reference.evaluate import evaluate
from difftest.report.difference import describe

PassOrName = str | Pass

_session = Session()
"""Its workers stay warm from one call to the next."""
_turn = threading.Lock()
_open = cache(open_backends)
atexit.register(_session.close)


def assert_agree(
    subject: Program | Case | str,
    /,
    *,
    backends: str | AnyBackend | Sequence[str | AnyBackend] = DEFAULT_BACKENDS,
    pipelines: PassOrName | Sequence[PassOrName | Sequence[PassOrName]] = tuple(PIPELINES),
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
) -> None:
    """Raise AssertionError unless every cell that takes `subject` agrees with the reference.

    A backend is a SPEC or an object. A pipeline is a name, a Pass, or a list of names and Passes.
    `seed` decides generated inputs, the junk in memory and the backends' varied options.

    If no cell takes the program, this raises UnsupportedError. Under `@given` it rejects the
    example instead, and Hypothesis fails a test that rejects too many.
    """
    __tracebackhide__ = True
    if seed < 0 or not timeout > 0:
        raise UserError("the seed must not be negative, and the timeout must be above zero")
    cells = _cells(
        [backends] if isinstance(backends, str | Backend) else backends,
        [pipelines] if isinstance(pipelines, PassOrName) else pipelines,
    )
    for case in _cases(subject, seed):
        with _turn:
            _session.timeout = timeout
            try:
                rows = _session.run(cells, [Trial(case, seed)])
            except ProblemError as error:
                raise error.__cause__ or error from None
        _judge(case, [(cell, verdict) for cell, (verdict,) in zip(cells, rows, strict=True)])


def _judge(case: Case, verdicts: list[tuple[Cell, Verdict]]) -> None:
    __tracebackhide__ = True
    accounts: dict[tuple[str, str], list[str]] = {}
    for cell, verdict in verdicts:
        if verdict.failed:
            accounts.setdefault((verdict.kind, describe(case, verdict)), []).append(str(cell))
    if accounts:
        raise AssertionError(
            "\n\n".join(
                f"{kind} in {'; '.join(cells)}\n{account}"
                for (kind, account), cells in accounts.items()
            )
        )
    reasons = [f"unsupported in {c}: {v.message}" for c, v in verdicts if v.kind == "unsupported"]
    for reason in reasons if hypothesis.currently_in_test_context() else ():
        hypothesis.event(reason)
    if len(reasons) == len(verdicts):
        _nothing_ran(UnsupportedError("\n".join(["no cell takes the program", *reasons])))


def _nothing_ran(error: Exception) -> NoReturn:
    if hypothesis.currently_in_test_context():
        hypothesis.reject()
    raise error


def _cases(subject: Program | Case | str, seed: int) -> list[Case]:
    if isinstance(subject, str):
        return [file.case for file in read_cases(subject)]
    if isinstance(subject, Program):
        subject = Case(subject, generate_inputs(subject, seed))
    elif isinstance(subject, Case):
        for group in subject.inputs:
            _require_fitting(subject.program, group)
    else:
        raise TypeError(f"expected a Program, a Case or MLIR text, not {type(subject).__name__}")
    if not subject.sets:
        _nothing_ran(UserError("there is no input on which the program is known to be defined"))
    return [subject]


def _require_fitting(program: Program, group: Group) -> None:
    """Inputs that were made by hand and do not fit would pass for a compiler's fault."""
    if group.sets < 1 or len(group.values) != len(program.arguments):
        raise UserError("a group needs at least one input set, and one array for each argument")
    for number, (argument, bits) in enumerate(zip(program.arguments, group.values, strict=True)):
        where, shape = f"%arg{number}, {argument.type}", (group.sets, *argument.type.shape)
        if not isinstance(bits, np.ndarray) or bits.dtype != np.uint64:
            raise UserError(f"{where}: expected an array of uint64")
        sizes = zip(shape, bits.shape, strict=False)
        if bits.ndim != len(shape) or any(a != b and (a != DYNAMIC or not b) for a, b in sizes):
            raise UserError(f"{where}: the shape {bits.shape} does not fit {group.sets} input sets")
        if (largest := int(bits.max(initial=0))) >> argument.type.bits:
            raise UserError(f"{where}: {largest} does not fit; elements are zero-extended")
    for at, undefined in evaluate(program, group).undefined.items():
        raise UserError(f"the program is undefined on input set {at}: {undefined.cause}")


def _cells(
    backends: Sequence[str | AnyBackend], pipelines: Sequence[PassOrName | Sequence[PassOrName]]
) -> list[Cell]:
    if not backends or not pipelines:
        raise UserError("give at least one backend and one pipeline")
    found = [_pipeline(pipeline) for pipeline in pipelines]
    opened = [
        b for given in backends for b in (_open(given) if isinstance(given, str) else [given])
    ]
    # One at a time, since two of the caller's objects may have the same label.
    return [cell for backend in opened for cell in pair([backend], found)]


def _pipeline(given: PassOrName | Sequence[PassOrName]) -> Pipeline:
    if isinstance(given, str):
        return find_pipeline(given)
    steps = [given] if isinstance(given, Pass) else given
    passes: list[PassOrName] = []
    for step in steps:
        passes += pass_names(step) if isinstance(step, str) else [step]
    name = ",".join(step if isinstance(step, str) else step.name for step in steps)
    return Pipeline(name, schedule(passes))
