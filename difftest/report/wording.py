"""The phrases and shell commands that the written reports share."""

import os
import shlex
from collections.abc import Mapping
from typing import Any

from difftest.engine.verdict import KINDS

FAILURES = tuple(kind for kind in KINDS if kind not in ("ok", "unsupported"))


def cell_name(item: Mapping[str, Any]) -> str:
    """Of a cell or a finding in the data of `--json`."""
    return f"{item['backend']} / {item['pipeline']}"


def command(verb: str, path: str | os.PathLike[str], *options: str) -> str:
    """For a shell, which reads the path as one file name whatever it holds."""
    name = os.fspath(path)
    return shlex.join(["difftest", verb, f"./{name}" if name.startswith("-") else name, *options])
