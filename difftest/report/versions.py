"""The builds in a bug report: trying them, listing them, and what it asks in view of them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from difftest.campaign.builds import came_between, fixed_in, in_order, release_of
from difftest.corpus.record import Presence
from difftest.errors import UserError
from difftest.kit.account import NO_ASSERTIONS, Export, Tried
from difftest.kit.reproducer import FAULTY, RIGHT

_CITATION = re.compile(r"(perhaps |probably )?(.*(?:https?://|(?:issue|pull request) #?\d).*)")
_NUMBER = re.compile(r"\d+(?=/?$)")
_PRESENCE: dict[int, Presence] = {FAULTY: "wrong", RIGHT: "right"}
_DID = {
    "wrong": "fails too",
    "right": "is right",
    "cannot tell": NO_ASSERTIONS,
}
_FOUND = _DID | {"cannot tell": "we cannot tell"}
_NO_CHANGE = "We have not confirmed which change did it."
_NEWEST_UNKNOWN = (
    "We could not check every later release. Ask upstream for a backport only if the newest one "
    "is still wrong."
)
_STAND_IN = " (`clang -cc1` in place of `opt` and `llc`)"
_PRODUCTS = {
    "llvm": "LLVM",
    "mlir-opt": "MLIR",
    "iree-opt": "IREE's build of MLIR",
    "iree-lld": "IREE's build of LLVM",
    "iree-compile": "IREE",
    "iree-base-compiler": "IREE",
}


class Request(NamedTuple):
    """What a report asks for, if that is not simply a fix."""

    lead: str
    rest: str

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}"


def _presences(builds: Sequence[Tried]) -> dict[str, Presence]:
    return {each.build: _PRESENCE.get(each.status, "cannot tell") for each in builds}


def with_other_builds(export: Export, folders: Sequence[Path], right: Path | None) -> Export:
    """The test checks the code of `right`, or else a weak one that of any right build."""
    account = export.account
    assert account.try_build
    every = dict.fromkeys([*folders, *account.at_hand, *filter(None, [right])])
    tried = {folder: account.try_build(folder.absolute()) for folder in every}
    found = {each.build: each for each in (*tried.values(), *account.builds) if each}
    presences = _presences(list(found.values()))
    chosen = found.get(fixed_in(presences))
    if right:
        if not (chosen := tried[right]) or chosen.status != RIGHT:
            did = (
                f"{chosen.build} {chosen.did or 'cannot tell'}" if chosen else "it has no compiler"
            )
            raise UserError(f"--right {right}: that build is not right; {did}")
    elif account.test and not account.test.weak:
        # It passes on a branch that only picks the fix, where a later release's code may not.
        chosen = None
    elif not chosen:
        older = (found[name] for name in in_order(presences)[::-1] if found[name].exact_test)
        chosen = next(older, None)
    test = (chosen and chosen.exact_test and chosen.exact_test()) or account.test
    return export.with_account(replace(account, builds=list(found.values()), test=test))


def _named(build: str) -> str:
    tool, space, version = build.partition(" ")
    return f"{_PRODUCTS.get(tool, tool)}{space}{version}"


def product_and_release(build: str) -> tuple[str, str]:
    """Such as `MLIR` and `22.1.8`. A driver's name is kept whole, up to its list of features."""
    if product := _PRODUCTS.get(build.partition(" ")[0]):
        return product, release_of(build)
    return build.partition(",")[0], ""


def _short(build: str) -> str:
    return _named(build.partition(" (")[0])


def _reference(address: str) -> str:
    """As a title cites it."""
    number = _NUMBER.search(address)
    return f"#{number[0]}" if number else address


def _major(build: str) -> int:
    return int(release_of(build).partition(".")[0] or 0)


def _is_main(build: str) -> bool:
    """LLVM gives such a version to a build of `main`."""
    return f"{release_of(build)}git" in build


@dataclass(frozen=True)
class Versions:
    tried: Sequence[Tried]
    notes: Mapping[str, Any]
    """The case's. Its builds were tried on the case, of which the report's input is a part."""
    unchecked: Collection[str]
    stand_ins: Collection[str]

    @property
    def _only_noted(self) -> dict[str, Presence]:
        """Those that contradict the script, or lie outside the releases that it ran on."""
        ran = {release_of(build): said for build, said in _presences(self.tried).items()}
        noted: dict[str, Presence] = self.notes.get("builds", {})
        order = in_order(dict.fromkeys([*ran, *noted], "wrong"))
        places = [at for at, build in enumerate(order) if build in ran]
        between = order[places[0] : places[-1]] if places else []
        return {
            build: said
            for build, said in noted.items()
            if (said, ran.get(release_of(build))) == ("wrong", "right")
            or not (release_of(build) in ran or build in between)
            if said != "cannot tell" or build in self.unchecked
        }

    @property
    def _indirect(self) -> Mapping[str, tuple[Presence, str]]:
        indirect: Mapping[str, tuple[Presence, str]] = self.notes.get("indirect", {})
        return indirect

    @property
    def _all(self) -> dict[str, Presence]:
        indirect = {build: said for build, (said, _) in self._indirect.items()}
        return _presences(self.tried) | self._only_noted | indirect

    @property
    def _last_wrong(self) -> str:
        builds = self._all
        return _short(next((x for x in in_order(builds)[::-1] if builds[x] == "wrong"), ""))

    @property
    def _citation(self) -> re.Match[str] | None:
        return _CITATION.fullmatch(self.notes.get("upstream", ""))

    def _regression(self) -> str:
        if not (pair := came_between(self._all)):
            return ""
        old, new = map(release_of, pair)
        old_major, new_major = (int(each.partition(".")[0]) for each in (old, new))
        if new_major == old_major + 1:
            return f" (regression in {new_major})"
        span = f"{old} and {new}" if old_major == new_major else f"{old_major} and {new_major}"
        return f" (regression between {span})"

    def _backport(self, words: str, fix: str, right: str) -> tuple[str, Request]:
        branch = f"`release/{_major(self._last_wrong)}.x`"
        bisect = f"{_NO_CHANGE} Bisect with `run.sh`, and name that commit before filing this."
        change = f"Going by its description, the fix is {fix}." if fix else bisect
        rest = (
            f"{right} is right, and {self._last_wrong} is not, so this is only a request for a "
            f"backport to {branch}. {change}"
        )
        if not fix:
            lead = "No longer reproduces on `main`, but does in the newest release."
            return f"Only in {branch} and before: {words}", Request(lead, rest)
        lead = "Already fixed on `main`, but not in the newest release."
        return f"Backport {_reference(fix)} to {branch}: {words}", Request(lead, rest)

    def _fixed(self, words: str, fix: str, right: str) -> tuple[str, Request]:
        """A project maintains its newest release alone, so an older one gets no backport."""
        last, is_released = self._last_wrong, bool(right) and not _is_main(right)
        where = f"in {right.rpartition(' ')[2]}" if is_released else "on `main`"
        state, lead = f"Already fixed {where}", "There is nothing to file upstream."
        if not right:
            state, lead = f"Probably fixed {where}", "File this only if it still fails there."
        elif not fix:
            # Some other change may only keep this input from the faulty code.
            state = f"No longer reproduces {where}"
        sentences = [
            f"{right} is right." if right else "No build that we have could confirm it.",
            f"Going by its description, the fix is {fix}." if fix else _NO_CHANGE,
            f"The rest is for whoever ships {last}, which has the fault: upgrade, or",
            "pick that change." if fix else "bisect with `run.sh` and pick the fix.",
            "`run.sh` tells whether a build has the fault.",
            "" if is_released else _NEWEST_UNKNOWN,
        ]
        return f"{state}: {words}", Request(f"{state}. {lead}", " ".join(filter(None, sentences)))

    def _doubt(self) -> Request | None:
        """None unless a build that is newer than all the wrong ones could not tell."""
        last, newest = self._last_wrong, _short("".join(in_order(self._all)[-1:]))
        if not last or release_of(last) == release_of(newest):
            return None
        return Request(
            f"Not confirmed on anything newer than {last}.",
            f"We could not tell whether {newest} has the fault, so run `run.sh` on a build of "
            "`main` before filing this.",
        )

    def heading(self, words: str) -> tuple[str, Request | None]:
        """The title after its tags, and what the report asks if that is not simply a fix."""
        right, last = _short(fixed_in(self._all)), self._last_wrong
        fix = self.notes.get("fix", "")
        # The newest release branch is the one just below the version of `main`.
        newest = max(map(_major, self._all), default=0)
        if _is_main(right) and not _is_main(last) and _major(last) + 1 == newest:
            return self._backport(words, fix, right)
        if right or (last and fix):
            return self._fixed(words, fix, right)
        if (cited := self._citation) and not cited[1]:
            rest = (
                f"It is {cited[2]}, so do not open a new issue. Add this input there only if that "
                f"thread is still open and has none like it. The newest build that we saw fail is "
                f"{last}."
            )
            title = f"Already reported as {_reference(cited[2])}: {words}"
            return title, Request("Already reported.", rest)
        return words + self._regression(), self._doubt()

    def paragraphs(self) -> Iterator[str]:
        did = {each.build: each.did for each in self.tried if each.did}
        by_outcome: dict[str, list[str]] = {}
        for name in in_order(dict.fromkeys(did, "wrong")):
            by_outcome.setdefault(did[name], []).append(name)
        yield "\n".join(f"- {', '.join(names)}: {said}." for said, names in by_outcome.items())
        if noted := self._only_noted:
            yield "On the input before it was cut down to this form:"
            yield "\n".join(
                f"- {_named(name)}{_STAND_IN * (name in self.stand_ins)}: {_DID[noted[name]]}."
                for name in in_order(noted)
            )
        told = in_order(dict.fromkeys([*did, *noted], "wrong"))
        if self._indirect:
            yield "Tried by another route, since these builds cannot run the command:"
            yield "\n".join(
                f"- {_named(name)}: {_FOUND[said]}. {how}"
                for name, (said, how) in self._indirect.items()
            )
        elif told and release_of(told[-1]):
            yield f"{_short(told[-1])} is the newest build we have that can run this."
        cited = self._citation
        # The report's start may have cited it, and said more.
        if cited and cited[2] not in f"{self.heading('')[1]} {self.notes.get('related', '')}":
            yield f"{'Possibly related' if cited[1] else 'Reported as'}: {cited[2]}."
