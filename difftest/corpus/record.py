"""What a filed case says of its failure, and of the cell that gave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from difftest.corpus.casefile import CaseFile
from difftest.corpus.runline import to_json
from difftest.engine.backend import Blame, KernelBackend
from difftest.engine.cells import SOURCE, AnyBackend, Cell
from difftest.engine.verdict import KINDS, Kind, Verdict
from difftest.errors import InputError, MissingBackendError, UserError
from difftest.passes.pipelines import Pipeline, schedule
from difftest.triage.reduce import Failure
from difftest.triage.signature import Signature, headline, signature

_CELL_FIELDS = {"label": str, "backend": str, "pipeline": str, "passes": list, "junk": int}
_WORDS = ("message", "blame", "cause", "root")
_NO_BLAME = Blame("")


@dataclass(frozen=True)
class RecordedCell:
    """Everything that shaped the run."""

    label: str
    backend: str
    """A SPEC with every option pinned."""
    pipeline: str
    passes: list[str]
    junk: int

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


@dataclass(frozen=True)
class Record:
    kind: Kind
    cell: RecordedCell
    status: str = "open"
    message: str = ""
    blame: str = ""
    cause: str = ""
    root: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    """For people: `observed`, `right`, `versions`, `origin`, `found`, and any other notes."""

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
        return Record(verdict.kind, cell, "open", *words, details)

    def notes(self) -> dict[str, Any]:
        worded = {key: getattr(self, key) for key in ("status", "kind", *_WORDS)}
        notes = {**worded, "cell": vars(self.cell), **self.details}
        return {key: value for key, value in notes.items() if value != ""}

    def cell_on(self, backend: AnyBackend) -> Cell:
        """`backend` is the recorded SPEC, opened. Raises UserError if this host cannot run it."""
        if self.kind == "mismatch" and backend.compile_only:
            raise MissingBackendError(
                f"this host can compile for {self.cell.label}, but not run it"
            )
        lowers = isinstance(backend, KernelBackend)
        return Cell(backend, self.cell.passes_in_order() if lowers else SOURCE)

    def signature(self, filed: CaseFile) -> Signature:
        blame = Blame(self.blame, cause=self.cause, root=self.root)
        return signature(Verdict(self.kind, self.message), blame, filed.case.program)


def read_record(filed: CaseFile) -> Record | None:
    """None for a case that records no cell. Raises InputError."""
    notes = dict(filed.notes)
    if "cell" not in notes:
        return None

    def refuse(key: str, cause: str) -> UserError:
        return InputError(str(filed.path), *filed.places.get(key, filed.places["cell"]), cause)

    cell = notes.pop("cell")
    for name, type_ in _CELL_FIELDS.items():
        if not isinstance(cell, dict) or type(cell.get(name)) is not type_:
            raise refuse("cell", f'the cell needs "{name}", a {type_.__name__}')
    if cell["junk"] < 0 or not all(isinstance(name, str) for name in cell["passes"]):
        raise refuse("cell", "the cell needs pass names, and a junk seed that is not negative")
    kind, status = notes.pop("kind", "mismatch"), notes.pop("status", "open")
    if kind not in KINDS:
        raise refuse("kind", f"the kind must be one of {', '.join(KINDS)}")
    words = {key: notes.pop(key, "") for key in _WORDS}
    for key, text in words.items():
        if not isinstance(text, str):
            raise refuse(key, f"difftest-{key} must be a string")
    recorded = RecordedCell(**{name: cell[name] for name in _CELL_FIELDS})
    return Record(cast(Kind, kind), recorded, status, details=notes, **words)
