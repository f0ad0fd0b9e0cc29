"""The options and exit statuses that commands share."""

import json
import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from difftest.cli.settings import Settings, load_settings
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


FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FILE = _Output(dir_okay=False, readable=False)
OUTPUT_FOLDER = _Output(file_okay=False, readable=False)
ANY_PATH = click.Path(path_type=Path)
POSITIVE = click.IntRange(1)

SETTING_KEYS = (
    *("backends", "pipelines", "jobs", "timeout", "batch", "memory-mb", "corpus", "time"),
    *("programs", "seed", "ops", "types", "shapes", "max-ops", "sweep", "schedule", "scheduler"),
    *("reduce-time", "reduce-share", "max-pending"),
)


def duration(text: object) -> float:
    """Seconds, from `90`, `90s`, `5m` or `1h30m`."""
    units = {"h": 3600, "m": 60, "s": 1, "": 1}
    part = r"(\d+(?:\.\d*)?|\.\d+)\s*([hms]|$)\s*"
    written = str(text).strip()
    seconds = sum(float(number) * units[unit] for number, unit in re.findall(part, written))
    if not re.fullmatch(f"(?:{part})+", written) or not 0 < seconds < math.inf:
        raise ValueError(f"{text!r} is not a time such as 90s, 5m or 1h30m")
    return seconds


def _apply_settings(context: click.Context, _: click.Parameter, path: Path | None) -> Settings:
    settings = load_settings(path)
    settings.require_known(SETTING_KEYS)
    parameters = {parameter.name: parameter for parameter in context.command.params}
    defaults = {}
    for key, value in settings.options.items():
        if parameter := parameters.get(key.replace("-", "_")):
            # Each value is read as its text would be on the command line.
            items = [str(item) for item in (value if isinstance(value, list) else [value])]
            if not parameter.multiple and (isinstance(value, list | dict)):
                raise settings.error(key, "expected one value")
            try:
                parameter.type_cast_value(context, items if parameter.multiple else items[0])
            except click.BadParameter as error:
                raise settings.error(key, error.message) from None
            defaults[key.replace("-", "_")] = items if parameter.multiple else items[0]
    context.default_map = defaults
    return settings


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
    callback=_apply_settings,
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
    click.option("-j", "--jobs", type=POSITIVE, metavar="N", help="[default: the usable cores]"),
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
    click.option("--json", "json_path", type=OUTPUT_FILE, help="Write the results as JSON."),
    click.option("--junit", "junit_path", type=OUTPUT_FILE, help="Write the results as JUnit XML."),
)
reduce_time_option = click.option(
    "--reduce-time",
    type=duration,
    metavar="TIME",
    default="30s",
    show_default=True,
    help="For reducing one case.",
)


def corpus_option(purpose: str) -> Callable[[Function], Function]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--corpus", type=folder, default="corpora", show_default=True, help=purpose)


def on_command_line(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is click.core.ParameterSource.COMMANDLINE


def make_rig(settings: Settings, **given: Any) -> "Rig":
    """From the values of `cell_options`."""
    from difftest.campaign.plan import Rig

    return Rig(settings=settings.backends, **{k: v for k, v in given.items() if v is not None})


def write_reports(summary: "Summary", json_path: Path | None, junit_path: Path | None) -> None:
    from difftest.report.results import results

    if json_path or junit_path:
        data = results(summary)
    if json_path:
        write_atomically(json_path, json.dumps(data, indent=1) + "\n")
    if junit_path:
        from difftest.report.junit import junit

        write_atomically(junit_path, junit(data))
