"""Says of a case on one build of a compiler whether its fault is there."""

import re
from collections.abc import Mapping, Sequence

from difftest.campaign.check import Result
from difftest.corpus.record import Presence
from difftest.engine.cells import AnyBackend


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


def _presence(result: Result) -> Presence:
    kind, record = result.verdict.kind, result.check.entry.record
    if kind == "ok":
        return "cannot tell" if _is_unchecked(result) or _needs_lowering(result) else "right"
    # Without the assertion, the compiler goes on and breaks later.
    breaks = kind in ("crash", "timeout") or "produced invalid IR" in result.verdict.message
    if breaks and _is_unchecked(result):
        return "wrong"
    # An older build may refuse the case, or stop on it, for a reason of its own.
    shows = kind == "mismatch" or not record or result.fails_as_filed
    return "wrong" if result.verdict.failed and shows else "cannot tell"


def presence(results: Sequence[Result]) -> Presence:
    """From a case's results in all its cells, of which there may be none."""
    each = {_presence(result) for result in results if result.verdict.kind != "unsupported"}
    return "wrong" if "wrong" in each else "right" if each == {"right"} else "cannot tell"


def passes_unchecked(results: Sequence[Result]) -> bool:
    """Whether the build gets through, and only its lack of assertions leaves that in doubt."""
    ran = [result for result in results if result.verdict.kind != "unsupported"]
    return bool(ran) and all(each.verdict.kind == "ok" and _is_unchecked(each) for each in ran)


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
