"""Says what a reproducer of IREE shows, in IREE's terms, and writes its test for lit."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from difftest.engine.backend import Blame
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result, Test
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import Control, Reproducer, Shown
from difftest_backends.iree.export.recipe import Recipe, elements

_TAGS = {"llvm-cpu": "[CPU]", "vmvx": "[VMVX]", "vulkan": "[Vulkan]"}
_COMPONENTS = {
    "[Stream]": "Stream|CloneToConsumers|Schedule|Affinit",
    "[Flow]": "Flow|Dispatch",
    "[GlobalOpt]": "ExpandTensorShapes|GlobalOpt",
    "[Codegen]": "SPIRV|GPU|LLVM|VMVX|Emulate|Vector|Tile|Bufferize",
}
"""By words in the names of their passes."""
_OPTIONS = {"packed-i1": " with packed i1 storage", "emulated-ints": " with emulated i8 and i16"}
_OFFSETS = re.compile(r"_slice .*?\[(\d+(?:, \d+)*)\]")
_WIDTH = 90
_PACKING = "Sub-byte elements are packed, the first in the low bits of a byte."
_CALLER = re.compile(r"^\S+ note: called from\n.*\n.*\n", re.MULTILINE)


def _wrapped(command: str, indent: str) -> list[str]:
    """Breaks before a long flag, since a short one has its value in the next word."""
    lines = [""]
    for part in re.split(r"(?= --)", command):
        is_full = len(lines[-1]) + len(part) > _WIDTH and lines[-1]
        lines[-1:] = [f"{lines[-1]} \\", indent + part[1:]] if is_full else [lines[-1] + part]
    return lines


def _results(recipe: Recipe, shown: Shown) -> Iterator[Result]:
    (call,), (part,) = recipe.calls(), recipe.parts
    ports = recipe.config.function(part.program).results
    rows = zip(ports, recipe.wanted.values, shown.said("observed: "), strict=False)
    for number, (port, wanted, row) in enumerate(rows):
        got, name = row.split(), f"result {number}, {port.type}"
        if call.after and len(got) == port.length(wanted.shape[1:]):
            data = np.frombuffer(bytes.fromhex(row), np.uint8)[None]
            got = elements(port, port.decode(data, wanted.shape[1:]))
            name += f", from the bytes {row}" * (len(row) < 50)
        yield Result(name, elements(port, wanted), got)


def _test(recipe: Recipe, subject: str) -> Test:
    commands, checks = [recipe.compilation("%s", "%t.")], []
    for call in recipe.calls("%t."):
        commands += [*call.before, call.command]
        if call.after:
            paths = " ".join(each.split()[-1] for each in call.after)
            commands.append(f"od -An -v -tx1 {paths} | xargs")
            checks = [f"// CHECK: {' '.join(call.expected)}"]
        else:
            # Rows are printed in brackets.
            commands[-1] += " | tr '[]' '  '" * any(x.ndim > 2 for x in recipe.wanted.values)
            gap = "{{ *}}" * ("| tr " in commands[-1])
            checks = [f"// CHECK: ={gap}{row}{{{{ *$}}}}" for row in call.expected]
        commands[-1] += " | FileCheck %s"
    if not recipe.runs:
        as_text = commands[0].rpartition(" -o ")[0]
        commands.append(f"{as_text} --compile-to=vm | FileCheck %s")
        checks = ["// CHECK: vm.export @main"]
    runs = [f"// RUN: {line}" for command in commands for line in _wrapped(command, "  ")]
    name, text = accounts.file_name(subject), "\n".join([*runs, "", *checks, recipe.text])
    listing = Listing(f"{name.replace('-', '_')}.mlir", "mlir", text)
    return Test("tests/e2e/regression", listing, remark=accounts.ONLY_COMPILES * (not recipe.runs))


def _heading(
    recipe: Recipe, kind: str, shown: Shown, blame: Blame, subject: str
) -> tuple[str, str]:
    """The title, and the first sentence."""
    stage, variant = blame.name.partition(":")[2], recipe.config.variant
    in_pass, everywhere = stage[:1].isupper(), stage == "frontend"
    tag = _TAGS[variant] + _TAGS[recipe.config.other_variant] * everywhere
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
    subject = accounts.mlir_construct(recipe.text)
    title, opening = _heading(recipe, script.kind, shown, blame, subject)
    function = recipe.config.function(recipe.parts[0].program)
    pairs = enumerate(zip(function.arguments, recipe.given.values, strict=True))
    arguments = [f"%arg{at} = [{', '.join(elements(*pair))}]" for at, pair in pairs]
    is_packed = any(port.slot < 8 for port in (*function.arguments, *function.results))
    log = "" if shown.values_differ else accounts.complaint_in(_CALLER.sub("", shown.log))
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
        builds=[(build + f" ({'; '.join(details)})" * bool(details), accounts.what_it_did(shown))],
        test=accounts.first_failing(script, [_test(recipe, subject)], build),
        script="It takes IREE's tools from PATH, unless `IREE_BIN` names their folder.",
    )
