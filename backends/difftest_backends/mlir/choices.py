"""From a SPEC's options and the settings to the passes, the lowering and the build to run."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from difftest.engine.backend import Options
from difftest.errors import MissingPassError, UserError
from difftest.ir.subset import EVERYTHING
from difftest.kit.options import NAME, NO_VALUE, Takes, check_options, one_of
from difftest.kit.pass_lists import (
    PassList,
    UserTool,
    read_pass_list,
    read_pass_lists,
    recorded_pass_list,
    require_tools,
    spell_pass_list,
)
from difftest.kit.settings import BackendTable
from difftest_backends.mlir import support
from difftest_backends.mlir.explore.scripts import is_step, scripted
from difftest_backends.mlir.lowering import Lowering, default_lowerings
from difftest_backends.mlir.pipeline import (
    BUFFERIZE,
    PRELOAD,
    Pass,
    attach_preloads,
    may_name_a_file,
    parse_passes,
)
from difftest_backends.mlir.toolchain import MlirToolchain, find_tools
from difftest_backends.mlir.variants import VARIANTS, Variant

BIN_VARIABLE = "DIFFTEST_MLIR_BIN"
DEFAULT_LOWERING = "default-lowering"
"""In a user's lowering, it stands for the passes of ours."""
EXPLORE = "explore"
OFFSETS = tuple(map(str, range(8)))

_PASS_LIST = Takes("(?s:.+)", "a pass list")
OPTIONS = {
    "bin": Takes(".+", "a folder"),
    "passes": _PASS_LIST,
    "lowering": _PASS_LIST,
    "offset": one_of(OFFSETS),
}
_PLUGIN_FLAGS = {"dialect-plugins": "--load-dialect-plugin", "plugins": "--load-pass-plugin"}
_SETTINGS = ("bin", "pipelines", "lowering", *_PLUGIN_FLAGS)
_LIBRARY_PATHS = re.compile(r"""(?<=transform-library-paths=)("[^"]*"|'[^']*'|[^\s}]+)""")
_FILE_NAME = re.compile(r"(?<=[=,])[\w./-]*\.[A-Za-z]\w*(?=[\s,}])")
_KEEPS_TENSOR_OPS = re.compile(r"canonicalize|cse|sccp|inline|symbol-dce")


class Choice(NamedTuple):
    name: str
    variant: Variant
    tools: MlirToolchain
    recorded: Options
    """The options that let a case run these passes without the settings."""


def _with_libraries(preload: Pass, table: BackendTable) -> Pass:
    """The pass carries the text of its libraries, so that a reproducer has them too."""
    named = _LIBRARY_PATHS.search(preload.text)
    files = {}
    for path in map(table.locate, named[0].strip("\"'").split(",") if named else []):
        for file in sorted(path.glob("*.mlir")) if path.is_dir() else [path]:
            try:
                text = file.read_text(encoding="utf-8")
            except (OSError, UnicodeDecodeError) as error:
                raise table.error(
                    "pipelines", f"cannot read a transform library: {error}"
                ) from None
            files[f"library-{zlib.crc32(text.encode()):08x}.mlir"] = text
    text = _LIBRARY_PATHS.sub(",".join(files), preload.text)
    return preload._replace(text=text, files=tuple(files.items()))


def _with_files(each: Pass, table: BackendTable) -> Pass:
    """Passes run in an empty folder, and the files that they name lie beside the settings."""

    def located(word: re.Match[str]) -> str:
        return f'"{path}"' if (path := table.locate(word[0])).is_file() else word[0]

    if is_step(each):
        return scripted(each)
    if each.name == PRELOAD:
        return _with_libraries(each, table)
    return each._replace(text=_FILE_NAME.sub(located, each.text))


def _passes(steps: PassList, table: BackendTable, tools: MlirToolchain) -> tuple[Pass, ...]:
    require_tools(steps)
    passes: list[Pass] = []
    for step in steps:
        if isinstance(step, UserTool):
            passes.append(Pass(step.name, "", tool=step))
        else:
            passes += (_with_files(each, table) for each in parse_passes(step))
    preloads = list(dict.fromkeys(each for each in passes if each.name == PRELOAD))
    if preloads and (complaint := tools.complaint("", preloads)):
        raise MissingPassError(f"{tools.opt} cannot load a transform library: {complaint}")
    return attach_preloads(passes)


def _recorded(spelled: str, own: PassList, trusted: Sequence[PassList]) -> PassList:
    """A SPEC may come from a stranger's case file, so only the settings may name files."""
    steps = recorded_pass_list(spelled, own)
    known = {each for other in trusted for each in _written(other)}
    for each in _written(steps):
        if may_name_a_file([each]) and each not in known:
            raise UserError(
                f"the pass {each.text!r} may name a file; "
                "if you trust it, add it to [backend.mlir.pipelines] in the settings"
            )
    return steps


def _written(steps: PassList) -> list[Pass]:
    return [each for step in steps if isinstance(step, str) for each in parse_passes(step)]


def spelled(steps: PassList) -> str:
    """One spelling for one list, however it was nested or laid out."""
    texts = (
        step
        if isinstance(step, UserTool)
        else ",".join(" ".join(p.text.split()) for p in _written((step,)))
        for step in steps
    )
    return spell_pass_list(tuple(texts))


def _own_variant(passes: tuple[Pass, ...]) -> Variant:
    first = next((each for each in passes if not _KEEPS_TENSOR_OPS.fullmatch(each.name)), None)
    if first and first.name == BUFFERIZE and "allow-unknown-ops" not in first.text:
        return Variant(passes, EVERYTHING, (support.bufferizable,))
    return Variant(passes, EVERYTHING)


def _named_lists(options: Options, own: Mapping[str, PassList]) -> list[str]:
    """Raises UserError for options that do not fit."""
    names = [name for name, value in options.items() if not value and name not in OPTIONS]
    if "passes" not in options:
        check_options(
            "mlir", options, {**dict.fromkeys([*VARIANTS, EXPLORE, *own], NO_VALUE), **OPTIONS}
        )
        return names or list(VARIANTS)
    name = names[0] if names else "custom"
    if name in VARIANTS:
        raise UserError(f"a pass list for mlir may not have the built-in name {name!r}")
    if not re.fullmatch(NAME, name, re.ASCII):
        raise UserError(f"a pass list for mlir needs a name such as my-passes, not {name!r}")
    check_options("mlir", options, {name: NO_VALUE, **OPTIONS})
    return [name]


class Configured:
    """The settings, with what a SPEC records in their place."""

    def __init__(self, options: Options, settings: Mapping[str, Any]) -> None:
        self.table = table = BackendTable("mlir", settings, _SETTINGS)
        self.lists = read_pass_lists(table, {*VARIANTS, *OPTIONS, EXPLORE})
        self.lowering: PassList = ()
        if "lowering" in settings:
            self.lowering = read_pass_list(table, "lowering", settings["lowering"])
        self._plugins = tuple(
            f"{flag}={file}" for key, flag in _PLUGIN_FLAGS.items() for file in table.files(key)
        )
        self._trusted = [*self.lists.values(), self.lowering]
        if "lowering" in options:
            self.lowering = _recorded(options["lowering"], self.lowering, self._trusted)
        folder = table.path("bin")
        self._folder = options.get("bin") or os.environ.get(BIN_VARIABLE) or folder

    @cached_property
    def stock(self) -> MlirToolchain:
        return find_tools(str(self._folder) if self._folder else None)

    def recorded_list(self, spelled: str, name: str) -> PassList:
        return _recorded(spelled, self.lists.get(name, ()), self._trusted)

    def tools(self, own_passes: bool) -> MlirToolchain:
        """A plugin suits one build, and must not keep MLIR's own passes from running on another."""
        return replace(self.stock, plugin_flags=self._plugins) if own_passes else self.stock

    def passes(self, steps: PassList, tools: MlirToolchain) -> tuple[Pass, ...]:
        return _passes(steps, self.table, tools)

    def extended(self, default: Lowering, tools: MlirToolchain) -> Lowering:
        """The user's lowering, if there is one."""
        given = self.passes(self.lowering, tools)
        parts = (default if each.name == DEFAULT_LOWERING else [each] for each in given)
        return tuple(each for part in parts for each in part) or default


def choose(options: Options, settings: Mapping[str, Any]) -> list[Choice]:
    """With no name among the options, every built-in variant."""
    configured = Configured(options, settings)
    own = dict(configured.lists)
    names = _named_lists(options, own)
    if "passes" in options:
        own[names[0]] = configured.recorded_list(options["passes"], names[0])
    choices = []
    for name in names:
        lists = {"passes": own.get(name, ()), "lowering": configured.lowering}
        recorded = {option: spelled(steps) for option, steps in lists.items() if steps}
        tools = configured.tools(bool(recorded))
        variant = VARIANTS.get(name) or _own_variant(configured.passes(own[name], tools))
        short, full = default_lowerings(configured.stock, bool(recorded))
        if configured.lowering:
            short = full = configured.extended(full, tools)
        variant = replace(variant, lowering=short, structured_lowering=full)
        choices.append(Choice(name, variant, tools, recorded))
    return choices
