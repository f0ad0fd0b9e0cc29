"""A reproducer that needs only `iree-compile` and `iree-run-module`."""

from collections.abc import Iterator, Mapping

from difftest.engine.backend import Blame, Evidence
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.account import Export
from difftest.kit.experiments import failing_sets
from difftest.kit.reproducer import FAULTY, Control, Reproducer, Shown, steady_words, template
from difftest_backends.iree.config import Config
from difftest_backends.iree.export.account import account
from difftest_backends.iree.export.control import candidates, whole
from difftest_backends.iree.export.recipe import JUNK as JUNK
from difftest_backends.iree.export.recipe import Recipe
from difftest_backends.iree.toolchain import IreeToolchain


def is_same(first: Shown, second: Shown) -> bool:
    """With a flag fewer, other wrong values may come from another fault."""
    return first.outcome == second.outcome and first.said("observed: ") == second.said("observed: ")


def reproducer(
    evidence: Evidence[Program, Group],
    blame: Blame,
    config: Config,
    tools: IreeToolchain,
    versions: Mapping[str, str],
) -> Export:
    verdict = evidence.verdict
    functions = template(__package__, "functions.sh")
    local = {name.upper().replace("-", "_"): str(tools.program(name)) for name in tools.programs}

    def script(recipe: Recipe) -> Reproducer:
        made, said = {"main.mlir": recipe.text}, {"SAYS": steady_words(verdict.message)}
        return Reproducer(verdict.kind, made, functions, recipe.script("main.mlir"), said, local)

    def controls() -> Iterator[Control]:
        # Each runs, even if the fault is at compile time, and so vouches for the test's values.
        outcome = f"{'compiles and ' * (not recipe.runs)}gives the expected values"
        for near in candidates(evidence.subject, recipe.config):
            other = recipe._replace(parts=near.parts, config=near.config, runs=True, bare=False)
            file = "main.mlir" if other.text == recipe.text else "control.mlir"
            yield Control(f"it {outcome} {near.shows}", other.script(file), {file: other.text})

    runs = verdict.kind == "mismatch"
    # Zeros let wrong code pass the regression test.
    sets = max(failing_sets(evidence), key=lambda x: sum(bool(v.any()) for v in x[0].values))
    recipe = Recipe([whole(evidence.subject)], config, *sets, runs)
    shown = script(recipe).run()
    if shown.status != FAULTY and not runs:
        recipe = recipe._replace(runs=True)
        shown = script(recipe).run()
    while shown.status == FAULTY and verdict.kind != "timeout":
        tries = ((each, script(each).run()) for each in recipe.plainer())
        if not (plainer := next((each for each in tries if is_same(each[1], shown)), None)):
            break
        recipe, shown = plainer
    control = script(recipe).find_control(controls())
    told = account(recipe, script(recipe), shown, blame, versions, control)
    return Export(script(recipe).with_control(control), told)
