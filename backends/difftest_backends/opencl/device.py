"""What is known of an OpenCL device outside its worker."""

import re
from typing import NamedTuple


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

    @property
    def is_oclgrind(self) -> bool:
        return self.platform == "oclgrind"

    @property
    def short_name(self) -> str:
        return "oclgrind" if self.is_oclgrind else self.name

    @property
    def pinned(self) -> str:
        """The options that name this device and no other."""
        return f"platform={self.platform},device={self.name},exact"
