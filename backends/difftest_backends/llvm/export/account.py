"""Says what a reproducer of LLVM shows, in LLVM's terms."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.verdict import Verdict
from difftest.kit import account as accounts
from difftest.kit.account import Account, Listing, Result
from difftest.kit.diagnostics import parse_log
from difftest.kit.reproducer import FAULTY, RIGHT, Control, Reproducer, Shown
from difftest_backends.llvm.experiments import Experiments
from difftest_backends.llvm.export import driver, lit
from difftest_backends.llvm.export.function import (
    CASTS,
    Buffer,
    Function,
    bits_of,
    constant,
    lanes_of,
    spelled,
)
from difftest_backends.llvm.export.recipe import SOURCE, Build, Recipe

_PLUMBING = ("", "getelementptr", "ret", "br", "phi", "freeze")
_PHASE = re.compile(r"^#\d+ (?:llvm::)?(\w*(?:Combiner|Legalizer?))::", re.MULTILINE)
"""In a stack, the part of the code generator that was at work."""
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
_BIT_ORDER = (
    "The LangRef defines a `bitcast` of a vector whose elements are not whole bytes: "
    "on a little-endian target, element 0 has the least significant bits."
)
_RIGHT_CALLS = ". Run before reduction, its code gave the right values for {} sets of arguments"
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
    if not recipe.runs:
        yield "The IR passes the verifier. The failure is at compile time, whatever the arguments."
        return
    yield "The IR passes the verifier, and no argument is `undef` or `poison`."
    accesses = [each.types[0] for each in function.instructions if each.opcode in _MEMORY]
    if accesses and all("ptr" in x or bits_of(x) % 8 == 0 for x in accesses):
        yield "Every load and store is of whole bytes, inside buffers that do not overlap."
    text = "\n".join(function.lines)
    hazards = ((re.search(hazard, text), words) for hazard, words in _HAZARDS.items())
    if holds := [words.format(found[1]) for found, words in hazards if found]:
        yield f"On these arguments {', and '.join(holds)}."
    else:
        yield "It has no shift, no division and no flag that could give poison."
    bitcasts = (x for each in function.instructions if each.opcode == "bitcast" for x in each.types)
    if any(x.startswith("<") and lanes_of(x)[1] % 8 for x in bitcasts):
        yield _BIT_ORDER


def _arguments(function: Function) -> Iterator[str]:
    for type_, name, _, value in function.parameters:
        if isinstance(value, int):
            yield f"{name} = {constant(value, type_)}"
        elif isinstance(value, Buffer) and (value.start or not value.mask):
            place = f"byte {value.start} of " * bool(value.start)
            yield f"{name} points to {place}the bytes {value.before.hex(' ')}"


def _results(function: Function, shown: Shown) -> Iterator[Result]:
    observed = bytes.fromhex("".join(shown.said("observed: ")))
    for name, buffer in driver.checked(function) if observed else ():
        got, observed = observed[: len(buffer.after)], observed[len(buffer.after) :]
        if not name:
            numbers = (int.from_bytes(each, "little") for each in (buffer.after, got))
            yield Result(
                f"returns {function.returns}", *(spelled(n, function.returns) for n in numbers)
            )
        elif got != buffer.after:
            padded = ", with padding bits cleared" * (set(buffer.mask) != {0xFF})
            title = f"the bytes at {name} afterwards, in hex{padded}"
            yield Result(title, buffer.after.hex(" ").split(), got.hex(" ").split())


def _to_run(recipe: Recipe, script: Reproducer) -> Iterator[Listing]:
    yield Listing("driver.ll", "llvm", script.files["driver.ll"])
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
    right_on_release: int
    """The input sets on which a release build was right, before the function was cut down."""

    @property
    def wrong(self) -> Seen | None:
        """A run that gave wrong values, on a release build if there is one."""
        return next((each for each in reversed(self.seen) if each.shown.values_differ), None)

    @property
    def stopped(self) -> list[Seen]:
        return [x for x in self.seen if x.shown.status == FAULTY and not x.shown.values_differ]

    def builds(self) -> Iterator[tuple[str, str]]:
        right = "gives the expected values" if self.recipe.runs else "compiles it"
        if self.needs_assertions:
            right += ", since it lacks the check"
        if self.right_on_release:
            right += _RIGHT_CALLS.format(self.right_on_release)
        for build, shown in self.seen:
            if shown.status in (FAULTY, RIGHT):
                yield str(build), accounts.what_it_did(shown) if shown.status == FAULTY else right


def _only_folds(recipe: Recipe, blame: Blame) -> bool:
    """Whether the pass has nothing but constants to work on, and hands those to the folder."""
    function = recipe.function
    reads = any(each.opcode == "load" for each in function.instructions)
    takes = any("ptr" not in each.type for each in function.parameters)
    return bool(blame.clues.folder) and not (recipe.generates or reads or takes)


def _heading(found: Findings, blame: Blame, verdict: Verdict, logs: str) -> tuple[str, str]:
    """The title, and the first sentence."""
    recipe, area = found.recipe, lit.area(found.recipe, blame)
    said = parse_log(found.stopped[0].shown.log) if found.stopped else None
    asserts = bool(said and said.function)
    place = blame.clues.caller or (said and said.function) or "".join(verdict.stack[:1])
    invalid = verdict.kind == "rejected" and not recipe.generates
    kind = "mismatch" if found.wrong else "invalid" if invalid else verdict.kind
    selector = "[GlobalISel]" * bool(found.control and "-global-isel=0" in found.control.commands)
    phases = (name for name in _PHASE.findall(logs)[:1] if name not in place)
    tags = f"[{area}]{selector}{''.join(f'[{name}]' for name in phases)}"
    subject, tool = construct(recipe.function), "`llc`" if recipe.generates else area
    if _only_folds(recipe, blame):
        tags, place, subject = "[ConstantFolding]", "", f"a constant {subject}"
        tool += ", which calls the constant folder,"
    title = accounts.title(tags, kind, subject, said, place)
    if found.wrong and found.stopped:
        also = "an assertion failure" if asserts else "a crash"
        opening = (
            f"{tool} miscompiles this function in a release build, and aborts with assertions."
        )
        return f"{title}, and {also}", opening
    does = "fails an assertion on" if asserts else _DOES.get(kind, "is right on")
    return title, f"{tool} {does} this function."


def _outputs(found: Findings, case: Experiments, blame: Blame) -> Iterator[Listing]:
    recipe, first = found.recipe, found.seen[0]
    if wrong := found.wrong:
        words = "In a release build the command gives" if found.stopped else "The command gives"
        code = "\n".join(lit.code_in(wrong.shown.output, recipe))
        yield Listing(words, "asm" if recipe.generates else "llvm", code)
    for build, shown in found.stopped:
        said, stack = parse_log(shown.log), case.evidence.verdict.stack * (build == first.build)
        if build == first.build and said and not stack:
            text = case.text if recipe.steps else blame.before
            stack = case.abort(text, case.setup.machine, bool(recipe.steps)).stack
        log = accounts.complaint_in(shown.log, stack)
        if shown.hangs:
            yield Listing(f"With {build}, it seems never to end", "", f"{shown.fault}\n{log}")
        elif build == first.build or said != parse_log(first.shown.log):
            yield Listing(f"With {build}", "", log if said else f"{shown.fault}\n{log}")


def _about_script(found: Findings) -> str:
    variables = found.script.variables
    tools = f"It takes `{found.recipe.tools[0]}` from PATH"
    if variables["USUAL"] == "llvmlite":
        why = "For a build with assertions it" if found.needs_assertions else "It"
        tools = f"{why} needs `pip install {variables['LLVMLITE']}`"
    blind = " Where a build without assertions gets through, it exits 2." * found.needs_assertions
    read = found.control.files if found.control else {}
    extra = [name for name in read if name not in found.script.files]
    names = " and ".join(f"`{name}`" for name in extra)
    control = f" `sh run.sh control` runs the contrasting case, and only that reads {names}."
    where = f"{tools}, unless `LLVM_BIN` names your build's `bin` folder."
    return where + blind + control * bool(extra)


def account(found: Findings, case: Experiments, blame: Blame) -> Account:
    recipe, wrong = found.recipe, found.wrong
    function, faulty = recipe.function, wrong or found.seen[0]
    outputs = [each for each in _outputs(found, case, blame) if each.text]
    logs = "\n".join(each.text for each in outputs)
    title, opening = _heading(found, blame, case.evidence.verdict, logs)
    expected = "It should run to its end." if recipe.runs else "It should compile."
    output, area = faulty.shown.output * bool(wrong), lit.area(recipe, blame)
    test = partial(lit.test, recipe, found.script, area, construct(function), output, faulty.build)
    return Account(
        title=title,
        opening=opening,
        sources=[Listing(SOURCE, "llvm", function.text())],
        command=recipe.command(SOURCE),
        shown=found.seen[0].shown,
        output=outputs,
        expected="Called as follows, it gives a wrong result." if wrong else expected,
        arguments=list(_arguments(function)) if recipe.runs else [],
        results=list(_results(function, wrong.shown)) if wrong else [],
        remarks=[_UNDEFINED_LOAD] * (blame.clues.undefined == "load"),
        to_run=list(_to_run(recipe, found.script)) if recipe.runs else [],
        defined=list(_defined(recipe)),
        control=found.control.shows if found.control else "",
        builds=list(found.builds()),
        test=test(),
        script=_about_script(found),
        exact_test=test,
    )
