"""A reproducer: the least IR for the faulty stage, and a script for LLVM's own tools.

Every form of it is judged by running that script, so the report says only what the script showed.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from difftest.engine.backend import Blame
from difftest.errors import UserError
from difftest.kit.account import Export
from difftest.kit.pass_lists import UserTool
from difftest.kit.reproducer import (
    FAULTY,
    RIGHT,
    Control,
    Reproducer,
    Shown,
    steady_words,
    template,
)
from difftest.kit.toolchains import find_program
from difftest.kit.tools import last_words
from difftest_backends.llvm import emulate
from difftest_backends.llvm.blame import CODEGEN
from difftest_backends.llvm.builds import LlvmFolder, OptAndLlc
from difftest_backends.llvm.dialect import OLDEST, passes_for_version
from difftest_backends.llvm.experiments import Experiments
from difftest_backends.llvm.export import driver, simplify
from difftest_backends.llvm.export.account import Findings, Seen, account
from difftest_backends.llvm.export.function import Function
from difftest_backends.llvm.export.recipe import SOURCE, Build, Recipe

_PASS_SPELLINGS = {
    "instcombine": "instcombine<no-verify-fixpoint>",
    "early-cse": "early-cse<memssa>",
    "licm": "loop-mssa(licm)",
}
"""Passes that run alone with other settings than they have in the pipeline."""
_UNAVAILABLE = re.compile(r"Attempting to emit (\w+) instruction")
_MOST_TRIES = 120
"""And one more for each line of the function."""
_TIME_LIMIT = 20
_SHORT_CPU_LIMIT = "1"
"""Seconds, while a hang is being simplified. The result is judged with the usual limit."""
_ROOM_FOR_OLD_SYNTAX = 64
"""Characters that are worth spending so that every version reads the file."""


def _stock_build(case: Experiments) -> Build | None:
    """The release build that the script finds on PATH, unless a user's own code is a part."""
    tools = case.setup.toolchain
    found = find_program([f"llc-{tools.major}", "llc"])
    if not found or any(isinstance(step, UserTool) for step in case.setup.steps):
        return None
    if isinstance(tools, LlvmFolder) and (
        tools.plugins or tools.program("llc").resolve() == found.resolve()
    ):
        return None
    stock = OptAndLlc(found.parent, found.name.removeprefix("llc"))
    if stock.host_problem() or stock.build.assertions:
        return None
    return Build("PATH", stock.build.version, assertions=False)


def _recipes(case: Experiments, blame: Blame) -> Iterator[Recipe]:
    """A pass run alone, or printed IR, may not fail as the whole pipeline does. That goes last."""
    setup, major = case.setup, case.setup.toolchain.major
    if before := Function.read(blame.before, major):
        if blame.name.startswith(CODEGEN):
            yield Recipe(before, (), setup)
        elif step := setup.step_for(blame.name):
            if isinstance(step, str) and major >= 18:
                step = _PASS_SPELLINGS.get(step, step)
            yield Recipe(before, (step,), setup, generates=False)
    if not (original := Function.read(case.text, major)):
        raise UserError("the backend's IR does not define @f, so it cannot be exported")
    steps = tuple(passes_for_version(x, major) if isinstance(x, str) else x for x in setup.steps)
    if steps and not blame.name.startswith(CODEGEN):
        yield Recipe(original, steps, setup, generates=False)
    as_run = ("-relocation-model=pic", *["-filetype=obj"] * (setup.target.name != "nvptx"))
    yield Recipe(original, steps, setup, flags=as_run)


class _Search:
    def __init__(self, case: Experiments) -> None:
        self.case, self.verdict = case, case.evidence.verdict
        self.own, self.stock = Build.of(case.setup.toolchain), _stock_build(case)
        self.right_on_release = False
        """Whether the stock build gave the right values, where ours stops."""
        self._runs: dict[object, Shown] = {}

    def script(self, recipe: Recipe, calls: Sequence[Function] = ()) -> Reproducer:
        tools, calls = self.case.setup.toolchain, calls or [recipe.function]
        files = {**recipe.files(), "stand_in.py": template(__package__, "stand_in.py.txt")}
        by_tool = any(isinstance(step, UserTool) for step in recipe.steps)
        variables = {
            "SAYS": "" if by_tool else steady_words(self.verdict.message) or "LLVM ERROR",
            "MAJOR": str(tools.major),
            "USUAL": "PATH",
            "LLVMLITE": "llvmlite",
            "TOOLS": " ".join(recipe.tools),
        }
        local = {"PYTHON": sys.executable}
        if linker := recipe.runs and emulate.linker():
            local["LLD"] = str(linker)
        if isinstance(tools, LlvmFolder):
            local["LLVM_BIN"] = str(Path(tools.program(tools.programs[0])).parent)
        else:
            variables["LLVMLITE"] += f"=={tools.versions()['llvmlite']}"
        if recipe.runs:
            files["driver.ll"] = driver.driver(calls)
            variables["EXPECTED"] = " ".join(map(driver.expected, calls))
        functions, kind = template(__package__, "functions.sh"), self.verdict.kind
        return Reproducer(kind, files, functions, recipe.script(), variables, local, _TIME_LIMIT)

    def run(
        self, recipe: Recipe, build: Build, calls: Sequence[Function] = (), hasty: bool = False
    ) -> Shown:
        script, variables = self.script(recipe, calls), build.variables
        variables |= {"CPU_LIMIT": _SHORT_CPU_LIMIT} if hasty else {}
        key = (*script.with_control(None).values(), *variables.values())
        if key not in self._runs:
            self._runs[key] = script.run(**variables)
        return self._runs[key]

    def called(self, recipe: Recipe) -> list[Recipe]:
        """With each input set, if it runs."""
        if not recipe.runs:
            return [recipe]
        every = driver.calls(recipe.function, self.case.evidence)
        return [recipe._replace(function=each) for each in every]

    def first(self, blame: Blame) -> Recipe:
        """The first that shows the fault, or else the last."""
        recipes = [self.called(each)[0] for each in _recipes(self.case, blame)]
        for recipe in recipes if self.verdict.kind != "mismatch" else ():
            if self.run(recipe.compiled_only(), self.own).status == FAULTY:
                return self._worst(recipe)
        faulty = (each for each in recipes if self.run(each, self.own).status == FAULTY)
        return next(faulty, recipes[-1])

    def _wrong_on_release(self, recipe: Recipe, stock: Build) -> Recipe | None:
        """With an input set on which it is so."""
        every, shown = self.called(recipe), self.run(recipe.compiled_only(), stock)
        if shown.status == RIGHT:
            shown = self.run(recipe, stock, [each.function for each in every])
        self.right_on_release = shown.status == RIGHT
        wrong = (each for each in every if self.run(each, stock).values_differ)
        return next(wrong, None) if shown.values_differ else None

    def _worst(self, recipe: Recipe) -> Recipe:
        """A compiler that stops has no values to check, unless a release build gets through."""
        stock = self.stock
        if not (recipe.runs and stock and self.own.assertions) or self.verdict.kind == "timeout":
            return recipe.compiled_only()
        return self._wrong_on_release(recipe, stock) or recipe.compiled_only()

    def simplest(self, recipe: Recipe, builds: Sequence[Build]) -> Recipe:
        """It fails on each of these builds as `recipe` does."""
        wanted = {build: self.run(recipe, build) for build in builds}
        tried, lost = {recipe.identity}, set[object]()
        most_tries = _MOST_TRIES + len(recipe.function.lines)

        def is_alike(other: Recipe) -> bool:
            for build, shown in wanted.items():
                if self.run(other, build, hasty=shown.hangs).outcome != shown.outcome:
                    return False
            # Otherwise the wrong value may have moved into the code that calls the function.
            if other.runs and not other.generates:
                return self.run(other._replace(steps=()), builds[-1]).status == RIGHT
            return True

        def plainer(start: Recipe) -> Recipe | None:
            """A change that lost the fault before waits until nothing else is left."""
            waiting: list[Recipe] = []

            def fresh() -> Iterator[Recipe]:
                for other in start.plainer():
                    if (change := start.change_to(other)) in lost:
                        waiting.append(other)
                    else:
                        yield other
                        lost.add(change)

            for other in chain(fresh(), waiting):
                if len(tried) >= most_tries:
                    break
                if other.identity not in tried:
                    tried.add(other.identity)
                    if is_alike(other):
                        return other
            return None

        while found := plainer(recipe):
            recipe = found
        filled = recipe._replace(
            function=simplify.with_known_padding(simplify.with_even_filling(recipe.function))
        )
        recipe = filled if recipe.runs and is_alike(filled) else recipe
        renamed = recipe._replace(function=recipe.function.renamed())
        old = renamed._replace(function=renamed.function._replace(major=OLDEST))
        growth = len(old.function.text()) - len(renamed.function.text())
        return next(filter(is_alike, [old, renamed][growth > _ROOM_FOR_OLD_SYNTAX :]), recipe)


def _controls(recipe: Recipe) -> Iterator[Control]:
    outcome = "gives the expected values" if recipe.runs else "compiles"
    for words, near in recipe.variants():
        name = SOURCE if near.function == recipe.function else "control.ll"
        # A QEMU of the user's is for the failing target.
        start = "QEMU=\n" * (near.setup.target != recipe.setup.target and near.runs)
        yield Control(f"it {outcome} {words}", start + near.script(name), near.files(name))


def reproducer(case: Experiments, blame: Blame) -> Export:
    search = _Search(case)
    own, builds = search.own, [build for build in (search.own, search.stock) if build]

    def failing(recipe: Recipe) -> tuple[list[Build], bool]:
        """The builds that fail, and whether the stock one does so as ours does."""
        found = [build for build in builds if search.run(recipe, build).status == FAULTY]
        return found, len(found) == 2 and len({search.run(recipe, x).outcome for x in found}) == 1

    recipe = search.first(blame)
    faulty, alike = failing(recipe)
    if own in faulty:
        # Stock tools start sooner than llvmlite does.
        quicker = search.simplest(recipe, faulty[1:] if alike else faulty)
        recipe = quicker if failing(quicker)[0] == faulty else search.simplest(recipe, faulty)
    # Only a build with assertions checks that the target has each instruction that it emits.
    if search.stock and (named := _UNAVAILABLE.search(search.run(recipe, own).log)):
        emitted = named[1].lower() in search.run(recipe, search.stock).output
        recipe = recipe._replace(unavailable=named[1].lower() * emitted)
    faulty = failing(recipe)[0]

    script, seen = search.script(recipe), [Seen(x, search.run(recipe, x)) for x in builds]
    if own.place == "llvmlite" and not faulty[1:]:
        script = replace(script, variables={**script.variables, "USUAL": "llvmlite"})
    # Some fatal errors too come only with assertions, and their words do not say so.
    blind = own.assertions and not faulty[1:] and bool(last_words(seen[0].shown.log))
    if blind:
        script = replace(script, commands=f"{script.commands}\nwith_assertions {recipe.tools[0]}")

    def is_right(control: Control) -> bool:
        return all(
            script.run(control, **x.variables).status == RIGHT for x in faulty[::-1] or [own]
        )

    control = next(filter(is_right, _controls(recipe)), None)
    found = Findings(recipe, script, seen, control, blind, search.right_on_release)
    return Export(script.with_control(control), account(found, case, blame))
