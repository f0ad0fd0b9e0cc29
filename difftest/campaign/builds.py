"""Says of a case on one build of a compiler whether its fault is there."""

import re
from collections.abc import Mapping, Sequence

from difftest.campaign.check import Result
from difftest.corpus.record import Presence
from difftest.engine.cells import AnyBackend

WRONG_UNCHECKED = "builds-wrong-unchecked"
"""The note that names the builds which show a case's assertion failure without assertions."""


def build_name(versions: Mapping[str, str]) -> str:
    """A backend lists its compiler first among its versions."""
    return " ".join(filter(None, [*next(iter(versions.items()), ()), versions.get("commit")]))


def _needs_assertions(result: Result) -> bool:
    file, record, _ = result.check.entry
    diagnostic = record and record.facts(file).symptom.diagnostic
    if not (record and diagnostic):
        return False
    # Many fatal errors are checks of that kind too, and their words do not say so.
    seen_without = record.details.get("versions", {}).get("assertions") == "off"
    return diagnostic.form in ("assertion", "misuse", "fatal") and not seen_without


def _lacks_assertions(backend: AnyBackend) -> bool:
    return backend.versions().get("assertions") == "off"


def _needs_lowering(result: Result) -> bool:
    """Unless the fault was seen to go with other passes, it may lie in the lowering."""
    record, backend = result.check.entry.record, result.check.cell.backend
    is_of_a_pass = record and record.details.get("right")
    return backend.versions().get("lowering") == "none" and not is_of_a_pass


def _is_unchecked(result: Result) -> bool:
    return _needs_assertions(result) and _lacks_assertions(result.check.cell.backend)


def _presence(result: Result, shows_unchecked: bool) -> Presence:
    kind, record = result.verdict.kind, result.check.entry.record
    if kind == "ok":
        shows_unchecked |= bool(result.check.entry.file.notes.get(WRONG_UNCHECKED))
        is_blind = _is_unchecked(result) and not shows_unchecked
        return "cannot tell" if is_blind or _needs_lowering(result) else "right"
    # Without the assertion, the compiler goes on and breaks later.
    breaks = kind in ("crash", "timeout") or "produced invalid IR" in result.verdict.message
    if breaks and _is_unchecked(result):
        return "wrong"
    # An older build may refuse the case, or stop on it, for a reason of its own.
    shows = kind == "mismatch" or not record or result.fails_as_filed
    return "wrong" if result.verdict.failed and shows else "cannot tell"


def presence(results: Sequence[Result], shows_unchecked: bool = False) -> Presence:
    """From a case's results in all its cells, of which there may be none.

    `shows_unchecked` says that another build without assertions has just shown the fault.
    """
    each = {_presence(x, shows_unchecked) for x in results if x.verdict.kind != "unsupported"}
    return "wrong" if "wrong" in each else "right" if each == {"right"} else "cannot tell"


def passes_unchecked(results: Sequence[Result]) -> bool:
    """Whether the build gets through, and only its lack of assertions leaves that in doubt."""
    return (presence(results), presence(results, True)) == ("cannot tell", "right")


def fails_unchecked(results: Sequence[Result]) -> bool:
    """Whether the build shows the fault, though it lacks the assertion that it was filed with."""
    return presence(results) == "wrong" and any(map(_is_unchecked, results))


def release_of(build: str) -> str:
    """Such as `22.1.8`. Empty if the build's name has no such number."""
    return "".join(re.findall(r"\d+(?:\.\d+)+", build)[:1])


def _release(build: str) -> list[int]:
    return [int(part) for part in release_of(build).split(".") if part]


def in_order(builds: Mapping[str, Presence]) -> list[str]:
    return sorted(builds, key=_release)


def fixed_in(builds: Mapping[str, Presence]) -> str:
    """The oldest build that is right and is newer than all that are wrong, if there is one."""
    last = max((_release(build) for build in builds if builds[build] == "wrong"), default=[])
    later = (b for b in in_order(builds) if builds[b] == "right" and last and _release(b) > last)
    return next(later, "")


def came_between(builds: Mapping[str, Presence]) -> tuple[str, str] | None:
    """The oldest build that is wrong, after the newest right one that is older still."""
    first = next((build for build in in_order(builds) if builds[build] == "wrong"), "")
    older = [b for b in in_order(builds) if builds[b] == "right" and _release(b) < _release(first)]
    return (older[-1], first) if older and _release(older[-1]) else None
