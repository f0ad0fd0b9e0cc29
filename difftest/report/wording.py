"""The wording and the shell commands that the reports share."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from difftest.campaign.summary import FAILURES as FAILURES
from difftest.engine.cells import spec_options
from difftest.engine.failure import Blame
from difftest.engine.verdict import KINDS

_UNSHOWABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """Spells out the characters that drive a terminal, reorder a line, or break XML or UTF-8."""
    return _UNSHOWABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def abridged(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]} ..."


def narrowed_to(blame: Blame) -> str:
    """What is known of a fault beyond its stage, if anything is."""
    clues = blame.clues
    vector = f"<{clues.lanes} x i{clues.lane_bits}>"
    phrases = (
        blame.root or blame.cause,
        clues.rewrite and f"the pattern {clues.rewrite}",
        clues.folded and f"the folding of {', '.join(clues.folded)}",
        clues.unimplemented and "an op that it cannot lower",
        clues.caller and f"{clues.caller}, which trips the assertion",
        clues.undefined and f"an undefined {clues.undefined} that it makes",
        clues.lanes and f"{', '.join(clues.opcodes) or 'casts and moves'} on {vector}",
        clues.opcodes and f"a rewrite of {', '.join(clues.opcodes)}",
    )
    return str(next(filter(None, phrases), ""))


def cell_name(item: Mapping[str, Any]) -> str:
    """Of a cell or a finding in the data of `--json`."""
    return f"{item['backend']} / {item['pipeline']}"


def verdict_counts(cell: Mapping[str, Any], compile_only: bool) -> dict[str, int]:
    """Those that are not zero. A cell that checks no values is never `ok`."""
    words = {"ok": "compiled"} if compile_only else {}
    return {words.get(kind, kind): cell[kind] for kind in KINDS if cell[kind]}


def versions(tools: Mapping[str, str]) -> str:
    return ", ".join(f"{tool} {version}" for tool, version in tools.items())


def builds(seen: Mapping[str, str]) -> str:
    alike: dict[str, list[str]] = {"wrong": [], "right": [], "cannot tell": []}
    for build, presence in seen.items():
        alike[presence].append(build)
    return "; ".join(f"{word}: {', '.join(names)}" for word, names in alike.items() if names)


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def command(verb: str, name: str, *options: str) -> str:
    """For a shell, which reads `name` as one file name whatever it holds."""
    return shlex.join(["difftest", verb, f"./{name}" if name.startswith("-") else name, *options])


def bin_flag(label: str) -> tuple[str, ...]:
    """A case never chooses its own tools, so a command has to name those that it was found with."""
    folder = spec_options(label).get("bin")
    return ("--bin", folder) if folder else ()
