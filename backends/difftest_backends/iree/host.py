"""What this host has: a processor and a Vulkan device."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from difftest.errors import MissingBackendError, UserError
from difftest_backends.iree.config import Config
from difftest_backends.iree.toolchain import RUNNER, IreeToolchain

GENERIC = "generic"
_INSTRUCTION_SETS = re.compile(r"avx|amx|s+e\d|bmi|fma|f16c|gfni|lzcnt|movbe|popcnt|tbm|xop|s[vm]e")
"""Features that integer code can use. Virtual machines hide others, which do not matter."""

_NARROW_TYPES = (
    "storageBuffer8BitAccess",
    "storageBuffer16BitAccess",
    "shaderInt8",
    "shaderFloat16",
)


class VulkanDevice(NamedTuple):
    name: str
    driver: str
    has_narrow_types: bool


@cache
def _describe(tools: IreeToolchain, cpu: str) -> tuple[str, frozenset[str]]:
    """A CPU's name and instruction sets, as IREE sees them."""
    flags = [*Config("llvm-cpu", cpu).flags, "--compile-to=preprocessing"]
    done = tools.invoke("module {}", flags)
    target = re.search(r'cpu = "(.*?)", cpu_features = "(.*?)"', done.text)
    if target is None or "Unknown CPU" in done.log:
        raise UserError(f"the backend iree knows no CPU {cpu!r}")
    # Of two mentions of a feature the last counts.
    signs = {feature[1:]: feature[:1] for feature in target[2].split(",")}
    present = (name for name, sign in signs.items() if sign == "+")
    return target[1], frozenset(filter(_INSTRUCTION_SETS.match, present))


def _lacking(tools: IreeToolchain, cpu: str) -> list[str]:
    return sorted(_describe(tools, cpu)[1] - _describe(tools, "host")[1])


def resolve_cpu(tools: IreeToolchain, cpu: str) -> str:
    """A name that means the same on every host, for a CPU whose code this host can run."""
    if cpu == "host":
        name = _describe(tools, cpu)[0]
        return GENERIC if _lacking(tools, name) else name
    if lacking := _lacking(tools, cpu):
        raise MissingBackendError(f"this host cannot run cpu={cpu}: it lacks {', '.join(lacking)}")
    return cpu


def runnable_cpus(tools: IreeToolchain) -> tuple[str, ...]:
    """Those that this build knows and this host can run, the plainest first."""
    # Only here, so that workers do not load a second LLVM.
    from difftest_backends.llvm import host as llvm_host

    found = [GENERIC]
    # The first is the architecture's baseline, which is what `generic` means.
    for cpu in llvm_host.runnable_cpus()[1:]:
        with suppress(UserError):
            found.append(resolve_cpu(tools, cpu))
    return tuple(found)


@cache
def vulkan_device(tools: IreeToolchain) -> VulkanDevice:
    """The default device. Another process asks, since drivers start threads."""
    listing = tools.run(RUNNER, ["--dump_devices=vulkan"]).text
    device = re.search(
        r"^name: (.*?)$.*?^driver_info: (.*?)$.*?^features: (.*?)$", listing, re.M | re.S
    )
    if device is None and not tools.is_wheel:
        raise MissingBackendError(f"{tools.folder / RUNNER} lists no Vulkan device")
    if device is None:
        raise MissingBackendError(
            "iree:vulkan needs a Vulkan device; for one in software, run: "
            "apt-get install mesa-vulkan-drivers"
        )
    return VulkanDevice(device[1], device[2], all(f"{n}=yes" in device[3] for n in _NARROW_TYPES))
