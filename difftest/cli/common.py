"""The options and exit statuses that commands share."""

import json
import math
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from difftest.cli.settings import Settings, apply_settings
from difftest.errors import UserError
from difftest.files import require_writable, write_atomically

if TYPE_CHECKING:
    from difftest.campaign.plan import Rig
    from difftest.campaign.summary import Summary

FINE, DISAGREEMENT, BAD_INPUT, HARNESS_FAULT, INTERRUPTED = 0, 1, 2, 3, 130

Function = TypeVar("Function", bound=Callable[..., Any])


class _Output(click.Path):
    """Checked before the work starts, so that a night's results have somewhere to go."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        try:
            require_writable(path, is_folder=self.dir_okay)
        except UserError as error:
            self.fail(str(error), param, ctx)
        return path


class _Results(_Output):
    """With `--json *.mlir`, the shell would make a case the place for the results."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = super().convert(value, param, ctx)
        if path.suffix == ".mlir" or str(path) == "-":
            self.fail(f"it takes the file to write the results to, not {str(path)!r}", param, ctx)
        return path


FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FILE = _Output(dir_okay=False, readable=False)
OUTPUT_FOLDER = _Output(file_okay=False, readable=False)
RESULTS_FILE = _Results(dir_okay=False, readable=False)
ANY_PATH = click.Path(path_type=Path)
POSITIVE = click.IntRange(1)


def duration(text: object) -> float:
    """Seconds, from `90`, `90s`, `5m` or `1h30m`."""
    units = {"h": 3600, "m": 60, "s": 1, "": 1}
    part = r"(\d+(?:\.\d*)?|\.\d+)\s*([hms]|$)\s*"
    written = str(text).strip()
    seconds = sum(float(number) * units[unit] for number, unit in re.findall(part, written))
    if not re.fullmatch(f"(?:{part})+", written) or not 0 < seconds < math.inf:
        raise ValueError(f"{text!r} is not a time such as 90s, 5m or 1h30m")
    return seconds


def tool_folder(text: str) -> str:
    """It need not exist, since a commit that git bisect visits may not have built."""
    if "," in text or not text.strip():
        raise ValueError(
            f"{text!r} cannot stand in a SPEC; give a folder with no comma in its path"
        )
    return text


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


settings_option = click.option(
    "--config",
    "settings",
    type=FILE,
    is_eager=True,
    callback=apply_settings,
    help="Settings file. [default: difftest.toml, or pyproject.toml's [tool.difftest]]",
)
backend_option = click.option(
    "-b",
    "--backend",
    "backends",
    metavar="SPEC",
    multiple=True,
    help="Such as llvm:O2,cpu=x86-64-v3; repeatable. [default: interp, llvm, opencl]",
)
bin_option = click.option(
    "--bin", type=tool_folder, metavar="DIR", help="Run llvm, mlir and iree with the tools in DIR."
)
baseline_option = click.option(
    "--baseline",
    type=tool_folder,
    metavar="DIR",
    help="A failure that the tools in DIR have too is shown, and does not count.",
)
function_option = click.option(
    "--function",
    metavar="NAME",
    help="Which function of the file. [default: main, or the only one]",
)
cell_options = stacked(
    backend_option,
    click.option(
        "-p",
        "--pipeline",
        "pipelines",
        metavar="NAME",
        multiple=True,
        help="A pipeline, random, or passes with commas between; repeatable. [default: all seven]",
    ),
    click.option(
        "-j", "--jobs", type=POSITIVE, metavar="N", help="Workers at once. [default: one a core]"
    ),
    click.option(
        "--timeout",
        type=duration,
        metavar="SECONDS",
        help="For one program in one cell. [default: 20]",
    ),
    click.option(
        "--batch", type=POSITIVE, metavar="N", help="Programs in one compile. [default: 64]"
    ),
    click.option(
        "--memory-mb",
        type=POSITIVE,
        metavar="N",
        help="A worker that outgrows this has crashed. [default: 4096]",
    ),
    settings_option,
)
output_options = stacked(
    click.option("--json", "json_path", type=RESULTS_FILE, help="Write the results as JSON."),
    click.option("--junit", "junit_path", type=RESULTS_FILE, help="Write them as JUnit XML."),
)
reduce_time_option = click.option(
    "--reduce-time",
    type=duration,
    metavar="TIME",
    default="2m",
    show_default=True,
    help="For reducing one case.",
)


def out_option(kind: click.Path, purpose: str) -> Callable[[Function], Function]:
    return click.option("-o", "--out", type=kind, required=True, help=purpose)


def corpus_option(purpose: str) -> Callable[[Function], Function]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--corpus", type=folder, default="corpora", show_default=True, help=purpose)


def on_command_line(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is click.core.ParameterSource.COMMANDLINE


def make_rig(settings: Settings, **given: Any) -> "Rig":
    """From the values of `cell_options`."""
    from difftest.campaign.plan import Rig

    settings.require_installed_backends()
    given = {name: value for name, value in given.items() if value is not None}
    return Rig(settings=settings.backends, timeout_is_given="timeout" in given, **given)


def complain(text: str) -> None:
    from difftest.report.wording import visible

    print(visible(text), file=sys.stderr)


def write_json(path: Path, data: object) -> None:
    write_atomically(path, json.dumps(data, indent=1) + "\n")


STATUS_BY_OWNER = {"compiler": DISAGREEMENT, "host": BAD_INPUT, "backend": HARNESS_FAULT}


def exit_status(summary: "Summary") -> int:
    """The highest that applies."""
    if summary.interrupted:
        return INTERRUPTED
    statuses = [STATUS_BY_OWNER[p.owner] for p in summary.problems if not p.known]
    statuses += [HARNESS_FAULT] * bool(summary.errors) + [DISAGREEMENT] * summary.needs_action
    return max(statuses, default=FINE)


def finish(summary: "Summary", json_path: Path | None, junit_path: Path | None) -> int:
    """For a command that ran case files: tells of problems, writes reports, gives the status."""
    from difftest.report.terminal import problem_lines

    for line in problem_lines(summary):
        complain(line)
    write_reports(summary, json_path, junit_path)
    return exit_status(summary)


def write_reports(summary: "Summary", json_path: Path | None, junit_path: Path | None) -> None:
    from difftest.report.junit import junit
    from difftest.report.results import results

    data = results(summary)
    if json_path:
        write_json(json_path, data)
    if junit_path:
        write_atomically(junit_path, junit(data))
