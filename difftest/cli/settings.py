"""Defaults for the commands' options, from `difftest.toml` or `[tool.difftest]`."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import click
import msgspec
from msgspec import Meta

from difftest.errors import InputError, UserError, with_odd_character
from difftest.kit.settings import FileTable
from difftest.schema import Route, convert, no_such

_PLACE = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)
_PROJECT_TABLES = ("tool", "project", "build-system", "dependency-groups")

_Scalar = str | int | float | bool
_One = Annotated[_Scalar, Meta(description="one value")] | None
_Many = Annotated[_Scalar | list[_Scalar], Meta(description="a list of values")] | None
_BackendTables = Annotated[
    dict[str, dict[str, Any]],
    Meta(description="[backend.NAME] tables (backends = [...] selects backends)"),
]


class _Table(msgspec.Struct, rename="kebab", forbid_unknown_fields=True):
    """Each setting but `backend` is the option of that name, whose own type checks the value."""

    backend: _BackendTables = {}
    backends: _Many = None
    pipelines: _Many = None
    jobs: _One = None
    timeout: _One = None
    batch: _One = None
    memory_mb: _One = None
    corpus: _One = None
    time: _One = None
    programs: _One = None
    seed: _One = None
    seeds: _Many = None
    ops: _Many = None
    types: _Many = None
    shapes: _Many = None
    max_ops: _One = None
    sweep: _One = None
    schedule: _One = None
    scheduler: _One = None
    guide: _One = None
    reduce_time: _One = None
    reduce_share: _One = None
    max_pending: _One = None


class Settings(NamedTuple):
    path: Path | None
    options: dict[str, Any]
    """By the name of the command's parameter."""
    backends: dict[str, dict[str, Any]]
    """The `[backend.NAME]` tables."""

    def error(self, key: str, cause: str) -> UserError:
        assert self.path is not None
        return _error(self.path, key, cause)

    def require_installed_backends(self) -> None:
        """A misspelt table would leave another compiler under test than the one it names."""
        from difftest.engine.cells import backend_classes

        for name in self.backends:
            if name not in backend_classes():
                raise self.error(name, no_such("backend", name, backend_classes()))


def _error(path: Path, key: str, cause: str) -> InputError:
    """At the first line that gives `key` outside other tools' tables, which may have it too."""
    entry = re.compile(rf"""[ \t]*\[*(?:[\w-]+\.)*["']?{re.escape(key)}(?![\w-])""")
    candidates, foreign = [], False
    for number, line in enumerate(_read(path).split("\n"), 1):
        if line.lstrip().startswith("["):
            foreign = not re.match(r"\W*(?:tool\W+difftest|backend)(?![\w-])", line)
        if entry.match(line):
            candidates.append((foreign, number))
    return InputError(str(path), min(candidates, default=(False, 1))[1], 1, f"{key}: {cause}")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: cannot read it as UTF-8 text: {error}") from None


def _parse(path: Path) -> dict[str, Any]:
    text = _read(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.fullmatch(str(error))
        cause, line, column = place.groups() if place else (error, text.count("\n") + 1, 1)
        rest = text.split("\n")[int(line) - 1][int(column) - 1 :]
        cause = with_odd_character(str(cause), rest)
        if rest.startswith("```"):
            cause = "this looks like a Markdown code fence; delete it, and the one that closes it"
        raise InputError(str(path), int(line), int(column), cause) from None


def _our_part(path: Path, document: dict[str, Any]) -> dict[str, Any]:
    """`[tool.difftest]` and, in any file but `pyproject.toml`, what stands at the top level."""
    tools = document.get("tool", {})
    ours = tools.get("difftest", {}) if isinstance(tools, dict) else None
    if not isinstance(ours, dict):
        raise _error(path, "tool" if ours is None else "difftest", "expected a table")
    for name in tools.keys() - {"difftest"}:
        if difflib.get_close_matches(name.lower(), ["difftest"], cutoff=0.85):
            raise _error(path, name, "did you mean [tool.difftest]?")
    if path.name == "pyproject.toml":
        return ours
    for key, value in document.items():
        # A file with `[tool.difftest]` is shared, so its other tables may be anyone's.
        shared = "difftest" in tools and isinstance(value, dict) and key != "backend"
        if not (shared or key in _PROJECT_TABLES) and ours.setdefault(key, value) != value:
            raise _error(path, key, "it is set both at the top level and in [tool.difftest]")
    return ours


def _load(path: Path | None) -> Settings:
    """From `path`, or else from the current folder."""
    candidates = (Path("difftest.toml"), Path("pyproject.toml"))
    path = path or next((candidate for candidate in candidates if candidate.is_file()), None)
    if path is None:
        return Settings(None, {}, {})

    def refuse(route: Route, cause: str) -> InputError:
        return _error(path, str(route[0]), cause)

    table = convert(_our_part(path, _parse(path)), _Table, refuse, noun="setting")
    given = msgspec.structs.asdict(table)
    backends: dict[str, dict[str, Any]] = {
        name: FileTable(values, path) for name, values in given.pop("backend").items()
    }
    return Settings(path, {name: v for name, v in given.items() if v is not None}, backends)


def _as_typed(value: object, parameter: click.Parameter) -> str | list[str]:
    """A setting as the command line would give it."""
    words = [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(parameter.type, click.Path):
        if not all(words):
            raise click.BadParameter('the path is empty; write "." for the current folder')
        words = list(map(os.path.expanduser, words))
    return words if parameter.multiple else words[0]


def apply_settings(context: click.Context, _: click.Parameter, path: Path | None) -> Settings:
    """The callback of `--config`: makes the settings the defaults of the command's options."""
    settings = _load(path)
    context.default_map = defaults = {}
    for parameter in context.command.params:
        if (name := str(parameter.name)) in settings.options:
            try:
                defaults[name] = _as_typed(settings.options[name], parameter)
                parameter.type_cast_value(context, defaults[name])
            except click.BadParameter as error:
                raise settings.error(name.replace("_", "-"), error.message) from None
    return settings
