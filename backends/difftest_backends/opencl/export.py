"""Writes a reproducer that needs only PyOpenCL."""

import json
import shlex
from collections.abc import Iterator
from importlib import resources

import numpy as np

from difftest.engine.backend import Evidence, Launch, Options
from difftest.ir.module import Module
from difftest_backends.opencl import discovery, oclgrind
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings

_SCRIPT = """\
#!/bin/sh
# Exits 1 while the fault is there, 0 once it is gone and 2 if it cannot tell.
# `run.sh control` {control_is}.
# It needs PyOpenCL, in the Python that $PYTHON names or in python3.
cd "$(dirname "$0")" || exit 2
if [ "$1" = control ]; then
  {control}
else
  {failing}
fi
timeout "${{TIMEOUT:-120}}" "${{PYTHON:-python3}}" host.py "$@"
case $? in
  0) exit 0 ;;
  3) exit 1 ;;
  124) echo "it ran out of time"; exit 1 ;;
  13[2-69]) echo "it crashed"; exit 1 ;;
  *) exit 2 ;;
esac
"""


def _fails_alike(evidence: Evidence[Module, Launch], options: Options) -> bool:
    return evidence.retry(options).kind == evidence.verdict.kind


def _launches(evidence: Evidence[Module, Launch], settings: Settings, device: Device) -> str:
    form, launches = FORMS[settings.form](evidence.job.code), evidence.job.inputs
    runs = [Run(evidence.job.code, launch) for launch in launches]
    plan = form.plan(runs, settings.local, tight=device.is_oclgrind)
    wanted = [np.broadcast_arrays(*evidence.wanted(group)) for group in range(len(launches))]
    expected, masks = (
        form.buffers(
            [each._replace(memory=memory) for each, memory in zip(launches, part, strict=True)]
        )
        for part in zip(*wanted, strict=True)
    )
    buffers = [
        {
            name: array[:extent].tobytes().hex()
            for name, array in zip(("before", "after", "mask"), arrays, strict=True)
        }
        for extent, *arrays in zip(plan.extents, plan.buffers, expected, masks, strict=True)
    ]
    buffers += [{"before": table.tobytes().hex()} for table in plan.tables]
    dispatches = [dispatch._asdict() for dispatch in plan.dispatches]
    content = {"local": [plan.local, 1, 1], "launches": dispatches, "buffers": buffers}
    return json.dumps(content, indent=1) + "\n"


def _command(device: Device, settings: Settings) -> str:
    words = [f"set -- {shlex.join([device.title, *settings.flags])}"]
    if device.is_oclgrind:
        checks = " ".join(f"{name}={value}" for name, value in oclgrind.CHECKS.items())
        words += [
            f"export {checks} OCLGRIND_LOG=oclgrind.log",
            f'export OCL_ICD_VENDORS="${{OCLGRIND_ICD:-{oclgrind.library()}}}"',
        ]
    return "\n  ".join(words)


def _controls(
    evidence: Evidence[Module, Launch], device: Device, settings: Settings
) -> Iterator[tuple[str, str]]:
    """What each control is, and its command."""
    if not settings.noopt and evidence.retry({"noopt": ""}).kind == "ok":
        yield "builds with -cl-opt-disable", _command(device, settings._replace(noopt=True))
    for other in (*discovery.installed(), *discovery.simulated()):
        if other != device:
            yield "runs on another device", _command(other, settings)


def reproducer(
    evidence: Evidence[Module, Launch], device: Device, settings: Settings
) -> dict[str, str]:
    if settings.form != "kernels" and _fails_alike(evidence, {"form": "kernels"}):
        settings = settings._replace(form="kernels")
    none = "has nothing to run", 'echo "no variant that gives the right value is known"; exit 2'
    control_is, control = next(_controls(evidence, device, settings), none)
    failing = _command(device, settings)
    return {
        "kernel.cl": FORMS[settings.form](evidence.job.code).source(),
        "launches.json": _launches(evidence, settings, device),
        "host.py": resources.files(__package__).joinpath("host.py").read_text(),
        "run.sh": _SCRIPT.format(control_is=control_is, control=control, failing=failing),
    }
