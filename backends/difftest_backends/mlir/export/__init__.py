"""A reproducer: the IR for the faulty pass, and a script for MLIR's own tools.

Every form of it is judged by running that script, so the report says only what the script showed.
"""

import re
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from difftest.engine.backend import Evidence
from difftest.errors import UserError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.account import Export
from difftest.kit.experiments import failing_sets, trace
from difftest.kit.reproducer import (
    FAULTY,
    RIGHT,
    Control,
    Reproducer,
    Shown,
    steady_words,
    template,
)
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.export.account import account
from difftest_backends.mlir.export.findings import POISON_TAKEN, WHOLE, ByHand, Findings
from difftest_backends.mlir.export.main_function import format_main, printed
from difftest_backends.mlir.export.recipe import (
    GENERALIZE,
    RUN_TIME_CHECKS,
    SOURCE,
    Recipe,
    reprinted,
    usual_lowering,
)
from difftest_backends.mlir.lowering import needed_for, with_a_caller, without_analysis
from difftest_backends.mlir.packed import Packed
from difftest_backends.mlir.pipeline import (
    BUFFERIZE,
    CANONICALIZE,
    FOLD,
    Pass,
    files_of,
    options_of,
)
from difftest_backends.mlir.read_back import read_back
from difftest_backends.mlir.toolchain import MlirToolchain

_MAY_GIVE_POISON = re.compile(r"\b(shli|shr[su]i|llvm\.(shl|[al]shr)|overflow<|exact )")
_AFTER = '"$work/after.mlir"'
_JOINED = '"$work/joined.mlir"'
_SAME_OUTPUT = (
    f'[ "$(cat {_AFTER})" != "$(cat wrong.mlir)" ] || fault "the output is the undefined one"'
)
_NEW_OUTPUT = (
    '[ -n "$differ" ] || cannot_tell "the output is new, and its values hide what is undefined"'
)
_NEVER_RIGHT = (
    "1 if the output is still the one reported or gives wrong values, and otherwise 2. "
    "It never exits 0, since a run need not show this fault: read the new output that it prints"
)
_MODULE = re.compile(r"^module .*\n((?s:.*?))^\}\n", re.MULTILINE)
_CONTRACTIONS = re.compile(r" vector-contract-lowering=\w+")
_MOST_CUTS = 40


def _script_lowering(culprit: Culprit) -> Sequence[Pass]:
    """Without what the function does not need, which another version may not read."""
    texts = culprit.given + culprit.blame.after
    # Inlined into a caller with constant arguments, the function folds, and its poison with it.
    unneeded = ("inline",) * ("call @" not in texts) + ("tosa-",) * ("tosa." not in texts)
    passes = needed_for(tuple(culprit.lowering), [texts])
    if "vector.contract" not in texts:
        passes = tuple(x._replace(text=_CONTRACTIONS.sub("", x.text)) for x in passes)
    return with_a_caller([each for each in passes if not each.name.startswith(unneeded)])


class _Writer:
    def __init__(
        self, tools: MlirToolchain, culprit: Culprit, evidence: Evidence[Program, Group]
    ) -> None:
        self.tools, self.culprit, self.verdict = tools, culprit, evidence.verdict
        self.evidence = evidence
        self.lowering = _script_lowering(culprit)
        self.runs = culprit.symptom in ("wrong", "codegen")
        self.inputs, self.expected = zip(*failing_sets(evidence), strict=True)
        # An op that its own conversion leaves needs no other pass to show it.
        named = re.search(r"'([\w.]+)'", self.verdict.message)
        self.left = named[1] if named and culprit.blame.clues.unimplemented else ""

    def recipes(self) -> Iterator[Recipe]:
        """The plainest first."""
        culprit, tools = self.culprit, self.tools
        whole = Recipe(tools, reprinted(tools, culprit.given), culprit.passes, culprit.boundary)
        name = culprit.blame.name.rpartition(":")[2].rpartition("/")[2]
        guilty = [each for each in (*culprit.passes, *culprit.lowering) if each.name == name][:1]
        alone = whole._replace(text=reprinted(tools, culprit.blame.before), passes=guilty)
        if self.left:
            whole = alone
        elif culprit.symptom == "untranslatable":
            whole = whole._replace(passes=[*culprit.passes, *culprit.lowering], short=False)
            yield self.changing(whole)
        elif not culprit.passes and culprit.symptom == "wrong":
            whole = whole._replace(passes=culprit.lowering, short=False, joint=True)
            yield from self.parts_of_lowering(self.changing(whole), alone)
        if list(whole.passes) == [FOLD]:
            yield whole._replace(passes=[CANONICALIZE])
        if whole.text == whole.on(culprit.boundary).text:
            yield from whole.one_sided()
        yield from (whole, whole._replace(short=False))
        if self.runs:
            yield from (whole._replace(joint=True), whole._replace(joint=True, short=False))

    def most_telling(self) -> tuple[Recipe, Shown]:
        """The first that shows the fault. Failing that, one that can tell, if any can."""
        tried = []
        for recipe in self.recipes():
            if (shown := self.script(recipe).run()).status == FAULTY:
                return recipe, shown
            tried.append((recipe, shown))
        telling = [each for each in tried if each[1].status == RIGHT] or tried[-1:]
        # As a flag, a pass may pass over the function.
        return next(each for each in telling if each[1].output == telling[-1][1].output)

    def with_checks(self, recipe: Recipe, shown: Shown) -> tuple[Recipe, Shown]:
        """If they abort the run of the output, and not that of the input."""
        checked = recipe._replace(checks=RUN_TIME_CHECKS)
        again = self.script(checked).run()
        if (
            again.status == FAULTY
            and self.script(checked._replace(passes=[])).run().status == RIGHT
        ):
            return checked, again
        return recipe, shown

    def with_plain_script(self, recipe: Recipe, shown: Shown) -> Recipe:
        for plain in recipe.with_plain_script():
            again = self.script(plain).run()
            if (again.outcome, again.output) == (shown.outcome, shown.output):
                return plain
        return recipe

    def changing(self, recipe: Recipe) -> Recipe:
        """With only the passes that change the function."""
        stages = [self.tools.stage(*run) for run in [[], *([each] for each in recipe.passes)]]
        texts = trace(self.evidence, stages, recipe.text)[1:]
        steps = zip(recipe.passes, texts, texts[1:], strict=False)
        return recipe._replace(passes=[x for x, old, new in steps if old != new], short=True)

    def parts_of_lowering(self, used: Recipe, alone: Recipe) -> Iterator[Recipe]:
        """The whole lowering shows the fault in each. They end with the pass that brings it."""
        # A named op gets its body as it is read, and generalising prints that body.
        generic = trace(self.evidence, [self.tools.stage(*GENERALIZE)], used.text)[-1]
        program = read_back(generic, used.boundary)
        if program and self.evidence.judge_program(program).failed:
            yield used._replace(passes=GENERALIZE, joint=False)
        if alone.passes:
            yield alone
        for count, each in enumerate(used.passes, 1):
            start = used._replace(passes=used.passes[:count])
            copying = start._replace(passes=[*start.passes[:-1], *without_analysis([each])])
            if each in alone.passes or (
                copying.passes[-1] != each and self.script(copying).run().status == RIGHT
            ):
                yield start
        yield used

    def commands(self, recipe: Recipe, name: str, main: str = "main.mlir") -> str:
        valid = f"support mlir-opt {shlex.join(self.tools.plugin_flags)} {name} >/dev/null"
        if self.runs:
            expected = shlex.quote(printed(recipe.boundary, self.expected))
            lines = [*recipe.script(name, "support"), f"show {_AFTER}"]
            if recipe.joint:
                both = recipe._replace(passes=with_a_caller(recipe.passes))
                lines += [f"cat {name} {main} >{_JOINED}", *both.script(_JOINED, "support")]
            caller = "/dev/null" if recipe.joint else main
            return "\n".join([*lines, f"check {_AFTER} {caller} {expected}"])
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

    def whole_lowering(self, recipe: Recipe) -> Recipe:
        return recipe._replace(passes=[*recipe.checks, *self.lowering], short=False)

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
        functions = template(__package__, "functions.sh")
        if self.runs:
            made |= {"main.mlir": self.main(recipe), **dict(files_of(self.lowering))}
            if _MAY_GIVE_POISON.search(culprit.blame.after):
                made["poison.awk"] = template(__package__, "poison.awk")
            variables["RUNNER_FLAG"] = f"--mattr={features}" if features else ""
            lowering = lowering or self.whole_lowering(recipe)
            steps = "\n  ".join(lowering.script('"$1"', "support")).replace(_AFTER, '"$2"')
            steps = steps.replace("support mlir-opt", "support lowering-opt")
            functions += f"\n# lower FILE OUTPUT\nlower() {{\n  {steps}\n}}\n"
        commands, local = self.commands(recipe, SOURCE), {"MLIR_BIN": str(self.tools.folder)}
        return Reproducer(self.verdict.kind, made, functions, commands, variables, local)

    def by_hand(self, recipe: Recipe, shown: Shown) -> ByHand:
        """The script keeps every pass, since a mended build's output may need the others."""
        script = self.script(recipe)
        callee = recipe.text if recipe.joint else shown.output
        function = _MODULE.sub(lambda inner: textwrap.dedent(inner[1]), callee).strip()
        text = f"{function}\n\n{script.files['main.mlir']}"
        first = recipe._replace(passes=with_a_caller(recipe.passes)).commands() * recipe.joint
        flag = script.variables["RUNNER_FLAG"]
        every = self.whole_lowering(recipe)
        few = [*recipe.checks, *usual_lowering(text, recipe.passes)]
        usual = every._replace(passes=few, short=True)
        may_read_garbage = self.verdict.breach or re.search(r"\.alloc|\.empty", shown.output)
        for lowering, each in ((usual, ""), (usual, flag), (every, "")):
            other = self.script(recipe, lowering)
            again = replace(other, variables={**other.variables, "RUNNER_FLAG": each}).run()
            found = ByHand(text, [*first, *lowering.commands()], each)
            if (again.status, again.printed) == (shown.status, shown.printed):
                return found
            if again.values_differ and may_read_garbage:
                return found._replace(varies=True)
        return ByHand(text, [*first, *every.commands()], flag)

    def smallest(self, recipe: Recipe, shown: Shown) -> Recipe:
        def is_alike(other: Recipe) -> bool:
            return self.script(other).run().outcome == shown.outcome

        # The case is reduced already, so only what a boundary or earlier passes added can go.
        added = recipe.text != recipe.on(recipe.boundary).text or isinstance(
            recipe.boundary, Packed
        )
        while added and (cut := next(filter(is_alike, islice(recipe.cuts(), _MOST_CUTS)), None)):
            recipe = cut
        return recipe._replace(text=reprinted(self.tools, recipe.text))

    def fewest_passes(self, recipe: Recipe, shown: Shown) -> Recipe:
        """Of the start of a lowering, without the passes and options that the fault can spare."""
        for each in recipe.passes[:-1]:
            fewer = recipe._replace(passes=[x for x in recipe.passes if x is not each])
            recipe = fewer if self.script(fewer).run().outcome == shown.outcome else recipe
        *first, last = recipe.passes
        for name in reversed(options_of(last)):
            shorter = last._replace(text=re.sub(rf" {name}(=[^ }}]*)?", "", last.text))
            fewer = recipe._replace(passes=[*first, shorter])
            if shorter != last and self.script(fewer).run().outcome == shown.outcome:
                recipe, last = fewer, shorter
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
        elif not self.culprit.passes:
            if (copying := list(without_analysis(recipe.passes))) != list(recipe.passes):
                variants.append(("with `copy-before-write`", recipe._replace(passes=copying)))
        else:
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


def _signature(text: str) -> list[str]:
    return re.findall(r"func @f\(.*", text)


def reproducer(
    tools: MlirToolchain, culprit: Culprit, evidence: Evidence[Program, Group]
) -> Export:
    if not tools.lowers:
        raise UserError(f"a reproducer needs mlir-opt, and {tools.folder} has none")
    writer = _Writer(tools, culprit, evidence)
    recipe, shown = writer.most_telling()
    if shown.status == RIGHT and evidence.verdict.breach:
        recipe, shown = writer.with_checks(recipe, shown)
    first = recipe
    recipe = uncut = writer.with_plain_script(recipe, shown)
    if shown.status == RIGHT and culprit.passes:
        recipe = recipe._replace(joint=False)
    elif shown.status == FAULTY and not writer.runs and evidence.verdict.kind != "timeout":
        recipe = writer.smallest(recipe, shown)
    elif shown.status == FAULTY and recipe.joint and recipe.passes[-1].name == BUFFERIZE:
        recipe = writer.fewest_passes(recipe, shown)
    script = writer.script(recipe)
    control = script.find_control(writer.controls(recipe))
    shown = shown if recipe == first else script.run()
    # Poison that a run hides is plain from the pass's output, and needs no run.
    is_seen = writer.runs and shown.status == FAULTY and not shown.said(POISON_TAKEN)
    by_hand = writer.by_hand(recipe, shown) if is_seen else None
    if recipe.checks or (shown.status == RIGHT and evidence.verdict.undefined_op is not None):
        # An older build may lack the check.
        made = {**script.files, "wrong.mlir": shown.output}
        script = replace(script, files=made, commands=f"{script.commands}\n{_SAME_OUTPUT}")
        if not recipe.checks:
            commands = f"{script.commands}\n{_NEW_OUTPUT}"
            script = replace(script, commands=commands, exits=_NEVER_RIGHT)
            shown = script.run()
    if re.search("Assertion|UNREACHABLE", shown.log):
        script = replace(script, commands=f"{script.commands}\nwith_assertions")
    given, wanted = writer.inputs[0], writer.expected[0]
    uncut = recipe if writer.runs else uncut
    is_whole = _signature(uncut.text) == _signature(uncut.on(uncut.boundary).text)
    main = tools.respell(format_main(recipe.boundary, [given])) * (writer.runs or is_whole)
    clues = culprit.blame.clues
    found = Findings(
        recipe,
        script,
        shown,
        evidence.verdict,
        given,
        wanted,
        writer.left,
        by_hand,
        uncut,
        main,
        control,
        writer.lowering,
        by_folder=bool(clues.folded and not clues.rewrite),
    )
    translates = culprit.symptom == "untranslatable" and not writer.left
    command = recipe.command(SOURCE) + " | mlir-translate --mlir-to-llvmir" * translates
    told = account(found, clues.rewrite, command)
    return Export(script.with_control(control) | ({WHOLE: by_hand.text} if by_hand else {}), told)
