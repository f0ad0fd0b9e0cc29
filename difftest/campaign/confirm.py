"""Makes a finding's record, once the text of its case has failed in a fresh worker."""

import platform
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from difftest.campaign.plan import Rig
from difftest.corpus.casefile import read_cases
from difftest.corpus.record import Record, read_record
from difftest.corpus.store import draft
from difftest.engine.cells import AnyBackend, open_backends, trusted
from difftest.engine.trial import Trial
from difftest.triage.blame import right_cells
from difftest.triage.finding import Finding
from difftest.triage.signature import Symptom


def _versions(backend: AnyBackend) -> dict[str, str]:
    own = {name: version(name) for name in ("difftest", "hypothesis", "numpy")}
    return {**backend.versions(), **own, "python": platform.python_version()}


def confirm(
    rig: Rig, finding: Finding, deadline: float, label: str, **details: Any
) -> Record | None:
    """None if the saved case does not fail the same way. `label` names the backend."""
    failure = finding.failure
    record = Record.of(failure, finding.blame)
    record = replace(record, cell=replace(record.cell, label=label))
    (file,) = read_cases(draft(failure.case, record).text)
    saved = read_record(file)
    assert saved is not None
    with rig.session() as session:
        session.deadline = deadline
        # Not `label`, which may come from a case file.
        spec = trusted(saved.cell.backend, failure.cell.backend.label)
        cell = saved.cell_on(open_backends(spec, rig.settings)[0])
        verdict = session.verdict(cell, Trial(file.case, saved.cell.junk))
        if Symptom.of(verdict) != Symptom.of(failure.verdict):
            return None
        again = failure._replace(case=file.case, verdict=verdict)
        right = right_cells(session, again, rig.settings)
    found = datetime.now(UTC).date().isoformat()
    more = {"right": right, "versions": _versions(cell.backend), **details, "found": found}
    return replace(record, details={**record.details, **more})
