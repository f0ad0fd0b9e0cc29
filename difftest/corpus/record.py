"""What a filed case says of its failure, and of the cell that gave it.

The classes below declare the case's notes: msgspec reads and writes each field under its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from functools import partial
from typing import Annotated, Any, Literal, TypedDict

import msgspec

from difftest.corpus.casefile import CaseFile
from difftest.corpus.migration import migrate
from difftest.corpus.runline import to_json
from difftest.engine.backend import Blame, KernelBackend
from difftest.engine.cells import SOURCE, AnyBackend, Cell
from difftest.engine.failure import NO_CLUES, Clues
from difftest.engine.verdict import Kind
from difftest.errors import InputError, MissingBackendError
from difftest.ir.tosa_spec import outside_tosa
from difftest.kit.diagnostics import headline
from difftest.passes.pipelines import Pipeline, schedule
from difftest.schema import Route, convert, dotted
from difftest.triage.fingerprint import Facts, Fingerprint, fingerprint
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

Seed = Annotated[int, msgspec.Meta(ge=0)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]
Presence = Literal["wrong", "right", "cannot tell"]
"""Of a case's fault, in one build of its compiler."""

_NO_BLAME = Blame("")


@dataclass(frozen=True)
class RecordedCell:
    """Everything that shaped the run."""

    label: str
    backend: str
    """A SPEC with every option pinned."""
    pipeline: str
    passes: list[str]
    junk: Seed

    def __str__(self) -> str:
        return f"{self.label} / {self.pipeline}"

    @staticmethod
    def of(cell: Cell, seed: int) -> "RecordedCell":
        passes = [step.name for step in cell.pipeline.for_program(seed).passes]
        return RecordedCell(
            cell.backend.label, cell.resolved(seed), cell.pipeline.name, passes, seed
        )

    def passes_in_order(self) -> Pipeline:
        return Pipeline(self.pipeline, schedule(self.passes))


class Details(TypedDict, total=False):
    """The notes that reports show. Replaying a case needs none of them."""

    observed: list[Any]
    right: list[str]
    versions: dict[str, str]
    origin: dict[str, Any]
    found: Annotated[date, msgspec.Meta(description='a date such as "2026-01-31"')]
    builds: dict[str, Presence]
    indirect: dict[str, tuple[Presence, str]]
    """For builds that cannot run the case: what another route showed, and a sentence on how."""
    upstream: str
    fix: str
    related: str
    analysis: str
    proviso: str
    muted: str
    remarks: list[str]
    merged: str
    pending: str


@dataclass(frozen=True)
class Record:
    kind: Kind
    cell: RecordedCell
    status: Literal["open", "fixed"] = "open"
    message: str = ""
    blame: str = ""
    cause: str = ""
    root: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    """For people: the notes of `Details`, and any others, as the file has them."""
    timeout: Seconds | None = None
    """The limit that judged the case."""
    caveat: str = ""
    """A sentence that says why the program is outside the TOSA specification, if it is."""
    symptom: Symptom | None = None
    """Cases from difftest 0.1 have none."""
    clues: Clues = NO_CLUES

    @staticmethod
    def of(failure: Failure, blame: Blame = _NO_BLAME, **details: Any) -> "Record":
        verdict, results = failure.verdict, failure.case.program.results
        if verdict.observed:
            pairs = zip(verdict.observed.values, results, strict=True)
            details = {"observed": [to_json(bits[0], r.type) for bits, r in pairs], **details}
        if verdict.where and failure.case.sets > 1:
            group, at = verdict.where
            details["failing-run"] = 1 + at + sum(g.sets for g in failure.case.inputs[:group])
        cell = RecordedCell.of(failure.cell, failure.seed)
        words = headline(verdict.message), blame.name, blame.cause, blame.root
        caveat = outside_tosa(failure.case.program)
        evidence = Symptom.of(verdict), blame.clues
        return Record(verdict.kind, cell, "open", *words, details, None, caveat, *evidence)

    def notes(self) -> dict[str, Any]:
        declared = {key: _as_note(getattr(self, key)) for key in _DECLARED}
        known = {key: value for key, value in declared.items() if value}
        return {"status": self.status, **known, **self.details}

    def cell_on(self, backend: AnyBackend) -> Cell:
        """`backend` is the recorded SPEC, opened. Raises UserError if this host cannot run it."""
        if self.kind == "mismatch" and backend.compile_only:
            raise MissingBackendError(
                f"this host can compile for {self.cell.label}, but not run it"
            )
        lowers = isinstance(backend, KernelBackend)
        return Cell(backend, self.cell.passes_in_order() if lowers else SOURCE)

    @property
    def guilty(self) -> Blame:
        return Blame(self.blame, cause=self.cause, root=self.root, clues=self.clues)

    def facts(self, filed: CaseFile) -> Facts:
        if self.symptom is None:
            return migrate(self.kind, self.message, self.guilty, filed.case.program)
        return Facts(self.symptom, self.guilty, filed.case.program)

    def fingerprint(self, filed: CaseFile) -> Fingerprint:
        """By today's rules: a case keeps its evidence, and not the fingerprint."""
        return fingerprint(self.facts(filed), self.cell.backend)


def _as_note(value: Any) -> Any:
    """A dataclass's fields that have their defaults are left out."""
    if not is_dataclass(value):
        return list(value) if isinstance(value, tuple) else value
    given = ((each.name, getattr(value, each.name), each.default) for each in fields(value))
    return {name: _as_note(member) for name, member, default in given if member != default}


_DECLARED = [declared.name for declared in fields(Record) if declared.name != "details"]


def note_error(filed: CaseFile, route: Route, cause: str) -> InputError:
    """`route` starts with the key of the note that is wrong."""
    place = filed.places[str(route[0])]
    return InputError(str(filed.path), *place, f"difftest-{dotted(route)}: {cause}")


def read_record(filed: CaseFile) -> Record | None:
    """None for a case that records no cell. Raises InputError."""
    if "cell" not in filed.notes:
        return None
    details = dict(filed.notes)
    declared = {key: details.pop(key) for key in _DECLARED if key in details}
    notes = {"kind": "mismatch", **declared, "details": details}
    return convert(notes, Record, partial(note_error, filed))


def read_details(filed: CaseFile) -> Details:
    """Raises InputError."""
    return convert(dict(filed.notes), Details, partial(note_error, filed))
