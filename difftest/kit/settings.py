"""Reads a backend's own table from the settings file."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from difftest.errors import UserError


class FileTable(dict[str, Any]):
    """A `[backend.NAME]` table that knows its file."""

    def __init__(self, table: Mapping[str, Any], file: Path) -> None:
        super().__init__(table)
        self.file = file.absolute()


class BackendTable:
    """Paths start at the settings file's folder or, for a plain mapping, at the current one."""

    def __init__(self, backend: str, values: Mapping[str, Any], known: Collection[str]) -> None:
        self.backend, self.values = backend, values
        self._file = values.file if isinstance(values, FileTable) else None
        self.folder = self._file.parent if self._file else Path.cwd()
        for key in values:
            if key not in known:
                cause = f"has no setting {key!r}; it takes {', '.join(known)}"
                raise self._error(f'{cause}; options go in a SPEC, as in "{backend}:OPTION"')

    def _error(self, words: str) -> UserError:
        file = f"{self._file}: " if self._file else ""
        return UserError(f"{file}[backend.{self.backend}] {words}")

    def error(self, key: str, cause: str) -> UserError:
        return self._error(f"{key}: {cause}")

    def locate(self, path: str) -> Path:
        return self.folder / os.path.expanduser(path)  # noqa: PTH111 - it never raises

    def path(self, key: str) -> Path | None:
        if key not in self.values:
            return None
        if not is_word(self.values[key]):
            raise self.error(key, "expected a path, as a string")
        return self.locate(self.values[key])

    def files(self, key: str) -> tuple[Path, ...]:
        """A list of files that must exist, such as plugins."""
        names = self.values.get(key, [])
        if not isinstance(names, list) or not all(map(is_word, names)):
            raise self.error(key, 'expected a list of paths, such as ["build/MyPass.so"]')
        for file in map(self.locate, names):
            if not file.is_file():
                raise self.error(key, f"there is no file {file}")
        return tuple(map(self.locate, names))


def is_word(value: object) -> bool:
    """Whether it can be a path, or an argument of a command."""
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value
