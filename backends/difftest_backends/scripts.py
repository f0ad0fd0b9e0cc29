"""What the `run.sh` of every reproducer shares."""

import shlex
from collections.abc import Mapping

NO_CONTROL = 'echo "no near variant is known to be right" >&2; exit 2'

_HEAD = """\
#!/bin/sh
# Exits 1 while the fault is there, 0 once it is gone and 2 if it cannot tell.
# `run.sh control` runs a near variant that is right.
cd "$(dirname "$0")" && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
ulimit -c 0
"""


def run_script(body: str, variables: Mapping[str, str] | None = None) -> str:
    """`body` runs in the reproducer's folder, with a scratch folder in `$work`.

    The values of `variables` stay text, whatever they hold.
    """
    assignments = (f"{name}={shlex.quote(value)}\n" for name, value in (variables or {}).items())
    return "".join([_HEAD, *assignments, "\n", body])
