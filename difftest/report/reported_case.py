"""One failing case as the reports show it, from its file and from the runs that met it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath
from typing import Any

from difftest.campaign.builds import build_name, fixed_in, in_order
from difftest.corpus.casefile import CaseFile
from difftest.corpus.record import Presence, note_error, read_details
from difftest.corpus.runline import LiteralError, from_json
from difftest.corpus.store import Entry
from difftest.engine.cells import SOURCE
from difftest.ir.case import Bits
from difftest.ir.tosa_spec import outside_tosa
from difftest.ir.types import I1
from difftest.report.wording import bin_flag, cell_name, command


@dataclass
class ReportedCase:
    path: PurePath
    fault: Hashable
    """Equal for the cases of one fault."""
    file: CaseFile | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)
    """The file's, if it records this failure."""
    title: str = ""
    kind: str = ""
    cell: str = ""
    blame: str = ""
    message: str = ""
    ops: int = 0
    options: tuple[str, ...] = ()
    """Those that select the cell and its tools, where the file does not."""
    observed: list[Bits] = field(default_factory=list)
    found: date | None = None
    sightings: list[Mapping[str, Any]] = field(default_factory=list)
    """Its entries among the runs' `findings`."""

    @property
    def section(self) -> int:
        return self.file.section if self.file else 0

    @property
    def name(self) -> str:
        """As a command takes it. The path alone means the file's first section that fails."""
        return self.file.name if self.file and self.section else str(self.path)

    @property
    def new(self) -> bool:
        return any(sighting["new"] for sighting in self.sightings)

    @property
    def status(self) -> str:
        return str(self.notes.get("status", "open"))

    @property
    def caveat(self) -> str:
        return outside_tosa(self.file.case.program) if self.file else self.reported("caveat") or ""

    @property
    def right(self) -> list[str]:
        return list(self.notes.get("right") or self.reported("right") or [])

    @property
    def builds(self) -> dict[str, Presence]:
        """Oldest first. The one that it was found with counts as wrong."""
        found_with = build_name(self.notes.get("versions", {}))
        seen = ({found_with: "wrong"} if found_with else {}) | self.notes.get("builds", {})
        seen |= {build: said for build, (said, _) in self.notes.get("indirect", {}).items()}
        return {build: seen[build] for build in in_order(seen)}

    @property
    def fixed_in(self) -> str:
        return fixed_in(self.builds)

    def reported(self, key: str) -> Any:
        return next((sighting[key] for sighting in self.sightings if sighting.get(key)), None)

    def command(self, verb: str = "run", *more: str) -> str:
        return command(verb, self.name, *self.options, *more)


def _observed(file: CaseFile) -> list[Bits]:
    values, results = file.notes.get("observed", []), file.case.program.results
    if values and len(values) != len(results):
        cause = f"expected a list with each result, {len(results)} in all"
        raise note_error(file, ("observed",), cause)
    # A compiler that keeps an i1 in a byte can return any byte for it.
    types = (r.type.with_bits(8) if r.type.element == I1 else r.type for r in results)
    try:
        return list(map(from_json, values, types))
    except LiteralError as error:
        raise note_error(file, ("observed",), str(error)) from None


def from_entry(entry: Entry) -> ReportedCase:
    """Raises InputError."""
    file, record, _ = entry
    details = read_details(file)
    case = ReportedCase(
        file.path,
        record.fingerprint(file) if record else file.name,
        file,
        file.notes,
        file.title or file.path.name,
        ops=file.case.program.size,
        observed=_observed(file),
        found=details.get("found"),
    )
    if record:
        case.kind, case.cell = record.kind, str(record.cell)
        case.options = bin_flag(record.cell.label)
        case.blame, case.message = record.blame, "" if case.observed else record.message
    return case


def from_finding(finding: Mapping[str, Any], file: CaseFile | None) -> ReportedCase:
    """For a failure that no file at hand records."""
    path = file.path if file else PurePath(finding["path"])
    pipeline = () if finding["pipeline"] == SOURCE.name else ("-p", finding["pipeline"])
    return ReportedCase(
        path,
        (path.name, finding["kind"]),
        file,
        title=path.name,
        kind=finding["kind"],
        cell=cell_name(finding),
        blame=finding["blame"],
        message=finding.get("message", ""),
        ops=finding["ops"],
        # A finding with a blame was filed, and -b would replace its fully recorded cell.
        options=() if finding["blame"] else ("-b", finding["backend"], *pipeline),
    )
