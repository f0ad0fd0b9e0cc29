"""Declares the file that `--json` writes. msgspec checks what is written and what is read back.

A key that is not declared may hold anything. Add a key as NotRequired, so that older files load.
"""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from difftest.corpus.record import Presence
from difftest.engine.verdict import Owner

_LARGEST = 10**15

Count = Annotated[int, Meta(ge=0, le=_LARGEST)]
Amount = Annotated[float, Meta(ge=0, le=_LARGEST)]


class CellResult(TypedDict):
    backend: str
    pipeline: str
    ok: Count
    mismatch: Count
    crash: Count
    timeout: Count
    rejected: Count
    unsupported: Count
    compile_only: NotRequired[bool]
    resolved: NotRequired[str]
    runs: NotRequired[Count]
    left_out: NotRequired[Count]


class FindingResult(TypedDict):
    path: str
    kind: Literal["mismatch", "crash", "timeout", "rejected"]
    backend: str
    pipeline: str
    blame: str
    ops: Count
    hits: Count
    new: bool
    message: NotRequired[str]
    seconds: NotRequired[Amount]
    right: NotRequired[list[str]]
    before: NotRequired[str]
    after: NotRequired[str]
    caveat: NotRequired[str]


class ProblemResult(TypedDict):
    backend: str
    owner: Owner
    message: str
    known: NotRequired[bool]
    traceback: NotRequired[str]


class BaselineResult(TypedDict):
    backend: str
    kind: str
    message: str
    flaky: bool
    hits: Count


class MeasureResult(TypedDict):
    reached: NotRequired[Count]
    feasible: Count
    never: list[str]


class CoverageResult(TypedDict):
    ops: MeasureResult
    targets: MeasureResult
    pairs: MeasureResult


class UnreadResult(TypedDict):
    file: str
    line: Count
    function: str | None
    cause: str


class SeedsResult(TypedDict):
    functions: Count
    read: Count
    lacking: dict[str, Count]
    unread: list[UnreadResult]
    digest: str
    mutants: Count


class Results(TypedDict):
    format: Literal[1]
    programs: Count
    seconds: Amount
    cells: list[CellResult]
    findings: list[FindingResult]
    problems: NotRequired[list[ProblemResult]]
    started: NotRequired[str]
    unsupported: NotRequired[dict[str, Count]]

    # Of a run over case files.
    skipped: NotRequired[dict[str, str]]
    now_passing: NotRequired[list[str]]
    builds: NotRequired[dict[str, dict[str, Presence]]]

    # Of a campaign.
    in_baseline: NotRequired[list[BaselineResult]]
    seed: NotRequired[int | None]
    shard: NotRequired[list[Count]]
    generator: NotRequired[str]
    seeds: NotRequired[SeedsResult]
    avoided: NotRequired[dict[str, Count]]
    unreadable: NotRequired[list[str]]
    interrupted: NotRequired[bool]
    unfinished: NotRequired[Count]
    pending: NotRequired[list[str]]
    slow: NotRequired[list[str]]
    unsaved: NotRequired[Count]
    errors: NotRequired[list[str]]
    cpu_seconds: NotRequired[dict[str, float]]
    mean_ops: NotRequired[Amount]
    input_sets: NotRequired[dict[str, Count]]
    coverage: NotRequired[CoverageResult]
