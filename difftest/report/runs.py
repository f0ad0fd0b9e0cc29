"""Reads the files that `--json` wrote, and adds up their counts."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from difftest.corpus.comments import FORMAT
from difftest.engine.verdict import KINDS
from difftest.errors import InputError
from difftest.ir.reader import read_file
from difftest.report.shapes import locate, misfits
from difftest.report.wording import FAILURES

_MEASURES = {
    "ops": "Ops",
    "targets": "Op, width and shape class",
    "pairs": "Producer-consumer pairs",
}
_CELL: dict[str, Any] = {"backend": str, "pipeline": str}
_RESULTS: dict[str, Any] = {
    "format": (FORMAT,),
    "programs": int,
    "seconds": float,
    "cells": [{**_CELL, **dict.fromkeys(KINDS, int), "compile_only?": bool}],
    "findings": [
        {
            **_CELL,
            "path": str,
            "kind": FAILURES,
            "blame": str,
            "ops": int,
            "hits": int,
            "new": bool,
            "message?": str,
            "seconds?": float,
            "right?": [str],
            "before?": str,
            "after?": str,
        }
    ],
    "started?": str,
    "interrupted?": bool,
    "pending?": [str],
    "unsaved?": int,
    "errors?": [str],
    "skipped?": {str: str},
    "unsupported?": {str: int},
    "coverage?": {key: {"feasible": int, "never": [str]} for key in _MEASURES},
}


class Run(NamedTuple):
    """One campaign, shard or replay."""

    path: Path
    data: Mapping[str, Any]


class Row(NamedTuple):
    """Of the grid. One host may run a backend that another can only compile for."""

    backend: str
    compile_only: bool


class Reach(NamedTuple):
    measure: str
    feasible: int
    never: list[str]

    @property
    def reached(self) -> int:
        return self.feasible - len(self.never)


def _parse(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place, cause = (error.lineno, error.colno), f"it is not JSON: {error.msg}"
    except RecursionError:
        place, cause = (1, 1), "it is nested too deeply"
    except ValueError:
        place, cause = (1, 1), "a number has too many digits"
    raise InputError(str(path), *place, cause)


def read_run(path: Path, required: bool) -> Run | None:
    """None for JSON of some other kind, unless it is `required`. Raises InputError."""
    text = read_file(path)
    data = _parse(path, text)
    if not required and not (isinstance(data, dict) and data.keys() & {"cells", "findings"}):
        return None
    for route, cause in misfits(data, _RESULTS):
        where = ".".join(map(str, route)) or "these are not the results of --json"
        raise InputError(str(path), *locate(text, route), f"{where}: {cause}")
    return Run(path, data)


def each(runs: Iterable[Run], key: str) -> Iterator[Any]:
    """The items of one list in every run."""
    return (item for run in runs for item in run.data.get(key, ()))


def merge_grid(runs: Sequence[Run]) -> dict[Row, dict[str, Counter[str]]]:
    """The verdicts by backend and pipeline."""
    grid: dict[Row, dict[str, Counter[str]]] = {}
    for cell in each(runs, "cells"):
        row = grid.setdefault(Row(cell["backend"], cell.get("compile_only", False)), {})
        row.setdefault(cell["pipeline"], Counter()).update({kind: cell[kind] for kind in KINDS})
    return grid


def merge_coverage(runs: Sequence[Run]) -> list[list[Reach]]:
    """One table for each group of runs that could reach as much, such as one night's shards."""
    alike: dict[tuple[int, ...], list[Any]] = {}
    for run in runs:
        if coverage := run.data.get("coverage"):
            extent = tuple(coverage[key]["feasible"] for key in _MEASURES)
            alike.setdefault(extent, []).append(coverage)
    return [
        [
            _reach(measure, [coverage[key] for coverage in group])
            for key, measure in _MEASURES.items()
        ]
        for group in alike.values()
    ]


def _reach(measure: str, tallies: Sequence[Mapping[str, Any]]) -> Reach:
    never = set.intersection(*(set(tally["never"]) for tally in tallies))
    return Reach(measure, tallies[0]["feasible"], sorted(never))
