"""Says what a reproducer of MLIR shows, in MLIR's terms, and writes its test for lit."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from difftest.engine.backend import Evidence
from difftest.ir.case import Group, as_signed
from difftest.ir.printer import format_constant
from difftest.ir.program import Program
from difftest.ir.types import Type
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result, Test
from difftest.kit.diagnostics import parse_log
from difftest.kit.experiments import failing_sets
from difftest.kit.reproducer import FAULTY, Control, Reproducer, Shown
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.export.main_function import printed_rows
from difftest_backends.mlir.export.recipe import SOURCE, Recipe, unwrapped
from difftest_backends.mlir.packed import Packed, is_packed
from difftest_backends.mlir.pipeline import files_of

_FOLDERS = {"scf": "SCF", "memref": "MemRef", "llvm": "LLVM", "spirv": "SPIRV"}
_RUNNER = "mlir-runner --entry-point-result=void --shared-libs=%mlir_c_runner_utils"
_IN_ONE_FILE = "--transform-interpreter --test-transform-dialect-erase-schedule"
_MAIN = "Append this `main.mlir` to the output, lower both to LLVM and run `mlir-runner`"
_PACKED = (
    "The memrefs are shown element by element. The pass turns each into a memref of `i8` "
    "that holds its elements packed, the first in the low bits, and `main.mlir` passes those."
)


def _construct(recipe: Recipe) -> str:
    lines = [line for line in recipe.text.splitlines() if re.search(r"\.(load|store) ", line)]
    if not isinstance(recipe.boundary, Packed) or not lines:
        return accounts.mlir_construct(recipe.text)
    access = accounts.mlir_construct("\n".join(re.sub(r": memref<\w+>,", ":", x) for x in lines))
    return f"{access} at offset {recipe.boundary.offset}"


def _passes(recipe: Recipe) -> str:
    patterns = re.findall(
        r"apply_patterns\.([\w.]+)", "".join(dict(files_of(recipe.passes)).values())
    )
    names = [each.name if each.tool else f"--{each.name}" for each in recipe.passes]
    return " ".join(patterns or names) if 0 < len(names) < 4 else ""


def _elements(numbers: Sequence[int], type_: Type) -> list[str]:
    """Those of a narrow type, from the bytes that hold them."""
    slots = (n >> at & 2**type_.bits - 1 for n in numbers for at in range(0, 8, type_.bits))
    return [str(as_signed(n, type_.bits) if type_.bits > 1 else n) for n in slots]


def _arguments(recipe: Recipe, given: Group) -> Iterator[str]:
    boundary, program = recipe.boundary, recipe.boundary.program
    names = re.findall(r"(%\w+): ", recipe.text.partition(") ->")[0])
    narrow = [each.type for each in (*program.arguments, *program.results) if is_packed(each.type)]
    held = boundary.encode_arguments(given.values, 1)
    for name, port, bits in zip(names, boundary.argument_ports(), held, strict=False):
        numbers = bits.ravel().tolist()
        if port.in_memory:
            yield f"{name} = [{', '.join(_elements(numbers, narrow.pop(0)))}]"
        else:
            yield f"{name} = {format_constant(numbers, port.type.with_shape(bits.shape[1:]))}"


def _results(recipe: Recipe, wanted: Group, shown: Shown) -> Iterator[Result]:
    boundary, program = recipe.boundary, recipe.boundary.program
    rows = ["".join(shown.said(label)).split() for label in ("expected: ", "observed: ")]
    sizes = [bits.size for bits in boundary.encode(program.results, wanted.values)]
    if any(len(row) != sum(sizes) for row in rows):
        yield Result("the results' elements", *rows)
        return
    narrow = [each.type for each in program.results if is_packed(each.type)]
    ends = np.cumsum(sizes).tolist()
    for number, (port, size, end) in enumerate(
        zip(boundary.result_ports(), sizes, ends, strict=True)
    ):
        name, parts = f"result {number}", [row[end - size : end] for row in rows]
        if port.in_memory:
            type_ = narrow.pop(0)
            yield Result(f"{name}, the memref", *(_elements([*map(int, x)], type_) for x in parts))
        else:
            yield Result(f"{name}, {port}", *parts)


def _poisonous(output: str, op: str | None) -> str:
    """The one line that can be the op which gives poison, if there is no doubt."""
    lines = [line.strip() for line in output.splitlines() if op and f"= {op} " in line]
    return lines[0] if len(lines) == 1 and "select" not in output else ""


def _tests(
    recipe: Recipe,
    script: Reproducer,
    shown: Shown,
    subject: str,
    poison: str,
    left: str,
    rows: Sequence[str],
) -> Iterator[Test]:
    """The most exact first. `rows` are those that `main` should print."""
    stem = accounts.file_name(subject)
    dialect = (re.findall(r"(\w+)\.\w", subject) or ["func"])[0]
    folder = f"mlir/test/Dialect/{_FOLDERS.get(dialect, dialect.capitalize())}"
    if converts := re.match(r"--convert-(\w+)-to-(\w+)", _passes(recipe)):
        source, target = (_FOLDERS.get(name, name.capitalize()) for name in converts.groups())
        folder = f"mlir/test/Conversion/{source}To{target}"
    command, text = recipe.command("%s"), recipe.text
    if libraries := dict(files_of(recipe.passes)):
        command, text = f"mlir-opt %s {_IN_ONE_FILE}", "\n".join([text, *libraries.values()])
    name, label = f"@{stem.replace('-', '_')}", "// CHECK-LABEL: func"

    def test(lines: Sequence[str], remark: str = "", place: str = folder) -> Test:
        content = re.sub(r"@f\b", name, "\n".join(lines)).replace(
            "prefix=f ", f"prefix={name[1:]} "
        )
        return Test(place, Listing(f"{stem}.mlir", "mlir", content), remark=remark)

    start = [f"// RUN: {command} | FileCheck %s", "", f"{label} @f("]
    if left:
        yield test([*start, f"// CHECK-NOT: {left}", text])
    elif "main.mlir" not in script.files:
        yield test([*start, text])
        yield test([f"// RUN: {command} | mlir-opt | FileCheck %s", *start[1:], text])
    elif script.run_test(f"// RUN: {command} > %t\n{text}") is not False:
        if poison:
            pattern = re.sub(r"%\w+", "%{{.*}}", poison.partition("= ")[2])
            yield test([*start, f"// CHECK-NOT: {pattern}", text])
        checks = [f"// CHECK{'-NEXT' * bool(at)}: {row}" for at, row in enumerate(rows)]
        lines = [
            "// RUN:   | mlir-opt --test-lower-to-llvm \\",
            f"// RUN:   | {_RUNNER} \\",
            "// RUN:   | FileCheck %s --match-full-lines\n",
            text,
            *checks,
            script.files["main.mlir"],
        ]
        without = f"mlir-opt %s{' --test-transform-dialect-erase-schedule' * bool(libraries)}"
        if script.run_test("\n".join([f"// RUN: {without} \\", *lines])):
            remark = "It runs the pass's output, and passes if the pass is left out."
            place = (
                f"mlir/test/Integration/Dialect/{folder.rpartition('/')[2].partition('To')[0]}/CPU"
            )
            yield test([f"// RUN: {command} \\", *lines], remark, place)
        body = [line.strip() for line in unwrapped(shown.output).strip().splitlines()[1:-1]]
        pinned = accounts.pinned_test("//", command, body)
        yield test([*pinned, "", text], accounts.PINNED.format("`generate-test-checks.py`"))


def account(
    culprit: Culprit,
    evidence: Evidence[Program, Group],
    recipe: Recipe,
    script: Reproducer,
    control: Control | None,
    left: str,
) -> Account:
    """`left` is the op that a conversion leaves unconverted, if that is the fault."""
    verdict, shown, build = evidence.verdict, script.run(), recipe.tools.build
    (given, wanted), *_ = failing_sets(evidence)
    runs, junk = "main.mlir" in script.files, "".join(shown.said("poison taken as: "))
    only_poison = runs and (bool(junk) or not shown.values_differ) and shown.status == FAULTY
    poison = _poisonous(shown.output, verdict.undefined_op)
    said, subject, passes = parse_log(shown.log), _construct(recipe), _passes(recipe)
    invalid = verdict.kind == "rejected" and not left and "legalize" not in shown.log
    kind = "poison" if only_poison else "invalid" if invalid else verdict.kind
    place = (said and said.function) or "".join(verdict.stack[:1])
    dialect = "".join(f"[{name}]" for name in re.findall(r"(\w+)\.\w", subject)[:1])
    title = accounts.title(f"[mlir]{dialect}", kind, subject, said, place)

    actor, clues = f"`{passes}`" if passes else "The lowering to LLVM", culprit.blame.clues
    if clues.rewrite:
        actor += f", in its pattern `{clues.rewrite}`,"
    elif clues.folded:
        actor += ", by folding alone,"
    does = {
        "poison": "turns a defined result of this function into poison",
        "mismatch": "changes the result of this function",
        "invalid": "turns this valid function into invalid IR",
        "rejected": "fails to convert this function",
        "crash": "crashes on this function",
        "timeout": "does not finish on this function",
    }
    if runs and kind == "crash":
        title = accounts.title(f"[mlir]{dialect}", "trap", subject, None, "")
        does["crash"] = f"turns this function into code that is {shown.fault.partition(' was ')[2]}"
    output = [Listing("The command gives", "mlir", unwrapped(shown.output))] * bool(shown.output)
    if log := accounts.complaint_in(shown.log, verdict.stack).replace("<stdin>", SOURCE):
        log = log if said else f"{shown.fault}\n{log}"
        words = "`mlir-opt` cannot read that back" if shown.output else "The command fails"
        output += [Listing(words, "", log.replace(SOURCE, "<stdin>") if shown.output else log)]
    expected = "It should give valid IR." if not left else f"It should convert `{left}`."
    if runs:
        which = f"`{poison}` is poison, which" if poison else "it computes poison that"
        expected = "Called as follows, it gives a wrong result."
        if verdict.undefined_op is not None or junk:
            expected = f"On the arguments below, {which} reaches the result."
        if junk:
            expected += (
                " This processor happens to give the expected value."
                f" The observed one has {junk} in place of the poison, as LLVM is free to choose."
            )
    commit = f", {build.commit[:12]}" * bool(build.commit)
    version = (
        f"MLIR {build.version} ({'assertions on' if build.assertions else 'release build'}{commit})"
    )
    tests = _tests(
        recipe, script, shown, subject, poison, left, list(printed_rows(recipe.boundary, [wanted]))
    )
    libraries = [Listing(name, "mlir", text) for name, text in files_of(recipe.passes)]
    return Account(
        f"{title}{f' with `{passes}`' * bool(passes)}",
        f"{actor} {does.get(kind, 'is right on this function')}.",
        [Listing(SOURCE, "mlir", recipe.text), *libraries],
        recipe.command(SOURCE)
        + " | mlir-translate --mlir-to-llvmir" * (culprit.symptom == "untranslatable" and not left),
        shown,
        output,
        expected,
        list(_arguments(recipe, given)) if runs else [],
        list(_results(recipe, wanted, shown)) if shown.values_differ else [],
        [_PACKED] * (runs and isinstance(recipe.boundary, Packed)),
        [
            Listing(
                _MAIN,
                "mlir",
                script.files["main.mlir"],
            )
        ]
        if runs
        else [],
        also_defined=["Every access is inside its memref."]
        * (runs and isinstance(recipe.boundary, Packed)),
        control=control.shows if control else "",
        builds=[(version, "gives the poison" if only_poison else accounts.what_it_did(shown))],
        test=accounts.first_failing(script, tests, version),
        script="It takes `mlir-opt` from PATH, unless `MLIR_BIN` names your build's `bin` folder.",
    )
