"""A reproducer: the IR for the faulty stage, a driver, and a script for LLVM's own tools."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.kit.reproducer import Control, Reproducer
from difftest_backends.llvm import freestanding, spec
from difftest_backends.llvm.blame import CODEGEN
from difftest_backends.llvm.experiments import Experiments, byte_array
from difftest_backends.llvm.targets import Emulator, Setup, Target
from difftest_backends.llvm.toolchain import LLVMLITE

_ONLY_WITH_ASSERTIONS = re.compile(r"Assertion|UNREACHABLE")
_PASS_SPELLINGS = {
    "instcombine": "instcombine<no-verify-fixpoint>",
    "early-cse": "early-cse<memssa>",
    "licm": "loop-mssa(licm)",
}
"""Passes that run alone with other settings than they have in the pipeline."""
_GUARD_BYTES = 16
_VECTOR_BITCAST = re.compile(r"%([\w.]+) = bitcast (<(\d+) x i(\d+)> .*) to (<\d+ x i\d+>)")

Emitted = Callable[[Target], Sequence[str]]
"""The program's IR for a target, in each load style, the failing one first."""


class Build(NamedTuple):
    """One line of the script: a file through `opt`, if there are passes, and `llc`."""

    file: str
    text: str
    passes: str
    setup: Setup

    def command(self) -> str:
        level, _, cpu, features = self.setup.machine
        return shlex.join(["build", self.file, self.passes, str(level), cpu, features])

    def files(self) -> dict[str, str]:
        made = {self.file: self.text}
        if emulator := _emulator(self.setup):
            runtime = f"declare i32 @main()\n\n{freestanding.runtime(emulator)}"
            made[f"runtime-{self.setup.target.name}.ll"] = runtime
        return made


def reproducer(case: Experiments, blame: Blame, emitted: Emitted) -> dict[str, str]:
    setup, verdict = case.setup, case.evidence.verdict
    asserts = bool(_ONLY_WITH_ASSERTIONS.search(verdict.message))
    faulty = _faulty(case, blame, asserts)
    made = {name: text for each in faulty for name, text in each.files().items()}
    # Only a build with assertions gives some fatal errors, and their words do not say so.
    may_assert = not asserts and "LLVM ERROR" in verdict.message
    checking = "yes" if asserts else "next" if may_assert else ""
    settings = {**_where(setup), "ASSERTIONS": checking}
    if setup.runner != "nothing":
        made["driver.ll"], settings["EXPECTED"] = _driver(case)
    commands = "\n".join(each.command() for each in faulty)
    if may_assert:
        again = _faulty(case, blame, asserts=True)[-1].command()
        commands += f'\nif [ -n "$NEXT" ]; then ASSERTIONS=yes; {again}; fi'
    if checking:
        made["with_assertions.py"] = LLVMLITE.script()
        settings["LLVMLITE"] = LLVMLITE.versions()["llvmlite"]
    script = Reproducer(case.evidence, made, _template("functions.sh"), commands, settings, 20)
    controls = (_as_control(case, *each) for each in _controls(case, faulty[0], emitted))
    return script.with_control(script.find_control(controls))


def _emulator(setup: Setup) -> Emulator | None:
    return setup.target.emulator if setup.runner == "qemu" else None


def _where(setup: Setup) -> dict[str, str]:
    """The script's variables that say what code is made for, and what runs it."""
    emulator = _emulator(setup)
    return {
        "TRIPLE": setup.machine.triple,
        "RUNNER": setup.runner,
        "EMULATOR": " ".join(emulator.command) if emulator else "",
        "RUNTIME": f"runtime-{setup.target.name}" if emulator else "",
    }


def _as_control(case: Experiments, ir: str, near: Build) -> Control:
    level, _, cpu, features = near.setup.machine
    outcome = "compiles" if near.setup.runner == "nothing" else "gives the right values"
    flags = f"-O{level} -mcpu={cpu}{f' -mattr={features}' * bool(features)}"
    shows = f"{ir} {outcome} for {near.setup.target.name}, with no opt and llc {flags}"
    commands = near.command()
    if near.setup.target != case.setup.target:
        # A QEMU of the user's is for the failing target.
        moved = {**_where(near.setup), "QEMU": ""}
        assignments = " ".join(f"{name}={shlex.quote(value)}" for name, value in moved.items())
        commands = f"{assignments}\n{commands}"
    return Control(shows, commands, near.files(), partial(case.is_right, near.text, near.setup))


def _template(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def _faulty(case: Experiments, blame: Blame, asserts: bool) -> list[Build]:
    """A pass run alone, or printed IR, may not fail as the whole pipeline does. That goes last."""
    setup = case.setup
    pipeline = f"default<O{setup.machine.level}>" if setup.optimises else ""
    whole = Build("original.ll", case.text, pipeline, setup)
    if not blame.before:
        return [whole]
    if blame.name.startswith(CODEGEN):
        alone = Build("fault.ll", blame.before, "", setup)
        return [alone, whole] if case.is_right(alone.text, setup) else [alone]
    if asserts:
        return [whole]  # llvmlite cannot run a pass by its name.
    name = blame.name.removeprefix("llvm:")
    return [Build("fault.ll", blame.before, _PASS_SPELLINGS.get(name, name), setup), whole]


def _controls(case: Experiments, faulty: Build, emitted: Emitted) -> Iterator[tuple[str, Build]]:
    """Each with words for its IR. Nearest first: no passes, other settings of the code generator,
    other IR for the same program, another target."""

    def each(ir: str, text: str, setups: Sequence[Setup]) -> Iterator[tuple[str, Build]]:
        file, words = (faulty.file, "the same IR") if text == faulty.text else ("control.ll", ir)
        return ((words, Build(file, text, "", setup)) for setup in setups)

    setup, program = case.setup, "unoptimised IR for the same program"
    for text in dict.fromkeys((faulty.text, *emitted(setup.target))):
        yield from each(program, text, [setup, *case.other_generators()])
    if setup.runner != "nothing" and (folded := case.folded(faulty.text)):
        yield from each("the IR as the constant folder evaluates it on this input", folded, [setup])
    if (opaque := _with_opaque_bitcasts(case.text)) != case.text:
        yield from each("the IR with its bitcasts done through memory", opaque, [setup])
    for other in spec.other_targets(setup):
        for text in dict.fromkeys(emitted(other.target)):
            yield from each(program, text, [other])


def _with_opaque_bitcasts(text: str) -> str:
    """Each goes by way of an integer in volatile memory, so that nothing can fold it."""

    def divide(bitcast: re.Match[str]) -> str:
        name, operand, lanes, lane_bits, type_ = bitcast.groups()
        whole = f"i{int(lanes) * int(lane_bits)}"
        return (
            f"%slot.{name} = alloca {whole}\n"
            f"  %stored.{name} = bitcast {operand} to {whole}\n"
            f"  store volatile {whole} %stored.{name}, ptr %slot.{name}\n"
            f"  %loaded.{name} = load volatile {whole}, ptr %slot.{name}\n"
            f"  %{name} = bitcast {whole} %loaded.{name} to {type_}"
        )

    return _VECTOR_BITCAST.sub(divide, text)


def _driver(case: Experiments) -> tuple[str, str]:
    """A `@main` that calls `@f` and writes out the bits that count, and those bytes in hex."""
    launch, buffers = case.launch, case.evidence.subject.buffers
    # With no wrong element, the fault is a write past a buffer.
    overruns = case.evidence.verdict.kind == "mismatch" and case.evidence.verdict.observed is None
    margin = _GUARD_BYTES if overruns else 0
    data, arguments, shows, expected = [], [], [], b""
    for at, (buffer, offset) in enumerate(zip(buffers, launch.offsets, strict=True)):
        name, start = f"@{buffer.role}{at}", max(offset - margin, 0)
        span = slice(start, offset + launch.lengths[at] + margin)
        data.append(f"{name} = global {byte_array(launch.memory[0, span])}, align 16")
        inside = f"getelementptr (i8, ptr {name}, i64 {offset - start})" if margin else name
        arguments.append(f"ptr {inside}")
        if buffer.role == "output" or overruns:
            mask = case.mask[span]
            data.append(f"{name}.mask = constant {byte_array(mask)}")
            shows.append(f"  call void @show(ptr {name}, ptr {name}.mask, i64 {len(mask)})")
            expected += (case.wanted[span] & mask).tobytes()
    if launch.sizes:
        arguments += [f"i64 {number}" for number in launch.sizes + launch.items]
    types = ", ".join(argument.split()[0] for argument in arguments)
    main = ["define i32 @main() {", f"  call void @f({', '.join(arguments)})", *shows]
    lines = [*data, "", f"declare void @f({types})", "", *main, "  ret i32 0", "}", ""]
    return "\n".join([*lines, _template("show.ll")]), expected.hex(" ")
