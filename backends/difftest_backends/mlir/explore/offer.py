"""Which of the table's passes, options and steps a build has."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from difftest.engine.backend import Fault
from difftest_backends.mlir.explore.entry import Entry
from difftest_backends.mlir.explore.left_out import reason_left_out
from difftest_backends.mlir.explore.paths import PATHS
from difftest_backends.mlir.explore.scripts import PREFIX, scripted
from difftest_backends.mlir.explore.table import ENTRIES, TOPICS
from difftest_backends.mlir.toolchain import MlirToolchain

_PASS = re.compile(r"^ {6}--([\w-]+) .*\n((?:(?! {6}--).*\n)*)", re.MULTILINE)
_OPTION = re.compile(r"^ {8}--([\w-]+)", re.MULTILINE)


class Offer(NamedTuple):
    topics: Mapping[str, list[Entry]]
    paths: list[str]


@cache
def _passes(tools: MlirToolchain) -> dict[str, set[str]]:
    """Each with its options."""
    listed = tools.run("mlir-opt", ["--help"]).text.partition("Passes:\n")[2]
    return {name: set(_OPTION.findall(lines)) for name, lines in _PASS.findall(listed)}


def _readable_steps(tools: MlirToolchain) -> list[Entry]:
    """The transform dialect's syntax changes between versions."""
    steps = [entry for entry in ENTRIES if entry.name.startswith(PREFIX)]
    richest = (
        entry.written({k: values[-1] for k, values in entry.options.items()}) for entry in steps
    )
    read = tools.stage().run([scripted(each).files[0][1] for each in richest])
    return [entry for entry, text in zip(steps, read, strict=True) if not isinstance(text, Fault)]


@cache
def offered(tools: MlirToolchain) -> Offer:
    passes, steps = _passes(tools), _readable_steps(tools)

    def fitted(entry: Entry) -> list[Entry]:
        """Without the options that the build lacks, unless it needs one of them."""
        if entry.name not in passes:
            return [entry] * (entry in steps)
        kept = {key: values for key, values in entry.options.items() if key in passes[entry.name]}
        needed = {key for key, values in entry.options.items() if "" not in values}
        return [entry._replace(options=kept)] * (needed <= kept.keys())

    topics = {topic: [e for entry in TOPICS[topic] for e in fitted(entry)] for topic in TOPICS}
    paths = [
        name
        for name, path in PATHS.items()
        if path.name in passes and path.options.keys() <= passes[path.name]
    ]
    return Offer(topics, paths)


def survey(tools: MlirToolchain) -> list[str]:
    if not tools.lowers:
        return []
    topics, paths = offered(tools)
    explored = {entry.name for entries in topics.values() for entry in entries}
    lists = defaultdict[str, list[str]](list)
    lists["explore draws"] = sorted(explored)
    lists["explore lowers via"] = paths
    lists["not in this build"] = sorted({entry.name for entry in ENTRIES} - explored)
    for name in sorted(_passes(tools).keys() - explored - {entry.name for entry in ENTRIES}):
        lists[f"not explored, as {reason_left_out(name)}"].append(name)
    return [
        line
        for heading, names in lists.items()
        if names
        for line in textwrap.wrap(
            f"{heading}: {', '.join(names)}", 96, subsequent_indent="  ", break_on_hyphens=False
        )
    ]
