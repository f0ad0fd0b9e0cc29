"""A user's seeds, as a campaign holds them and sends them to its runners."""

import hashlib
import pickle
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from difftest.errors import UserError
from difftest.ir.case import Case
from difftest.ir.printer import format_program
from difftest.ir.program import Program
from difftest.ir.subset import Subset
from difftest.mutate import bounds
from difftest.mutate.mutants import draw_mutant
from difftest.mutate.seed_files import Reading, read_seed_files

SHARE = 0.5
"""Of a campaign's programs. The generator makes the rest, and reaches what no seed is near."""


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> list[Reading]:
    readings: list[Reading] = pickle.loads(zlib.decompress(packed))
    return readings


def _distinct(readings: Sequence[Reading]) -> dict[str, tuple[Program, str]]:
    """By their text and in its order, so that neither the files' names nor their order matter."""
    read = {format_program(r.program): (r.program, r.name) for r in readings[::-1] if r.program}
    return dict(sorted(read.items()))


@lru_cache(maxsize=16)
def _parents(packed: bytes, subset: Subset) -> tuple[list[Program], list[str]]:
    seeds = [s for s in _distinct(_unpacked(packed)).values() if bounds.has_ops_of(subset, s[0])]
    return [program for program, _ in seeds], [name for _, name in seeds]


class StreamCase(NamedTuple):
    case: Case
    dropped: int
    """How many candidate input sets were undefined."""
    seeds: tuple[str, ...] = ()
    """The names of those that it is a mutant of."""


@dataclass(frozen=True)
class Seeds:
    digest: str
    """Of the programs, which is all that the mutants depend on."""
    packed: bytes = field(repr=False)
    """A plan goes to a runner with every batch, and is unpacked there only once."""
    max_ops: int = bounds.MOST_OPS

    @staticmethod
    def read(paths: Sequence[Path], max_ops: int | None = None) -> "Seeds":
        """Raises UserError if not one function can be used."""
        readings = list(read_seed_files(paths))
        texts = _distinct(readings)
        if not texts:
            where = ", ".join(map(str, paths))
            if not readings:
                raise UserError(f"there is no function in {where} to take as a seed")
            first = f"{readings[0].name}: {readings[0].cause}"
            raise UserError(f"no function in {where} can be a seed; the first is {first}")
        digest = hashlib.sha256("".join(texts).encode()).hexdigest()[:12]
        return Seeds(digest, zlib.compress(pickle.dumps(readings)), max_ops or bounds.MOST_OPS)

    @property
    def readings(self) -> list[Reading]:
        return _unpacked(self.packed)

    def lacking(self) -> list[tuple[str, int]]:
        """The ops that the language lacks, each with how many functions use it, the most first."""
        counts = Counter(name for reading in self.readings for name in reading.lacking)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def draw(self, seed: int, index: int, subset: Subset) -> StreamCase | None:
        """None if the generator is to make this program."""
        random = Random(f"{seed}/{index}/seeds")
        if random.random() >= SHARE:
            return None
        programs, names = _parents(self.packed, subset)
        mutant = draw_mutant(programs, random, subset, self.max_ops)
        if mutant is None:
            return None
        return StreamCase(*mutant.drawn, tuple(dict.fromkeys(names[at] for at in mutant.parents)))
