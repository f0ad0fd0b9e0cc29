"""What the `run.sh` of every reproducer shares."""

import shlex
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

_HEAD = """\
#!/bin/sh
# Exits 1 while the fault is there, 0 once it is gone and 2 if it cannot tell.
# `run.sh control` exits 0, and its first line says what that shows.
case $* in "" | control) ;; *) echo "usage: run.sh [control]" >&2; exit 2 ;; esac
need() {
  for tool; do
    command -v "$tool" >/dev/null || { echo "$tool is not on PATH" >&2; exit 2; }
  done
}
need dirname mktemp rm
cd "$(dirname "$0")" && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
ulimit -c 0
"""
_NO_CONTROL = 'echo "no near variant is known to be right" >&2; exit 2'


class Control(NamedTuple):
    shows: str
    """In words, for the script to print."""
    commands: str


def run_script(body: str, variables: Mapping[str, str] | None = None) -> str:
    """`body` runs in the reproducer's folder, with a scratch folder in `$work`.

    It must name to `need` every tool whose absence could pass for the fault. The values of
    `variables` stay text, whatever they hold.
    """
    assignments = (f"{name}={shlex.quote(value)}\n" for name, value in (variables or {}).items())
    return "".join([_HEAD, *assignments, "\n", body])


def branches(control: Control | None, faulty: str) -> str:
    """The commands that choose between the control and the fault."""
    controlled = _NO_CONTROL
    if control:
        controlled = f"printf 'control: %s\\n' {shlex.quote(control.shows)}\n{control.commands}"
    first, second = (textwrap.indent(part.strip(), "  ") for part in (controlled, faulty))
    return f'\nif [ "${{1-}}" = control ]; then\n{first}\nelse\n{second}\nfi\n'
