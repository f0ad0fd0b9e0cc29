"""Writes a reproducer that needs only PyOpenCL."""

import json
import shlex
from importlib import resources
from typing import NamedTuple

import numpy as np

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings
from difftest_backends.scripts import Control, branches, run_script

_BEFORE = """\
# Set PYTHON to a Python with PyOpenCL, and DEVICE to part of another device's name.
need timeout "${PYTHON:=python3}"
export PYOPENCL_NO_CACHE=1
"""
_AFTER = """\
# A driver that lacks a part of itself, such as its linker, fails on any kernel.
timeout 120 "$PYTHON" host.py --probe "$@" || { echo "no kernel runs here" >&2; exit 2; }
timeout 120 "$PYTHON" host.py "$@"
case $? in
  0) exit 0 ;;
  3) exit 1 ;;
  124) echo "it ran out of time"; exit 1 ;;
  1 | 13[2-69]) echo "the driver ended the process"; exit 1 ;;
  *) exit 2 ;;
esac
"""


class Variant(NamedTuple):
    device: Device
    settings: Settings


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
    content = {"local": plan.local, "launches": dispatches, "buffers": buffers}
    return json.dumps(content, indent=1) + "\n"


def _command(variant: Variant, *, on_failing_device: bool) -> str:
    lines = [
        f"device={shlex.quote(variant.device.title)}",
        f'set -- "{"${DEVICE:-$device}" if on_failing_device else "$device"}" '
        + shlex.join(variant.settings.flags),
    ]
    if variant.device.is_oclgrind:
        checks = " ".join(f"{name}={value}" for name, value in oclgrind.CHECKS.items())
        lines += [*oclgrind.FIND_IN_SHELL, f'export {checks} OCLGRIND_LOG="$work/oclgrind.log"']
    return "\n".join(lines)


def _as_control(near: Variant, failing: Variant) -> Control:
    built = " without the optimiser" if near.settings.noopt else ""
    shows = f"the same source gives the right values on {near.device.title}{built}"
    return Control(shows, _command(near, on_failing_device=near.device == failing.device))


def _standalone(name: str) -> str:
    text = resources.files(__package__).joinpath(name).read_text()
    return text.replace(f"from {__package__}.", "from ")


def reproducer(
    evidence: Evidence[Module, Launch], failing: Variant, control: Variant | None
) -> dict[str, str]:
    choice = branches(
        _as_control(control, failing) if control else None,
        _command(failing, on_failing_device=True),
    )
    return {
        "kernel.cl": FORMS[failing.settings.form](evidence.job.code).source(),
        "launches.json": _launches(evidence, failing.settings, failing.device),
        **{name: _standalone(name) for name in ("host.py", "pocl_wheel.py")},
        "run.sh": run_script(_BEFORE + choice + _AFTER),
    }
