"""Writes a reproducer that needs only PyOpenCL."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest.kit.account import Export
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import FAULTY, Control, Reproducer, Shown, template
from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.account import LongHost, account
from difftest_backends.opencl.cut import cut
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.plan import FORMS, Run
from difftest_backends.opencl.settings import Settings
from difftest_backends.opencl.short_host import Plan, ShortHost

_PROBE = re.compile(r"^probe .*", re.MULTILINE)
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


def _choice(device: Device, *, is_failing: bool) -> list[str]:
    lines = [f"device={shlex.quote(f'{device.platform_title}: {device.title}')}"]
    if device.is_oclgrind:
        checks = " ".join(f"{name}={value}" for name, value in oclgrind.CHECKS.items())
        lines += [*oclgrind.FIND_IN_SHELL, f'export {checks} OCLGRIND_LOG="$work/oclgrind.log"']
    elif device.origin == "wheel":
        lines += ['[ -d "${OCL_ICD_VENDORS-}" ] || unset OCL_ICD_VENDORS # it would hide PoCL']
    if device.retargeted:
        lines += ["export RETARGET_POCL=1 # pocl_wheel.py says why"]
    return lines + ["on_chosen_driver"] * is_failing


def _commands(variant: Variant, host: ShortHost | None, *, is_failing: bool = True) -> str:
    """`is_failing` says that the device is the one with the fault."""
    flags = shlex.join(variant.settings.flags)
    lines = [*_choice(variant.device, is_failing=is_failing), f'probe "$device" {flags}']
    if not host:
        return "\n".join([*lines, f'check "$device" {flags}'])
    rows = (f"compare '{row}' \"$(printed {at})\"" for at, row in enumerate(host.expected, 1))
    return "\n".join([*lines, f"repro {flags}", *rows])


def _controls(
    failing: Variant, others: Iterable[Device], host: ShortHost | None
) -> Iterator[Control]:
    right = "it builds and runs" if host and not host.wanted else "it gives the expected values"
    if not failing.settings.noopt:
        near = failing._replace(settings=failing.settings._replace(noopt=True))
        yield Control(f"{right} with `-cl-opt-disable`", _commands(near, host))
    for device in (each for each in others if not (host and each.retargeted)):
        commands = _commands(failing._replace(device=device), host, is_failing=False)
        yield Control(f"{right} on {device.title}", commands)


def _standalone(name: str) -> str:
    return template(__package__, name).replace(f"from {__package__}.", "from ")


def _shortest(
    host: ShortHost, script: Callable[[ShortHost], Reproducer], shown: Shown
) -> ShortHost | None:
    """None unless it shows what `shown` does."""

    def fails(each: ShortHost) -> bool:
        whole, (place,) = script(each), shown.said("PYOPENCL_CTX: ")
        # The device has been probed, which costs as much as a try.
        commands = _PROBE.sub(f"export PYOPENCL_CTX={place}", whole.commands)
        again = replace(whole, commands=commands).run()
        return again.outcome == shown.outcome or (again.values_differ and shown.values_differ)

    host = host if shown.values_differ else host._replace(wanted={})
    found = next(filter(fails, (host.without_idle_items(), host)), None)
    if not found or shown.values_differ or not parse_log(shown.log):
        return found
    return found._replace(source=cut(found.source, lambda x: fails(found._replace(source=x))))


def reproducer(
    evidence: Evidence[Module, Launch], failing: Variant, others: Sequence[Device]
) -> Export:
    """Its control is the same source without the optimiser, or else on one of `others`."""
    device, (launch, *more) = failing.device, evidence.job.inputs
    source = FORMS[failing.settings.form](evidence.job.code).source()
    plan = _launches(evidence, failing.settings, device)
    names = ["host.py", *["pocl_wheel.py"] * any(x.retargeted for x in (device, *others))]
    hosts, functions = {x: _standalone(x) for x in names}, template(__package__, "functions.sh")

    def script(files: Mapping[str, str], host: ShortHost | None = None) -> Reproducer:
        commands, local = _commands(failing, host), {"PYTHON": sys.executable}
        return Reproducer(kind, {**files, **hosts}, functions, commands, {}, local, 120)

    kind, lengths, spans = evidence.verdict.kind, dict[int, int](), list[list[range]]()
    is_one_set = not more and len(launch.memory) == 1
    if is_one_set and failing.settings.form == "kernels":
        shorter, lengths = _for_one_set(source, plan), dict(enumerate(launch.lengths))
        if (shown := script(_files(*shorter)).run()).status == FAULTY:
            (source, plan), spans = shorter, [[range(length)] for length in launch.lengths]
    elif is_one_set and (shown := script(_files(source, plan)).run()).status == FAULTY:
        places = zip(launch.offsets, launch.lengths, strict=True)
        spans = [[range(start, start + length) for start, length in places]]
    # Only host.py reads Oclgrind's log and retargets PoCL, and each try of a hang is dear.
    if spans and not (device.is_oclgrind or device.retargeted or shown.hangs):
        host = ShortHost.of(source, plan, spans)
        if host and (host := _shortest(host, lambda each: script(each.files, each), shown)):
            short = script(host.files, host)
            # Only a control shows that the expected values hold for its plainer buffers.
            if control := short.find_control(_controls(failing, others, host)):
                told = account(device, failing.settings, short, control, host)
                return Export(short.with_control(control), told)
    full = script(_files(source, plan))
    control = full.find_control(_controls(failing, others, None))
    told = account(device, failing.settings, full, control, LongHost(plan, lengths))
    return Export(full.with_control(control), told)
