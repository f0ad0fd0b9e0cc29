"""A reproducer: the IR for the faulty stage, a driver, and a script for LLVM's own tools."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import llvmlite

from difftest.engine.backend import Blame
from difftest_backends.llvm import freestanding, spec
from difftest_backends.llvm.blame import CODEGEN
from difftest_backends.llvm.study import Study, byte_array
from difftest_backends.llvm.targets import Emulator, Setup, Target
from difftest_backends.scripts import Control, branches, run_script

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


class Attempt(NamedTuple):
    """One line of the script: a file through `opt`, if there are passes, and `llc`."""

    file: str
    text: str
    passes: str
    setup: Setup

    def command(self) -> str:
        level, _, cpu, features = self.setup.machine
        return shlex.join(["attempt", self.file, self.passes, str(level), cpu, features])


def reproducer(study: Study, blame: Blame, emitted: Emitted) -> dict[str, str]:
    setup, verdict = study.setup, study.evidence.verdict
    asserts = bool(_ONLY_WITH_ASSERTIONS.search(verdict.message))
    faulty = _faulty(study, blame, asserts)
    attempts, control = list(faulty), None
    for ir, near in _controls(study, faulty[0], emitted):
        if study.is_right(near.text, near.setup):
            attempts.append(near)
            control = _as_control(ir, near, setup)
            break
    made = {each.file: each.text for each in attempts}
    # Only a build with assertions gives some fatal errors, and their words do not say so.
    may_assert = not asserts and "LLVM ERROR" in verdict.message
    checking = "yes" if asserts else "next" if may_assert else ""
    settings = {**_where(setup), "KIND": verdict.kind, "ASSERTIONS": checking}
    if setup.runner != "nothing":
        made["driver.ll"], settings["EXPECTED"] = _driver(study)
    for each in attempts:
        if emulator := _emulator(each.setup):
            runtime = f"declare i32 @main()\n\n{freestanding.runtime(emulator)}"
            made[f"runtime-{each.setup.target.name}.ll"] = runtime
    commands = "\n".join(each.command() for each in faulty)
    if may_assert:
        again = _faulty(study, blame, asserts=True)[-1].command()
        commands += f'\nif [ -n "$NEXT" ]; then ASSERTIONS=yes; {again}; fi'
    if checking:
        made["with_assertions.py"] = _template("with_assertions.py.txt")
        settings["LLVMLITE"] = llvmlite.__version__
    made["run.sh"] = run_script(_template("run.sh.txt") + branches(control, commands), settings)
    return made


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


def _as_control(ir: str, near: Attempt, failing: Setup) -> Control:
    level, _, cpu, features = near.setup.machine
    outcome = "compiles" if near.setup.runner == "nothing" else "gives the right values"
    flags = f"-O{level} -mcpu={cpu}{f' -mattr={features}' * bool(features)}"
    shows = f"{ir} {outcome} for {near.setup.target.name}, with no opt and llc {flags}"
    if near.setup.target == failing.target:
        return Control(shows, near.command())
    # A QEMU of the user's is for the failing target.
    moved = {**_where(near.setup), "QEMU": ""}
    assignments = " ".join(f"{name}={shlex.quote(value)}" for name, value in moved.items())
    return Control(shows, f"{assignments}\n{near.command()}")


def _template(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def _faulty(study: Study, blame: Blame, asserts: bool) -> list[Attempt]:
    """A pass run alone, or printed IR, may not fail as the whole pipeline does. That goes last."""
    setup = study.setup
    pipeline = f"default<O{setup.machine.level}>" if setup.optimises else ""
    whole = Attempt("original.ll", study.text, pipeline, setup)
    if not blame.before:
        return [whole]
    if blame.name.startswith(CODEGEN):
        alone = Attempt("fault.ll", blame.before, "", setup)
        return [alone, whole] if study.is_right(alone.text, setup) else [alone]
    if asserts:
        return [whole]  # llvmlite cannot run a pass by its name.
    name = blame.name.removeprefix("llvm:")
    return [Attempt("fault.ll", blame.before, _PASS_SPELLINGS.get(name, name), setup), whole]


def _controls(study: Study, faulty: Attempt, emitted: Emitted) -> Iterator[tuple[str, Attempt]]:
    """Each with words for its IR. Nearest first: no passes, other settings of the code generator,
    other IR for the same program, another target."""

    def each(ir: str, text: str, setups: Sequence[Setup]) -> Iterator[tuple[str, Attempt]]:
        file, words = (faulty.file, "the same IR") if text == faulty.text else ("control.ll", ir)
        return ((words, Attempt(file, text, "", setup)) for setup in setups)

    setup, program = study.setup, "unoptimised IR for the same program"
    for text in dict.fromkeys((faulty.text, *emitted(setup.target))):
        yield from each(program, text, [setup, *study.other_generators()])
    if setup.runner != "nothing" and (folded := study.folded(faulty.text)):
        yield from each("the IR as the constant folder evaluates it on this input", folded, [setup])
    if (opaque := _with_opaque_bitcasts(study.text)) != study.text:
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


def _driver(study: Study) -> tuple[str, str]:
    """A `@main` that calls `@f` and writes out the bits that count, and those bytes in hex."""
    launch, buffers = study.launch, study.evidence.subject.buffers
    # With no wrong element, the fault is a write past a buffer.
    overruns = study.evidence.verdict.kind == "mismatch" and study.evidence.verdict.observed is None
    margin = _GUARD_BYTES if overruns else 0
    data, arguments, shows, expected = [], [], [], b""
    for at, (buffer, offset) in enumerate(zip(buffers, launch.offsets, strict=True)):
        name, start = f"@{buffer.role}{at}", max(offset - margin, 0)
        span = slice(start, offset + launch.lengths[at] + margin)
        data.append(f"{name} = global {byte_array(launch.memory[0, span])}, align 16")
        inside = f"getelementptr (i8, ptr {name}, i64 {offset - start})" if margin else name
        arguments.append(f"ptr {inside}")
        if buffer.role == "output" or overruns:
            mask = study.mask[span]
            data.append(f"{name}.mask = constant {byte_array(mask)}")
            shows.append(f"  call void @show(ptr {name}, ptr {name}.mask, i64 {len(mask)})")
            expected += (study.wanted[span] & mask).tobytes()
    if launch.sizes:
        arguments += [f"i64 {number}" for number in launch.sizes + launch.items]
    types = ", ".join(argument.split()[0] for argument in arguments)
    main = ["define i32 @main() {", f"  call void @f({', '.join(arguments)})", *shows]
    lines = [*data, "", f"declare void @f({types})", "", *main, "  ret i32 0", "}", ""]
    return "\n".join([*lines, _template("show.ll")]), expected.hex(" ")
