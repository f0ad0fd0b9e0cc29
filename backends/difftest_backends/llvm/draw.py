"""What `llvm:explore` draws, and how often."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from random import Random
from typing import Literal, NamedTuple, TypeVar

from difftest.errors import MissingPassError
from difftest_backends.llvm import passes
from difftest_backends.llvm.flags import FLAGS, Flags
from difftest_backends.llvm.passes import Pass
from difftest_backends.llvm.targets import X86_LEVELS, AnyToolchain
from difftest_backends.llvm.toolchain import Machine

Item = TypeVar("Item")
Aim = Literal["codegen", "values", "rows", "loops"]
"""The code generator alone, or the passes that work on such code."""

_LEVEL_CHANCE = 0.4
"""Of one of the usual pipelines, in place of a drawn list."""
_LEVEL_WEIGHTS = (4, 1, 4, 1)
_LEVEL_WEIGHTS_AFTER_PASSES = (12, 1, 4, 1)
"""O0 takes half the time of the others."""
_SELECTOR_WEIGHTS = {"": 8, "dag": 1, "fast": 1, "global": 8}
_SELECTOR_WEIGHTS_AFTER_PASSES = {"": 16, "dag": 1, "fast": 1, "global": 7}
_FLAG_CHANCES = {"verify-machineinstrs": 0.3, "slp-threshold": 0.8, "force-vector-width": 0.7}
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


def _spelt(random: Random, drawn: Sequence[Pass]) -> list[str]:
    return [random.choice(each.spellings) for each in drawn]


def _usual(random: Random, level: int | None) -> list[str]:
    usual = random.choices(passes.ON_MODULES[:5], (1, 4, 3, 1, 1))[0]
    return [usual if level is None else f"default<O{level}>"]


def _on_values(random: Random) -> list[Pass]:
    """A pass costs far less than the code generator after it, so lists are long."""
    return _some(random, passes.ON_VALUES, 4, 10)


def _on_rows(random: Random) -> list[Pass]:
    cleaning = partial(_some, random, passes.ON_VALUES, 0, 2)
    return [*cleaning(), passes.SLP, *cleaning()]


def _on_loops(random: Random) -> list[Pass]:
    widening = random.choice([[passes.LOOP_VECTORIZER]] * 3 + [[passes.UNROLLER, passes.SLP]])
    before = _some(random, passes.ON_CONTROL_FLOW, 0, 5)
    return [*before, *widening, *_some(random, passes.ON_VALUES, 0, 2)]


_LISTS = {"values": _on_values, "rows": _on_rows, "loops": _on_loops}


def draw_passes(random: Random, known: Menu, aim: Aim, level: int | None) -> list[str]:
    """`level` is the one that the user gave, if any."""
    items = [passes.FORCE_ATTRIBUTES] * (random.random() < _FOR_SIZE_CHANCE)
    if aim in _LISTS:
        is_usual = random.random() < _LEVEL_CHANCE or "instcombine" not in known.passes
        items = _usual(random, level) if is_usual else items + _spelt(random, _LISTS[aim](random))
    return [item for item in items if item in known.passes]


def draw_flags(
    random: Random, known: Menu, aim: Aim, selectors: Sequence[str], for_size: bool
) -> Flags:
    choices = ["", *selectors]
    weights = _SELECTOR_WEIGHTS if aim == "codegen" else _SELECTOR_WEIGHTS_AFTER_PASSES
    (selector,) = random.choices(choices, [weights[each] for each in choices])
    chances = _FLAG_CHANCES | {"isel": 1, "force-attribute": for_size}
    # On other code, its flags only make the usual pipelines slow.
    idle = "" if aim == "loops" else passes.LOOP_VECTORIZER.name
    drawn = [
        (name, selector if name == "isel" else random.choice(flag.drawn))
        for name, flag in FLAGS.items()
        if flag.read_by != idle and random.random() < chances.get(name, _FLAG_CHANCE)
    ]
    return tuple(pair for pair in drawn if pair in known.flags)


def draw_level(random: Random, aim: Aim) -> int:
    weights = _LEVEL_WEIGHTS if aim == "codegen" else _LEVEL_WEIGHTS_AFTER_PASSES
    return random.choices(range(4), weights)[0]


def draw_cpu(random: Random, cpus: Sequence[str]) -> str:
    """The x86-64 levels are what most software is built for, and the rest are less well tested."""
    return random.choices(cpus, [2 if cpu in X86_LEVELS else 1 for cpu in cpus])[0]
