"""Writes a reproducer that needs only MLIR's own tools."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from difftest.engine.backend import Evidence
from difftest.engine.worker import WorkerError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest_backends.mlir import invoke
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.caller import format_main, printed
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.pipeline import LOWERING, format_passes
from difftest_backends.mlir.tools import Tools
from difftest_backends.scripts import Control, branches, run_script

_TOOLS = r"""# Set MLIR_BIN to use your own build's bin folder.
need awk cat grep head ls readlink sed timeout tr xargs
opt=$(command -v mlir-opt || command -v mlir-opt-22)
bin=${MLIR_BIN:-$(dirname "$(readlink -f "$opt")")}
starts() { "$bin/$1" --version > /dev/null || { echo "cannot run $1; set MLIR_BIN" >&2; exit 2; }; }
starts mlir-opt

apply() { timeout 60 "$bin/mlir-opt" --pass-pipeline="builtin.module($1)"; }
"""

_CHECK = r"""
# check EXPECTED [FLAG]: lower and run the module on standard input, and compare what it prints.
check() {
  apply "$lowering" > "$work/lowered.mlir" || exit 2
INSTRUMENT  runtime=$(ls "$bin"/../lib/libmlir_c_runner_utils.* | head -n 1)
  [ -n "$runtime" ] || exit 2
  starts mlir-runner
  timeout 60 "$bin/mlir-runner" $2 --entry-point-result=void --shared-libs="$runtime" \
    "$work/lowered.mlir" > "$work/output"
  [ $? -lt 124 ] || { echo "the compiled program crashed or hung"; exit 1; }
  [ -s "$work/output" ] || exit 2
  observed=$(grep -v poison "$work/output" | tr -cs '0-9-' '\n' | xargs echo)
  echo "expected: $1"
  echo "observed: $observed"
  ! grep poison "$work/output" && [ "$observed" = "$1" ]
}
"""

_INSTRUMENT = r"""  awk -f poison.awk "$work/lowered.mlir" > "$work/watched.mlir" || exit 2
  apply "$lowering" < "$work/watched.mlir" > "$work/lowered.mlir" || exit 2
"""

_BODIES = {
    "stops": r"""
"$bin/mlir-opt" input.mlir > /dev/null || exit 2
apply "$passes" < /dev/null > /dev/null || exit 2
apply "$passes" < input.mlir > "$work/after.mlir" || exit 1
"$bin/mlir-opt" "$work/after.mlir" || exit 1
""",
    "untranslatable": r"""
apply "${passes:+$passes,}$lowering" < input.mlir > "$work/lowered.mlir" || exit 2
starts mlir-translate
"$bin/mlir-translate" --mlir-to-llvmir "$work/lowered.mlir" || exit 1
""",
    "wrong": r"""
apply "$passes" < input.mlir > "$work/after.mlir" || exit 2
cat "$work/after.mlir"
# main joins the module only now, so that the passes see nothing but the function.
sed -e '/^module /d' -e '/^}/d' "$work/after.mlir" | cat - main.mlir | check "$expected" $flag
""",
}

_FOLDING = "symbol-privatize{exclude=main},inline,canonicalize,symbol-dce"
_VERIFY_ONLY = Control(
    "the verifier accepts input.mlir. Nothing is run, since no way round the fault was found",
    '"$bin/mlir-opt" input.mlir || exit 2',
)
_MAY_GIVE_POISON = re.compile(r"\b(shli|shr[su]i|llvm\.(shl|[al]shr)|overflow<|exact )")


def _one_set_each(groups: Sequence[Group], where: tuple[int, int] | None) -> list[Group]:
    if where:
        return [groups[where[0]].take([where[1]])]
    return [group.take([at]) for group in groups for at in range(group.sets)]


def _controls(culprit: Culprit, expected: str) -> Iterator[Control]:
    """Those that run `control.mlir`, nearest first."""
    check, right = f"check {shlex.quote(expected)}", "gives the right values"
    if culprit.symptom == "codegen":
        yield Control(f"the program {right} with vector instructions", f"{check} < control.mlir")
    elif culprit.passes:
        yield Control(
            f"the program {right} through the plain lowering alone", f"{check} $flag < control.mlir"
        )
    yield Control(
        f"the program {right} if it is inlined and canonicalised on its inputs before the lowering",
        f'apply {shlex.quote(_FOLDING)} < control.mlir > "$work/folded.mlir" || exit 2\n'
        f'{check} $flag < "$work/folded.mlir"',
    )


def _control_passes(
    tools: Tools, made: Mapping[str, str], evidence: Evidence[Program, Group]
) -> bool:
    """By the script itself, since `mlir-runner` calls a function otherwise than the backend."""
    command = ["env", f"MLIR_BIN={tools.opt.parent}", "sh", "run.sh", "control"]
    try:
        return evidence.isolated(invoke.execute, command, "", list(made.items())).returncode == 0
    except WorkerError:
        return False


def reproducer(
    tools: Tools, culprit: Culprit, evidence: Evidence[Program, Group]
) -> dict[str, str]:
    inputs = _one_set_each(evidence.case.inputs, evidence.verdict.where)
    expected = _one_set_each(evidence.expected, evidence.verdict.where)
    features = MACHINES[USUAL_MACHINE].features
    settings = {
        "passes": format_passes(culprit.passes),
        "lowering": format_passes(LOWERING),
        "flag": f"--mattr={features}" if features else "",
    }
    made = {"input.mlir": culprit.given, **dict(invoke.files_of(culprit.passes))}
    runs, instrument = culprit.symptom in ("wrong", "codegen"), ""
    if runs:
        made["main.mlir"] = format_main(culprit.boundary, inputs)
        settings["expected"] = printed(culprit.boundary, expected)
        if _MAY_GIVE_POISON.search(culprit.blame.after):
            made["poison.awk"] = files(__package__).joinpath("poison.awk").read_text()
            instrument = _INSTRUMENT
    check = _CHECK.replace("INSTRUMENT", instrument)
    faulty = _BODIES["wrong" if runs else culprit.symptom]
    plain = Boundary(evidence.subject)
    made_with_control = {**made, "control.mlir": f"{plain.text()}\n{format_main(plain, inputs)}"}
    for control in _controls(culprit, printed(plain, expected)):
        script = run_script(_TOOLS + check + branches(control, faulty), settings)
        if _control_passes(tools, trial := {**made_with_control, "run.sh": script}, evidence):
            return trial
    script = run_script(_TOOLS + check * runs + branches(_VERIFY_ONLY, faulty), settings)
    return {**made, "run.sh": script}
