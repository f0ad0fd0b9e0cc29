"""Writes a reproducer that needs only PyOpenCL."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest.kit.account import Export
from difftest.kit.reproducer import FAULTY, Control, Reproducer, template
from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.account import Plan, account
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings

_FUNCTIONS = """
# Set PYTHON to a Python with PyOpenCL, and DEVICE to part of another device's name.
PYTHON=$(given "${PYTHON:-python3}")
"$PYTHON" -c 'import pyopencl' || cannot_tell "set PYTHON to a Python that has PyOpenCL"
# A cached build would show what an earlier driver did.
export PYOPENCL_NO_CACHE=1 PYTHONDONTWRITEBYTECODE=1 POCL_CACHE_DIR="$work" POCL_KERNEL_CACHE=0
export CUDA_CACHE_DISABLE=1 MESA_SHADER_CACHE_DISABLE=true NEO_CACHE_PERSISTENT=0
export PYTHONWARNINGS=ignore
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
_FOR_MANY_SETS = re.compile(
    r", set = get_global_id\(1\)|  p\d+ \+= set \* stride\d+;\n|uint stride\d+, "
)


class Variant(NamedTuple):
    device: Device
    settings: Settings


def _launches(evidence: Evidence[Module, Launch], settings: Settings, device: Device) -> Plan:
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
    return {"local": plan.local, "launches": dispatches, "buffers": buffers}


def _for_one_set(source: str, plan: Plan) -> tuple[str, Plan]:
    """The form `kernels`, without the strides that step from one input set to the next."""

    def plainer(launch: Plan) -> Plan:
        *sizes, items = launch["integers"]
        return {**launch, "integers": [*sizes[: len(sizes) - len(launch["buffers"])], items]}

    return _FOR_MANY_SETS.sub("", source), {**plan, "launches": [*map(plainer, plan["launches"])]}


def _files(source: str, plan: Plan) -> dict[str, str]:
    lines = (
        f' "{name}": [\n  ' + ",\n  ".join(map(json.dumps, plan[name])) + "\n ]"
        for name in ("launches", "buffers")
    )
    text = f'{{\n "local": {json.dumps(plan["local"])},\n' + ",\n".join(lines) + "\n}\n"
    return {"kernel.cl": source, "launches.json": text}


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


def _controls(failing: Variant, others: Iterable[Device]) -> Iterator[Control]:
    right = "it gives the expected values"
    if not failing.settings.noopt:
        near = failing._replace(settings=failing.settings._replace(noopt=True))
        yield Control(f"{right} with `-cl-opt-disable`", _commands(near, on_failing_device=True))
    for device in others:
        commands = _commands(failing._replace(device=device), on_failing_device=False)
        yield Control(f"{right} on {device.title}", commands)


def _standalone(name: str) -> str:
    return template(__package__, name).replace(f"from {__package__}.", "from ")


def reproducer(
    evidence: Evidence[Module, Launch], failing: Variant, others: Sequence[Device]
) -> Export:
    """Its control is the same source without the optimiser, or else on one of `others`."""
    source = FORMS[failing.settings.form](evidence.job.code).source()
    plan = _launches(evidence, failing.settings, failing.device)
    hosts = ["host.py", *["pocl_wheel.py"] * any(x.retargeted for x in (failing.device, *others))]
    files = {**_files(source, plan), **{name: _standalone(name) for name in hosts}}
    commands, local = _commands(failing, on_failing_device=True), {"PYTHON": sys.executable}
    script = Reproducer(evidence.verdict.kind, files, _FUNCTIONS, commands, {}, local, 120)
    if failing.settings.form == "kernels" and all(x["grid"][1] == 1 for x in plan["launches"]):
        shorter, fewer = _for_one_set(source, plan)
        plainer = replace(script, files={**files, **_files(shorter, fewer)})
        if plainer.run().status == FAULTY:
            script, plan = plainer, fewer
    control = script.find_control(_controls(failing, others))
    told = account(evidence, failing.device, failing.settings, script, plan, control)
    return Export(script.with_control(control), told)
