"""Reads the files that `--json` wrote, and adds up their counts."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from difftest.engine.verdict import KINDS
from difftest.errors import InputError
from difftest.ir.reader import read_file
from difftest.report.result_format import Results
from difftest.schema import Route, convert, dotted

_MEASURES = {
    "ops": "Ops",
    "targets": "Op, width and shape class",
    "pairs": "Producer-consumer pairs",
}
_PUNCTUATION = re.compile(r"[\s,:]*")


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


def _members(text: str, start: int) -> dict[str | int, int]:
    """The offset of each value in the list or object that begins at `start`."""
    items, offsets, at = [], [], _skip(text, start + 1)
    while text[at] not in "]}":
        offsets.append(at)
        item, end = json.JSONDecoder().raw_decode(text, at)
        items.append(item)
        at = _skip(text, end)
    if text[start] == "[":
        return dict(enumerate(offsets))
    return dict(zip(items[::2], offsets[1::2], strict=True))


def _skip(text: str, at: int) -> int:
    match = _PUNCTUATION.match(text, at)
    assert match
    return match.end()


def _locate(text: str, route: Route) -> tuple[int, int]:
    """The line and column of a value in well-formed JSON."""
    at = _skip(text, 0)
    for step in route:
        at = _members(text, at)[step]
    return text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)


def read_run(path: Path, required: bool) -> Run | None:
    """None for JSON of some other kind, unless it is `required`. Raises InputError."""
    text = read_file(path)
    data = _parse(path, text)
    if not required and not (isinstance(data, dict) and data.keys() & {"cells", "findings"}):
        return None

    def refuse(route: Route, cause: str) -> InputError:
        where = dotted(route) or "these are not the results of --json"
        return InputError(str(path), *_locate(text, route), f"{where}: {cause}")

    convert(data, Results, refuse)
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
