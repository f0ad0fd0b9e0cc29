"""The flags of `opt` and `llc` that a SPEC may set. Each must leave a program's meaning alone.

A SPEC may come from a stranger's case file, and other flags can name files, so the list is closed.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from difftest.kit.options import NO_VALUE, Takes, one_of

Tool = Literal["opt", "llc"]
Flags = tuple[tuple[str, str], ...]
"""Options of a SPEC, with their values."""

SELECTORS = {
    "dag": ("-fast-isel=0", "-global-isel=0"),
    "fast": ("-fast-isel", "-global-isel=0"),
    # It is incomplete, so a function that it declines goes to SelectionDAG, as in clang.
    "global": ("-global-isel", "-global-isel-abort=0"),
}


class Flag(NamedTuple):
    read_by: str
    """A pass, or `llc`."""
    drawn: tuple[str, ...] = ("",)
    """The values that exploring takes."""
    takes: Takes | None = None
    """If a user may give others."""

    @property
    def tool(self) -> Tool:
        return "llc" if self.read_by == "llc" else "opt"


FLAGS = {
    "isel": Flag("llc", tuple(SELECTORS)),
    "verify-machineinstrs": Flag("llc"),
    "force-attribute": Flag("forceattrs", ("optsize", "minsize")),
    "force-vector-width": Flag(
        "loop-vectorize", ("2", "4", "8", "16"), one_of(("2", "4", "8", "16", "32", "64"))
    ),
    "force-vector-interleave": Flag("loop-vectorize", ("1", "2", "3", "4")),
    "prefer-predicate-over-epilogue": Flag(
        "loop-vectorize", ("predicate-else-scalar-epilogue", "predicate-dont-vectorize")
    ),
    "vectorizer-maximize-bandwidth": Flag("loop-vectorize"),
    "slp-threshold": Flag(
        "slp-vectorizer", ("-5", "-20", "-100", "-9999"), Takes(r"-?\d{1,6}", "a cost such as -100")
    ),
    "slp-min-reg-size": Flag("slp-vectorizer", ("16", "32", "64")),
    "slp-vectorize-non-power-of-2": Flag("slp-vectorizer"),
    "slp-vectorize-hor-store": Flag("slp-vectorizer"),
    "slp-revec": Flag("slp-vectorizer"),
}

OPTIONS = {
    name: flag.takes or (one_of(flag.drawn) if any(flag.drawn) else NO_VALUE)
    for name, flag in FLAGS.items()
}


def among(options: Mapping[str, str]) -> Flags:
    return tuple((name, options[name]) for name in FLAGS if name in options)


def command_line(flags: Flags, tool: Tool) -> list[str]:
    words: list[str] = []
    for name, value in flags:
        if FLAGS[name].tool == tool:
            words += SELECTORS[value] if name == "isel" else [f"-{name}={value}".rstrip("=")]
    return words
