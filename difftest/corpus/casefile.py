"""Case files: an MLIR function, with its inputs and notes in comments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from difftest.corpus.comments import (
    FORMAT,
    Comment,
    format_note,
    format_title,
    read_comments,
    read_title,
)
from difftest.corpus.runline import LiteralError, abridge, from_json, to_json
from difftest.errors import InputError
from difftest.generate.inputs import generate_inputs
from difftest.generate.ratios import SETS
from difftest.ir import limits
from difftest.ir.case import Bits, Case, Group, regroup, run_time_sizes
from difftest.ir.printer import format_program
from difftest.ir.program import Program, Value
from difftest.ir.reader import Function, read_file, read_functions, split_sections
from difftest.reference.evaluate import evaluate

_MARK = re.compile(r"(?:^|\r)[^\S\r\n]*+//++[^\S\r\n]*+difftest[-_]format\b", re.MULTILINE | re.I)


@dataclass(frozen=True)
class CaseFile:
    """The case in one `// -----` section of a file."""

    path: Path
    section: int
    name: str
    """The path, and the section's first line if the file has several sections."""
    case: Case
    notes: Mapping[str, Any]
    """Every `difftest-` comment but the format and the runs."""
    places: Mapping[str, tuple[int, int]]
    """The line and column of each note's value."""
    title: str


class _Run(NamedTuple):
    comment: Comment
    inputs: Group
    expected: list[Bits] | None


def _read_values(comment: Comment, noun: str, given: Any, values: Sequence[Value]) -> list[Bits]:
    if not isinstance(given, list) or len(given) != len(values):
        comment.fail(
            f"expected a list with each {noun}, {len(values)} in all, not {abridge(given)}"
        )
    read = []
    for number, (item, value) in enumerate(zip(given, values, strict=True), 1):
        try:
            read.append(from_json(item, value.type))
        except LiteralError as error:
            comment.fail(f"{noun} {number}: {error}")
    return read


def _read_run(comment: Comment, program: Program) -> _Run:
    run = comment.json()
    if not isinstance(run, dict) or "args" not in run:
        comment.fail('a run is written {"args": [...]}, with "expect": [...] if wanted')
    for key in sorted(run.keys() - {"args", "expect"}):
        comment.fail(f'a run holds "args" and "expect", not {abridge(key)}')
    arguments = _read_values(comment, "argument", run["args"], program.arguments)
    inputs = Group(1, tuple(argument[None] for argument in arguments))
    if "expect" not in run:
        return _Run(comment, inputs, None)
    return _Run(comment, inputs, _read_values(comment, "result", run["expect"], program.results))


def _check_result(comment: Comment, number: int, value: Value, expected: Bits, right: Bits) -> None:
    if expected.shape != right.shape:
        given, computed = (f"the shape {list(bits.shape)}" for bits in (expected, right))
    elif (expected != right).any():
        at = tuple(np.argwhere(expected != right)[0].tolist())
        given, computed = (to_json(bits[at], value.type) for bits in (expected, right))
        given = f"{given} at {list(at)}" if at else given
    else:
        return
    comment.fail(f"result {number}: the run expects {given}, but the reference gives {computed}")


def _check_runs(function: Function, runs: list[_Run], group: Group) -> None:
    """`group` holds the input sets of `runs`, in order."""
    program = function.program
    evaluation = evaluate(program, group)
    for at, (op, cause) in sorted(evaluation.undefined.items()):
        comment, name = runs[at].comment, "return" if op is None else program.op_at(op).kind.name
        cause = f"{name}: undefined on the run of line {comment.line}: {cause}"
        raise InputError(comment.source, *function.place_of(op), cause)
    for at, run in enumerate(runs):
        for position, expected in enumerate(run.expected or ()):
            right = evaluation.results.values[position][at]
            _check_result(run.comment, position + 1, program.results[position], expected, right)


def _require_affordable(function: Function, sets: int, source: str) -> None:
    values = (*function.program.arguments, *function.program.producers())
    elements = sum(value.type.count for value in values)
    if sets * elements > limits.MAX_CASE_ELEMENTS:
        cause = (
            f"{sets} runs of {elements} elements are over the limit of {limits.MAX_CASE_ELEMENTS}"
        )
        raise InputError(source, *function.place, cause)


def _given_inputs(function: Function, comments: list[Comment]) -> tuple[Group, ...]:
    program = function.program
    runs = [_read_run(comment, program) for comment in comments]
    alike: dict[tuple[int, ...], list[_Run]] = {}
    for run in runs:
        alike.setdefault(run_time_sizes(program, run.inputs), []).append(run)
    groups = regroup(program, (run.inputs for run in runs))
    for members, group in zip(alike.values(), groups, strict=True):
        _check_runs(function, members, group)
    return groups


def _generated_inputs(function: Function, source: str) -> tuple[Group, ...]:
    groups = generate_inputs(function.program, seed=0)
    if not groups:
        cause = "the function is undefined on every input tried: give it a // difftest-run line"
        raise InputError(source, *function.place, cause)
    return groups


def _read_notes(comments: list[Comment]) -> tuple[dict[str, Any], dict[str, tuple[int, int]]]:
    notes, places = {}, {}
    for comment in comments:
        if comment.key in notes:
            comment.fail(f"difftest-{comment.key} is given twice")
        if comment.key != "run":
            notes[comment.key], places[comment.key] = comment.note(), (comment.line, comment.column)
    for comment in comments if "cell" not in notes else ():
        # Without its cell the case would run in others, and might pass there.
        if comment.text.startswith("{") and get_close_matches(comment.key, ["cell"], cutoff=0.8):
            comment.fail(f"difftest-{comment.key} would not be read; did you mean difftest-cell?")
    return notes, places


def load_cases(path: Path, function: str | None = None) -> list[CaseFile]:
    """One case for each section that holds a function. Raises InputError."""
    return read_cases(read_file(path), path, function)


def read_cases(
    text: str, path: Path = Path("<text>"), function: str | None = None
) -> list[CaseFile]:
    sections = split_sections(text, str(path))
    comments = [read_comments(section) for section in sections]
    functions = read_functions(sections, function)
    cases = []
    for index, section in enumerate(sections):
        runs = [comment for comment in comments[index] if comment.key == "run"]
        if index not in functions:
            if runs and function is None:
                runs[0].fail("this run's section holds no function")
            continue
        found = functions[index]
        notes, places = _read_notes(comments[index])
        _require_affordable(found, len(runs) or SETS, str(path))
        inputs = _given_inputs(found, runs) if runs else _generated_inputs(found, str(path))
        name = f"{path}:{section.line}" if len(sections) > 1 else str(path)
        case = Case(found.program, inputs)
        cases.append(CaseFile(path, index, name, case, notes, places, read_title(section)))
    return cases


def _set_to_json(group: Group, at: int, values: Sequence[Value]) -> list[Any]:
    return [to_json(bits[at], value.type) for bits, value in zip(group.values, values, strict=True)]


def format_case(case: Case, notes: Mapping[str, Any] | None = None, title: str = "") -> str:
    """The text that `load_cases` reads back. An undefined input set gets no `expect`."""
    program = case.program
    lines = [format_title(title)] if title.strip() else []
    lines += [format_note(*note) for note in [("format", FORMAT), *(notes or {}).items()]]
    for group in case.inputs:
        evaluation = evaluate(program, group)
        for at in range(group.sets):
            run = {"args": _set_to_json(group, at, program.arguments)}
            if at not in evaluation.undefined:
                run["expect"] = _set_to_json(evaluation.results, at, program.results)
            lines.append(format_note("run", run))
    return "\n".join([*lines, format_program(program)])


def is_case_file(path: Path) -> bool:
    """Whether the file is marked `// difftest-format`. It need not be valid."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        text = file.read(limits.MAX_FILE_BYTES).decode("utf-8-sig", "replace")
    return _MARK.search(text) is not None
