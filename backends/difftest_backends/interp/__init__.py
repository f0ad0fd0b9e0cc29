"""Runs lowered kernels with NumPy, at any stage of a pipeline.

Beside wrong values it reports out-of-bounds accesses, racing work items, undefined operations, and
results that depend on memory never written.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from difftest.engine.backend import (
    Fault,
    Job,
    KernelBackend,
    Launch,
    Options,
    Outcome,
    Ran,
)
from difftest.ir.module import Module
from difftest.ir.printer import format_module
from difftest.kit.options import check_options, refuse_settings
from difftest_backends.interp.machine import execute
from difftest_backends.interp.values import MachineError, StepLimitError

__all__ = ["InterpBackend"]


class InterpBackend(KernelBackend):
    isolated = False
    accepts = ("regions",)
    label = resolved = "interp"

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        refuse_settings("interp", settings)
        check_options("interp", options, {})
        return [cls()]

    def run(self, jobs: Sequence[Job[Launch]]) -> Sequence[Outcome]:
        return [_run(job) for job in jobs]

    def versions(self) -> Mapping[str, str]:
        return {"numpy": np.__version__}

    def source(self, subject: Module, options: Options) -> str:
        return format_module(subject)


def _run(job: Job[Launch]) -> Outcome:
    memories = []
    for group, launch in enumerate(job.inputs):
        try:
            memories.append(execute(job.code, launch))
        except StepLimitError as error:
            return Fault("timeout", str(error), (group, error.input_set))
        except MachineError as error:
            return Fault("mismatch", str(error), (group, error.input_set))
    return Ran(memories)
