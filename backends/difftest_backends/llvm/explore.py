"""`llvm:explore`, which draws a set-up for each few programs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from random import Random

from difftest.engine.backend import Options
from difftest.ir.program import Program, walk
from difftest.ir.subset import EVERYTHING
from difftest.kit.pass_lists import PassList, spell_pass_list
from difftest_backends.llvm import draw, flags, passes, spec
from difftest_backends.llvm.choice import Choice
from difftest_backends.llvm.targets import Setup

PIPELINES = ("vector", "vector-packed")
"""The others give LLVM loops over scalars, which it seldom gets wrong."""
TAKES = replace(EVERYTHING, mostly_odd=True)
_SCALARS_IN_ROWS = 8
_ON_LOOPS: tuple[draw.Aim, ...] = ("loops", "loops", "values", "codegen")
"""A program with loops gets just one, since it costs most and fails least."""
_ON_VALUES: tuple[draw.Aim, ...] = ("values", "values", "values", "codegen")
"""So does a plain one: a second run mostly repeats the first, and passes fail in more ways."""
_PROGRAMS_PER_DRAW = 4
_OWN_LIST_CHANCE = 0.4


class Space:
    """The set-ups around one that the user gave. What its options name stays fixed."""

    def __init__(self, setup: Setup, options: Options) -> None:
        self.setup, self.options = setup, options
        self.level = setup.machine.level if options.keys() & spec.LEVELS else None
        is_open = options.get("cpu", spec.EACH) == spec.EACH
        self.cpus = spec.each_cpu(setup) if is_open else [setup.machine.cpu]
        self.draws_passes = not (setup.passes or setup.codegen_only)
        self.menu = draw.menu(setup.toolchain, setup.machine._replace(flags=()))

    def draw(self, random: Random, aim: draw.Aim) -> Choice:
        items: PassList = () if self.setup.codegen_only else self.setup.passes
        if self.draws_passes:
            items = tuple(draw.draw_passes(random, self.menu, aim, self.level))
        for_size = passes.FORCE_ATTRIBUTES in items
        drawn = draw.draw_flags(random, self.menu, aim, self.setup.target.selectors, for_size)
        level = draw.draw_level(random, aim) if self.level is None else self.level
        free = tuple(pair for pair in drawn if pair[0] not in self.options)
        return Choice(level, draw.draw_cpu(random, self.cpus), items, free).without_idle_flags()

    def simpler(self, choice: Choice) -> Iterator[Choice]:
        for other in dict.fromkeys(choice.simpler(self.cpus)):
            keeps_level = self.level in (None, other.level)
            usual = [item for item in other.items if item in passes.ON_MODULES[:5]]
            keeps_level &= self.level is None or set(usual) <= set(choice.items)
            if keeps_level and (self.draws_passes or other.items == choice.items):
                yield other

    def set_up(self, choice: Choice) -> tuple[Setup, Options]:
        """With the options that give it."""
        steps = passes.join(choice.items) if self.draws_passes else choice.items
        if self.draws_passes and steps == (f"default<O{choice.level}>",):
            steps = ()
        options = {**self.options, **dict(choice.flags)}
        options |= {} if choice.items else {"codegen-only": ""}
        setup = spec.on_cpu(self.setup, self.options, choice.cpu).at_level(choice.level)
        setup = setup._replace(passes=steps or self.setup.passes, codegen_only=not choice.items)
        del options["explore"]
        options |= {"passes": spell_pass_list(steps)} if steps else {}
        return setup.with_flags(flags.among(options)), spec.pinned(setup, options)


def _aims(program: Program, random: Random) -> list[draw.Aim]:
    """A run for each. The vectorisers get only programs that have something for them."""
    ops = list(walk(program.ops))
    values = [value for op in ops for value in op.results]
    has_loops = any(op.kind.structured for op in ops) or not all(v.type.is_static for v in values)
    scalars = sum(v.type.is_scalar for op in ops if not op.kind.constant for v in op.results)
    if has_loops:
        return [random.choice(_ON_LOOPS)]
    if scalars >= _SCALARS_IN_ROWS:
        return ["values", "rows", "rows"]
    return [random.choice(_ON_VALUES)]


def draws(
    spaces: Sequence[Space], programs: Sequence[Program], random: Random
) -> Iterator[tuple[Space, Choice, list[int]]]:
    """Each with the places of its programs. The spaces after the first are for a user's lists."""
    usual, *own = spaces
    rounds: dict[tuple[draw.Aim, int], list[int]] = {}
    for at, program in enumerate(programs):
        for turn, aim in enumerate(_aims(program, random)):
            rounds.setdefault((aim, turn if aim == "rows" else 0), []).append(at)
    for (aim, _), places in rounds.items():
        random.shuffle(places)
        count = ceil(len(places) / _PROGRAMS_PER_DRAW)
        for start in range(count):
            space = random.choice(own) if own and random.random() < _OWN_LIST_CHANCE else usual
            yield space, space.draw(random, aim), sorted(places[start::count])
