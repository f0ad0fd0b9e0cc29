"""Writes a reproducer that needs only MLIR's own tools."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files

from difftest.engine.backend import Evidence
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.experiments import failing_sets
from difftest.kit.reproducer import Control, Reproducer
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.main_function import format_main, printed
from difftest_backends.mlir.pipeline import LOWERING, files_of, format_passes
from difftest_backends.mlir.toolchain import MlirToolchain

_TOOLS = r"""# Set MLIR_BIN to use your own build's bin folder.
need awk head ls readlink sed tr xargs
opt=$(command -v mlir-opt || command -v mlir-opt-22)
bin=${MLIR_BIN:-$(dirname "$(readlink -f "$opt")")}
"$bin/mlir-opt" --version > /dev/null || cannot_tell "cannot run mlir-opt; set MLIR_BIN"

# apply STEP PASSES
apply() { $1 "$bin/mlir-opt" --pass-pipeline="builtin.module($2)"; }
"""

_CHECK = r"""
# check EXPECTED [FLAG]: lower and run the module on standard input, and compare what it prints.
check() {
  apply support "$lowering" > "$work/lowered.mlir"
INSTRUMENT  runtime=$(ls "$bin"/../lib/libmlir_c_runner_utils.* | head -n 1)
  [ -n "$runtime" ] || exit 2
  under_test "$bin/mlir-runner" $2 --entry-point-result=void --shared-libs="$runtime" \
    "$work/lowered.mlir" > "$work/output"
  [ -s "$work/output" ] || cannot_tell "mlir-runner printed nothing"
  compare "$1" "$(grep -v poison "$work/output" | tr -cs '0-9-' '\n' | xargs echo)"
  ! grep poison "$work/output" || fault "the code computes poison"
}
"""

_INSTRUMENT = r"""  support awk -f poison.awk "$work/lowered.mlir" > "$work/watched.mlir"
  apply support "$lowering" < "$work/watched.mlir" > "$work/lowered.mlir"
"""

_COMMANDS = {
    "stops": r"""
support "$bin/mlir-opt" input.mlir > /dev/null
apply support "$passes" < /dev/null > /dev/null
apply under_test "$passes" < input.mlir > "$work/after.mlir" || fault "the pass fails"
under_test "$bin/mlir-opt" "$work/after.mlir" || fault "the pass's output does not parse"
""",
    "untranslatable": r"""
apply support "${passes:+$passes,}$lowering" < input.mlir > "$work/lowered.mlir"
under_test "$bin/mlir-translate" --mlir-to-llvmir "$work/lowered.mlir" || fault "it is not lowered"
""",
    "wrong": r"""
apply support "$passes" < input.mlir > "$work/after.mlir"
cat "$work/after.mlir"
# main joins the module only now, so that the passes see nothing but the function.
sed -e '/^module /d' -e '/^}/d' "$work/after.mlir" | cat - main.mlir > "$work/whole.mlir" || exit 2
check "$expected" $flag < "$work/whole.mlir"
""",
}

_FOLDING = "symbol-privatize{exclude=main},inline,canonicalize,symbol-dce"
_VERIFY_ONLY = Control(
    "the verifier accepts input.mlir. Nothing is run, since no way round the fault was found",
    'support "$bin/mlir-opt" input.mlir',
)
_MAY_GIVE_POISON = re.compile(r"\b(shli|shr[su]i|llvm\.(shl|[al]shr)|overflow<|exact )")


def _controls(
    culprit: Culprit, inputs: Sequence[Group], expected: Sequence[Group]
) -> Iterator[Control]:
    """The script tries them itself, since `mlir-runner` calls a function otherwise than we do."""
    plain = Boundary(culprit.boundary.program)
    made = {"control.mlir": f"{plain.text()}\n{format_main(plain, inputs)}"}
    check = f"check {shlex.quote(printed(plain, expected))}"
    right = "the program gives the right values"
    if culprit.symptom == "codegen":
        yield Control(f"{right} with vector instructions", f"{check} < control.mlir", made)
    elif culprit.passes:
        alone = f"{right} through the plain lowering alone"
        yield Control(alone, f"{check} $flag < control.mlir", made)
    yield Control(
        f"{right} if it is inlined and canonicalised on its inputs before the lowering",
        f'apply support {shlex.quote(_FOLDING)} < control.mlir > "$work/folded.mlir"\n'
        f'{check} $flag < "$work/folded.mlir"',
        made,
    )


def reproducer(
    tools: MlirToolchain, culprit: Culprit, evidence: Evidence[Program, Group]
) -> dict[str, str]:
    inputs, expected = zip(*failing_sets(evidence), strict=True)
    features = MACHINES[USUAL_MACHINE].features
    variables = {
        "passes": format_passes(culprit.passes),
        "lowering": format_passes(LOWERING),
        "flag": f"--mattr={features}" if features else "",
    }
    made = {"input.mlir": culprit.given, **dict(files_of(culprit.passes))}
    runs, instrument = culprit.symptom in ("wrong", "codegen"), ""
    if runs:
        made["main.mlir"] = format_main(culprit.boundary, inputs)
        variables["expected"] = printed(culprit.boundary, expected)
        if _MAY_GIVE_POISON.search(culprit.blame.after):
            made["poison.awk"] = files(__package__).joinpath("poison.awk").read_text()
            instrument = _INSTRUMENT
    functions = _TOOLS + _CHECK.replace("INSTRUMENT", instrument)
    commands = _COMMANDS["wrong" if runs else culprit.symptom]
    script = Reproducer(evidence, made, functions, commands, variables)
    controls = _controls(culprit, inputs, expected)
    if control := script.find_control(controls, {"MLIR_BIN": str(tools.folder)}):
        return script.with_control(control)
    return replace(script, functions=functions if runs else _TOOLS).with_control(_VERIFY_ONLY)
