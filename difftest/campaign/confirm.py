"""Turns a finding into a case file, once that file's own text has failed in a fresh worker."""

import platform
import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from difftest.campaign.plan import Rig
from difftest.corpus.record import Record
from difftest.corpus.store import Draft, draft, load_entries
from difftest.engine.cells import AnyBackend, open_backends, trusted
from difftest.engine.trial import Trial
from difftest.triage.blame import right_cells
from difftest.triage.reduce import Failure
from difftest.triage.signature import Symptom, headline
from difftest.triage.study import Finding


def versions(backend: AnyBackend) -> dict[str, str]:
    own = {name: version(name) for name in ("difftest", "hypothesis", "numpy")}
    return {**backend.versions(), **own, "python": platform.python_version()}


def confirm(
    rig: Rig,
    finding: Finding,
    deadline: float,
    label: str,
    title: str | None = None,
    **details: Any,
) -> tuple[Draft, Record] | None:
    """None if the saved case does not fail the same way. `label` names the backend."""
    failure = finding.failure
    record = Record.of(failure, finding.blame)
    record = replace(record, cell=replace(record.cell, label=label))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "case.mlir"
        path.write_text(draft(failure.case, record).text, encoding="utf-8")
        ((file, saved, seed),) = load_entries([path])
    assert saved is not None
    with rig.session() as session:
        session.deadline = deadline
        # Not `label`, which may come from a case file.
        spec = trusted(saved.cell.backend, failure.cell.backend.label)
        cell = saved.cell_on(open_backends(spec, rig.settings)[0])
        verdict = session.verdict(cell, Trial(file.case, seed))
        if Symptom.of(verdict) != Symptom.of(failure.verdict):
            return None
        again = Failure(file.case, failure.cell, failure.seed, verdict)
        right = right_cells(session, again, rig.settings)
    found = datetime.now(UTC).date().isoformat()
    more = {"right": right, "versions": versions(cell.backend), **details, "found": found}
    record = replace(record, message=headline(verdict.message), details={**record.details, **more})
    return draft(failure.case, record, title), record
