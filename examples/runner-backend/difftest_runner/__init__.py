"""The backend `runner`: programs as written, compiled by `mlir-opt` and run by `mlir-runner`."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from difftest import (
    BatchError,
    Blame,
    Control,
    Evidence,
    Fault,
    Group,
    Job,
    MissingBackendError,
    Program,
    ProgramBackend,
    Ran,
    Reproducer,
    Stage,
    UserError,
    Value,
    blame_stages,
    failing_sets,
    format_program,
    run_stages,
    subset,
    tool_stage,
)

PASSES = ("canonicalize", "int-range-optimizations", "cse")
LOWERING = (
    *("--convert-vector-to-scf", "--lower-affine", "--arith-expand", "--convert-scf-to-cf"),
    *("--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"),
)

# For `run.sh`, which defines `compiler`, `under_test`, `refused` and `compare`. The last command
# writes the printed numbers on one line.
SHELL = f"""
check() {{
  need "$OPT" "$RUNNER" tr xargs
  compiler "$OPT" "$@" {" ".join(LOWERING)} <main.mlir >"$work/lowered.mlir"
  under_test "$RUNNER" --entry-point-result=void --shared-libs="$RUNTIME" "$work/lowered.mlir" \\
    >"$work/printed" || refused mlir-runner
  compare "$EXPECTED" "$(tr -d '(),' <"$work/printed" | xargs)"
}}
"""


class RunnerBackend(ProgramBackend):
    """The setting `compiler` names a program to use in place of `mlir-opt`."""

    label = resolved = "runner"
    takes = subset(types=["i*"], shapes=["scalar", "vector-1d"])

    def __init__(self, compiler: str, runner: Path) -> None:
        self.compiler, self.runner = compiler, runner
        self.runtime = min(runner.parents[1].glob("lib/libmlir_c_runner_utils.*"))
        self.stages = [tool_stage(f"runner:{name}", [compiler, f"--{name}"]) for name in PASSES]
        self.lowering = tool_stage("runner:lowering", [compiler, *LOWERING])

    @classmethod
    def open(cls, options: Mapping[str, str], settings: Mapping[str, Any]) -> Sequence[Self]:
        for name in options:
            raise UserError(f"the backend runner has no option {name!r}")
        compiler = shutil.which(str(settings.get("compiler", "mlir-opt-22")))
        runner = shutil.which("mlir-runner-22")
        if not (compiler and runner):
            raise MissingBackendError("it needs MLIR: apt-get install mlir-22-tools libmlir-22")
        return [cls(str(Path(compiler).absolute()), Path(runner).resolve())]

    def versions(self) -> Mapping[str, str]:
        banner = subprocess.check_output([self.compiler, "--version"], text=True)
        return {"compiler": banner.splitlines()[0]}

    def unsupported(self, subject: Program) -> str | None:
        made = (result for op in subject.ops for result in op.results)
        for value in (*subject.arguments, *made):
            if value.type.container == "tensor" or len(value.type.shape) > 1:
                return "it takes only scalars and 1-D vectors"
            if re.search(r"f\d", str(value.type)):
                return "it takes only integers"
        return None

    def source(self, subject: Program, options: Mapping[str, str]) -> str:
        return format_program(subject)

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Ran]:
        return self._lower_and_run(_through(self.stages, _module(jobs)), jobs)

    def _lower_and_run(self, module: str, jobs: Sequence[Job[Group]]) -> list[Ran]:
        flags = ["--entry-point-result=void", f"--shared-libs={self.runtime}"]
        running = tool_stage("mlir-runner", [str(self.runner), *flags])
        printed = _through([self.lowering, running], _with_main(module, jobs))
        numbers = map(int, re.findall(r"-?\d+", printed))
        return [Ran([_read(job.code, group.sets, numbers) for group in job.inputs]) for job in jobs]

    def _finish(self, module: str, job: Job[Group]) -> Ran:
        return self._lower_and_run(module, [job])[0]

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        guilty = blame_stages(evidence, self.stages, _module([evidence.job]), self._finish)
        return guilty or Blame(self.lowering.name)

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        program, sets = evidence.subject, failing_sets(evidence)
        flags = {stage.name: f"--{name}" for stage, name in zip(self.stages, PASSES, strict=True)}
        right = (number for _, results in sets for number in _as_printed(program, results))
        jobs = [Job(program, {}, [inputs for inputs, _ in sets])]
        script = Reproducer(
            evidence.verdict.kind,
            {"main.mlir": _with_main(_module(jobs), jobs)},
            SHELL,
            f"check {' '.join(flags.values())}",
            variables={"EXPECTED": " ".join(map(str, right))},
            local={"OPT": self.compiler, "RUNNER": str(self.runner), "RUNTIME": str(self.runtime)},
        )
        guilty = flags.pop(blame.name, None)
        without = Control(f"it is right without {guilty}", f"check {' '.join(flags.values())}")
        return script.with_control(script.find_control([without] if guilty else []))


def _through(stages: Sequence[Stage], module: str) -> str:
    """If a stage fails, difftest splits the batch until it has the program at fault."""
    (text,) = run_stages(stages, [module])
    if isinstance(text, Fault):
        raise BatchError(text)
    return text


def _module(jobs: Sequence[Job[Group]]) -> str:
    functions = [format_program(job.code, f"program{n}") for n, job in enumerate(jobs)]
    return "\n".join(["module {", *functions, "}"])


def _with_main(module: str, jobs: Sequence[Job[Group]]) -> str:
    """Adds a `main` that calls each program on each input set and prints the results."""
    lines: list[str] = []
    for number, job in enumerate(jobs):
        for group in job.inputs:
            for at in range(group.sets):
                inputs = [values[at] for values in group.values]
                lines += _call(f"program{number}", job.code, inputs, f"%v{len(lines)}")
    unclosed = module.rstrip().removesuffix("}")
    return "\n".join([unclosed, "func.func @main() {", *lines, "return", "}", "}"])


def _call(function: str, program: Program, inputs: Sequence[Any], prefix: str) -> Iterator[str]:
    given = [f"{prefix}_in{n}" for n in range(len(inputs))]
    got = [f"{prefix}_{n}" for n in range(len(program.results))]
    for name, argument, elements in zip(given, program.arguments, inputs, strict=True):
        yield f"{name} = arith.constant {_literal(argument, elements)} : {argument.type}"
    takes, gives = (", ".join(str(v.type) for v in s) for s in (program.arguments, program.results))
    yield f"{', '.join(got)} = call @{function}({', '.join(given)}) : ({takes}) -> ({gives})"
    for name, result in zip(got, program.results, strict=True):
        yield f"vector.print {name} : {result.type}"


def _literal(value: Value, elements: Any) -> str:
    """A group holds elements zero-extended, and MLIR reads `index` only signed."""
    numbers = np.array(elements, np.uint64).view(np.int64).tolist()
    return str(numbers) if value.type.is_scalar else f"dense<{numbers}>"


def _read(program: Program, sets: int, numbers: Iterator[int]) -> Group:
    """Each result as an array with the sets on axis 0, its elements zero-extended."""
    arrays = [np.zeros((sets, *result.type.shape), np.uint64) for result in program.results]
    for at in range(sets):
        for result, array in zip(program.results, arrays, strict=True):
            for position in np.ndindex(result.type.shape):
                array[(at, *position)] = next(numbers) % 2**result.type.bits
    return Group(sets, tuple(arrays))


def _as_printed(program: Program, results: Group) -> Iterator[int]:
    """`vector.print` writes i1 and `index` unsigned, and other integers signed."""
    for result, array in zip(program.results, results.values, strict=True):
        bits = result.type.bits
        is_signed = bits > 1 and "index" not in str(result.type)
        for number in map(int, array.flat):
            yield number - 2**bits if is_signed and number >> bits - 1 else number
