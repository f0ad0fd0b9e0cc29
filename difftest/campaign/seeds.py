"""A user's seeds, as a campaign holds them and sends them to its runners."""

import hashlib
import pickle
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from difftest.corpus.store import case_paths
from difftest.errors import InputError, UserError
from difftest.ir.printer import format_program
from difftest.ir.program import Program
from difftest.ir.subset import Subset
from difftest.mutate import bounds
from difftest.mutate.mutants import Parents
from difftest.mutate.seed_files import Reading, read_seed_file


def _read_paths(paths: Sequence[Path]) -> Iterator[Reading]:
    """A file in a folder may be damaged, but one that the user named must open."""
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            raise UserError(f"cannot read the seeds at {path}: {error.strerror}") from None
    for file in {file.resolve(): file for file in case_paths(paths)}.values():
        try:
            yield from read_seed_file(file)
        except InputError as error:
            if file in paths:
                raise
            yield Reading.of_error(error)


def _distinct(readings: Sequence[Reading]) -> dict[str, tuple[Program, str]]:
    """By their text and in its order, so that neither the files' names nor their order matter."""
    read = {format_program(r.program): (r.program, r.name) for r in readings[::-1] if r.program}
    return dict(sorted(read.items()))


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> list[Reading]:
    readings: list[Reading] = pickle.loads(zlib.decompress(packed))
    return readings


@lru_cache(maxsize=16)
def _parents(packed: bytes, subset: Subset, max_ops: int) -> Parents:
    seeds = _distinct(_unpacked(packed)).values()
    fit = [seed for seed in seeds if bounds.may_be_parent(seed[0], subset, max_ops)]
    return Parents([program for program, _ in fit], [name for _, name in fit])


@dataclass(frozen=True)
class Seeds:
    digest: str
    """Of the programs, which is all that the mutants depend on."""
    packed: bytes = field(repr=False)
    """A plan goes to a runner with every batch, and is unpacked there only once."""

    @staticmethod
    def read(paths: Sequence[Path]) -> "Seeds":
        """Raises UserError if a path is bad, or if not one function can be used."""
        readings = list(_read_paths(paths))
        where = ", ".join(map(str, paths))
        if not readings:
            raise UserError(f"there is no seed in {where}: no .mlir file there holds a func.func")
        if not (texts := _distinct(readings)):
            first = f"{readings[0].name}: {readings[0].cause}"
            raise UserError(f"no function in {where} can be a seed; the first is {first}")
        digest = hashlib.sha256("".join(texts).encode()).hexdigest()[:12]
        return Seeds(digest, zlib.compress(pickle.dumps(readings)))

    @property
    def readings(self) -> list[Reading]:
        return _unpacked(self.packed)

    @property
    def unread(self) -> list[Reading]:
        return [reading for reading in self.readings if not reading.program]

    @property
    def functions(self) -> int:
        return sum(reading.function is not None for reading in self.readings)

    @property
    def usable(self) -> int:
        return len(self.readings) - len(self.unread)

    def lacking(self) -> list[tuple[str, int]]:
        """The ops that the language lacks, each with how many functions use it, the most first."""
        counts = Counter(name for reading in self.readings for name in reading.lacking)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def parents(self, subset: Subset, max_ops: int) -> Parents:
        return _parents(self.packed, subset, max_ops)
