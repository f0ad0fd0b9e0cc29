"""How one program is built and launched."""

from typing import NamedTuple

from difftest.engine.backend import Options


class Settings(NamedTuple):
    form: str
    local: int
    noopt: bool

    @property
    def flags(self) -> list[str]:
        return ["-cl-std=CL1.2", "-w", *["-cl-opt-disable"] * self.noopt]

    def updated(self, options: Options) -> "Settings":
        return Settings(
            options.get("form", self.form),
            int(options.get("local", self.local)),
            self.noopt or "noopt" in options,
        )
