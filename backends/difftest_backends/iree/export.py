"""A reproducer that needs only `iree-compile` and `iree-run-module`."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from difftest.engine.backend import Evidence, Job, Outcome
from difftest.ir.case import Bits, Group
from difftest.ir.program import Program
from difftest.kit.experiments import failing_sets, gives_expected
from difftest.kit.reproducer import Control, Reproducer
from difftest_backends.iree.abi import Port
from difftest_backends.iree.config import Config
from difftest_backends.iree.control import Near, Part, candidates, whole
from difftest_backends.iree.translate import Function

Run = Callable[[Sequence[Job[Group]]], Sequence[Outcome]]

_FUNCTIONS = r"""need iree-compile iree-run-module od xargs
# If this does not compile, a part of the compiler is missing, such as the target or its linker.
trivial='func.func @main(%a: tensor<4xi32>) -> tensor<4xi32> {
  %b = arith.muli %a, %a : tensor<4xi32>
  return %b : tensor<4xi32>
}'

# compile FILE FLAG...
compile() {
  file=$1
  shift
  echo "$trivial" | iree-compile "$@" - -o "$work/trivial.vmfb" ||
    cannot_tell "this iree-compile can compile nothing for the target"
  $step iree-compile "$@" "$file" -o "$work/main.vmfb" || fault "iree-compile fails"
}

# call DEVICE FUNCTION FLAG...
call() {
  device=$1 entry=$2
  shift 2
  iree-run-module --list_devices="$device" | grep -q . || cannot_tell "no $device device"
  # Memory that is never written then holds junk, not zeros.
  export MALLOC_PERTURB_=$junk
  $step iree-run-module --device="$device" --module="$work/main.vmfb" --function="$entry" "$@" ||
    fault "iree-run-module fails"
}

# check RESULT FORMAT EXPECTED
check() {
  echo "result $1"
  compare "$3" "$(od -An -v -t"$2" "$work/result$1.bin" | xargs)"
}
"""

JUNK = "90"
"""For glibc's MALLOC_PERTURB_."""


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
            commands.append(f"printf '{octal}' >{path}")
            flags.append(f"--input={type_}=@{path}")
    return commands, flags


def _call(name: str, part: Part, config: Config, given: Group, expected: Group) -> list[str]:
    function = config.function(part.program)
    commands, flags = _inputs(function, given)
    checks = []
    for number, port in zip(part.results, function.results, strict=True):
        form, numbers = _numbers(port, expected.values[number])
        flags.append(f'--output=@"$work/result{number}.bin"')
        checks.append(f"check {number} {form} '{' '.join(numbers)}'")
    return [*commands, " \\\n  ".join([f"call {config.driver} {name}", *flags]), *checks]


def _named(parts: Sequence[Part]) -> dict[str, Part]:
    return {f"part{at}" if parts[1:] else "main": part for at, part in enumerate(parts)}


def _source(parts: Sequence[Part], config: Config) -> str:
    return "".join(config.function(part.program).text(name) for name, part in _named(parts).items())


def reproducer(evidence: Evidence[Program, Group], config: Config, run: Run) -> dict[str, str]:
    """`run` is the backend's."""
    given, expected = failing_sets(evidence)[0]
    failing = [whole(evidence.subject)]
    source = _source(failing, config)

    def commands(file: str, parts: Sequence[Part], config: Config) -> str:
        lines = [shlex.join(("compile", file, *config.flags))]
        for name, part in _named(parts).items():
            lines += _call(name, part, config, given, expected)
        return "\n".join(lines)

    def is_right(near: Near) -> bool:
        options, inputs = near.config._asdict(), evidence.case.inputs
        jobs = [Job(part.program, options, inputs) for part in near.parts]
        runs = zip(evidence.isolated(run, jobs), near.parts, strict=True)
        return all(gives_expected(evidence, outcome, part.results) for outcome, part in runs)

    def control(near: Near) -> Control:
        text = _source(near.parts, near.config)
        file = "main.mlir" if text == source else "control.mlir"
        lines = commands(file, near.parts, near.config)
        return Control(near.shows, lines, {file: text}, partial(is_right, near))

    # Where the fault is a wrong value, a tool that fails says nothing about it.
    step = "support" if evidence.verdict.kind == "mismatch" else "under_test"
    faulty, variables = commands("main.mlir", failing, config), {"junk": JUNK, "step": step}
    script = Reproducer(evidence, {"main.mlir": source}, _FUNCTIONS, faulty, variables)
    controls = map(control, candidates(evidence.subject, config))
    return script.with_control(script.find_control(controls))
