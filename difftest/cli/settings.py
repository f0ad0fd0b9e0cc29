"""Defaults for the commands' options, from `difftest.toml` or `[tool.difftest]`."""

import difflib
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from difftest.errors import InputError, UserError

_PLACE = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)


class Settings(NamedTuple):
    path: Path | None
    options: dict[str, Any]
    backends: dict[str, dict[str, Any]]
    """The `[backend.NAME]` tables."""

    def error(self, key: str, cause: str) -> UserError:
        assert self.path is not None
        lines = _read(self.path).split("\n")
        line = next(
            (
                n
                for n, text in enumerate(lines, 1)
                if re.match(rf"\s*\[?[\w.]*\"?{re.escape(key)}\b", text)
            ),
            1,
        )
        return InputError(str(self.path), line, 1, f"{key}: {cause}")

    def require_known(self, keys: Collection[str]) -> None:
        for key in self.options.keys() - keys:
            close = difflib.get_close_matches(key, keys, 1)
            hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(sorted(keys))}"
            raise self.error(key, f"there is no such setting; {hint}")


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


def load_settings(path: Path | None = None) -> Settings:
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
