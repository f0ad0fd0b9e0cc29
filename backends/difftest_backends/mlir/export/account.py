"""Says what a reproducer of MLIR shows, in MLIR's terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from difftest.errors import MissingBackendError
from difftest.ir.case import Group, as_signed
from difftest.ir.printer import format_constant
from difftest.ir.types import Type
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result, Tried
from difftest.kit.diagnostics import parse_log
from difftest.kit.lit import first_failing
from difftest.kit.reproducer import CANNOT_TELL, FAULTY, RIGHT, Shown
from difftest.kit.toolchains import find_program
from difftest_backends.mlir.export import lit
from difftest_backends.mlir.export.findings import WHOLE, ByHand, Findings
from difftest_backends.mlir.export.main_function import printed
from difftest_backends.mlir.export.recipe import GENERALIZE, SOURCE, Recipe, on_file, unwrapped
from difftest_backends.mlir.packed import Packed, is_packed
from difftest_backends.mlir.pipeline import files_of
from difftest_backends.mlir.toolchain import MlirToolchain, find_tools

_DOES = {
    "poison": "turns a defined result of this function into poison",
    "undefined": "gives this function undefined behaviour",
    "mismatch": "changes the result of this function",
    "invalid": "turns this valid function into invalid IR",
    "rejected": "fails to convert this function",
    "crash": "crashes on this function",
    "trap": "turns this function into code that traps",
    "timeout": "does not finish on this function",
}
_DID = {
    "poison": "introduces the poison",
    "undefined": "gives code with undefined behaviour",
    "trap": "gives code that traps",
}
_RUNNER = "mlir-runner --entry-point-result=void --shared-libs=$RUNTIME"
_HIDDEN = "Running the output may still print the expected values, since poison can be any value."
_VARIES = "The wrong values are whatever the memory held, so your run may print others."
_ABORTS = "With `--generate-runtime-verification` it still does, and the output aborts."
_ABOUT_SCRIPT = "It takes `mlir-opt` from PATH, unless `MLIR_BIN` names your build's `bin` folder."
_POISON_SCRIPT = " It sees poison by having `poison.awk` put a fixed number in its place."
_NO_VECTORS = "`--mattr` turns vector instructions off, and the result differs without it. "
_PACKED = (
    "The memrefs are shown element by element. The pass turns each into a memref of `i8` "
    "that holds its elements packed, the first in the low bits, and `main.mlir` passes those."
)


def _elements(numbers: Sequence[int], type_: Type) -> list[str]:
    """Those of a narrow type, from the bytes that hold them."""
    slots = (n >> at & 2**type_.bits - 1 for n in numbers for at in range(0, 8, type_.bits))
    return [str(as_signed(n, type_.bits) if type_.bits > 1 else n) for n in slots]


def _arguments(recipe: Recipe, given: Group) -> Iterator[str]:
    boundary, program = recipe.boundary, recipe.boundary.program
    names = re.findall(r"(%\w+): ", recipe.text.partition("func @f(")[2].partition("\n")[0])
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


def _heading(found: Findings, pattern: str) -> tuple[str, str]:
    """The title, and the first sentence."""
    said, passes = parse_log(found.shown.log), found.passes and f"`{found.passes}`"
    place = (said and said.function) or "".join(found.verdict.stack[:1])
    tags = f"[mlir]{found.dialect and f'[{found.dialect}]'}"
    title = accounts.title(tags, found.kind, found.construct, said, place)
    actor = passes or "The lowering to LLVM"
    if pattern:
        actor += f", in its pattern `{pattern}`,"
    folders = " The fault is in an op's folder, which the pass calls." * found.by_folder
    opening = f"{actor} {_DOES.get(found.kind, 'is right')}.{folders}"
    if found.runs and list(found.recipe.passes) == list(GENERALIZE):
        opening = f"This function gives a wrong result. {actor} shows the body that its op gets."
    return f"{title}{passes and f' with {passes}'}", opening


def _outputs(found: Findings) -> Iterator[Listing]:
    shown = found.shown
    if shown.output:
        words = "The first `mlir-opt` succeeds and" if found.kind == "invalid" else "The command"
        yield Listing(f"{words} gives", "mlir", unwrapped(shown.output))
    log = accounts.complaint_in(shown.log, found.verdict.stack)
    if found.kind == "trap" or not parse_log(shown.log):
        log = f"{shown.fault}\n{log}"
    if found.kind == "trap":
        yield Listing("Running it fails", "", log)
    elif not shown.output:
        yield Listing("The command fails", "", log.replace("<stdin>", SOURCE))
    elif found.kind == "invalid":
        yield Listing("The second cannot read that back", "", log)


def _expected(found: Findings) -> str:
    verdict = found.verdict
    if found.left:
        return f"It should convert `{found.left}`."
    if not found.runs:
        otherwise = "report a failure" if found.may_refuse else "leave it as it is"
        return f"The input passes the verifier, so this should give valid IR, or {otherwise}."
    if found.kind == "trap":
        return f"Called as follows, it should give {_wanted(found)}."
    is_vague = verdict.breach and found.shown.values_differ and not found.poisonous
    if (verdict.undefined_op is None or is_vague) and not found.junk:
        return "Called as follows, it gives a wrong result."
    if verdict.breach and not found.junk:
        op = found.poisonous or verdict.undefined_op
        return f"On the arguments below, the output's `{op}` is undefined: {verdict.breach}."
    if verdict.unwritten and not found.junk:
        return "Called as follows, it returns an element that nothing has written."
    which = (
        f"`{found.poisonous}` is poison, which" if found.poisonous else "it computes poison that"
    )
    return f"On the arguments below, {which} reaches the result."


def _wanted(found: Findings) -> str:
    return printed(found.recipe.boundary, [found.wanted]).replace(" ", ", ")


def _observed(found: Findings) -> Iterator[Result]:
    """Numbers that the script put in place of poison are not what a run prints."""
    for result in _results(found.recipe, found.wanted, found.shown):
        is_poison = found.junk and result.observed != result.expected
        yield result._replace(observed=accounts.POISON) if is_poison else result


def _remarks(found: Findings) -> Iterator[str]:
    if found.runs and isinstance(found.recipe.boundary, Packed):
        yield _PACKED
    if found.junk:
        yield _HIDDEN
    if found.by_hand and (found.by_hand.varies or found.verdict.unwritten):
        yield _VARIES
    if found.recipe.checks:
        yield f"The input gives {_wanted(found)}. {_ABORTS}"
    elif found.hidden:
        yield f"The input gives {_wanted(found)}. A run of the output may give that too."


def _to_run(found: Findings, by_hand: ByHand) -> Iterator[Listing]:
    held = "the input" if found.recipe.joint else "that output, so a fix does not change it"
    caller = f"The attached `{WHOLE}` holds {held}. It ends with this caller"
    yield Listing(caller, "mlir", found.script.files["main.mlir"])
    lower = on_file(by_hand.lowering, WHOLE)
    run = " ".join(filter(None, [_RUNNER, by_hand.runner_flag]))
    yield Listing(
        _NO_VECTORS * bool(by_hand.runner_flag)
        + "The command, with `RUNTIME` set to `libmlir_c_runner_utils.so`'s path",
        "sh",
        f"{lower} |\n  {run}",
    )


def _named(tools: MlirToolchain) -> str:
    build = tools.build
    if not tools.lowers:
        return f"MLIR {build.version} (as `iree-opt`)"
    details = ["assertions on" if build.assertions else "release", build.commit[:12]]
    return f"MLIR {build.version} ({', '.join(filter(None, details))})"


def _tried(found: Findings, tools: MlirToolchain, shown: Shown) -> Tried:
    tried, kind = Tried.of(_named(tools), shown, found.runs), replace(found, shown=shown).kind
    if shown.status == FAULTY and kind == "invalid" and shown.output:
        return tried._replace(did="prints IR that it cannot read back")
    return tried._replace(did=_DID.get(kind, tried.did)) if shown.status == FAULTY else tried


def _try_build(found: Findings, folder: Path) -> Tried | None:
    try:
        tools = find_tools(str(folder))
    except MissingBackendError:
        return None
    files = {name: tools.respell(text) for name, text in found.script.files.items()}
    place = {"MLIR_BIN": str(folder)} if tools.lowers else {"MLIR_OPT": str(tools.opt)}
    shown = replace(found.script, files=files).run(**place)
    is_new = shown.output != found.shown.output
    if shown.status == FAULTY and found.runs and found.by_folder and is_new and not tools.lowers:
        # The faulty build lowers this one's output, and calls its own folder on the way.
        return Tried(_named(tools), CANNOT_TELL, "")
    libraries = [name for name, _ in files_of(found.recipe.passes)]
    if shown.status == CANNOT_TELL and (libraries or not found.runs):
        # The generic form outlasts a change of syntax.
        for name in (SOURCE, *libraries):
            printing = found.recipe.tools.run("mlir-opt", ["--mlir-print-op-generic"], files[name])
            files[name] = printing.text
        return _tried(found, tools, replace(found.script, files=files).run(**place))
    exact = lit.exact(found, shown.output, _named(tools)) if shown.status == RIGHT else []
    test = partial(first_failing, found.script, exact, _named(found.recipe.tools))
    return _tried(found, tools, shown)._replace(exact_test=test if exact else None)


def account(found: Findings, pattern: str, command: str) -> Account:
    """`pattern` is the guilty one of `canonicalize`, if that is known."""
    recipe, shown, control = found.recipe, found.shown, found.control
    title, opening = _heading(found, pattern)
    command += " | mlir-opt" * (found.kind == "invalid" and bool(shown.output))
    # IREE's wheel is the usual way to have a newer MLIR.
    newer = find_program(["iree-opt"])
    in_memory = found.runs and isinstance(recipe.boundary, Packed)
    libraries = [Listing(name, "mlir", text) for name, text in files_of(recipe.passes)]
    return Account(
        title=title,
        opening=opening,
        sources=[Listing(SOURCE, "mlir", recipe.text), *libraries],
        command=command,
        shown=shown,
        output=list(_outputs(found)),
        expected=_expected(found),
        arguments=list(_arguments(recipe, found.given)) if found.runs else [],
        results=list(_observed(found)) if shown.values_differ else [],
        remarks=list(_remarks(found)),
        to_run=list(_to_run(found, found.by_hand)) if found.by_hand else [],
        also_defined=["Every access is inside its memref."] * in_memory,
        # Right values are no contrast to a fault that gives them too.
        control=control.shows if control and not (found.hidden or recipe.checks) else "",
        builds=[_tried(found, recipe.tools, shown)],
        test=first_failing(found.script, lit.tests(found), _named(recipe.tools)),
        exits=found.script.exits,
        script=_ABOUT_SCRIPT + _POISON_SCRIPT * bool(found.junk),
        try_build=partial(_try_build, found),
        at_hand=[newer.parent] if newer else [],
    )
