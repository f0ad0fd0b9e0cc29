"""Questions about one failing case, on the input set where it fails."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from difftest.engine.backend import Evidence, Launch
from difftest.engine.worker import WorkerError
from difftest.ir.module import Module
from difftest_backends.llvm import spec, trials
from difftest_backends.llvm.emit import renamed
from difftest_backends.llvm.jit import Machine
from difftest_backends.llvm.targets import Setup

Result = TypeVar("Result")


def byte_array(values: Iterable[int]) -> str:
    """As an LLVM constant with its type."""
    escapes = [f"\\{value:02X}" for value in values]
    return f'[{len(escapes)} x i8] c"{"".join(escapes)}"'


class Study:
    def __init__(self, evidence: Evidence[Module, Launch], setup: Setup) -> None:
        self.evidence, self.setup = evidence, setup
        self.text: str = evidence.job.code
        group, index = evidence.verdict.where or (0, 0)
        launch = evidence.job.inputs[group]
        self.launch = launch._replace(memory=launch.memory[index : index + 1])
        wanted, self.mask = evidence.wanted(group)
        self.wanted = wanted[index]

    def optimised(self, limit: int = -1) -> trials.Optimised:
        optimised = self._trial(trials.optimise, self.text, self.setup.machine, limit)
        return optimised or trials.Optimised(None, [])

    def is_right(self, text: str, setup: Setup) -> bool:
        """Whether the code generator takes `text` and, where it can be run, it is right."""
        errors = self.errors(text, setup)
        return errors is not None and not any(errors)

    def errors(self, text: str, setup: Setup) -> bytes | None:
        """The wrong bits in memory after a run. None if it does not compile, or dies."""
        after = self._trial(trials.run, text, setup, self.launch)
        if after is None:
            return None
        return b"".join(((memory ^ self.wanted) & self.mask).tobytes() for memory in after)

    def abort(self, text: str, machine: Machine, optimises: bool = False) -> trials.Abort:
        return self._trial(trials.abort, text, machine, optimises) or trials.Abort()

    def compiles(self, text: str) -> bool:
        return self.is_right(text, self.setup._replace(runner="nothing"))

    def other_generators(self) -> list[Setup]:
        """Other settings of the code generator, nearest first."""
        level = 0 if self.setup.machine.level else 2
        plainer = spec.plainer(self.setup)
        return [*plainer, *(setup.at_level(level) for setup in (self.setup, *plainer[-1:]))]

    def folded(self, text: str) -> str | None:
        """`text` with its results worked out by the constant folder, if that gets through."""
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
        whole = (
            f"{renamed(text, 'original')}{constants}"
            f"define void @f({parameters}) {{\n  {call}\n  ret void\n}}\n"
        )
        after = self._trial(trials.fold, whole, self.setup.machine)
        return None if after is None or re.search(r"= (load|phi) |@buffer", after) else after

    def _trial(self, function: Callable[..., Result], *arguments: object) -> Result | None:
        """None if the user's time or memory limit ends it before its own does."""
        try:
            return self.evidence.isolated(function, *arguments)
        except WorkerError:
            return None
