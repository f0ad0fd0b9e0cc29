"""What is known of an OpenCL device outside its worker."""

import re
from typing import Literal, NamedTuple

from difftest_backends.opencl.pocl_wheel import builtins_cpu, is_misjudged

Origin = Literal["system", "wheel", "oclgrind"]
"""Where a driver comes from. A worker loads the drivers of one origin only."""


def slug(name: str) -> str:
    """A name as a SPEC can hold it."""
    return "-".join(re.findall(r"[a-z0-9.]+", name.lower()))


class Device(NamedTuple):
    platform: str
    name: str
    """Slugs. The second of two devices with one name ends in `.2`."""
    platform_number: int
    title: str
    platform_version: str
    version: str
    is_gpu: bool
    most_items: int
    """The largest work-group."""
    platform_title: str = ""
    origin: Origin = "system"
    position: int = 0
    """Among the devices of its origin."""
    detected_cpu: str = ""
    """What the wheel's PoCL takes the host for."""
    retargeted: bool = False
    """The wheel's PoCL compiles for the CPU of its built-in functions instead."""

    @property
    def full_version(self) -> str:
        return (
            f"{self.version}, compiling for {builtins_cpu()}" if self.retargeted else self.version
        )

    @property
    def is_oclgrind(self) -> bool:
        return self.platform == "oclgrind"

    @property
    def preference(self) -> tuple[bool, bool]:
        """A GPU comes first, then a driver that the user installed, then the wheel's."""
        return self.is_gpu, self.origin == "system"

    @property
    def short_name(self) -> str:
        return "oclgrind" if self.is_oclgrind else self.name

    @property
    def pinned(self) -> str:
        """The options that name this device and no other."""
        named = f"platform={self.platform},device={self.name},exact"
        if self.retargeted:
            return f"{named},cpu=builtins"
        return f"{named},cpu=detected" if is_misjudged(self.detected_cpu) else named
