"""A regression test for lit, in the form of LLVM's own."""

import re
from collections.abc import Iterator
from pathlib import Path

from difftest.engine.backend import Blame
from difftest.errors import UserError
from difftest.kit import account as accounts
from difftest.kit.account import Listing, Test
from difftest.kit.pass_lists import UserTool
from difftest.kit.reproducer import RIGHT, Reproducer
from difftest_backends.llvm.experiments import byte_array
from difftest_backends.llvm.export.function import Buffer, bits_of, constant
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
    type_, whole = function.returns, f"i{bits_of(function.returns)}"
    wanted = (
        constant(function.result[0], whole).replace("i1 0", "i1 false").replace("i1 1", "i1 true")
    )
    cast = [f"  %bits = bitcast {type_} %result to {whole}"] * (type_ != whole)
    lines = [
        f"; RUN: {command} | opt -passes=inline,instsimplify -S | FileCheck %s\n",
        function.text(name),
        *data,
        f"define {whole} @caller() {{",
        "; CHECK-LABEL: @caller(",
        f"; CHECK: ret {wanted}{{{{$}}}}",
        f"  %result = call {type_} @{name}({arguments})",
        *cast,
        f"  ret {whole} {'%bits' if cast else '%result'}",
        "}\n",
    ]
    return "\n".join(lines)


def _body(output: str, recipe: Recipe) -> list[str]:
    lines = code_in(output, recipe)
    return lines if recipe.generates else [line.strip() for line in lines[1:-1] if line.strip()]


def test(
    recipe: Recipe,
    script: Reproducer,
    area_: str,
    subject: str,
    wrong_output: str,
    faulty: Build,
    right: Path | None = None,
) -> Test | None:
    """`wrong_output` is what the recipe gives on `faulty`, or is empty if it stops.

    `right` is the folder of a build without the fault.
    """
    stem = accounts.file_name(subject)
    name = stem.replace("-", "_")
    folder = f"llvm/test/{'CodeGen' if recipe.generates else 'Transforms'}/{area_}"
    folder += f"/{_target(recipe)}" * (recipe.targeted and not recipe.generates)
    shown = recipe._replace(flags=tuple(x for x in recipe.flags if x != "-filetype=obj"))
    command, source = shown.command("%s"), recipe.function.text(name)

    def candidates() -> Iterator[tuple[str, str]]:
        label = f"{name}{{{{[:(]}}}}" if recipe.setup.target.name == "nvptx" else f"{name}:"
        check = f"; CHECK-LABEL: {label if recipe.generates else f'@{name}('}"
        start = f"; RUN: {command} | FileCheck %s\n\n{check}"
        if right:
            variables = faulty._replace(place=str(right)).variables
            if (seen := script.run(**variables)).status != RIGHT:
                raise UserError(f"--right {right}: run.sh exits {seen.status} there, and not 0")
            # Constants stand before the function's label.
            code = [x for x in _body(seen.output, recipe) if not _DATA.match(f" {x}")]
            exact = "\n".join([start, *accounts.line_checks("; CHECK", code), source])
            if code and script.run_test(exact, **variables) is not False:
                yield exact, "It checks the code of a build that is right."
        if not wrong_output:
            yield f"{start}\n{source}", accounts.ONLY_COMPILES
            yield f"; RUN: {recipe.command('%s')} > /dev/null\n\n{source}", accounts.ONLY_COMPILES
            return
        unchanged = _evaluating(recipe, name, "opt -passes=verify -S < %s")
        if unchanged and script.run_test(unchanged, **faulty.variables) is not False:
            remark = "It folds a call of the pass's output, and passes if the pass is left out."
            yield _evaluating(recipe, name, command) or "", remark
        checks = accounts.pinned_test(";", command, _body(wrong_output, recipe))
        updater = f"`update_{'llc_' * recipe.generates}test_checks.py`"
        yield "\n".join([*checks, "", source]), accounts.PINNED.format(updater)

    tests = (
        Test(folder, Listing(f"{stem}.ll", "llvm", text), remark=remark)
        for text, remark in candidates()
    )
    return accounts.first_failing(script, tests, str(faulty), **faulty.variables)
