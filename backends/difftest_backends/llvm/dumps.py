"""Reads the IR that the optimiser prints around each pass, and names the passes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

FLAGS = ("-print-before-all", "-print-after-all", "-print-module-scope")
NAMED_FLAGS = ("-opt-bisect-limit=-1", "-print-changed=quiet", "-print-module-scope")
"""The bisector gives each pass's name as it starts, and skips none."""
UNSEEN = "opt"
"""Stands for a pass where the IR changed outside of all passes, as in a script around `opt`."""

_BANNER = re.compile(r"^(?:; )?\*\*\* IR Dump (Before|After) (.+?) on .*\n", re.MULTILINE)
_NAME_OR_BANNER = re.compile(
    r"^(?:BISECT: running pass \(\d+\) (.+?) on |(?:; )?\*\*\* IR (?:Dump|Deleted) ).*\n", re.M
)
_NOT_IR = re.compile(
    r"^(?![ ;@!%$}]|$|\S+:(?: +;.*)?$|(?:source_filename|target|define|declare|attributes) )", re.M
)
_NOISE = re.compile(r'^(?:;.*|source_filename.*)\n| "(?:target-cpu|target-features)"="[^"]*"', re.M)
_NO_ATTRIBUTES = re.compile(r"^attributes #\d+ = \{ \}\n", re.MULTILINE)
_WORD = re.compile(r"(?:^|(?<=[,(]))\s*((?:\(anonymous namespace\)|\{anonymous\}|[\w:.-])+)")
_IRREGULAR = {
    "CorrelatedValuePropagationPass": "correlated-propagation",
    "DeadArgumentEliminationPass": "deadargelim",
    "IndVarSimplifyPass": "indvars",
    "InlinerPass": "inline",
    "LoopFullUnrollPass": "loop-unroll-full",
    "LoopIdiomRecognizePass": "loop-idiom",
    "LoopLoadEliminationPass": "loop-load-elim",
    "MergedLoadStoreMotionPass": "mldst-motion",
    "PostOrderFunctionAttrsPass": "function-attrs",
    "PromotePass": "mem2reg",
}
_NOT_PASSES = ("default", "module", "cgscc", "function", "loop", "loop-mssa")


class Change(NamedTuple):
    name: str
    """The pass or the tool that made it."""
    text: str | None
    """None if that died or left invalid IR."""


def cleaned(text: str) -> str:
    """Without comments, and without the CPU, which would override a later -mcpu."""
    return _NO_ATTRIBUTES.sub("", _NOISE.sub("", text))


def _bare(name: str) -> str:
    return name.rpartition("::")[2].removesuffix("Pass").replace("-", "").lower()


def pass_names(given: str, printed: str) -> Mapping[str, str]:
    """The names in `-passes=`, by `_bare` of their classes, since dumps name only the classes.

    `printed` is what `-print-pipeline-passes` made of `given`. It has a plugin's passes by class.
    """
    asked, known = (dict.fromkeys(_WORD.findall(text)) for text in (given, printed))
    classes = [word for word in known if word != word.lower() and word not in asked]
    unknown = [word for word in asked if word not in known and word not in _NOT_PASSES]
    names = {_bare(word): word for word in (*known, *asked)}
    if len(classes) == len(unknown):
        names |= dict(zip(map(_bare, classes), unknown, strict=True))
    return names | {_bare(class_): name for class_, name in _IRREGULAR.items()}


def changes(log: str, output: str | None, names: Mapping[str, str]) -> list[Change]:
    """The IR as it was read, after each pass that changed it, and as it was written."""
    _, *parts = _BANNER.split(log)
    found: list[Change] = []
    running, settled = UNSEEN, 0
    for moment, class_, dump in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # A pass may print words of its own after a dump.
        text = cleaned(_NOT_IR.split(dump, maxsplit=1)[0])
        if moment == "Before":
            found = found or [Change(UNSEEN, text)]
            running = names.get(_bare(class_), class_).rpartition("::")[2]
            settled = len(found)
        elif found and text.strip() and text != found[-1].text:
            found.append(Change(running, text))
    if output is None:
        return [*found[:settled], Change(running, None)]
    return found if found and found[-1].text == output else [*found, Change(UNSEEN, output)]


def named_changes(log: str, finished: bool) -> list[Change]:
    """As `changes`, from the IR as it was read and then what `NAMED_FLAGS` print."""
    start, *parts = _NAME_OR_BANNER.split(log)
    found, running = [Change(UNSEEN, cleaned(start))], UNSEEN
    for name, dump in zip(parts[::2], parts[1::2], strict=True):
        running = name or running
        text = "" if name else cleaned(_NOT_IR.split(dump, maxsplit=1)[0])
        if text.strip() and text != found[-1].text:
            found.append(Change(running, text))
    return found if finished else [*found, Change(running, None)]
