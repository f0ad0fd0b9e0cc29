"""A differential fuzzer for compilers of narrow-integer code.

The names in `__all__` are the public API. Each is imported on first use, so that the command line
and pytest start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "api": ("assert_agree",),
    "engine.backend": (
        "BatchError",
        "Blame",
        "Evidence",
        "Fault",
        "Job",
        "KernelBackend",
        "Launch",
        "ProgramBackend",
        "Ran",
    ),
    "engine.cost": ("compiling",),
    "errors": ("MissingBackendError", "UserError"),
    "generate.options": ("subset",),
    "generate.strategies": ("cases", "programs", "types"),
    "ir.builder": ("Builder",),
    "ir.case": ("Case", "Group"),
    "ir.module": ("Module",),
    "ir.printer": ("format_program",),
    "ir.program": ("Op", "Program", "Value"),
    "ir.reader": ("read_program",),
    "kit.experiments": ("blame_stages", "failing_sets"),
    "kit.pass_lists": ("tool_stage",),
    "kit.reproducer": ("Control", "Reproducer"),
    "kit.stages": ("Stage", "run_stages"),
    "passes.rewrite": ("Pass", "UnsupportedError", "rewrite"),
}

__all__ = [
    "BatchError",
    "Blame",
    "Builder",
    "Case",
    "Control",
    "Evidence",
    "Fault",
    "Group",
    "Job",
    "KernelBackend",
    "Launch",
    "MissingBackendError",
    "Module",
    "Op",
    "Pass",
    "Program",
    "ProgramBackend",
    "Ran",
    "Reproducer",
    "Stage",
    "UnsupportedError",
    "UserError",
    "Value",
    "assert_agree",
    "blame_stages",
    "cases",
    "compiling",
    "failing_sets",
    "format_program",
    "programs",
    "read_program",
    "rewrite",
    "run_stages",
    "subset",
    "tool_stage",
    "types",
]

if TYPE_CHECKING:
    from difftest.api import assert_agree
    from difftest.engine.backend import (
        BatchError,
        Blame,
        Evidence,
        Fault,
        Job,
        KernelBackend,
        Launch,
        ProgramBackend,
        Ran,
    )
    from difftest.engine.cost import compiling
    from difftest.errors import MissingBackendError, UserError
    from difftest.generate.options import subset
    from difftest.generate.strategies import cases, programs, types
    from difftest.ir.builder import Builder
    from difftest.ir.case import Case, Group
    from difftest.ir.module import Module
    from difftest.ir.printer import format_program
    from difftest.ir.program import Op, Program, Value
    from difftest.ir.reader import read_program
    from difftest.kit.experiments import blame_stages, failing_sets
    from difftest.kit.pass_lists import tool_stage
    from difftest.kit.reproducer import Control, Reproducer
    from difftest.kit.stages import Stage, run_stages
    from difftest.passes.rewrite import Pass, UnsupportedError, rewrite
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"difftest.{home}"), name)
        raise AttributeError(f"module 'difftest' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
