"""Experiments on one failing case, on the input set where it fails."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from difftest.engine.backend import Evidence, Fault, Launch, Memory
from difftest.errors import HostError, UserError
from difftest.ir.module import Module
from difftest.kit.experiments import attempt
from difftest.kit.tools import last_words
from difftest_backends.llvm import batch, spec, stack, steps
from difftest_backends.llvm.dumps import UNSEEN, Change
from difftest_backends.llvm.forked import CPU_SECONDS
from difftest_backends.llvm.targets import Setup
from difftest_backends.llvm.toolchain import LLVMLITE, InvalidIRError, LinkError, Machine

_DEFINITION = re.compile(r"^define (.*) @f\((.*\)(?: \w*unnamed_addr)?)", re.MULTILINE)


class Optimised(NamedTuple):
    text: str | None
    """None if the optimiser died or left invalid IR."""
    passes: list[str]
    """Those that changed the IR, in order."""


class Abort(NamedTuple):
    words: str = ""
    """The assertion or the fatal error."""
    stack: tuple[str, ...] = ()


def _run(text: str, setup: Setup, launch: Launch) -> list[Memory] | Fault:
    """IR that we altered need not be valid, nor code for another CPU runnable here."""
    try:
        return batch.run_module(text, ["f"], [[launch]], setup._replace(codegen_only=True))[0]
    except HostError:
        raise
    except (InvalidIRError, LinkError, UserError) as error:
        return Fault("rejected", str(error))


def _compile_with_stack(text: str, setup: Setup) -> None:
    stack.print_on_abort()
    with suppress(InvalidIRError):
        steps.compile_module(text, setup, symbols=True)


def byte_array(values: Iterable[int]) -> str:
    """As an LLVM constant with its type."""
    escapes = [f"\\{value:02X}" for value in values]
    return f'[{len(escapes)} x i8] c"{"".join(escapes)}"'


def _inlined(text: str) -> str:
    """`@f` as `@original`, which goes once it is inlined."""
    return _DEFINITION.sub(r"define internal \1 @original(\2 alwaysinline", text, count=1)


class Experiments:
    def __init__(self, evidence: Evidence[Module, Launch], setup: Setup) -> None:
        self.evidence, self.setup = evidence, setup
        self.text: str = evidence.job.code
        group, index = evidence.verdict.where or (0, 0)
        launch = evidence.job.inputs[group]
        self.launch = launch._replace(memory=launch.memory[index : index + 1])
        wanted, self.mask = evidence.wanted(group)
        self.wanted = wanted[index]

    @cached_property
    def _changes(self) -> list[Change]:
        """The IR at the start, and after each pass or tool, up to the first that fails."""
        start = attempt(self.evidence, steps.for_target, self.text, self.setup)
        found = [Change("", None if isinstance(start, Fault) else start)]
        for step in self.setup.steps:
            if (text := found[-1].text) is None:
                break
            more = attempt(
                self.evidence, steps.changes, step, text, self.setup, cpu_seconds=CPU_SECONDS
            )
            name = UNSEEN if isinstance(step, str) else step.name
            found += [Change(name, None)] if isinstance(more, Fault) else more
        return found

    def optimised(self, limit: int = -1) -> Optimised:
        """After the first `limit` passes, or all if it is -1."""
        kept = self._changes if limit < 0 else self._changes[: limit + 1]
        return Optimised(kept[-1].text, [change.name for change in kept[1:]])

    def is_right(self, text: str, setup: Setup) -> bool:
        """Whether the code generator takes `text` and, where it can be run, it is right."""
        errors = self.errors(text, setup)
        return errors is not None and not any(errors)

    def errors(self, text: str, setup: Setup) -> bytes | None:
        """The wrong bits in memory after a run. None if it does not compile, or dies."""
        after = attempt(self.evidence, _run, text, setup, self.launch, cpu_seconds=CPU_SECONDS)
        if isinstance(after, Fault):
            return None
        errors = b"".join(((memory ^ self.wanted) & self.mask).tobytes() for memory in after)
        if setup.runner == "host" and self._strays(errors):
            self.evidence.restart()  # Such code may have written anywhere.
        return errors

    def _strays(self, errors: bytes) -> bool:
        """Whether any wrong bit lies outside the results."""
        launch, outside = self.launch, bytearray(errors)
        places = zip(self.evidence.subject.buffers, launch.offsets, launch.lengths, strict=True)
        for buffer, start, length in places:
            if buffer.role == "output":
                outside[start : start + length] = bytes(length)
        return any(outside)

    def abort(self, text: str, machine: Machine, optimises: bool = False) -> Abort:
        """How the compile stops, if it does."""
        setup = self.setup._replace(machine=machine, codegen_only=not optimises)
        died = attempt(self.evidence, _compile_with_stack, text, setup, cpu_seconds=CPU_SECONDS)
        log = self.evidence.restart()
        if died and died.stack:
            return Abort(words, died.stack) if (words := last_words(died.message)) else Abort()
        words = last_words(log)
        return Abort(words, tuple(stack.functions(log))) if words else Abort()

    def is_valid(self, text: str) -> bool:
        """The verifier misses some faults in constants, which the parser then finds."""
        return attempt(self.evidence, steps.is_valid, text, self.setup) is True

    def compiles(self, text: str) -> bool:
        return self.is_right(text, self.setup._replace(runner="nothing"))

    def other_generators(self) -> list[Setup]:
        """Other settings of the code generator, nearest first."""
        level, plain = 0 if self.setup.machine.level else 2, self.setup.with_flags(())
        simpler = spec.simpler_cpus(plain)
        others = [plain, *simpler, *(setup.at_level(level) for setup in (plain, *simpler[-1:]))]
        return [setup for setup in others if setup != self.setup]

    def folded(self, text: str) -> str | None:
        """`text` with its results worked out by the constant folder, if that gets through.

        The folder is llvmlite's, and so is the result's syntax. A user's build cannot sway it.
        """
        launch, buffers = self.launch, self.evidence.subject.buffers
        constants, arguments = "", []
        for at, (buffer, start) in enumerate(zip(buffers, launch.offsets, strict=True)):
            known = buffer.role in ("input", "constant")
            arguments.append(f"ptr {'@' if known else '%'}buffer{at}")
            if known:
                data = byte_array(launch.memory[0, start : start + launch.lengths[at]])
                constants += f"@buffer{at} = private constant {data}, align 16\n"
        if launch.sizes:
            arguments += [f"i64 {number}" for number in launch.sizes + launch.items]
        parameters = ", ".join(f"ptr noalias %buffer{at}" for at in range(len(buffers)))
        call = f"call void @original({', '.join(arguments)})"
        caller = f"define void @f({parameters}) {{\n  {call}\n  ret void\n}}\n"
        whole = _inlined(text) + constants + caller
        after = attempt(self.evidence, LLVMLITE.fold, whole, self.setup.machine)
        if not isinstance(after, str) or re.search(r"= (load|phi) |@buffer", after):
            return None
        return after
