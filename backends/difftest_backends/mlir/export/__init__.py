"""A reproducer: the IR for the faulty pass, and a script for MLIR's own tools.

Every form of it is judged by running that script, so the report says only what the script showed.
"""

import re
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import islice

from difftest.engine.backend import Evidence
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.account import Export
from difftest.kit.diagnostics import parse_log
from difftest.kit.experiments import failing_sets
from difftest.kit.reproducer import FAULTY, RIGHT, Control, Reproducer, Shown, steady_words
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.export.account import account
from difftest_backends.mlir.export.findings import WHOLE, ByHand, Findings
from difftest_backends.mlir.export.main_function import format_main, printed
from difftest_backends.mlir.export.recipe import SOURCE, Recipe, unwrapped
from difftest_backends.mlir.packed import Packed
from difftest_backends.mlir.pipeline import files_of
from difftest_backends.mlir.toolchain import MlirToolchain

_MAY_GIVE_POISON = re.compile(r"\b(shli|shr[su]i|llvm\.(shl|[al]shr)|overflow<|exact )")
_AFTER = '"$work/after.mlir"'
_SAME_POISON = (
    f'[ "$(cat {_AFTER})" = "$(cat wrong.mlir)" ] && fault "the output computes poison"\n'
    '[ -n "$differ" ] || cannot_tell "the output is new, and its values hide any poison"'
)
_MODULE = re.compile(r"^module .*\n((?s:.*?))^\}\n", re.MULTILINE)
_CHANGES = "--mlir-print-ir-after-all --mlir-print-ir-after-change"
_MOST_CUTS = 40


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class _Writer:
    def __init__(
        self, tools: MlirToolchain, culprit: Culprit, evidence: Evidence[Program, Group]
    ) -> None:
        self.tools, self.culprit, self.verdict = tools, culprit, evidence.verdict
        self.runs = culprit.symptom in ("wrong", "codegen")
        self.inputs, self.expected = zip(*failing_sets(evidence), strict=True)
        # An op that its own conversion leaves needs no other pass to show it.
        named = re.search(r"'([\w.]+)'", self.verdict.message)
        self.left = named[1] if named and culprit.blame.clues.unimplemented else ""

    def recipes(self) -> Iterator[Recipe]:
        """The plainest first."""
        culprit = self.culprit
        whole = Recipe(self.tools, unwrapped(culprit.given), culprit.passes, culprit.boundary)
        name = culprit.blame.name.rpartition(":")[2].rpartition("/")[2]
        guilty = [each for each in (*culprit.passes, *culprit.lowering) if each.name == name][:1]
        if self.left:
            whole = whole._replace(text=unwrapped(culprit.blame.before), passes=guilty)
        elif culprit.symptom == "untranslatable":
            whole = whole._replace(passes=[*culprit.passes, *culprit.lowering], short=False)
        elif not culprit.passes and culprit.symptom == "wrong":
            # The fault is in the lowering, perhaps in one pass of it that the report can show.
            whole = whole._replace(passes=culprit.lowering, short=False)
            if guilty:
                yield whole._replace(
                    text=unwrapped(culprit.blame.before), passes=guilty, short=True
                )
        if whole.text == whole.on(culprit.boundary).text:
            yield from whole.one_sided()
        yield from (whole, whole._replace(short=False))

    def commands(self, recipe: Recipe, name: str, main: str = "main.mlir") -> str:
        valid = f"support mlir-opt {shlex.join(self.tools.plugin_flags)} {name} >/dev/null"
        if self.runs:
            expected = shlex.quote(printed(recipe.boundary, self.expected))
            # Once a function is lowered, a main that passes it tensors can no longer call it.
            callee = name if recipe.passes == self.culprit.lowering else _AFTER
            check = f"check {callee} {main} {expected}"
            return "\n".join([*recipe.script(name, "support"), f"show {_AFTER}", check])
        if self.left:
            found = f'! grep -qF {self.left} {_AFTER} || fault "{self.left} is not converted"'
            return "\n".join([*recipe.script(name, "support"), f"show {_AFTER}", found])
        if self.culprit.symptom == "untranslatable":
            last = f"compiler mlir-translate --mlir-to-llvmir {_AFTER} >/dev/null"
            return "\n".join([*recipe.script(name, "support"), last])
        # The verifier lets through some IR that the parser refuses.
        reread = f"compiler mlir-opt {shlex.join(self.tools.plugin_flags)} <{_AFTER} >/dev/null"
        lines = [valid, *recipe.script(name, "compiler"), f"show {_AFTER}", reread]
        return "\n".join(lines).replace("mlir-opt  ", "mlir-opt ")

    def main(self, recipe: Recipe) -> str:
        return self.tools.respell(format_main(recipe.boundary, self.inputs))

    def script(self, recipe: Recipe, lowering: Recipe | None = None) -> Reproducer:
        culprit, features = self.culprit, MACHINES[USUAL_MACHINE].features
        made = {SOURCE: recipe.text, **dict(files_of(recipe.passes))}
        by_tool = any(each.tool for each in recipe.passes)
        translates = culprit.symptom == "untranslatable"
        variables = {
            "SAYS": "" if by_tool or translates else steady_words(self.verdict.message),
            "MAJOR": str(self.tools.build.major),
            "TOOLS": f"mlir-opt{' mlir-runner' * self.runs}{' mlir-translate' * translates}",
        }
        functions = _template("functions.sh")
        if self.runs:
            made |= {"main.mlir": self.main(recipe), **dict(files_of(culprit.lowering))}
            if _MAY_GIVE_POISON.search(culprit.blame.after):
                made["poison.awk"] = _template("poison.awk")
            variables["RUNNER_FLAG"] = f"--mattr={features}" if features else ""
            lowering = lowering or recipe._replace(passes=culprit.lowering, short=False)
            steps = "\n  ".join(lowering.script('"$1"', "support")).replace(_AFTER, '"$2"')
            functions += f"\n# lower FILE OUTPUT\nlower() {{\n  {steps}\n}}\n"
        commands, local = self.commands(recipe, SOURCE), {"MLIR_BIN": str(self.tools.folder)}
        return Reproducer(self.verdict.kind, made, functions, commands, variables, local)

    def by_hand(self, recipe: Recipe, shown: Shown) -> ByHand:
        """The script keeps every pass, since a mended build's output may need the others."""
        script, passes = self.script(recipe), self.culprit.lowering
        callee = recipe.text if recipe.passes == passes else shown.output
        function = _MODULE.sub(lambda inner: textwrap.dedent(inner[1]), callee).strip()
        text = f"{function}\n\n{script.files['main.mlir']}"
        every = recipe._replace(passes=passes, short=False)
        probe = f"{every.commands()[0]} {_CHANGES} <{WHOLE} >/dev/null"
        log = replace(script, files={**script.files, WHOLE: text}, commands=probe).run().log
        dumps = "\n".join(line for line in log.splitlines() if "IR Dump After" in line)
        used = [x for x in passes if re.search(rf"(?<![\w-]){re.escape(x.name)}(?![\w-])", dumps)]
        seen, flag = script.run(), script.variables["RUNNER_FLAG"]
        for lowering in (every._replace(passes=used, short=True), every):
            other = self.script(recipe, lowering)
            for each in dict.fromkeys(["", flag]):
                again = replace(other, variables={**other.variables, "RUNNER_FLAG": each}).run()
                if (again.status, again.printed) == (seen.status, seen.printed):
                    return ByHand(text, lowering.commands(), each)
        return ByHand(text, every.commands(), flag)

    def smallest(self, recipe: Recipe, shown: Shown) -> Recipe:
        def is_alike(other: Recipe) -> bool:
            again = self.script(other).run()
            return (again.fault, parse_log(again.log)) == (shown.fault, parse_log(shown.log))

        # The case is reduced already, so only what a boundary or earlier passes added can go.
        added = recipe.text != recipe.on(recipe.boundary).text or isinstance(
            recipe.boundary, Packed
        )
        while added and (cut := next(filter(is_alike, islice(recipe.cuts(), _MOST_CUTS)), None)):
            recipe = cut
        return recipe

    def controls(self, recipe: Recipe) -> Iterator[Control]:
        variants = [*recipe.without_pattern(self.culprit.blame.clues.rewrite)]
        if not self.runs:
            variants += recipe.respelled()
        elif self.culprit.symptom == "codegen":
            commands = f"RUNNER_FLAG=\n{self.commands(recipe, SOURCE)}"
            yield Control("it gives the expected values with vector instructions", commands)
        elif isinstance(recipe.boundary, Packed):
            variants += recipe.at_other_offsets()
        elif self.culprit.passes:
            variants.append(
                (f"without the pass{'es' * bool(recipe.passes[1:])}", recipe._replace(passes=[]))
            )
        variants += recipe.without_flags()
        outcome = "gives the expected values" if self.runs else "succeeds"
        for words, near in variants:
            made = {} if near.text == recipe.text else {"control.mlir": near.text}
            if self.runs and made:
                made["control-main.mlir"] = self.main(near)
            commands = self.commands(near, *(made or [SOURCE]))
            yield Control(f"it {outcome} {words}", commands, made)


def reproducer(
    tools: MlirToolchain, culprit: Culprit, evidence: Evidence[Program, Group]
) -> Export:
    writer = _Writer(tools, culprit, evidence)
    for recipe in writer.recipes():
        if (shown := writer.script(recipe).run()).status == FAULTY:
            break
    if shown.status == FAULTY and not writer.runs and evidence.verdict.kind != "timeout":
        recipe = writer.smallest(recipe, shown)
    script = writer.script(recipe)
    control = script.find_control(writer.controls(recipe))
    shown = script.run()
    if shown.status == RIGHT and evidence.verdict.undefined_op is not None:
        made = {**script.files, "wrong.mlir": shown.output}
        script = replace(script, files=made, commands=f"{script.commands}\n{_SAME_POISON}")
        shown = script.run()
    if re.search("Assertion|UNREACHABLE", shown.log):
        script = replace(script, commands=f"{script.commands}\nwith_assertions")
    given, wanted = writer.inputs[0], writer.expected[0]
    by_hand = writer.by_hand(recipe, shown) if writer.runs else None
    found = Findings(recipe, script, shown, evidence.verdict, given, wanted, writer.left, by_hand)
    translates = culprit.symptom == "untranslatable" and not writer.left
    command = recipe.command(SOURCE) + " | mlir-translate --mlir-to-llvmir" * translates
    told = account(found, culprit.blame.clues, control, command)
    return Export(script.with_control(control) | ({WHOLE: by_hand.text} if by_hand else {}), told)
