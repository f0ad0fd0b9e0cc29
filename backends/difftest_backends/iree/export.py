"""A reproducer that needs only `iree-compile` and `iree-run-module`."""

import shlex
from string import Template

import numpy as np

from difftest.engine.backend import Evidence
from difftest.ir.case import Bits, Group
from difftest.ir.program import Program
from difftest_backends.iree.abi import Port
from difftest_backends.iree.config import Config
from difftest_backends.iree.translate import Function
from difftest_backends.scripts import NO_CONTROL, run_script

_SCRIPT = Template("""\
for tool in iree-compile iree-run-module; do
  command -v $$tool >/dev/null || { echo "$$tool is not on PATH" >&2; exit 2; }
done

if [ "$${1-}" = control ]; then
$control
else
$failing
fi
iree-run-module --list_devices=$$device | grep -q . || { echo "no $$device device" >&2; exit 2; }

${limit}iree-compile "$$@" -o "$$work/main.vmfb" || exit $failed
# Memory that is never written then holds junk, not zeros.
export MALLOC_PERTURB_=$junk
${files}${limit}iree-run-module --device=$$device --module="$$work/main.vmfb" --function=main \\
  $arguments || exit $failed

status=0
check() {
  observed=$$(od -An -v -t"$$2" "$$work/result$$1.bin" | xargs)
  echo "result $$1: expected $$3"
  echo "result $$1: observed $$observed"
  [ "$$observed" = "$$3" ] || status=1
}
$checks
exit $$status
""")

JUNK = "90"
"""For glibc's MALLOC_PERTURB_."""

_SECONDS_FOR_A_HANG = 60


def _numbers(port: Port, value: Bits) -> tuple[str, list[str]]:
    """A format of `od`, and what it prints for one input set of `value`."""
    data, size = port.encode(value)[0], max(port.slot // 8, 1)
    if port.slot < 8 or port.type.element.kind == "float":
        return f"x{size}", [f"{number:0{2 * size}x}" for number in data.view(f"<u{size}")]
    return f"d{size}", [str(number) for number in data.view(f"<i{size}")]


def _inputs(function: Function, group: Group) -> tuple[list[str], list[str]]:
    """Commands that write the values that have no exact text form, and the flags for all."""
    commands, flags = [], []
    for number, (port, value) in enumerate(zip(function.arguments, group.values, strict=True)):
        type_ = "x".join(map(str, (*value.shape[1:], port.type.element)))
        form, numbers = _numbers(port, value)
        if form.startswith("d") and port.type.bits > 1:
            flags.append(f"--input={type_}={','.join(numbers)}")
        else:
            path = f'"$work/argument{number}.bin"'
            octal = "".join(f"\\{byte:03o}" for byte in np.ravel(port.encode(value)))
            commands.append(f"printf '{octal}' >{path}\n")
            flags.append(f"--input={type_}=@{path}")
    return commands, flags


def _select(config: Config, file: str) -> str:
    return f"  device={config.driver}\n  set -- {shlex.join((file, *config.flags))}"


def reproducer(evidence: Evidence[Program, Group], config: Config) -> dict[str, str]:
    program = evidence.subject
    function = config.function(program)
    files = {"main.mlir": function.text()}
    control = f"  {NO_CONTROL}"
    for change in config.nearby(program):
        if evidence.retry(change).kind == "ok":
            near = config.updated(change)
            text = near.function(program).text()
            name = "main.mlir" if text == files["main.mlir"] else "control.mlir"
            files[name], control = text, _select(near, name)
            break
    group, index = evidence.verdict.where or (0, 0)
    commands, flags = _inputs(function, evidence.case.inputs[group].take([index]))
    expected = evidence.expected[group].take([index]).values
    checks = []
    for number, (port, value) in enumerate(zip(function.results, expected, strict=True)):
        form, numbers = _numbers(port, value)
        flags.append(f'--output=@"$work/result{number}.bin"')
        checks.append(f"check {number} {form} '{' '.join(numbers)}'")
    body = _SCRIPT.substitute(
        control=control,
        failing=_select(config, "main.mlir"),
        junk=JUNK,
        # Where the fault is a wrong value, a tool that fails says nothing about it.
        failed=2 if evidence.verdict.kind == "mismatch" else 1,
        limit=f"timeout {_SECONDS_FOR_A_HANG} " * (evidence.verdict.kind == "timeout"),
        files="".join(commands),
        arguments=" \\\n  ".join(flags),
        checks="\n".join(checks),
    )
    return {**files, "run.sh": run_script(body)}
