"""Says what a reproducer of LLVM shows, in LLVM's terms."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.verdict import Verdict
from difftest.errors import MissingBackendError
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Tried
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import CANNOT_TELL, FAULTY, RIGHT, Control, Reproducer, Shown, template
from difftest_backends.llvm.builds import in_folder
from difftest_backends.llvm.experiments import Experiments
from difftest_backends.llvm.export import lit, values
from difftest_backends.llvm.export.function import CASTS, Function, bits_of, lanes_of
from difftest_backends.llvm.export.recipe import CPU_LIMIT, SOURCE, Build, Recipe

_PLUMBING = ("", "getelementptr", "ret", "br", "phi", "freeze")
_PHASES = {"DAGCombiner": "[DAGCombiner]", "DAGTypeLegalizer": "[SelectionDAG]"}
"""The tags for parts of the code generator, by their classes in a stack."""
_FRAMES = re.compile(r"^ *#?\d+ .*0x[0-9a-f]+.*\n", re.MULTILINE)
_MEMORY = ("load", "store")
_HAZARDS = {
    r"= (shl|[al]shr) ": "each shift amount that matters is below the width",
    r"= [su](div|rem) ": "no division is by zero or overflows",
    r"\b(nuw|nsw|exact|disjoint|nneg|samesign)\b": "flags such as `{}` hold",
    r"\b(poison|undef)\b": "no `poison` lane reaches the result",
}
_DOES = {
    "mismatch": "miscompiles",
    "crash": "crashes on",
    "timeout": "does not finish on",
    "rejected": "fails on",
    "invalid": "makes invalid IR of",
}
_BIT_ORDER = "The LangRef packs the lanes of a `bitcast`, lane 0 in the low bits on this target."
_RIGHT_CALLS = "We saw no wrong value from a release build, which gets past the assertion."
_UNDEFINED_LOAD = (
    "The new `load` is of a type that is not whole bytes, from memory that was not written as "
    "that type. The LangRef makes its result undefined, and code generation does not mask it."
)


class Seen(NamedTuple):
    build: Build
    shown: Shown


def construct(function: Function) -> str:
    """Such as "zext of bitcast with <24 x i1>"."""
    flow = [] if function.is_straight else function.data_flow
    working = [each for each in flow if each.opcode not in _PLUMBING]
    working = working or [each for each in function.instructions if each.opcode not in _PLUMBING]
    inner = [each for each in working if each.opcode not in _MEMORY]
    arithmetic = [each for each in inner if each.opcode not in CASTS]
    named = working if len(inner) < 2 else inner
    if len({each.operation for each in named}) > 3 and arithmetic:
        after = [each for each in inner if arithmetic[-1].name in each.operands][:1]
        named = [*arithmetic, *after]
    vectors = [x for each in working for x in each.types[:3] if x.startswith("<")]
    odd = sorted(vectors, key=lambda x: (lanes_of(x)[1], -lanes_of(x)[0]))
    if len(named) == 1 and named[0].opcode in CASTS:
        return f"{named[0].opcode} from `{named[0].types[0]}` to `{named[0].type}`"
    types = odd or [x for each in named for x in each.types]
    words = accounts.chain(each.operation for each in named) or "a function"
    return f"{words}{''.join(f' with `{x}`' for x in types[:1])}"


def _defined(recipe: Recipe) -> Iterator[str]:
    function = recipe.function
    yield "No argument is `undef` or `poison`."
    accesses = [each.types[0] for each in function.instructions if each.opcode in _MEMORY]
    if accesses and all("ptr" in x or bits_of(x) % 8 == 0 for x in accesses):
        yield "Each access is of whole bytes, and in bounds."
    text = "\n".join(function.lines)
    hazards = ((re.search(hazard, text), words) for hazard, words in _HAZARDS.items())
    if holds := [words.format(found[1]) for found, words in hazards if found]:
        yield f"On these arguments {', and '.join(holds)}."
    else:
        yield "No instruction in it can give poison."
    bitcasts = (x for each in function.instructions if each.opcode == "bitcast" for x in each.types)
    if any(x.startswith("<") and lanes_of(x)[1] % 8 for x in bitcasts):
        yield _BIT_ORDER


def _to_run(recipe: Recipe, script: Reproducer) -> Iterator[Listing]:
    main, helper, _ = script.files["driver.ll"].partition(template(__package__, "show.ll"))
    name = "`driver.ll`, without its `@show`, which clears unspecified bits and writes the bytes"
    yield Listing(name if helper else "driver.ll", "llvm", main)
    llc = shlex.join(["llc", *(flag for flag in recipe.llc_flags if flag != "-filetype=obj")])
    first, *others = *recipe.opt_commands(), f"{llc} -filetype=obj"
    parts = ["driver", *[f"runtime-{recipe.setup.target.name}"] * bool(recipe.emulator)]
    plain = shlex.join(["llc", "-O0", *recipe.target_flags, "-filetype=obj"])
    link, under = ("ld.lld", recipe.emulator.command) if recipe.emulator else ("cc -no-pie", ())
    lines = [
        f"{' | '.join([f'{first} < {SOURCE}', *others])} > fault.o",
        *(f"{plain} {part}.ll" for part in parts),
        f"{link} fault.o {' '.join(f'{part}.o' for part in parts)} -o program",
        " ".join([*under, "./program | od -An -tx1"]),
    ]
    supplies = f"The attached `{parts[-1]}.ll` stands in for the C library. " * bool(parts[1:])
    yield Listing(f"{supplies}The commands", "sh", "\n".join(lines))


@dataclass(frozen=True)
class Findings:
    """What came of running the final script."""

    recipe: Recipe
    script: Reproducer
    seen: Sequence[Seen]
    """The build that the fault was found in comes first."""
    control: Control | None
    needs_assertions: bool
    right_on_release: bool
    """Whether a release build gave the right values, before the function was cut down."""

    @property
    def wrong(self) -> Seen | None:
        """A run that gave wrong values, on a release build if there is one."""
        return next((each for each in reversed(self.seen) if each.shown.values_differ), None)

    @property
    def stopped(self) -> list[Seen]:
        """A release build first, since that is what most readers have."""
        faulty = (x for x in self.seen[::-1] if x.shown.status == FAULTY)
        return [x for x in faulty if not x.shown.values_differ]

    def builds(self) -> Iterator[Tried]:
        for build, shown in self.seen:
            tried = Tried.of(str(build), shown, self.recipe.runs)
            if self.needs_assertions and shown.status == RIGHT:
                tried = Tried(str(build), CANNOT_TELL, accounts.NO_ASSERTIONS)
            yield tried


def _only_folds(recipe: Recipe, blame: Blame) -> bool:
    """Whether the pass has nothing but constants to work on, and hands those to the folder."""
    function = recipe.function
    reads = any(each.opcode == "load" for each in function.instructions)
    takes = any("ptr" not in each.type for each in function.parameters)
    return bool(blame.clues.folder) and not (recipe.generates or reads or takes)


def _heading(found: Findings, blame: Blame, verdict: Verdict, logs: str) -> tuple[str, str]:
    """The title, and the first sentence."""
    recipe, area = found.recipe, lit.area(found.recipe, blame)
    said = parse_log(found.stopped[-1].shown.log) if found.stopped else None
    asserts = bool(said and said.function)
    place = blame.clues.caller or (said and said.function) or "".join(verdict.stack[:1])
    invalid = verdict.kind == "rejected" and not recipe.generates
    kind = "mismatch" if found.wrong else "invalid" if invalid else verdict.kind
    by_default = bool(found.control and "-global-isel=0" in found.control.commands)
    selector = "[GlobalISel]" * (by_default or "-global-isel" in recipe.llc_flags)
    phase = next((tag for name, tag in _PHASES.items() if f"{name}::" in logs), "")
    tags = f"[{area}]{selector}{phase}"
    subject, tool = construct(recipe.function), "`llc`" if recipe.generates else area
    if _only_folds(recipe, blame):
        tags, place, subject = "[ConstantFolding]", "", f"a constant {subject}"
        tool += ", which calls the constant folder,"
    title = accounts.title(tags, kind, subject, said, place)
    did = [accounts.what_it_did(x.shown) for x in found.seen if x.shown.status == FAULTY]
    if len(set(did)) > 1:
        also = f", and {'an assertion failure' if asserts else 'a crash'}" * bool(found.wrong)
        release, checked = did[1].replace("the wrong", "wrong"), did[0].replace("the ass", "an ass")
        opening = (
            f"On this function, {tool} {release} in a release build. "
            f"In a build with assertions, it {checked}."
        )
        return title + also, opening
    does = "fails an assertion on" if asserts else _DOES.get(kind, "is right on")
    return title, f"{tool} {does} this function."


def _outputs(found: Findings, case: Experiments, blame: Blame) -> Iterator[Listing]:
    recipe, first = found.recipe, found.seen[0]
    if wrong := found.wrong:
        words = "In a release build the command gives" if found.stopped else "The command gives"
        code = "\n".join(lit.instructions_in(wrong.shown.output, recipe))
        yield Listing(words, "asm" if recipe.generates else "llvm", code)
    told = []
    for build, shown in found.stopped:
        said = "hangs" if shown.hangs else parse_log(shown.log)
        if said in told:
            continue
        told.append(said)
        # A release build has few symbols, so the same complaint takes the other build's stack.
        is_ours = not shown.hangs and said == parse_log(first.shown.log)
        stack = case.evidence.verdict.stack * is_ours
        if is_ours and said and not stack:
            text = case.text if recipe.steps else blame.before
            stack = case.abort(text, case.setup.machine, bool(recipe.steps)).stack
        log = accounts.complaint_in(_FRAMES.sub("", shown.log) if stack else shown.log, stack)
        if shown.hangs:
            words = f"With {build}, it hangs. Stopped after {CPU_LIMIT} s of CPU time, it shows"
            yield Listing(words, "", log or shown.fault)
        elif shown.output and recipe.unavailable:
            yield Listing(
                f"With {build}", "asm", "\n".join(lit.instructions_in(shown.output, recipe))
            )
        else:
            yield Listing(f"With {build}", "", log if said else f"{shown.fault}\n{log}")


def _try_build(found: Findings, writer: lit.Writer, folder: Path) -> Tried | None:
    try:
        tools = in_folder(folder)
    except MissingBackendError:
        return None
    recipe, build = found.recipe, Build.of(tools)
    readable = recipe.function._replace(major=min(recipe.function.major, tools.major))
    files = {**found.script.files, SOURCE: readable.text()}
    shown = replace(found.script, files=files).run(**build.variables)
    # Where `llc` stops, a fix is unlikely to bring back the assembly of an older release.
    is_stale = recipe.generates and not found.wrong and tools.major < recipe.setup.toolchain.major
    is_model = shown.status == RIGHT and not is_stale
    exact = partial(writer.exact, shown.output, build) if is_model else None
    return Tried.of(str(build), shown, recipe.runs)._replace(exact_test=exact)


def _about_script(found: Findings) -> str:
    variables = found.script.variables
    tools = f"It takes `{found.recipe.tools[0]}` from PATH"
    if variables["USUAL"] == "llvmlite":
        why = "For a build with assertions it" if found.needs_assertions else "It"
        tools = f"{why} needs `pip install {variables['LLVMLITE']}`"
    blind = " Where a build without assertions gets through, it exits 2." * found.needs_assertions
    return f"{tools}, unless `LLVM_BIN` names your build's `bin` folder.{blind}"


def account(found: Findings, case: Experiments, blame: Blame) -> Account:
    recipe, wrong = found.recipe, found.wrong
    function, faulty = recipe.function, wrong or next(iter(found.stopped), found.seen[0])
    outputs = [each for each in _outputs(found, case, blame) if each.text]
    logs = "\n".join(each.text for each in outputs)
    title, opening = _heading(found, blame, case.evidence.verdict, logs)
    expected = (
        "It should run to its end." if recipe.runs else "The IR is valid, and should compile."
    )
    if recipe.unavailable:
        expected = f"The IR is valid, and should compile without `{recipe.unavailable}`."
    area = lit.area(recipe, blame)
    writer = lit.Writer(recipe, found.script, area, construct(function), faulty.build)
    unchecked = found.seen[-1] if found.needs_assertions and found.seen[1:] else None
    return Account(
        title=title,
        opening=opening,
        sources=[Listing(SOURCE, "llvm", function.text())],
        command=recipe.command(SOURCE),
        shown=found.seen[0].shown,
        output=outputs,
        expected="Called as follows, it gives a wrong result." if wrong else expected,
        arguments=list(values.arguments(function)) if recipe.runs else [],
        results=list(values.results(function, wrong.shown)) if wrong else [],
        remarks=[_UNDEFINED_LOAD] * (blame.clues.undefined == "load")
        + [_RIGHT_CALLS] * (found.needs_assertions and found.right_on_release),
        to_run=list(_to_run(recipe, found.script)) if recipe.runs else [],
        defined=list(_defined(recipe)) if recipe.runs else [],
        control=found.control.shows if found.control else "",
        builds=list(found.builds()),
        test=writer.without_right_build(faulty.shown, unchecked),
        script=_about_script(found),
        try_build=partial(_try_build, found, writer),
    )
