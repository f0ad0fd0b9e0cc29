"""Makes a finding's record, once the text of its case has failed every time in fresh workers."""

import platform
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from difftest.campaign.plan import Rig
from difftest.corpus.casefile import read_cases
from difftest.corpus.record import Record, read_record
from difftest.corpus.store import case_text
from difftest.engine.cells import AnyBackend, Cell, open_backends, trusted, versions_of
from difftest.engine.problem import ProblemError
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Verdict
from difftest.errors import InputError
from difftest.triage.blame import right_cells
from difftest.triage.finding import Finding
from difftest.triage.symptom import Symptom

STEADY_RUNS = 8
"""A result that comes so many times in a row is not flaky."""
_STEADY_HANGS = 3
"""Each is waited out."""


class UnrepeatableError(Exception):
    """The saved case does not fail in the same way every time."""


def _versions(backend: AnyBackend) -> dict[str, str]:
    own = {name: version(name) for name in ("difftest", "hypothesis", "numpy")}
    return {**versions_of(backend), **own, "python": platform.python_version()}


def _require_steady(session: Session, cell: Cell, trial: Trial, like: Verdict) -> Verdict:
    hangs = like.kind == "timeout"
    verdict = session.verdict(cell, trial)
    if Symptom.of(verdict) != Symptom.of(like):
        raise UnrepeatableError("it did not repeat once reduced and saved")
    for failed in range(1, _STEADY_HANGS if hangs or like.ending == "memory" else STEADY_RUNS):
        session.refresh(cell.backend)
        with session.hasty(hangs):
            if Symptom.of(session.verdict(cell, trial)) != Symptom.of(like):
                raise UnrepeatableError(f"it is flaky: it failed in {failed} of {failed + 1} runs")
    return verdict


def confirm(
    rig: Rig, found_in: Session, session: Session, finding: Finding, label: str, origin: Any = None
) -> Record:
    """Raises UnrepeatableError. `label` names the backend.

    `session` is one that only confirms, so its workers have another supervisor than the finder.
    """
    failure = finding.failure
    record = Record.of(failure, finding.blame)
    record = replace(record, cell=replace(record.cell, label=label))
    try:
        (file,) = read_cases(case_text(failure.case, record).text)
    except InputError as error:  # No user wrote it, so it must not end the campaign as bad input.
        raise RuntimeError(f"difftest cannot read back a case that it wrote: {error}") from error
    saved = read_record(file)
    assert saved is not None
    session.deadline = found_in.deadline
    # Not `label`, which may come from a case file.
    spec = trusted(saved.cell.backend, failure.cell.backend.label)
    cell = saved.cell_on(open_backends(spec, rig.settings)[0])
    session.timings = found_in.timings.as_if(failure.cell, cell)
    try:
        verdict = _require_steady(session, cell, Trial(file.case, saved.cell.junk), failure.verdict)
        again, right = failure._replace(case=file.case, verdict=verdict), []
        with session.hasty(verdict.kind == "timeout"), suppress(ProblemError):
            right = right_cells(session, again, rig.settings)
    finally:
        session.rest(cell.backend)
    more = {
        "learned-timeout": found_in.learned_timeout(failure.cell),
        "right": right,
        "versions": _versions(cell.backend),
        **({"origin": origin} if origin else {}),
        "found": datetime.now(UTC).date().isoformat(),
    }
    message = Record.of(again).message if verdict.kind == "timeout" else record.message
    return replace(record, message=message, timeout=rig.timeout, details={**record.details, **more})
