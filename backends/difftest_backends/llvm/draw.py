"""What `llvm:explore` draws, and how often."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import NamedTuple, TypeVar

from difftest.errors import MissingPassError
from difftest_backends.llvm import passes
from difftest_backends.llvm.flags import FLAGS, Flags
from difftest_backends.llvm.passes import Pass
from difftest_backends.llvm.targets import X86_LEVELS, AnyToolchain
from difftest_backends.llvm.toolchain import Machine

Item = TypeVar("Item")

_LEVEL_WEIGHTS = (2, 1, 5, 2)
_SELECTOR_WEIGHTS = {"": 14, "dag": 1, "fast": 2, "global": 3}
_FLAG_CHANCES = {"verify-machineinstrs": 0.15, "slp-threshold": 0.8, "force-vector-width": 0.7}
_FLAG_CHANCE = 0.3
_FOR_SIZE_CHANCE = 0.1


class Menu(NamedTuple):
    """What one build of LLVM takes."""

    passes: frozenset[str]
    flags: frozenset[tuple[str, str]]


def _taken(items: Sequence[Item], require: Callable[[Sequence[Item]], None]) -> list[Item]:
    """A build takes nearly all, so they are tried together first."""
    try:
        require(items)
    except MissingPassError:
        half = len(items) // 2
        return _taken(items[:half], require) + _taken(items[half:], require) if half else []
    return list(items)


@cache
def menu(tools: AnyToolchain, machine: Machine) -> Menu:
    def require_passes(spellings: Sequence[str]) -> None:
        tools.require_passes(machine, ",".join(spellings))

    def require_flags(flags: Sequence[tuple[str, str]]) -> None:
        tools.require_flags(machine._replace(flags=tuple(flags)))

    known = [one for each in passes.ON_MODULES for one in _taken([each], require_passes)]
    if tools.runs_any_pass:
        spellings = [spelling for each in passes.ON_FUNCTIONS for spelling in each.spellings]
        known += _taken(spellings, require_passes)
    pairs = [(name, value) for name, flag in FLAGS.items() for value in flag.drawn]
    return Menu(frozenset(known), frozenset(_taken(pairs, require_flags)))


def _some(random: Random, table: Sequence[Pass], least: int, most: int) -> list[Pass]:
    return random.choices(table, [each.weight for each in table], k=random.randint(least, most))


def _mixed(random: Random) -> list[Pass]:
    return _some(random, passes.ON_VALUES, 1, 4)


def _scalarised(random: Random) -> list[Pass]:
    """Taking vectors apart gives the SLP vectoriser rows of like chains."""
    cleaning = partial(_some, random, passes.ON_VALUES, 0, 1)
    return [*cleaning(), passes.SCALARIZER, *cleaning(), passes.SLP, *cleaning()]


def _loops(random: Random) -> list[Pass]:
    widening = random.choice([[passes.LOOP_VECTORIZER]] * 3 + [[passes.UNROLLER, passes.SLP]])
    before = _some(random, passes.ON_FUNCTIONS, 0, 3)
    return [*before, *widening, *_some(random, passes.ON_VALUES, 0, 1)]


def _control_flow(random: Random) -> list[Pass]:
    return _some(random, passes.ON_CONTROL_FLOW, 2, 5)


_LISTS = {_mixed: 4, _scalarised: 3, _loops: 1.5, _control_flow: 0.5}
_NO_PASS_CHANCE, _LEVEL_CHANCE = 0.25, 0.2


def draw_passes(random: Random, known: Menu, level: int | None) -> list[str]:
    """`level` is the one that the user gave, if any."""
    roll = random.random()
    items = [passes.FORCE_ATTRIBUTES] * (random.random() < _FOR_SIZE_CHANCE)
    if roll < _NO_PASS_CHANCE:
        return [item for item in items if item in known.passes]
    if roll < _NO_PASS_CHANCE + _LEVEL_CHANCE or "instcombine" not in known.passes:
        usual = random.choices(passes.ON_MODULES[:5], (1, 4, 3, 1, 1))[0]
        items = [usual if level is None else f"default<O{level}>"]
    else:
        (theme,) = random.choices(list(_LISTS), list(_LISTS.values()))
        items += [random.choice(each.spellings) for each in theme(random)]
    return [item for item in items if item in known.passes]


def draw_flags(random: Random, known: Menu, selectors: Sequence[str], for_size: bool) -> Flags:
    choices = ["", *selectors]
    (selector,) = random.choices(choices, [_SELECTOR_WEIGHTS[each] for each in choices])
    chances = _FLAG_CHANCES | {"isel": 1, "force-attribute": for_size}
    drawn = [
        (name, selector if name == "isel" else random.choice(flag.drawn))
        for name, flag in FLAGS.items()
        if random.random() < chances.get(name, _FLAG_CHANCE)
    ]
    return tuple(pair for pair in drawn if pair in known.flags)


def draw_level(random: Random) -> int:
    return random.choices(range(4), _LEVEL_WEIGHTS)[0]


def draw_cpu(random: Random, cpus: Sequence[str]) -> str:
    """The x86-64 levels are what most software is built for."""
    return random.choices(cpus, [4 if cpu in X86_LEVELS else 1 for cpu in cpus])[0]
