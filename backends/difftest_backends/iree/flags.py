"""The flags of `iree-compile` that a SPEC can set for `llvm-cpu`, and that `iree:explore` draws.

Each is in IREE's manual or in its `--help`, is not marked as experimental, and promises the same
values. docs/backends/iree.md says which are left out, and why.
"""

from collections.abc import Mapping
from typing import NamedTuple

from difftest.engine.backend import Options

_OFF_ON, _ON_OFF = ("off", "on"), ("on", "off")
_SPELT = {"on": "true", "off": "false"}


class Flag(NamedTuple):
    name: str
    values: tuple[str, ...]
    """The first is what a compile has unless the SPEC says otherwise."""
    chance: float
    """That a draw takes another."""
    level: str = ""
    """The lowest optimisation level that turns it on."""

    def undoing(self, value: str) -> str:
        return next(other for other in self.values if other != value)

    def spell(self, value: str) -> str:
        return f"--iree-{self.name}={_SPELT.get(value, value)}"


LEVELS = ("O0", "O1", "O2", "O3")
FLAGS = {
    "opt": Flag("opt-level", LEVELS, 0.6),
    "outer-dim-concat": Flag("opt-outer-dim-concat", _OFF_ON, 0.1, "O1"),
    "aggressive-fusion": Flag("dispatch-creation-enable-aggressive-fusion", _OFF_ON, 0.2, "O2"),
    "generalize-matmul": Flag("opt-generalize-matmul", _OFF_ON, 0.1, "O2"),
    "propagate-transposes": Flag("opt-aggressively-propagate-transposes", _OFF_ON, 0.1, "O3"),
    "data-tiling": Flag("opt-data-tiling", _OFF_ON, 0.5),
    "ukernels": Flag("llvmcpu-enable-ukernels", ("default", "all", "none"), 0.5),
    "const-eval": Flag("opt-const-eval", _ON_OFF, 0.3),
    "const-hoisting": Flag("opt-const-expr-hoisting", _ON_OFF, 0.2),
    "loop-vectorization": Flag("llvmcpu-loop-vectorization", _OFF_ON, 0.2),
    "slp-vectorization": Flag("llvmcpu-slp-vectorization", _OFF_ON, 0.2),
    # IREE's default is on. It adds functions to each program, and some passes cost much for each.
    "memoization": Flag("hal-memoization", _OFF_ON, 0.1),
}
"""By the option's name in a SPEC."""
DEFAULTS = {option: flag.values[0] for option, flag in FLAGS.items()}


def changed(options: Options) -> dict[str, str]:
    """The flags among `options` that differ from their defaults.

    One that the level turns on has that as its default, so it can be turned off again.
    """
    level = options.get("opt", LEVELS[0])
    defaults = DEFAULTS | dict.fromkeys(implied_by(level), "on")
    return {
        name: options[name] for name, usual in defaults.items() if options.get(name, usual) != usual
    }


def implied_by(level: str) -> list[str]:
    return [option for option, flag in FLAGS.items() if "" < flag.level <= level]


def spell(flags: Mapping[str, str]) -> list[str]:
    return [FLAGS[option].spell(value) for option, value in flags.items()]
