"""Writes a reproducer that needs only MLIR's own tools."""

import re
import shlex
from importlib.resources import files

from difftest.engine.backend import Evidence
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest_backends.mlir.blame import Culprit
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.caller import format_main, printed
from difftest_backends.mlir.execute import MACHINES, USUAL_MACHINE
from difftest_backends.mlir.invoke import files_of
from difftest_backends.mlir.pipeline import LOWERING, format_passes
from difftest_backends.scripts import run_script

_TOOLS = r"""# Set MLIR_BIN to use your own build's bin folder.
opt=$(command -v mlir-opt || command -v mlir-opt-22)
bin=${MLIR_BIN:-$(dirname "$(readlink -f "$opt")")}
[ -x "$bin/mlir-opt" ] || { echo "there is no mlir-opt; set MLIR_BIN"; exit 2; }

apply() { timeout 60 "$bin/mlir-opt" --pass-pipeline="builtin.module($1)"; }
"""

_CHECK = r"""
# check EXPECTED [FLAG]: lower and run the module on standard input, and compare what it prints.
check() {
  apply "$lowering" > "$work/lowered.mlir" || exit 2
INSTRUMENT  runtime=$(ls "$bin"/../lib/libmlir_c_runner_utils.* | head -n 1)
  [ -x "$bin/mlir-runner" ] && [ -n "$runtime" ] || exit 2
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
[ -x "$bin/mlir-translate" ] || exit 2
"$bin/mlir-translate" --mlir-to-llvmir "$work/lowered.mlir" || exit 1
""",
    "wrong": r"""
apply "$passes" < input.mlir > "$work/after.mlir" || exit 2
cat "$work/after.mlir"
# main joins the module only now, so that the passes see nothing but the function.
sed -e '/^module /d' -e '/^}/d' "$work/after.mlir" | cat - main.mlir | check "$expected" $flag
""",
}

_VERIFY_ONLY = '"$bin/mlir-opt" input.mlir || exit 2'
_MAY_GIVE_POISON = re.compile(r"\b(shli|shr[su]i|llvm\.(shl|[al]shr)|overflow<|exact )")


def _one_set_each(groups: list[Group], where: tuple[int, int] | None) -> list[Group]:
    if where:
        return [groups[where[0]].take([where[1]])]
    return [group.take([at]) for group in groups for at in range(group.sets)]


def reproducer(culprit: Culprit, evidence: Evidence[Program, Group]) -> dict[str, str]:
    inputs = _one_set_each(list(evidence.case.inputs), evidence.verdict.where)
    expected = _one_set_each(list(evidence.expected), evidence.verdict.where)
    features = MACHINES[USUAL_MACHINE].features
    settings = {"passes": format_passes(culprit.passes), "lowering": format_passes(LOWERING)}
    made = {"input.mlir": culprit.given, **dict(files_of(culprit.passes))}
    runs = culprit.symptom in ("wrong", "codegen")
    if runs:
        made["main.mlir"] = format_main(culprit.boundary, inputs)
        settings["expected"] = printed(culprit.boundary, expected)
    # Where the lowering is at fault, no run goes without it: the control shows the input is valid.
    in_lowering = any(culprit.blame.name == f"mlir:{each.name}" for each in LOWERING)
    has_control = culprit.symptom == "codegen" or (bool(culprit.passes) and not in_lowering)
    check, control = "", _VERIFY_ONLY
    if runs or has_control:
        settings["flag"] = f"--mattr={features}" if features else ""
        watches_poison = runs and _MAY_GIVE_POISON.search(culprit.blame.after)
        check = _CHECK.replace("INSTRUMENT", _INSTRUMENT if watches_poison else "")
        if watches_poison:
            made["poison.awk"] = files(__package__).joinpath("poison.awk").read_text()
    if has_control:
        plain = Boundary(evidence.subject)
        made["control.mlir"] = f"{plain.text()}\n{format_main(plain, inputs)}"
        flag = "" if culprit.symptom == "codegen" else " $flag"
        control = f"check {shlex.quote(printed(plain, expected))}{flag} < control.mlir"
    branch = f'\nif [ "$1" = control ]; then\n  {control}\n  exit\nfi\n'
    body = _BODIES["wrong" if runs else culprit.symptom]
    made["run.sh"] = run_script(_TOOLS + check + branch + body, settings)
    return made
