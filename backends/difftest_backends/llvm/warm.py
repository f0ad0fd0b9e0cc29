"""Imported by a worker's supervisor, so that a worker which replaces a dead one starts warm."""

from contextlib import suppress

from difftest.errors import MissingBackendError
from difftest_backends.llvm import native
from difftest_backends.llvm.toolchain import internals

with suppress(MissingBackendError):  # A SPEC that needs them has said so.
    internals()
native.caller_code(16)
