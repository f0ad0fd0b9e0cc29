"""Says what a reproducer shows, in OpenCL's terms."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result, Tried
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import Control, Reproducer, Shown
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.settings import Settings

_DOES = {"mismatch": "gives a wrong result", "timeout": "does not finish", "crash": "crashes"}
_BUILT_IN = re.compile(
    r"\b(abs|clz|popcount|mul_hi|min|max|select|shuffle2?|atomic_\w+|v(?:load|store))\d*\("
)
_OPERATORS = {
    " / ": "division",
    " % ": "remainder",
    " << ": "shift",
    " >> ": "shift",
    " ? ": "`?:`",
}
_DEFINED = (
    "Arithmetic that may wrap is done on unsigned types, and no divisor is zero.",
    "Every access is inside its buffer, and no two work items race.",
)
_BY_THE_SPECIFICATION = {
    "abs(": "`abs` returns an unsigned type, so it is defined for the least number too.",
    " << ": "A shift takes its amount modulo the width.",
    "as_": "The `as_` functions only reinterpret bits.",
}
_ABOUT_SCRIPT = (
    "It needs a Python with PyOpenCL, which `PYTHON` names, and uses no cached build. "
    "`OCL_ICD_VENDORS` and `DEVICE`, a part of a device's name, choose another driver."
)

Plan = dict[str, Any]
"""The content of `launches.json`."""


def _construct(source: str, evidence: Evidence[Module, Launch]) -> str:
    body = "".join(call.function.body for call in evidence.job.code)
    names = [f"`{name}`" for name in _BUILT_IN.findall(body)]
    telling = [name for name in names if not re.match("`v(load|store)", name)]
    telling += [words for operator, words in _OPERATORS.items() if operator in body]
    types = re.findall(r"\b(u?(?:char|short|int|long)\d+)\b", body) or re.findall(
        r"__global (?:const )?(\w+)", source
    )
    what = " and ".join(list(dict.fromkeys(telling or names))[:3]) or "loads and stores"
    return f"{what}{''.join(f' of `{name}`' for name in types[:1])}"


def _launch_lines(plan: Plan, lengths: Mapping[int, int]) -> Iterator[str]:
    for launch in plan["launches"]:
        arguments = [*(f"buffer {at}" for at in launch["buffers"]), *map(str, launch["integers"])]
        sizes = f"global size {tuple(launch['grid'])}, local size {tuple(plan['local'])}"
        yield f"{launch['kernel']}({', '.join(arguments)}), {sizes}"
    for number, buffer in enumerate(plan["buffers"]):
        if buffer.get("after", buffer["before"]) == buffer["before"]:
            content = bytes.fromhex(buffer["before"])[: lengths.get(number)]
            yield f"buffer {number} holds {content.hex(' ')}"


def _results(shown: Shown, lengths: Mapping[int, int]) -> Iterator[Result]:
    rows = zip(*map(shown.said, ("buffer: ", "expected: ", "observed: ")), strict=True)
    for number, expected, observed in rows:
        wanted, got, end = expected.split(), observed.split(), lengths.get(int(number))
        # Spare bytes follow each buffer.
        end = end if wanted[end:] == got[end:] else None
        yield Result(f"buffer {number} afterwards, in hex", wanted[:end], got[:end])


def _failure(shown: Shown) -> Sequence[Listing]:
    """Between the line that names the device and the script's own verdict."""
    said = accounts.complaint_in("\n".join([*shown.printed.splitlines()[1:-1], shown.log]))
    ending = re.sub(r"^\S*python\S*", "host.py", shown.fault)
    return (
        []
        if shown.values_differ
        else [Listing("The command fails", "", f"{said}\n{ending}".strip())]
    )


def account(
    evidence: Evidence[Module, Launch],
    device: Device,
    settings: Settings,
    script: Reproducer,
    plan: Plan,
    control: Control | None,
) -> Account:
    shown, source = script.run(), script.files["kernel.cl"]
    launch, *others = evidence.job.inputs
    is_plain = settings.form == "kernels" and not others and len(launch.memory) == 1
    lengths = dict(enumerate(launch.lengths)) if is_plain else {}
    title = accounts.title("", script.kind, _construct(source, evidence), parse_log(shown.log), "")
    flags = shlex.join([f"{device.platform_title}: {device.title}", *settings.flags])
    start = "oclgrind --data-races " * device.is_oclgrind + "RETARGET_POCL=1 " * device.retargeted
    version = f"{device.platform_title}, {' '.join(device.platform_version.split())}"
    wrong = "Launched as follows, it gives a wrong result."
    return Account(
        title=title.strip(),
        opening=f"On {device.title}, this kernel {_DOES.get(script.kind, 'does not build')}.",
        sources=[Listing("kernel.cl", "c", source)],
        command=f"{start}python3 host.py {flags}",
        shown=shown,
        output=_failure(shown),
        expected=wrong if shown.values_differ else "It should build, and run as follows.",
        arguments=list(_launch_lines(plan, lengths)),
        results=list(_results(shown, lengths)),
        to_run=[
            Listing("launches.json", "json", script.files["launches.json"]),
            Listing("host.py", "python", script.files["host.py"]),
        ],
        defined=[*_DEFINED, *(x for use, x in _BY_THE_SPECIFICATION.items() if use in source)],
        control=control.shows if control else "",
        builds=[Tried.of(version, shown, runs=True)],
        script=_ABOUT_SCRIPT,
    )
