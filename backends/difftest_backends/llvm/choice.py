"""One of the set-ups that `llvm:explore` can draw, and the simpler ones near it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from difftest.kit.pass_lists import Step
from difftest_backends.llvm import passes
from difftest_backends.llvm.flags import FLAGS, Flags
from difftest_backends.llvm.targets import X86_LEVELS


class Choice(NamedTuple):
    level: int
    """The code generator's."""
    cpu: str
    items: tuple[Step, ...] = ()
    """Passes and tools, in order."""
    flags: Flags = ()

    @property
    def stages(self) -> set[str]:
        return {name for item in self.items for name in passes.names(item)}

    def without_idle_flags(self) -> "Choice":
        readers = {"llc", *self.stages}
        return self._replace(flags=tuple(f for f in self.flags if FLAGS[f[0]].read_by in readers))

    def simpler(self, cpus: Collection[str]) -> Iterator["Choice"]:
        """Biggest cut first. `cpus` are those that may be taken, the plainest first."""
        for other in self._simpler(list(cpus)):
            if (other := other.without_idle_flags()) != self:
                yield other

    def _simpler(self, cpus: list[str]) -> Iterator["Choice"]:
        items, flags = self.items, self.flags
        yield self._replace(items=(), flags=())
        yield self._replace(items=())
        yield self._replace(flags=())
        for at in reversed(range(len(items))):
            yield self._replace(items=items[at : at + 1])
        for at in reversed(range(len(items))):
            yield self._replace(items=(*items[:at], *items[at + 1 :]))
        for at in range(len(flags)):
            yield self._replace(flags=(*flags[:at], *flags[at + 1 :]))
        for at, item in enumerate(items):
            usual = ["default<O2>"] * ("default" in passes.names(item) and passes.is_explored(item))
            for plain in (*passes.plainer(item), *usual):
                yield self._replace(items=(*items[:at], plain, *items[at + 1 :]))
        # Users meet O2 most, and O0 is how they meet the other selectors.
        yield self._replace(level=2)
        if dict(flags).get("isel", "dag") != "dag":
            yield self._replace(level=0, flags=tuple(f for f in flags if f[0] != "isel"))
        for cpu in cpus[: cpus.index(self.cpu)]:
            if cpu == cpus[0] or cpu in X86_LEVELS:
                yield self._replace(cpu=cpu)
