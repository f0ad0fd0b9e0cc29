"""Chooses inputs that show the worst that a fault does.

The least inputs are often all zeros. On those, poison tends to come out as the right value, and
so does whatever a release build makes of a program that fails an assertion.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from difftest.engine.backend import BatchError, Ran
from difftest.engine.layout import differs
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.worker import WorkerError
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, Group, regroup, run_time_sizes
from difftest.reduce.editing import CaseEditor
from difftest.reduce.order import input_complexity
from difftest.reference.evaluate import evaluate, keep_defined
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

_SETS_FOR_A_RELEASE_BUILD = 16
_MOST_TRIES = 4
_FEW = 8


def _fresh(case: Case) -> Group | None:
    """Defined input sets with the case's run-time sizes, beginning with its own."""
    program, (own,) = case.program, case.inputs[:1]
    ones = Group(1, tuple(np.ones_like(value[:1]) for value in own.values))
    # With one argument at 1, a fault that needs the others as they are still shows.
    mixed = (
        Group(1, (*own.take([0]).values[:at], one, *own.take([0]).values[at + 1 :]))
        for at, one in enumerate(ones.values)
    )
    sizes = run_time_sizes(program, own)
    with CaseEditor(Case(program, (own,))).step_limit():
        groups = (own, *mixed, *generate_inputs(program, 0))
        alike = regroup(program, (g for g in groups if run_time_sizes(program, g) == sizes))
        return next(iter(keep_defined(Case(program, alike)).inputs), None)


def _counting(case: Case, only_data: bool = False) -> list[Group]:
    """The input set whose elements are 1, 2, 3 and so on, if that is defined.

    With `only_data`, indices and conditions stay, and one count runs through the rest.
    """
    program, own = case.program, case.inputs[0].take([0])
    values, start = [], 1
    for (_, type_), value in zip(program.arguments, own.values, strict=True):
        stays = only_data and (type_.element.kind != "int" or type_.bits == 1)
        numbers = np.arange(start, start + value.size, dtype=value.dtype).reshape(value.shape)
        values.append(value if stays else numbers & value.dtype.type(2**type_.bits - 1))
        start += value.size * (only_data and not stays)
    group = Group(1, tuple(values))
    if run_time_sizes(program, group) != run_time_sizes(program, own):
        return []
    with CaseEditor(Case(program, (own,))).step_limit():
        return list(keep_defined(Case(program, (group,))).inputs)


def _most_varied_first(case: Case, group: Group) -> list[int]:
    values = (*group.values, *evaluate(case.program, group).results.values)

    def variety(at: int) -> tuple[int, int, int]:
        rows = [value[at].ravel() for value in values]
        changes = sum(int(np.count_nonzero(row[1:] != row[:-1])) for row in rows)
        return sum(bool(row.any()) for row in rows), len(np.unique(np.concatenate(rows))), changes

    return sorted(range(group.sets), key=variety, reverse=True)


def _with_wrong_values(session: Session, failure: Failure, group: Group) -> list[int]:
    """The sets on which the compiled code itself is wrong, the simplest first.

    The verdict does not say, since poison in a pass's output comes before it.
    """
    trial = Trial(Case(failure.case.program, (group,)), failure.seed)
    evidence = session.evidence(failure.cell, trial, failure.verdict)
    outputs: Sequence[Any] = ()
    with suppress(WorkerError, BatchError):
        (outcome,) = evidence.isolated(failure.cell.backend.run, [evidence.job])
        outputs = outcome.outputs if isinstance(outcome, Ran) else ()
    (expected,) = trial.expected
    wrong = [
        at
        for observed in outputs
        if isinstance(observed, Group)
        for at in range(group.sets)
        if differs(observed.take([at]), expected.take([at]))
    ]
    return sorted(wrong, key=lambda at: input_complexity(trial.case.only(0, at)))


def _is_all_zeros(case: Case) -> bool:
    return not any(value.any() for value in case.inputs[0].values)


def _gives_zeros(case: Case) -> bool:
    return not any(x.any() for x in evaluate(case.program, case.inputs[0]).results.values)


def _candidates(session: Session, failure: Failure) -> Iterator[Case]:
    case, verdict = failure.case, failure.verdict
    hides_poison, is_blank = verdict.undefined_op is not None, _is_all_zeros(case)
    if verdict.observed:
        # Zeros that should give something else show the fault well enough.
        is_blank &= _gives_zeros(case)
    if not (hides_poison or is_blank) or not (group := _fresh(case)):
        return
    if verdict.breach:
        yield from (Case(case.program, (plain,)) for plain in _counting(case, only_data=True))
    every = Case(case.program, (group,))
    wrong = _with_wrong_values(session, failure, group) if hides_poison else []
    order = [at for at in wrong if not _is_all_zeros(every.only(0, at))]
    if is_blank and not order:
        order = _most_varied_first(case, group)
    yield from (every.only(0, at) for at in order[:_MOST_TRIES])


def _first_alike(session: Session, failure: Failure, cases: Iterable[Case]) -> Failure:
    for other in cases:
        again = session.verdict(failure.cell, Trial(other, failure.seed))
        if Symptom.of(again) == Symptom.of(failure.verdict):
            return failure._replace(case=other, verdict=again)
    return failure


def with_telling_inputs(session: Session, failure: Failure) -> Failure:
    """The same program and symptom, on one input set that says more if there is one."""
    case = failure.case
    if case.sets != 1 or not case.program.arguments or failure.verdict.kind == "timeout":
        return failure
    return _first_alike(session, failure, _candidates(session, failure))


def _with_several_elements(case: Case) -> list[Case]:
    """The case with a few elements wherever the size is free, since one hides a wrong index."""
    program = case.program
    if not (free := [at for at, x in enumerate(program.arguments) if not x.type.is_static]):
        return []
    with CaseEditor(case).step_limit():
        for group in generate_inputs(program, 0):
            if all(1 < group.values[at][0].size <= _FEW for at in free):
                return [Case(program, (group.take(_most_varied_first(case, group)[:1]),))]
    return []


def _plainer(failure: Failure) -> Iterator[Case]:
    """Small numbers read best in a report, and in its test garbage often passes for 0."""
    case, verdict = failure.case, failure.verdict
    is_poison = verdict.undefined_op is not None and not (verdict.breach or verdict.unwritten)
    if case.sets != 1 or verdict.kind == "timeout" or is_poison:
        return
    for plain in _counting(case) if verdict.observed else ():
        other = Case(case.program, (plain,))
        if input_complexity(other) < input_complexity(case) and not _gives_zeros(other):
            yield other
    has_zeros = not all(x.any() for x in evaluate(case.program, case.inputs[0]).results.values)
    if not verdict.where or verdict.undefined_op is not None or has_zeros:
        sized = [*(() if verdict.where else _with_several_elements(case)), case]
        others = (Case(case.program, (x,)) for one in sized for x in _counting(one, only_data=True))
        yield from (other for other in others if not _gives_zeros(other))


def for_export(session: Session, failure: Failure) -> Failure:
    """Where a build with assertions stops, many input sets, since a release build may go on.

    A wrong value is shown on plain numbers, if those show it too.
    """
    case, cell, _, verdict = failure
    checks = verdict.diagnostic and cell.backend.versions().get("assertions") == "on"
    if checks and verdict.kind == "crash" and not verdict.where and (group := _fresh(case)):
        # The report shows the first that goes wrong, so the one that is easiest to read leads.
        plain = _counting(case)
        chosen = _most_varied_first(case, group)[: _SETS_FOR_A_RELEASE_BUILD - len(plain)]
        many = Case(case.program, regroup(case.program, [*plain, group.take(chosen)]))
        if (on_many := _first_alike(session, failure, [many])) is not failure:
            return on_many
    failure = with_telling_inputs(session, failure)
    return _first_alike(session, failure, _plainer(failure))
