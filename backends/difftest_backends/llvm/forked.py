"""Calls a function in a copy of this process, which may abort or hang at little cost."""

import os
import resource
from collections.abc import Callable

from difftest.engine import cost

CPU_SECONDS = 3
"""After this an experiment counts as hung. A reduced case takes milliseconds."""


def in_fork(function: Callable[[], object]) -> tuple[str, bool]:
    """All that it wrote to standard error, and whether it returned."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        status = 1
        try:
            os.dup2(writer, 2)
            hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, hard))
            function()
            status = 0
        finally:
            os._exit(status)
    os.close(writer)
    with os.fdopen(reader, errors="replace") as log, cost.compiling():
        return log.read(), os.waitpid(child, 0)[1] == 0
