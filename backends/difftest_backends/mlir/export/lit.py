"""A regression test for lit, in the form of MLIR's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from difftest.kit import lit
from difftest.kit.lit import Test
from difftest_backends.mlir.export.findings import Findings
from difftest_backends.mlir.export.main_function import printed_rows
from difftest_backends.mlir.export.recipe import as_flags, unwrapped, usual_lowering, without_index
from difftest_backends.mlir.export.transforms import plain_script
from difftest_backends.mlir.packed import Packed
from difftest_backends.mlir.pipeline import BUFFERIZE, files_of

_FOLDERS = {"scf": "SCF", "memref": "MemRef", "llvm": "LLVM", "spirv": "SPIRV", "cf": "ControlFlow"}
_RUNNER = "mlir-runner --entry-point-result=void --shared-libs=%mlir_c_runner_utils"
_PRELOAD = re.compile(r" --transform-preload-library=\S+")
_CONVERSION = re.compile(r"--(?:convert-)?(\w+)-to-(\w+)$")
_FUNCTION = re.compile(r"^\w+\.func @f\((?s:.*?)^\}", re.MULTILINE)
_ALIAS = re.compile(r"^(#(?:map|set)\d*) = (.*)", re.MULTILINE)
_OP = re.compile(r'^ +(?:%.*? = )?"?(?!builtin|func|llvm.mlir)(\w+\.[\w.]+)', re.MULTILINE)
_ERASE_SCRIPT = "--test-transform-dialect-erase-schedule"
_WITHOUT = "mlir-opt %s"
_ACCESS = re.compile(r"load|store|read|write|gather|extract|insert")
_INLINE_MAPS = "--mlir-print-local-scope"
_LABEL = "func @f("
_MAY_REFUSE = " If the fix is that the transform refuses this input, expect its error instead."
_UPDATER = "generate-test-checks.py"


def _folder(dialect: str) -> str:
    return _FOLDERS.get(dialect, dialect.capitalize())


def _function(output: str) -> list[str]:
    """With its maps written out, since a fix may change only a map."""
    function = "".join(_FUNCTION.findall(unwrapped(output)))
    for alias, meaning in _ALIAS.findall(output):
        function = re.sub(rf"{alias}\b", meaning, function)
    return [line.strip() for line in function.splitlines()]


def _any_values(line: str) -> str:
    """A check for the op in this line, whatever its values are called."""
    return re.sub(r"%\w+", "%{{.*}}", re.sub(r"^ *(%.*? = )?", "", line.rstrip()))


class _Writer:
    def __init__(self, found: Findings) -> None:
        self.found, self.dialect = found, _folder(found.dialect or "func")
        self.command, self.text = found.recipe.command("%s"), found.recipe.text
        if libraries := dict(files_of(found.recipe.passes)):
            # A test is one file, so the transform script joins the function.
            self.command = _PRELOAD.sub("", self.command)
            self.text = "\n".join([self.text, *libraries.values()])
        self.has_script = bool(libraries)
        self.converts = _CONVERSION.match(found.passes)
        # No pass lowers a pack, so a test that runs one brings the script for that.
        scripts = (plain_script(each, self.text) for each in found.lowering if not libraries)
        self.for_packs = [text for _, text in files_of(filter(None, scripts))][:1]

    def test(self, lines: Sequence[str], remark: str, weak: bool = False) -> Test:
        stem, text = lit.file_name(self.found.construct), "\n".join(lines)
        folder = f"Dialect/{self.dialect}"
        if _RUNNER in text:
            folder = f"Integration/{folder}/CPU"
        elif self.converts:
            folder = f"Conversion/{'To'.join(map(_folder, self.converts.groups()))}"
        named = re.sub(r"(@|prefix=)f\b", rf"\g<1>{stem.replace('-', '_')}", text)
        return Test(f"mlir/test/{folder}/{stem}.mlir", named, remark, weak)

    def passes(self, lines: Sequence[str]) -> bool | None:
        return self.found.script.run_test("\n".join(lines))

    def checking(self, command: str, checks: Sequence[str]) -> list[str]:
        # The verifier lets through some IR that the parser refuses.
        reread = " | mlir-opt" * (self.found.kind == "invalid" and bool(self.found.shown.output))
        return [f"// RUN: {command}{reread} | FileCheck %s", "", *checks, self.text]

    def labelled(self, command: str, *checks: str) -> list[str]:
        return self.checking(command, [f"// CHECK-LABEL: {_LABEL}", *checks])

    def printing_maps(self, output: str) -> str:
        return self.command + f" {_INLINE_MAPS}" * bool(_ALIAS.search(output))

    def lowered(self, command: str) -> list[str]:
        recipe = self.found.recipe
        done = recipe.passes if command == self.command else ()
        passes = [*recipe.checks, *usual_lowering(self.text + self.found.main, done)]
        flags = [*["--transform-interpreter", _ERASE_SCRIPT] * bool(self.for_packs)]
        flags += [_ERASE_SCRIPT] * self.has_script + (as_flags(passes) or [])
        lowering = " ".join(flags)
        return (
            [f"{command} {lowering}"] if command == _WITHOUT else [command, f"mlir-opt {lowering}"]
        )

    def running(self, command: str, checked: bool = True) -> list[str]:
        rows = printed_rows(self.found.recipe.boundary, [self.found.wanted])
        checks = [f"// CHECK{'-NEXT' * bool(at)}: {row}" for at, row in enumerate(rows)]
        if not all(port.type.is_static for port in self.found.recipe.boundary.result_ports()):
            checks.append("// CHECK-NOT: {{.}}")
        steps = [*self.lowered(command), _RUNNER]
        start, parts = [], [self.text, *self.for_packs, *checks, self.found.main]
        if isinstance(self.found.recipe.boundary, Packed):
            # Only the pass's output has the signature that the caller needs.
            start = ["// RUN: split-file %s %t"]
            steps[:1] = (
                command.replace("%s", "%t/input.mlir --no-implicit-module"),
                "cat - %t/main.mlir",
            )
            parts = ["//--- input.mlir", self.text, "//--- main.mlir", *parts[1:]]
        steps += ["FileCheck %s --match-full-lines"] * checked
        return [*start, "// RUN: " + " \\\n// RUN:   | ".join(steps), "", *parts]

    def value_tests(self) -> Iterator[Test]:
        """Each passes without the pass or, if it cannot be left out, gets as far as the fault."""
        found = self.found
        if not found.main or (found.kind in ("poison", "undefined") and not found.recipe.checks):
            return
        command, passes = self.command, found.recipe.passes
        if found.kind == "trap":
            lowered = " | ".join(self.lowered(self.command))
            is_sound = [f"// RUN: {lowered} | not grep linalg", self.text, found.main]
        elif isinstance(found.recipe.boundary, Packed) or found.passes.endswith("-named-ops"):
            is_sound = self.running(self.command, checked=False)
        elif [each.name for each in passes] == [BUFFERIZE]:
            # The usual lowering has the pass, and the caller's constants make it copy.
            command = _WITHOUT
            is_sound = self.running(command, checked=False)
        else:
            is_sound = self.running(_WITHOUT)
        remark = "It runs the output and checks the values"
        if self.passes(is_sound):
            remark += ", so any right code passes."
        elif not found.runs and self.is_needed():
            remark += (
                ". We could not try it without the pass, since running it needs the faulty code."
            )
        else:
            return
        yield self.test(self.running(command), remark + _MAY_REFUSE * found.may_refuse)

    def is_needed(self) -> bool:
        """Whether the function cannot be run without the faulty code."""
        found = self.found
        scripts = {each.name for each in found.lowering if each.files}
        is_script = any(each.name in scripts for each in found.recipe.passes)
        return is_script or found.by_folder or isinstance(found.recipe.boundary, Packed)

    def conversion_tests(self) -> Iterator[Test]:
        found, control = self.found, self.found.control
        if found.left:
            checks = f"// CHECK-NOT: {found.left}", "// CHECK: return"
            yield self.test(self.labelled(self.command, *checks), "It checks that the op is gone.")
        elif self.converts and control:
            lines = list(filter(_OP.match, unwrapped(found.script.run(control).output).split("\n")))
            # The conversion turns `index` into `i64`, so the types too are those of the control.
            is_same = without_index(found.recipe.text) in control.files.values()
            ops = (_any_values(x) if is_same else _OP.findall(x)[0] for x in lines)
            checks_ = (f"// CHECK: {op}" for op in ops)
            remark = "It checks for the ops that the pass gives in the contrasting case above."
            yield self.test(self.labelled(self.command, *checks_), remark)


def exact(found: Findings, output: str, build: str) -> list[Test]:
    """From the output of a build that is right."""
    if not (function := _function(output)):
        return []
    writer, checks = _Writer(found), list(lit.function_checks("// CHECK", function))
    remark = f"It checks the code from {build}, which is right."
    return [writer.test(writer.checking(writer.printing_maps(output), checks), remark)]


def tests(found: Findings) -> Iterator[Test]:
    """Those that need no right build, the strongest first."""
    writer = _Writer(found)
    command = writer.command
    if not found.runs:
        yield from writer.conversion_tests()
    elif writer.passes([f"// RUN: {command} > %t", writer.text]) is False:
        return
    given, made = (_OP.findall(x) for x in (found.recipe.text, unwrapped(found.shown.output)))
    lost = [op for op in given if op not in made]
    if found.runs and found.by_folder and len(lost) == 1 and set(made) <= {"arith.constant"}:
        remark = "It checks that the op is not folded away."
        yield writer.test(writer.labelled(command, f"// CHECK: {lost[0]}"), remark, weak=True)
    yield from _Writer(replace(found, recipe=found.uncut)).value_tests()
    if not found.runs:
        remark = lit.no_right_code(
            _UPDATER, "checks that the pass succeeds and that its output is valid"
        )
        yield writer.test(writer.labelled(command, "// CHECK: return"), remark, weak=True)
        return
    # Right code has the same access or division, with another bound, guard or buffer.
    may_stay = found.verdict.breach or _ACCESS.search(found.verdict.undefined_op or "")
    op = "" if may_stay else _any_values(found.poisonous)
    checks = f"// CHECK-NOT: {op}", "// CHECK: return"
    if op and writer.passes(writer.labelled(_WITHOUT, *checks)) is not False:
        remark = "It rules out the op that gives poison, since running it may hide that."
        yield writer.test(writer.labelled(command, *checks), remark)
    if found.recipe.passes:
        output = found.shown.output
        pinned = lit.pinned_test(
            "//", writer.printing_maps(output), _LABEL, _function(output)[1:-1]
        )
        remark = lit.no_right_code(_UPDATER, "rules out this wrong code")
        yield writer.test([*pinned, "", writer.text], remark, weak=True)
