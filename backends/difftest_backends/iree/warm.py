"""Imported once for all of a worker's restarts, since each crash of the compiler brings one."""

from contextlib import suppress
from importlib import import_module

with suppress(ImportError):  # A user's own build needs no wheel.
    import_module("difftest_backends.iree.runtime")
