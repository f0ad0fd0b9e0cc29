"""Defaults for the commands' options, from `difftest.toml` or `[tool.difftest]`."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click

from difftest.errors import InputError, UserError

_KEYS = (
    *("backends", "pipelines", "jobs", "timeout", "batch", "memory-mb", "corpus", "time"),
    *("programs", "seed", "ops", "types", "shapes", "max-ops", "sweep", "schedule", "scheduler"),
    *("reduce-time", "reduce-share", "max-pending"),
)
_PLACE = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)


class Settings(NamedTuple):
    path: Path | None
    options: dict[str, Any]
    backends: dict[str, dict[str, Any]]
    """The `[backend.NAME]` tables."""

    def error(self, key: str, cause: str) -> UserError:
        assert self.path is not None
        text = _read(self.path)
        # Another tool's table in `pyproject.toml` may have the same key.
        ours = re.search(r"^[ \t]*\[?tool\.difftest\b", text, re.MULTILINE)
        entry = re.compile(rf"""^[ \t]*\[?(?:[\w-]+\.)*["']?{re.escape(key)}(?![\w-])""", re.M)
        found = entry.search(text, ours.start() if ours else 0)
        line = text.count("\n", 0, found.start()) + 1 if found else 1
        return InputError(str(self.path), line, 1, f"{key}: {cause}")

    def require_known(self, noun: str, given: Iterable[str], known: Collection[str]) -> None:
        for key in given:
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                choices = ", ".join(sorted(known))
                hint = f"did you mean {close[0]}?" if close else f"there are {choices}"
                raise self.error(key, f"there is no such {noun}; {hint}")

    def require_installed_backends(self) -> None:
        """A misspelt table would leave another compiler under test than the one it names."""
        from difftest.engine.cells import backend_classes

        self.require_known("backend", self.backends, backend_classes())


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
        raise InputError(str(path), int(line), int(column), str(cause)) from None


def _load(path: Path | None) -> Settings:
    """From `path`, or else from the current folder."""
    candidates = (Path("difftest.toml"), Path("pyproject.toml"))
    path = path or next((candidate for candidate in candidates if candidate.is_file()), None)
    if path is None:
        return Settings(None, {}, {})
    table: Any = _parse(path)
    if path.name == "pyproject.toml" or "tool" in table:
        tools = table.get("tool", {})
        table = tools.get("difftest", {}) if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        raise Settings(path, {}, {}).error("difftest", "expected a table")
    settings = Settings(path, table, table.pop("backend", {}))
    tables = settings.backends
    if not isinstance(tables, dict) or not all(isinstance(own, dict) for own in tables.values()):
        raise settings.error(
            "backend", "expected [backend.NAME] tables; select backends with backends = [...]"
        )
    return settings


def _as_typed(value: object, parameter: click.Parameter) -> str | list[str]:
    """A setting as the command line would give it. Raises click.BadParameter."""
    items = value if isinstance(value, list) and parameter.multiple else [value]
    if any(isinstance(item, list | dict) for item in items):
        raise click.BadParameter(f"expected {'a list' if parameter.multiple else 'one value'}")
    words = [str(item) for item in items]
    if isinstance(parameter.type, click.Path):
        words = list(map(os.path.expanduser, words))
    return words if parameter.multiple else words[0]


def apply_settings(context: click.Context, _: click.Parameter, path: Path | None) -> Settings:
    """The callback of `--config`: makes the settings the defaults of the command's options."""
    settings = _load(path)
    settings.require_known("setting", settings.options, _KEYS)
    context.default_map = defaults = {}
    for parameter in context.command.params:
        name = str(parameter.name)
        if (key := name.replace("_", "-")) in settings.options:
            try:
                defaults[name] = _as_typed(settings.options[key], parameter)
                parameter.type_cast_value(context, defaults[name])
            except click.BadParameter as error:
                raise settings.error(key, error.message) from None
    return settings
