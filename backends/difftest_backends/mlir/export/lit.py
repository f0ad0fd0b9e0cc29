"""A regression test for lit, in the form of MLIR's own."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from difftest.kit import account as accounts
from difftest.kit.account import Listing, Test
from difftest.kit.reproducer import RIGHT
from difftest.kit.toolchains import find_program
from difftest_backends.mlir.export.findings import Findings
from difftest_backends.mlir.export.main_function import printed_rows
from difftest_backends.mlir.export.recipe import unwrapped
from difftest_backends.mlir.pipeline import files_of

_FOLDERS = {"scf": "SCF", "memref": "MemRef", "llvm": "LLVM", "spirv": "SPIRV"}
_RUNNER = "mlir-runner --entry-point-result=void --shared-libs=%mlir_c_runner_utils"
_PRELOAD = re.compile(r" --transform-preload-library=\S+")
_FROM_NEWER = "It checks the code from IREE's build of MLIR, which gives the expected values."
_ERASE_SCRIPT = " --test-transform-dialect-erase-schedule"


def _folder(dialect: str) -> str:
    return _FOLDERS.get(dialect, dialect.capitalize())


def _checking(command: str, text: str, *checks: str) -> list[str]:
    return [f"// RUN: {command} | FileCheck %s", "", "// CHECK-LABEL: func @f(", *checks, text]


def _running(command: str, text: str, found: Findings) -> list[str]:
    rows = printed_rows(found.recipe.boundary, [found.wanted])
    return [
        f"// RUN: {command} \\",
        "// RUN:   | mlir-opt --test-lower-to-llvm \\",
        f"// RUN:   | {_RUNNER} \\",
        "// RUN:   | FileCheck %s --match-full-lines\n",
        text,
        *(f"// CHECK{'-NEXT' * bool(at)}: {row}" for at, row in enumerate(rows)),
        found.script.files["main.mlir"],
    ]


def _body(output: str) -> list[str]:
    return [line.strip() for line in unwrapped(output).strip().splitlines()[1:-1]]


def _right_code(found: Findings) -> list[str]:
    """What IREE's newer build of MLIR makes of the input, if that gives the expected values."""
    if not (newer := find_program(["iree-opt"])):
        return []
    commands = found.script.commands.replace("mlir-opt ", f"{shlex.quote(str(newer))} ")
    shown = replace(found.script, commands=commands).run()
    return _body(shown.output) if shown.status == RIGHT else []


def tests(found: Findings) -> Iterator[Test]:
    """The most exact first. One that rules out a wrong value must pass without the pass."""
    stem, dialect = accounts.file_name(found.construct), _folder(found.dialect or "func")
    usual = f"Dialect/{dialect}"
    if converts := re.match(r"--convert-(\w+)-to-(\w+)", found.passes):
        usual = f"Conversion/{'To'.join(map(_folder, converts.groups()))}"
    command, without, text = found.recipe.command("%s"), "mlir-opt %s", found.recipe.text
    if libraries := dict(files_of(found.recipe.passes)):
        # A test is one file, so the transform script joins the function.
        command, without = _PRELOAD.sub("", command) + _ERASE_SCRIPT, without + _ERASE_SCRIPT
        text = "\n".join([text, *libraries.values()])

    def test(lines: Sequence[str], remark: str = "", folder: str = usual) -> Test:
        named = re.sub(r"(@|prefix=)f\b", rf"\g<1>{stem.replace('-', '_')}", "\n".join(lines))
        return Test(f"mlir/test/{folder}", Listing(f"{stem}.mlir", "mlir", named), remark=remark)

    def passes(lines: Sequence[str]) -> bool | None:
        return found.script.run_test("\n".join(lines))

    if not found.runs:
        gone = [f"// CHECK-NOT: {found.left}"] * bool(found.left)
        yield test(_checking(command, text, *gone), accounts.ONLY_COMPILES * (not gone))
        yield test(_checking(f"{command} | mlir-opt", text), accounts.ONLY_COMPILES)
        return
    if passes([f"// RUN: {command} > %t", text]) is False:
        return
    op = re.sub(r"%\w+", "%{{.*}}", found.poisonous.partition("= ")[2])
    if op and passes(_checking(without, text, f"// CHECK-NOT: {op}")) is not False:
        yield test(_checking(command, text, f"// CHECK-NOT: {op}"))
    if found.kind == "trap" or (found.kind != "poison" and passes(_running(without, text, found))):
        remark = "It runs the output, and checks the values."
        yield test(_running(command, text, found), remark, f"Integration/Dialect/{dialect}/CPU")
    if found.recipe.passes:
        if right := _right_code(found):
            checks = accounts.line_checks("// CHECK", right)
            yield test(_checking(command, text, *checks), _FROM_NEWER)
        pinned = accounts.pinned_test("//", command, _body(found.shown.output))
        yield test([*pinned, "", text], accounts.PINNED.format("`generate-test-checks.py`"))
