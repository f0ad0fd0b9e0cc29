"""Says what a reproducer shows, in OpenCL's terms."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result, Tried
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import Control, Reproducer, Shown
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.settings import Settings
from difftest_backends.opencl.short_host import Plan, ShortHost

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
_DEFINED = {
    "": "Every access is inside its buffer, and no two work items race.",
    r"v\d+ [-+*] ": "Arithmetic that may wrap is done on unsigned types.",
    " [/%] ": "No divisor is zero, and no division overflows.",
    r"abs\(": "`abs` returns an unsigned type, so it is defined for the least number too.",
    " << | >> ": "A shift takes its amount modulo the width.",
    "as_": "The `as_` functions only reinterpret bits.",
}
"""By what the source holds."""
_ABOUT_SCRIPT = (
    "It needs a Python with PyOpenCL, which `PYTHON` names, and uses no cached build. "
    "`OPENCL_BIN` names the `bin` folder of another installation of the driver."
)
_SHORT_NAMES = {"Portable Computing Language": "PoCL"}
_ABOUT_DEVICE = ("platform: ", "version: ", "device: ", "driver: ", "PYOPENCL_CTX: ")
_VERDICT = ("ENDING: ", "FAULT: ")


class LongHost(NamedTuple):
    """`host.py` with `launches.json`, which shows any fault."""

    plan: Plan
    lengths: Mapping[int, int]
    """Of the buffers without their guards, where that is known."""


def _construct(source: str) -> str:
    names = [f"`{name}`" for name in _BUILT_IN.findall(source)]
    telling = [name for name in names if not re.match("`v(load|store)", name)]
    telling += [words for operator, words in _OPERATORS.items() if operator in source]
    types = re.findall(r"\b(u?(?:char|short|int|long)\d+)\b", source) or re.findall(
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
    lines = (x for x in shown.printed.splitlines() if not x.startswith(_ABOUT_DEVICE + _VERDICT))
    said = accounts.complaint_in("\n".join([*lines, shown.log]))
    ending = re.sub(r"^\S*python\S*", "python3", shown.fault)
    listing = Listing("The command fails", "", f"{said}\n{ending}".strip())
    return [] if shown.values_differ else [listing]


def _build(platform: str, driver: str, version: str) -> str:
    """Such as `PoCL 7.1 (LLVM 19.1.7)`."""
    compiler = "".join(f" ({name})" for name in re.findall(r"LLVM [\d.]+", version)[:1])
    return f"{_SHORT_NAMES.get(platform, platform)} {driver}{compiler}"


def _try_build(script: Reproducer, platform: str, runs: bool, folder: Path) -> Tried | None:
    """Another maker's driver says nothing of when this one's fault came or went."""
    shown = script.run(OPENCL_BIN=str(folder))
    if shown.said("platform: ") != [platform]:
        return None
    return Tried.of(
        _build(platform, *shown.said("driver: "), *shown.said("version: ")), shown, runs
    )


def account(
    device: Device,
    settings: Settings,
    script: Reproducer,
    control: Control | None,
    host: ShortHost | LongHost,
) -> Account:
    shown, source = script.run(), script.files["kernel.cl"]
    title = accounts.title("", script.kind, _construct(source), parse_log(shown.log), "")
    driver = device.version.rpartition("driver ")[2]
    build = _build(device.platform_title, driver, device.platform_version)
    runs = isinstance(host, LongHost) or bool(host.wanted)
    does = _DOES.get(script.kind, "does not build")
    told = Account(
        title=title.strip(),
        opening=f"On the device `{device.title}` ({device.version}), this kernel {does}.",
        sources=[Listing("kernel.cl", "c", source)],
        command=f"python3 repro.py {shlex.join(settings.flags)}",
        shown=shown,
        output=_failure(shown),
        expected="" if shown.values_differ else "It should build, and run to its end.",
        defined=[words for use, words in _DEFINED.items() if re.search(use, source)],
        control=control.shows if control else "",
        builds=[Tried.of(build, shown, runs)],
        script=_ABOUT_SCRIPT,
        try_build=partial(_try_build, script, device.platform_title, runs),
    )
    if isinstance(host, ShortHost):
        rows = zip(host.wanted, shown.said("expected: "), shown.said("observed: "), strict=False)
        # A compiler's own message shows that no launch took part.
        launched = [] if shown.values_differ or parse_log(shown.log) else host.launches
        return replace(
            told,
            defined=told.defined if shown.values_differ or launched else (),
            arguments=[
                f"{x.kernel}: global size {x.grid[0]}, local size {host.local}"
                for x in launched[:1]
            ],
            sources=[*told.sources, Listing("repro.py", "python", script.files["repro.py"])],
            results=[Result(f"array{at}", want.split(), got.split()) for at, want, got in rows],
        )
    flags = shlex.join([f"{device.platform_title}: {device.title}", *settings.flags])
    start = "oclgrind --data-races " * device.is_oclgrind + "RETARGET_POCL=1 " * device.retargeted
    return replace(
        told,
        command=f"{start}python3 host.py {flags}",
        remarks=["The attached `host.py` makes these launches, which `launches.json` holds."],
        arguments=list(_launch_lines(*host)),
        results=list(_results(shown, host.lengths)),
    )
