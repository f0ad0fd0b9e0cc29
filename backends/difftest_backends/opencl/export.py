"""Writes a reproducer that needs only PyOpenCL."""

import json
import shlex
import sys
from collections.abc import Iterable
from importlib import resources
from typing import NamedTuple

import numpy as np

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest.kit.reproducer import Control, Reproducer
from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings

_FUNCTIONS = """
# Set PYTHON to a Python with PyOpenCL, and DEVICE to part of another device's name.
need "${PYTHON:=python3}"
export PYOPENCL_NO_CACHE=1 PYTHONDONTWRITEBYTECODE=1 POCL_CACHE_DIR="$work"
unset OCLGRIND_LOG RETARGET_POCL

# check DEVICE BUILD_OPTION...
check() {
  # A driver that lacks a part of itself, such as its linker, fails on any kernel.
  support "$PYTHON" host.py --probe "$@"
  under_test "$PYTHON" host.py "$@" || case $? in
    1) fault "the driver ended the process" ;;
    3) fault "the kernel failed" ;;
    *) cannot_tell "host.py could not run the kernel" ;;
  esac
}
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


def _commands(variant: Variant, *, on_failing_device: bool) -> str:
    device = variant.device
    lines = [f"device={shlex.quote(f'{device.platform_title}: {device.title}')}"]
    if device.is_oclgrind:
        checks = " ".join(f"{name}={value}" for name, value in oclgrind.CHECKS.items())
        lines += [*oclgrind.FIND_IN_SHELL, f'export {checks} OCLGRIND_LOG="$work/oclgrind.log"']
    elif device.origin == "wheel":
        lines += ['[ -d "${OCL_ICD_VENDORS-}" ] || unset OCL_ICD_VENDORS # it would hide PoCL']
    if device.retargeted:
        lines += ["export RETARGET_POCL=1 # pocl_wheel.py says why"]
    name = "${DEVICE:-$device}" if on_failing_device else "$device"
    return "\n".join([*lines, f'check "{name}" {shlex.join(variant.settings.flags)}'])


def _as_control(near: Variant, failing: Variant) -> Control:
    built = " without the optimiser" if near.settings.noopt else ""
    shows = f"the same source gives the right values on {near.device.title}{built}"
    return Control(shows, _commands(near, on_failing_device=near.device == failing.device))


def _standalone(name: str) -> str:
    text = resources.files(__package__).joinpath(name).read_text()
    return text.replace(f"from {__package__}.", "from ")


def reproducer(
    evidence: Evidence[Module, Launch], failing: Variant, others: Iterable[Device]
) -> dict[str, str]:
    """Its control is the same source without the optimiser, or else on one of `others`."""
    files = {
        "kernel.cl": FORMS[failing.settings.form](evidence.job.code).source(),
        "launches.json": _launches(evidence, failing.settings, failing.device),
        **{name: _standalone(name) for name in ("host.py", "pocl_wheel.py")},
    }
    commands = _commands(failing, on_failing_device=True)
    script = Reproducer(evidence, files, _FUNCTIONS, commands, time_limit=120)
    builds = dict.fromkeys((failing.settings, failing.settings._replace(noopt=True)))
    variants = (Variant(device, each) for device in (failing.device, *others) for each in builds)
    controls = (_as_control(near, failing) for near in variants if near != failing)
    return script.with_control(script.find_control(controls, {"PYTHON": sys.executable}))
