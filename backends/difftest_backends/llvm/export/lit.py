"""A regression test for lit, in the form of LLVM's own."""

import re
from collections.abc import Iterator

from difftest.engine.backend import Blame
from difftest.kit import lit
from difftest.kit.lit import Test
from difftest.kit.pass_lists import UserTool
from difftest.kit.reproducer import Reproducer, Shown
from difftest_backends.llvm.experiments import byte_array
from difftest_backends.llvm.export.function import Buffer, constant
from difftest_backends.llvm.export.recipe import Build, Recipe

_TARGETS = {
    **dict.fromkeys(("x86-64", "i686"), "X86"),
    "aarch64": "AArch64",
    "riscv64": "RISCV",
    "loongarch64": "LoongArch",
    "ppc64le": "PowerPC",
    "s390x": "SystemZ",
    "wasm32": "WebAssembly",
}
_PASSES = {
    "instcombine": "InstCombine",
    "instsimplify": "InstSimplify",
    "simplifycfg": "SimplifyCFG",
    "correlated-propagation": "CorrelatedValuePropagation",
    "aggressive-instcombine": "AggressiveInstCombine",
    "memcpyopt": "MemCpyOpt",
}
_ACRONYMS = {"adce", "bdce", "cse", "dse", "gvn", "ipsccp", "licm", "sccp", "slp", "sroa"}
_DIRECTIVE = re.compile(r"\s*(\.|;|#|//|$)")
_DATA = re.compile(r"\s+\.(byte|short|long|quad|zero|half|word|[hx]word)\b")
_MOST_DATA_LINES = 16
_MOST_UNPROVEN_LINES = 20
"""Of a release build's code. The more a test copies, the likelier a fix is to change one."""
_PRINTS_SPLATS = 20


def _target(recipe: Recipe) -> str:
    return _TARGETS.get(recipe.setup.target.name, recipe.setup.target.name.upper())


def area(recipe: Recipe, blame: Blame) -> str:
    """The target or the pass, as the tracker and the folders of tests name it."""
    if recipe.generates:
        return _target(recipe)
    name = blame.name.partition(":")[2] or "opt"
    if any(isinstance(step, UserTool) for step in recipe.steps) or name == "opt":
        return name
    words = (x.upper() if x in _ACRONYMS else x[:1].upper() + x[1:] for x in name.split("-"))
    return _PASSES.get(name, "".join(words))


def code_in(output: str, recipe: Recipe) -> list[str]:
    """The lines of `@f` in what the recipe's command printed, after its constants if few."""
    if not recipe.generates:
        found = re.search(r"^define .*@f\((?s:.*?)^\}", output, re.MULTILINE)
        return found[0].splitlines() if found else []
    start, _, body = output.expandtabs(1).partition("\nf:")
    lines = body.partition("func_end")[0].splitlines()[1:]
    places = [at for at, line in enumerate(lines) if not _DIRECTIVE.match(line)] or [0]
    data = [line.partition("#")[0] for line in start.splitlines() if _DATA.match(line)]
    kept = [*data * (len(data) <= _MOST_DATA_LINES), *lines[places[0] : places[-1] + 1]]
    return [re.sub(" +", " ", line).strip() for line in kept if line.strip()]


def instructions_in(output: str, recipe: Recipe) -> list[str]:
    """Without the constants, which stand before the function's label."""
    return [line for line in code_in(output, recipe) if not _DATA.match(f" {line}")]


def _printed(number: int, type_: str, major: int) -> str:
    """A constant, as that version of `opt` prints it."""
    text = constant(number, type_).replace("i1 0", "i1 false").replace("i1 1", "i1 true")
    lanes = text.removeprefix(type_).strip(" <>").split(", ")
    if not type_.startswith("<") or (number and (len(set(lanes)) > 1 or major < _PRINTS_SPLATS)):
        return text
    return f"{type_} splat ({lanes[0]})" if number else f"{type_} zeroinitializer"


def _evaluating(recipe: Recipe, name: str, command: str) -> str | None:
    """It folds a call of the pass's output, so it takes any right code."""
    function = recipe.function
    if not function.result:
        return None
    data, given = [], []
    for type_, parameter, _, value in function.parameters:
        if isinstance(value, Buffer):
            data.append(f"@{parameter[1:]} = constant {byte_array(value.before)}, align 16\n")
        given.append(constant(value, type_) if isinstance(value, int) else f"ptr @{parameter[1:]}")
    arguments = ", ".join(given)
    type_ = function.returns
    wanted = _printed(function.result[0], type_, recipe.setup.toolchain.major)
    lines = [
        f"; RUN: {command} | opt -passes=inline,instsimplify -S | FileCheck %s\n",
        function.text(name),
        *data,
        f"define {type_} @caller() {{",
        "; CHECK-LABEL: @caller(",
        f"; CHECK: ret {wanted}{{{{$}}}}",
        f"  %result = call {type_} @{name}({arguments})",
        f"  ret {type_} %result",
        "}\n",
    ]
    return "\n".join(lines)


class Writer:
    def __init__(
        self, recipe: Recipe, script: Reproducer, area_: str, subject: str, faulty: Build
    ) -> None:
        self.recipe, self.script, self.faulty = recipe, script, faulty
        self.stem = lit.file_name(subject)
        self.name = name = self.stem.replace("-", "_")
        self.folder = f"{'CodeGen' if recipe.generates else 'Transforms'}/{area_}"
        self.folder += f"/{_target(recipe)}" * (recipe.targeted and not recipe.generates)
        shown = recipe._replace(flags=tuple(x for x in recipe.flags if x != "-filetype=obj"))
        self.command, self.source = shown.command("%s"), recipe.function.text(name)
        label = f"{name}{{{{[:(]}}}}" if recipe.setup.target.name == "nvptx" else f"{name}:"
        self.label = label if recipe.generates else f"@{name}("
        self.updater = f"update_{'llc_' * recipe.generates}test_checks.py"

    def _test(self, text: str, remark: str, weak: bool = False, folder: str = "") -> Test:
        return Test(f"llvm/test/{folder or self.folder}/{self.stem}.ll", text, remark, weak)

    def _passes(self, text: str, build: Build) -> bool:
        return self.script.run_test(text, **build.variables) is not False

    def _checking(self, *checks: str) -> str:
        """They stand inside the function, where LLVM's scripts put them."""
        head, brace, body = self.source.partition(" {\n")
        lines = "".join(f"{check}\n" for check in checks)
        return f"; RUN: {self.command} | FileCheck %s\n\n{head}{brace}{lines}{body}"

    def _copying(self, output: str, build: Build, remark: str, weak: bool) -> Iterator[Test]:
        if not (code := instructions_in(output, self.recipe)):
            return
        if self.recipe.generates:
            checks = [f"; CHECK-LABEL: {self.label}", *lit.line_checks("; CHECK", code)]
        else:
            code[0] = f"@{self.name}({code[0].partition('@f(')[2]}"
            checks = list(lit.function_checks("; CHECK", code))
        if self._passes(text := self._checking(*checks), build):
            yield self._test(text, remark, weak)

    def _running(self, bytes_: str) -> str:
        caller = re.sub(r"declare .* @f\(.*\n", "", self.script.files["driver.ll"])
        flags = "-relocation-model=pic -filetype=obj"
        to_object = f"{self.command} | llc {flags}"
        if self.recipe.generates:
            to_object = self.command.replace(" < %s", f" {flags} < %s")
        lines = [
            "; REQUIRES: native && target={{x86_64.*linux.*}}",
            f"; RUN: {to_object} > %t.o",
            "; RUN: llvm-jitlink %t.o | od -An -v -tx1 | xargs | FileCheck %s",
            f"\n; CHECK: {{{{^}}}}{bytes_}{{{{$}}}}\n",
            self.source,
            caller.replace("@f(", f"@{self.name}("),
        ]
        return "\n".join(lines)

    def _of_values(self, shown: Shown) -> Iterator[Test]:
        recipe, name = self.recipe, self.name
        unchanged = _evaluating(recipe, name, "opt -passes=verify -S < %s")
        if unchanged and self._passes(unchanged, self.faulty):
            remark = "It folds a call of the pass's output, so any right code passes."
            yield self._test(_evaluating(recipe, name, self.command) or "", remark)
        expected, observed = ("".join(shown.said(x)) for x in ("expected: ", "observed: "))
        is_native = not recipe.emulator and not (recipe.generates and recipe.steps)
        if is_native and self._passes(self._running(observed), self.faulty):
            remark = (
                "It runs the code and checks the bytes, so any right code passes. Use it to try a "
                "fix, on a host that has the instructions. The test to commit is `fault.ll` in "
                f"`{self.folder}`, with the checks that `{self.updater}` then writes."
            )
            # For a pass, the IR that a right build gives is the usual test, and is steady.
            weak = not recipe.generates
            yield self._test(self._running(expected), remark, weak, "ExecutionEngine")
        code = code_in(shown.output, recipe)
        wrong = code if recipe.generates else [line.strip() for line in code[1:-1] if line.strip()]
        lines = [*lit.pinned_test(";", self.command, self.label, wrong), "", self.source]
        remark = lit.no_right_code(self.updater, "rules out this wrong code")
        yield self._test("\n".join(lines), remark, weak=True)

    def _of_compiling(self, unchecked: tuple[Build, Shown] | None) -> Iterator[Test]:
        label = f"; CHECK-LABEL: {self.label}"
        if lacks := self.recipe.unavailable:
            text = self._checking(label, f"; CHECK-NOT: {lacks}")
            yield self._test(text, "It checks that the instruction is not used.")
        if (
            unchecked
            and len(instructions_in(unchecked[1].output, self.recipe)) <= _MOST_UNPROVEN_LINES
        ):
            build, shown = unchecked
            remark = (
                f"It checks the code from {build}, which gets through without the assertion. "
                f"If the fix changes that code, `{self.updater}` renews the checks."
            )
            yield from self._copying(shown.output, build, remark, weak=True)
        remark = lit.no_right_code(self.updater, "checks only that the function compiles")
        yield self._test(self._checking(label), remark, weak=True)
        quiet = f"; RUN: {self.recipe.command('%s')} > /dev/null\n\n{self.source}"
        yield self._test(quiet, remark, weak=True)

    def _first(self, tests: Iterator[Test]) -> Test | None:
        return lit.first_failing(self.script, tests, str(self.faulty), **self.faulty.variables)

    def exact(self, output: str, right: Build) -> Test | None:
        """`output` is what the recipe gives on the build that is `right`."""
        remark = (
            f"It checks the code from {right}, which is right. On another branch a fix may give "
            f"other code, and `{self.updater}` then renews the checks."
        )
        return self._first(self._copying(output, right, remark, weak=False))

    def without_right_build(
        self, shown: Shown, unchecked: tuple[Build, Shown] | None
    ) -> Test | None:
        """`shown` is the faulty run, and `unchecked` a release build's, which gets through."""
        return self._first(
            self._of_values(shown) if shown.values_differ else self._of_compiling(unchecked)
        )
