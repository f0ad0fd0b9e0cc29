"""Sorts a batch's programs by the dialects that they hold, and draws passes for each group."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from difftest.ir.program import Program, walk
from difftest_backends.mlir.explore.entry import Entry
from difftest_backends.mlir.explore.offer import Offer
from difftest_backends.mlir.explore.paths import DEFAULT, PATHS, REFERENCE
from difftest_backends.mlir.pipeline import Pass

_LENGTHS = (2, 3, 3, 4, 4, 5)
"""A pass costs far less than a process and the lowering do, but one that stops hides the rest."""
_OWN_TOPIC = 6
"""How much likelier a group's own passes are than the others that apply to it."""
_PASS_BEFORE_DESCENT = 0.3
_LOWERED = 0.2
"""The share of draws that test a lowering too, which costs more than all the rest."""
_FULL_GROUP = 8
"""A smaller group is drawn only now and then, since its processes cost more than its programs."""

_FROM_TOSA = "tosa-to-scf tosa-to-linalg-named tosa-to-linalg tosa-to-arith tosa-to-tensor"
_TO_BUFFERS = f"{_FROM_TOSA} convert-elementwise-to-linalg one-shot-bufferize"
_NESTS = r"linalg\.(?!pack|unpack)"


class Route(NamedTuple):
    topic: str
    on: str
    """A pattern for the start of the name of an op that a program must hold."""
    descent: str = ""
    """The passes that bring the program down to the topic's dialect."""
    draws: float = 1
    """For each batch, on average."""


_ROUTES = (
    Route("affine", "affine.for"),
    Route("affine", "affine.load", draws=2.5),
    Route("affine", _NESTS, f"{_TO_BUFFERS} convert-linalg-to-affine-loops", 0.5),
    Route("scf", r"scf\.|affine.for|func.call", "lower-affine", draws=1.5),
    Route("scf", f"{_NESTS}|scf.forall", f"{_TO_BUFFERS} convert-linalg-to-parallel-loops", 0.2),
    Route("linalg", r"linalg|tensor\.(pad|generate|concat|\w+_s)", draws=2.5),
    Route("linalg", _NESTS, "linalg-generalize-named-ops", 2),
    Route("linalg", "tosa", _FROM_TOSA, 0.3),
    Route("memref", "memref", "lower-affine", 0.4),
    Route("memref", "memref|scf|linalg", f"lower-affine {_TO_BUFFERS}", 0.2),
    Route("tosa", "tosa", draws=0.3),
    Route("vector", "vector", draws=1.5),
    Route("arith", r"(scf|affine)\.", draws=0.4),
)


class Pick(NamedTuple):
    programs: list[int]
    passes: list[Pass]
    path: str


class _List:
    """A list as it grows, with the ops that each of its programs may hold by then."""

    def __init__(self, offer: Offer, held: list[frozenset[str]], random: Random) -> None:
        self.offer, self.held, self.random = offer, held, random
        self.passes: list[Pass] = []

    def add(self, entry: Entry) -> None:
        options = {name: self.random.choice(values) for name, values in entry.options.items()}
        self.passes.append(entry.written(options))
        self.held = [entry.after(ops) for ops in self.held]

    def share(self, on: str) -> float:
        ops = {op for op in frozenset[str]().union(*self.held) if re.match(on, op)}
        return sum(not ops.isdisjoint(each) for each in self.held) / len(self.held)

    def add_any(self, topic: str) -> None:
        used = {each.name for each in self.passes}
        entries = [(name, e) for name, entries in self.offer.topics.items() for e in entries]
        shares = {on: self.share(on) ** 0.5 for on in {entry.on for _, entry in entries}}
        weights = [
            entry.weight
            * shares[entry.on]
            * (_OWN_TOPIC if name == topic else 1)
            / (1 + 3 * (entry.name in used))
            for name, entry in entries
        ]
        self.add(self.random.choices(entries, weights)[0][1])

    def descend(self, names: str) -> None:
        entries = {e.name: e for entries in self.offer.topics.values() for e in entries}
        for name in names.split():
            if name in entries and self.share(entries[name].on):
                self.add(entries[name])

    def path(self) -> str:
        paths = [name for name in self.offer.paths if self.share(PATHS[name].on) > 0.3]
        is_lowered = self.random.random() < _LOWERED
        return self.random.choice([DEFAULT, *paths]) if is_lowered else REFERENCE


def held_ops(program: Program) -> frozenset[str]:
    return frozenset(op.kind.name for op in walk(program.ops))


def _pick(
    offer: Offer, route: Route, held: Sequence[frozenset[str]], group: list[int], random: Random
) -> Pick:
    drawn = _List(offer, [held[at] for at in group], random)
    if route.descent and random.random() < _PASS_BEFORE_DESCENT:
        drawn.add_any("general")
    drawn.descend(route.descent)
    for _ in range(random.choice(_LENGTHS)):
        drawn.add_any(route.topic)
    return Pick(group, drawn.passes, drawn.path())


def draw(offer: Offer, programs: Sequence[Program], random: Random) -> Iterator[Pick]:
    """Each program is in at least one."""
    held, left = list(map(held_ops, programs)), set(range(len(programs)))
    for route in _ROUTES:
        group = [at for at, ops in enumerate(held) if any(re.match(route.on, op) for op in ops)]
        for _ in range(int(route.draws * min(1, len(group) / _FULL_GROUP) + random.random())):
            left -= set(group)
            yield _pick(offer, route, held, group, random)
    if left:
        yield _pick(offer, Route("arith", ""), held, sorted(left), random)


def around(
    offer: Offer, programs: Sequence[Program], random: Random
) -> tuple[list[Pass], list[Pass]]:
    """Passes to run before a user's list, and after it."""
    drawn = _List(offer, list(map(held_ops, programs)), random)
    for _ in range(random.randrange(4)):
        drawn.add_any("general")
    at = random.randint(0, len(drawn.passes))
    return drawn.passes[:at], drawn.passes[at:]
