"""The named pipelines, and the rules that make any list of passes into one."""

import pkgutil
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from random import Random
from typing import NamedTuple

import difftest.passes
from difftest.errors import UserError
from difftest.passes.rewrite import BUILT_IN, Pass

_TO_CORE = "lower-control lower-tosa lower-linalg"
_TO_LOADS = "lower-table lower-bitcast expand-arith"
_ELEMENTS = f"{_TO_CORE} outline {_TO_LOADS} freeze-stores"
_VECTORS = f"{_TO_CORE} unroll-bitcast vectorize {_TO_LOADS} freeze-stores"
_FUSED = f"{_TO_CORE} fold cse dce outline {_TO_LOADS} fuse cse dce freeze-stores"
_WORDS = "access-words lower-trunc-to-i1 adjust-width split-i64"

PIPELINES = {
    "bytes": f"{_ELEMENTS} access-bytes".split(),
    "packed": f"{_ELEMENTS} pack-sub-byte access-bytes".split(),
    "i32": f"{_ELEMENTS} {_WORDS}".split(),
    "packed-i32": f"{_ELEMENTS} pack-sub-byte {_WORDS}".split(),
    "fused": f"{_FUSED} pack-sub-byte access-bytes".split(),
    "vector": f"{_VECTORS} access-bytes".split(),
    "vector-packed": f"{_VECTORS} pack-sub-byte access-bytes".split(),
}
RANDOM = "random"
"""Stands for a different legal order of passes for each program."""

_BACKENDS_NEED = ("expand-arith", "access-bytes")
_OPTIONAL = ("fold", "cse", "dce", "fuse", "lower-trunc-to-i1", "unroll-bitcast", "expand-arith")


class Pipeline(NamedTuple):
    name: str
    passes: tuple[Pass, ...]

    def for_program(self, seed: int) -> "Pipeline":
        return _random_pipeline(Random(seed)) if self.name == RANDOM and not self.passes else self


@cache
def known_passes() -> dict[str, Pass]:
    """Ours, and those that other packages name in the entry-point group `difftest.passes`."""
    for module in pkgutil.iter_modules(difftest.passes.__path__):
        import_module(f"difftest.passes.{module.name}")
    return BUILT_IN | {entry.name: _load(entry) for entry in entry_points(group="difftest.passes")}


def _load(entry: EntryPoint) -> Pass:
    try:
        step = entry.load()
    except (ImportError, AttributeError) as error:
        raise UserError(f"the entry point {entry.value} cannot be loaded: {error}") from None
    if not isinstance(step, Pass) or step.name != entry.name:
        raise UserError(f"the entry point {entry.value} must be a Pass named {entry.name!r}")
    return step


def find_pass(name: str) -> Pass:
    if name not in known_passes():
        raise UserError(
            f"there is no pipeline or pass {name!r}; the pipelines are {', '.join(PIPELINES)} and "
            f"{RANDOM}, and the passes are {', '.join(sorted(known_passes()))}"
        )
    return known_passes()[name]


def schedule(
    wanted: Iterable[str | Pass], then: Sequence[str] = _BACKENDS_NEED
) -> tuple[Pass, ...]:
    """The passes in order, with each one that they need first, and those of `then` still due."""
    order: list[Pass] = []
    done: set[str] = set()

    def add(step: Pass, waiting: tuple[str, ...] = ()) -> None:
        if step.name in waiting:
            raise UserError(f"the passes {', '.join(waiting)} each need another of them first")
        for name in step.after:
            if name not in done:
                add(find_pass(name), (*waiting, step.name))
        if barred := done.intersection(step.before):
            earlier = next(p.name for p in order if barred & {p.name, *p.stands_for})
            needed = f", which {waiting[0]} needs," if waiting else ""
            raise UserError(f"the pass {step.name}{needed} cannot run after {earlier}")
        order.append(step)
        done.update((step.name, *step.stands_for))

    for step in wanted:
        add(find_pass(step) if isinstance(step, str) else step)
    for name in then:
        if name not in done:
            add(find_pass(name))
    return tuple(order)


def pass_names(text: str) -> list[str]:
    return PIPELINES.get(text) or [name.strip() for name in text.split(",")]


def find_pipeline(text: str) -> Pipeline:
    """By its name, or from pass names with commas between."""
    return Pipeline(text, () if text == RANDOM else schedule(pass_names(text)))


def _random_pipeline(random: Random) -> Pipeline:
    """A named pipeline with some passes moved or added, wherever the order stays legal."""
    names = list(random.choice(list(PIPELINES.values())))
    for _ in range(6):
        tried = list(names)
        added = random.random() < 0.6
        name = random.choice(_OPTIONAL) if added else tried.pop(random.randrange(len(tried)))
        tried.insert(random.randrange(len(tried) + 1), name)
        try:
            if len(schedule(tried)) == len(tried):
                names = tried
        except UserError:
            continue
    return Pipeline(RANDOM, schedule(names))
