"""Keeps the programs that reached something new in a compiler, for later batches to mutate."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec

from difftest.errors import InputError
from difftest.files import write_atomically
from difftest.ir.reader import read_program
from difftest.mutate.mutants import Parents

FOLDER = "feedback"
MOST_NAMES, MOST_PROGRAMS = 8192, 256
"""For one backend. The oldest give way, and a forgotten name is new again."""
MUTANT_SHARE = 1 / 3
"""Of a batch that has parents."""
_PARENTS_PER_BATCH = 16


class _Kept(msgspec.Struct):
    reached: list[str] = []
    programs: list[str] = []


class Feedback:
    """A file for each backend. One that is damaged is named in `unreadable`, and left alone."""

    def __init__(self, corpus: Path, backends: Iterable[str]) -> None:
        self._folder = corpus / FOLDER
        self.unreadable: list[str] = []
        self._kept: dict[str, _Kept] = {}
        for label in dict.fromkeys(backends):
            path = self._path(label)
            try:
                self._kept[label] = msgspec.json.decode(path.read_bytes(), type=_Kept)
            except FileNotFoundError:
                self._kept[label] = _Kept()
            except (OSError, msgspec.MsgspecError) as error:
                self.unreadable.append(f"{path}: {error}; delete it to start its feedback afresh")

    def _path(self, label: str) -> Path:
        return self._folder / (re.sub(r"\W+", "-", label)[:200] + ".json")

    def learn(self, label: str, reached: Mapping[str, str]) -> None:
        """`reached` gives a program's text for each name."""
        if (kept := self._kept.get(label)) is None:
            return
        old = set(kept.reached)
        if new := {name: text for name, text in reached.items() if name not in old}:
            kept.reached = [*kept.reached, *new][-MOST_NAMES:]
            kept.programs = list(dict.fromkeys([*kept.programs, *new.values()]))[-MOST_PROGRAMS:]
            write_atomically(self._path(label), msgspec.json.encode(kept).decode())

    def parents(self, backends: Iterable[str], random: Random) -> tuple[str, ...]:
        """Programs for one batch to mutate."""
        kept = (self._kept.get(label, _Kept()) for label in dict.fromkeys(backends))
        texts = [text for each in kept for text in each.programs]
        return tuple(random.sample(texts, min(len(texts), _PARENTS_PER_BATCH)))


def read_parents(texts: Iterable[str]) -> Parents:
    programs = []
    for text in texts:
        with suppress(InputError):  # A later version may have kept it.
            programs.append(read_program(text))
    return Parents("feedback", MUTANT_SHARE, programs)
