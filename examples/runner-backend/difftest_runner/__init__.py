"""The backend `runner`: programs as written, lowered by `mlir-opt` and run by `mlir-runner`."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from difftest import (
    BatchError,
    Fault,
    Group,
    Job,
    MissingBackendError,
    Program,
    ProgramBackend,
    Ran,
    UserError,
    Value,
    compiling,
    format_program,
)

LOWERING = (
    *("--convert-vector-to-scf", "--lower-affine", "--arith-expand", "--convert-scf-to-cf"),
    *("--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"),
)


class RunnerBackend(ProgramBackend):
    """The setting `compiler` names a program to use in place of `mlir-opt`."""

    label = resolved = "runner"

    def __init__(self, compiler: str, runner: Path) -> None:
        self.compiler, self.runner = compiler, runner

    @classmethod
    def open(cls, options: Mapping[str, str], settings: Mapping[str, Any]) -> Sequence[Self]:
        for name in options:
            raise UserError(f"the backend runner has no option {name!r}")
        compiler = shutil.which(str(settings.get("compiler", "mlir-opt-22")))
        runner = shutil.which("mlir-runner-22")
        if not (compiler and runner):
            raise MissingBackendError("it needs MLIR: apt-get install mlir-22-tools libmlir-22")
        return [cls(compiler, Path(runner).resolve())]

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
        with compiling():
            lowered = _tool([self.compiler, *LOWERING], _module(jobs))
        library = min(self.runner.parents[1].glob("lib/libmlir_c_runner_utils.*"))
        flags = ["--entry-point-result=void", f"--shared-libs={library}"]
        numbers = map(int, re.findall(r"-?\d+", _tool([str(self.runner), *flags], lowered)))
        return [Ran([_read(job.code, group.sets, numbers) for group in job.inputs]) for job in jobs]


def _tool(command: Sequence[str], text: str) -> str:
    """If it fails, difftest splits the batch until it has the program at fault."""
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        raise BatchError(Fault("rejected" if done.returncode == 1 else "crash", done.stderr))
    return done.stdout


def _module(jobs: Sequence[Job[Group]]) -> str:
    """Every program, and a `main` that calls each on each input set and prints the results."""
    functions = [format_program(job.code, f"program{n}") for n, job in enumerate(jobs)]
    lines: list[str] = []
    for number, job in enumerate(jobs):
        for group in job.inputs:
            for at in range(group.sets):
                inputs = [values[at] for values in group.values]
                lines += _call(f"program{number}", job.code, inputs, f"%v{len(lines)}")
    return "\n".join([*functions, "func.func @main() {", *lines, "return", "}"])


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
