"""Turns the passes' proposals into cases that are worth a compile, in the order to try them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from difftest.engine.verdict import Kind
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case, regroup
from difftest.ir.program import Program
from difftest.reduce.changes import Change, Facets, facets_of, input_change, program_change
from difftest.reduce.editing import CaseEditor, is_valid
from difftest.reduce.order import complexity, input_complexity
from difftest.reduce.remove_ops import copy_values
from difftest.reduce.schedule import CUTS, SIMPLIFY_PROGRAM, Turn, turns_from
from difftest.reduce.simplify_values import inputs_together, simplify_inputs

_WAYS_AT_ONCE = 2
"""Of the ways to simplify one thing, so many come before those to simplify the next."""
_COPY = Change("no ops are left")
_Rank = tuple[tuple[int, ...], tuple[int, ...]]
_Key = tuple[Program, tuple[bytes, ...] | None]
"""None stands for the given inputs together with fresh ones."""


class Candidate(NamedTuple):
    case: Case
    turn: Turn
    """The pass that proposed it."""
    phases_on: int
    """How many phases after the round's first its pass is."""
    rank: _Rank
    """Of two that fail, the lesser is taken."""
    key: _Key
    change: Change
    is_long_shot: bool = False
    """The same change has lost the fault before."""


class Round(NamedTuple):
    likely: Iterator[Candidate]
    long_shots: Iterator[Candidate]
    """Known once the likely ones are used up."""


class Candidates:
    """For one reduction. It remembers what has been ruled out.

    `kind` is the failure's. A wrong value needs the right inputs, so ops that compute something
    new also get fresh ones, while a refusal needs none. `window` proposals are ordered at a time.
    """

    def __init__(self, kind: Kind, window: int, in_time: Callable[[], bool]) -> None:
        self._kind, self._window, self._in_time = kind, window, in_time
        self.shares_runs = kind == "mismatch"
        """Whether simpler inputs go together in one case, of which the verdict names a set."""
        self._ruled_out: set[_Key] = set()
        self._lost_the_fault: set[Change] = set()
        self._facts = lru_cache(maxsize=4096)(_facts)

    def rule_out(self, candidate: Candidate) -> None:
        self._ruled_out.add(candidate.key)
        self._lost_the_fault.add(candidate.change)

    def simpler_than(
        self, case: Case, start: Turn, in_order: bool, first: Candidate | None = None
    ) -> Round:
        """One round of every pass, after `first`. `case` has one group of input sets.

        While the passes must stay `in_order`, a cut keeps its place even if it is a long shot.
        """
        editor, lost = CaseEditor(case), frozenset(self._lost_the_fault)
        put_off: list[Candidate] = []

        def promising() -> Iterator[Candidate]:
            for candidate in self._proposed(editor, turns_from(start)):
                if first and candidate.key == first.key:
                    continue
                # One program of copies stands for all, until nothing else is left to try.
                is_spare = candidate.change == _COPY and candidate.turn.shrink is not copy_values
                if candidate.change not in lost and not is_spare:
                    yield candidate
                elif in_order and candidate.turn.phase is CUTS and candidate.change != _COPY:
                    yield candidate._replace(is_long_shot=True)
                elif candidate.turn.shrink is not copy_values:
                    put_off.append(candidate._replace(is_long_shot=True))

        def likely() -> Iterator[Candidate]:
            yield from self._runnable(editor, [first] if first else [])
            proposed = promising()
            while window := list(islice(proposed, self._window)):
                yield from self._runnable(editor, _spread(window))

        def long_shots() -> Iterator[Candidate]:
            yield from self._runnable(editor, sorted(put_off, key=lambda each: each.rank))

        return Round(likely(), long_shots())

    def combined(self, case: Case, hints: Sequence[Candidate]) -> Candidate | None:
        """`case` with as many of their changes as still apply."""
        editor, combined = CaseEditor(case), None
        for hint in hints:
            proposed = self._proposed(editor, [(0, hint.turn)])
            same = next((each for each in proposed if each.change == hint.change), None)
            if same and same.case.sets == editor.case.sets:
                changed = editor.defined(same.case)
                if len(changed.inputs) == 1:
                    editor, combined = CaseEditor(changed), same._replace(case=changed)
        return combined

    def _proposed(
        self, editor: CaseEditor, turns: Iterable[tuple[int, Turn]]
    ) -> Iterator[Candidate]:
        """Those that are valid, simpler and new."""
        facets, seen = facets_of(editor.program), set[_Key]()
        limit = complexity(editor.program), input_complexity(editor.case)
        for phases_on, turn in turns:
            shared = turn.shrink is simplify_inputs and self.shares_runs and editor.group.sets == 1
            proposals = (inputs_together if shared else turn.shrink)(editor)
            # The first of them has the least inputs, and a refusal needs no others.
            only_least = turn.shrink is simplify_inputs and self._kind == "rejected"
            for case in islice(proposals, 1 if only_least else None):
                if not self._in_time():
                    return
                if case is None or (facts := self._facts(case.program)) is None:
                    continue
                is_same = case.program == editor.program
                explores = turn.phase is SIMPLIFY_PROGRAM and not is_same
                inputs = _input_bytes(case) if is_same or self._kind != "rejected" else ()
                key = case.program, None if explores else inputs
                rank = facts[0], input_complexity(case.only(0, 0) if shared else case)
                if key in seen or key in self._ruled_out or rank >= limit:
                    continue
                seen.add(key)
                if is_same:
                    change = input_change(editor.case, case)
                elif editor.program.size and not case.program.size:
                    change = _COPY
                else:
                    change = program_change(facets, facts[1]) or Change(turn.shrink.__name__)
                yield Candidate(case, turn, phases_on, rank, key, change)

    def _runnable(self, editor: CaseEditor, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """Each with its defined input sets. Inputs are dear, so this waits for its turn."""
        for candidate in candidates:
            program, inputs = editor.defined(candidate.case)
            if candidate.key[1] is None and (self._kind == "mismatch" or not inputs):
                with editor.step_limit():
                    inputs = regroup(program, (*inputs, *generate_inputs(program, 0)))
            if inputs:
                yield candidate._replace(case=Case(program, inputs))
            elif candidate.key[1] != ():
                self._ruled_out.add(candidate.key)


def _facts(program: Program) -> tuple[tuple[int, ...], Facets] | None:
    return (complexity(program), facets_of(program)) if is_valid(Case(program, ())) else None


def _spread(window: Iterable[Candidate]) -> list[Candidate]:
    """In order, except that one batch should learn about many things and not only the first."""
    ways: Counter[Hashable] = Counter()

    def place(candidate: Candidate) -> tuple[int, int]:
        thing = candidate.change.facet, candidate.change.old
        ways[thing] += candidate.turn.phase is not CUTS
        return candidate.phases_on, max(0, ways[thing] - 1) // _WAYS_AT_ONCE

    return sorted(sorted(window, key=lambda each: each.rank), key=place)


def _input_bytes(case: Case) -> tuple[bytes, ...]:
    return tuple(value.tobytes() for value in case.inputs[0].values)
