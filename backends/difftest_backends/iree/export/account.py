"""Says what a reproducer of IREE shows, in IREE's terms, and writes its test for lit."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from difftest.engine.backend import Blame
from difftest.kit import account as accounts
from difftest.kit import lit
from difftest.kit.account import Account, Listing, Result, Tried
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import Control, Reproducer, Shown
from difftest.kit.toolchains import find_program
from difftest_backends.iree.export.recipe import Recipe, elements
from difftest_backends.iree.toolchain import IreeToolchain

_TAGS = {"llvm-cpu": "[CPU]", "vmvx": "[VMVX]", "vulkan": "[Vulkan]"}
_COMPONENTS = {
    "[Stream]": "Stream|CloneToConsumers|Schedule|Affinit",
    "[Flow]": "Flow|Dispatch",
    "[GlobalOpt]": "ExpandTensorShapes|GlobalOpt|LinalgQuantized",
    "[Codegen]": "SPIRV|GPU|LLVM|VMVX|Emulate|Vector|Tile|Bufferize|TypePropagation",
}
"""By words in the names of their passes."""
_OPTIONS = {"packed-i1": " with packed i1 storage", "emulated-ints": " with emulated i8 and i16"}
_OFFSETS = re.compile(r"_slice .*?\[(\d+(?:, \d+)*)\]")
_WIDTH = 90
_PACKING = "Sub-byte elements are packed, the first in the low bits of a byte."
_I48 = "IREE's TOSA importer turns i48 into i64, so the call passes i64."
_CALLER = re.compile(r"^\S+ note: called from\n.*\n.*\n", re.MULTILINE)
_ERROR = re.compile(r"^(?=\S+: error: )", re.MULTILINE)
_QUOTED_LINE = re.compile(r"^.*\n *\^\n", re.MULTILINE)
_SUITE = "Add it to that folder's `lit` suite, and `iree-run-module` to the suite's tools."


def _wrapped(command: str, indent: str) -> list[str]:
    """Breaks before a long flag, since a short one has its value in the next word."""
    lines = [""]
    for part in re.split(r"(?= --)", command):
        is_full = len(lines[-1]) + len(part) > _WIDTH and lines[-1]
        lines[-1:] = [f"{lines[-1]} \\", indent + part[1:]] if is_full else [lines[-1] + part]
    return lines


def _results(recipe: Recipe, shown: Shown) -> Iterator[Result]:
    (call,), (part,) = recipe.calls(), recipe.parts
    ports = recipe.function(part).results
    rows = zip(ports, recipe.wanted.values, shown.said("observed: "), strict=False)
    for number, (port, wanted, row) in enumerate(rows):
        got, name = row.split(), f"result {number}, {port.type}"
        if call.after and len(got) == port.length(wanted.shape[1:]):
            data = np.frombuffer(bytes.fromhex(row), np.uint8)[None]
            got = elements(port, port.decode(data, wanted.shape[1:]))
            name += f", from the bytes {row}" * (len(row) < 50)
        elif port.type.bits == 1:
            got = [word.removeprefix("0") for word in got]
        yield Result(name, elements(port, wanted), got)


def _first_error(log: str) -> str:
    """With its notes. Later errors only pass it on, and each note quotes the same line again."""
    first = "".join(_ERROR.split(_CALLER.sub("", log))[:2])
    end = quoted.end() if (quoted := _QUOTED_LINE.search(first)) else 0
    return accounts.complaint_in(first[:end] + _QUOTED_LINE.sub("", first[end:]))


def _test(recipe: Recipe, subject: str) -> lit.Test:
    """It runs the function, even if the fault is at compile time."""
    remark = "It checks the values."
    if recipe.bare:
        remark += " Its added casts pass odd widths in wider integers, as `iree-run-module` needs."
    elif "xi48>" in recipe.text.partition("\n")[0]:
        remark += f" {_I48}"
    remark += " It needs a Vulkan device." if recipe.config.variant == "vulkan" else f" {_SUITE}"
    recipe = recipe._replace(bare=False, runs=True, junk=recipe.junk and recipe.runs)
    (call,) = recipe.calls("%t.")
    commands = [recipe.compilation("%s", "%t."), *call.before]
    commands, checks = [*commands, " ".join([call.command, *call.checks])], []
    if call.after:
        paths = " ".join(each.split()[-1] for each in call.after)
        commands.append(f"od -An -v -tx1 {paths} | xargs | FileCheck %s --match-full-lines")
        checks = [f"// CHECK: {' '.join(call.expected)}"]
    runs = [f"// RUN: {line}" for command in commands for line in _wrapped(command, "  ")]
    path = f"tests/e2e/regression/{lit.file_name(subject).replace('-', '_')}.mlir"
    return lit.Test(path, "\n".join([*runs, "", *checks, recipe.text]), remark)


def _try_build(script: Reproducer, runs: bool, folder: Path) -> Tried | None:
    if not find_program(["iree-compile"], str(folder)):
        return None
    build = IreeToolchain(folder).build
    return Tried.of(f"IREE {build.version}", script.run(IREE_BIN=str(folder)), runs)


def _heading(
    recipe: Recipe, kind: str, shown: Shown, blame: Blame, subject: str
) -> tuple[str, str]:
    """The title, and the first sentence."""
    stage, variant = blame.name.partition(":")[2], recipe.config.variant
    in_pass, everywhere = stage[:1].isupper(), stage == "frontend"
    tag = "[Compiler]" if everywhere else _TAGS[variant]
    subject += "".join(f" at offset [{x}]" for x in _OFFSETS.findall(recipe.text)[:1])
    subject += _OPTIONS.get(stage.partition("/")[2], "")
    if in_pass:
        tag = next((x for x, words in _COMPONENTS.items() if re.search(words, stage)), tag)
        subject += f", in {stage}"
    title = accounts.title(tag, kind, subject, parse_log(shown.log), "").strip()
    does = {"mismatch": "gives a wrong result", "timeout": "does not finish"}.get(kind)
    if not does and recipe.runs:
        title, does = f"{tag} Run-time failure for {subject}", "compiles, and then fails to run"
    does = does or f"fails to compile{f', in the pass `{stage}`' * in_pass}"
    also = f", and so it does for `{recipe.config.other_variant}`" * everywhere
    return title, f"For the `{variant}` backend, this function {does}{also}."


def account(
    recipe: Recipe,
    script: Reproducer,
    shown: Shown,
    blame: Blame,
    versions: Mapping[str, str],
    control: Control | None,
) -> Account:
    subject = accounts.mlir_construct(recipe._replace(bare=True).text)
    title, opening = _heading(recipe, script.kind, shown, blame, subject)
    function = recipe.function(recipe.parts[0])
    pairs = enumerate(zip(function.arguments, recipe.given.values, strict=True))
    arguments = [f"%arg{at} = [{', '.join(elements(*pair))}]" for at, pair in pairs]
    is_packed = any(port.slot < 8 for port in (*function.arguments, *function.results))
    log = "" if shown.values_differ else _first_error(shown.log)
    build = f"IREE {next(iter(versions.values()))}"
    details = [versions[name] for name in ("commit", "vulkan") if name in versions]
    return Account(
        title=title,
        opening=opening,
        sources=[Listing("main.mlir", "mlir", recipe.text)],
        command=" &&\n".join("\n".join(_wrapped(x, "  ")) for x in recipe.lines("main.mlir")),
        shown=shown,
        output=[Listing("The command fails", "", log)] * bool(log),
        expected="" if shown.values_differ else f"It should compile{' and run' * recipe.runs}.",
        arguments=arguments * recipe.runs,
        results=list(_results(recipe, shown)) if shown.values_differ else [],
        remarks=[_PACKING] * (recipe.runs and is_packed),
        control=control.shows if control else "",
        builds=[Tried.of(build + f" ({'; '.join(details)})" * bool(details), shown, recipe.runs)],
        test=lit.first_failing(script, [_test(recipe, subject)], build),
        try_build=partial(_try_build, script, recipe.runs),
        script="It takes IREE's tools from PATH, unless `IREE_BIN` names their folder.",
    )
