"""Draws a CPU and flags for `iree:explore`, and finds plainer ones for the reducer."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from difftest.engine.backend import Options
from difftest_backends.iree import flags
from difftest_backends.iree.host import GENERIC

_GENERIC_SHARE = 0.4
"""It is IREE's default, and peels the loops that a CPU with wide vectors masks."""


class Space(NamedTuple):
    """The set-ups around the user's SPEC."""

    given: Options
    """These stay as they are."""
    cpus: Sequence[str]
    """The plainest first."""
    free: Sequence[str]
    """The flags that the build has and the SPEC leaves open."""

    @classmethod
    def below(cls, options: Options) -> "Space":
        """For a SPEC that does not explore, whose own CPU and flags may all go."""
        chosen = flags.changed(options)
        free = [*chosen, *flags.implied_by(chosen.get("opt", flags.LEVELS[0]))]
        given = {name: value for name, value in options.items() if name not in free}
        return cls(given, [*dict.fromkeys([GENERIC, options["cpu"]])], free)

    def draw(self, random: Random) -> Options:
        is_generic = GENERIC in self.cpus and random.random() < _GENERIC_SHARE
        drawn = {
            option: random.choice(flags.FLAGS[option].values[1:])
            for option in self.free
            if random.random() < flags.FLAGS[option].chance
        }
        return self._with(GENERIC if is_generic else random.choice(self.cpus), drawn)

    def plainer(self, options: Options) -> Iterator[Options]:
        """Other choices of CPU and flags, the biggest cut first."""
        cpu, chosen = options["cpu"], {k: v for k, v in options.items() if k in self.free}
        earlier = self.cpus[: self.cpus.index(cpu)]
        levels = [name for name in earlier if name.startswith((GENERIC, "x86-64-v"))]
        offers = [
            self._with(self.cpus[0], {}),
            *(self._with(cpu, fewer) for fewer in self._fewer(chosen)),
            *(self._with(name, chosen) for name in levels),
        ]
        yield from (one for at, one in enumerate(offers) if one not in (options, *offers[:at]))

    def _fewer(self, chosen: Options) -> Iterator[Options]:
        """Each step drops a flag or lowers the level, so a chain of them ends."""
        yield {}
        yield from ({option: value} for option, value in chosen.items())
        yield from ({k: v for k, v in chosen.items() if k != option} for option in chosen)
        if level := chosen.get("opt"):
            # A level is mostly a bundle of flags, of which one may be enough.
            bundle = {option: "on" for option in flags.implied_by(level) if option in self.free}
            yield {**bundle, **chosen, "opt": flags.LEVELS[0]}
            yield {**chosen, "opt": flags.LEVELS[flags.LEVELS.index(level) - 1]}

    def _with(self, cpu: str, drawn: Options) -> Options:
        """Flags at their defaults are left out, so that a set-up has one spelling."""
        others = {name: value for name, value in self.given.items() if name not in flags.FLAGS}
        return {**others, **flags.changed({**drawn, **self.given}), "cpu": cpu}
