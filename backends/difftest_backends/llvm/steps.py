"""Takes a module through a setup's passes and tools, and then through its code generator."""

from difftest.engine.backend import BatchError, Fault
from difftest.kit.pass_lists import Step, UserTool
from difftest_backends.llvm.builds import LlvmFolder
from difftest_backends.llvm.dumps import Change, cleaned
from difftest_backends.llvm.targets import Setup
from difftest_backends.llvm.toolchain import InvalidIRError, invalid_ir


def for_target(text: str, setup: Setup) -> str:
    """A user's tool gets no flags from us, so the module must say what it is for."""
    if "target triple = " in text:
        return text
    layout = setup.toolchain.data_layout(setup.machine)
    return f'target datalayout = "{layout}"\ntarget triple = "{setup.machine.triple}"\n{text}'


def _apply(step: Step, text: str, setup: Setup, symbols: bool = False) -> str:
    if isinstance(step, str):
        return setup.toolchain.optimise(text, setup.machine, step, symbols)
    after = step.apply(for_target(text, setup))
    if isinstance(after, Fault):
        raise BatchError(after)
    return cleaned(after)


def compile_module(text: str, setup: Setup, symbols: bool = False) -> bytes:
    """An object file. Raises InvalidIRError for `text`, and BatchError if a step fails.

    `symbols` asks for a full stack from a program that dies.
    """
    tools, writer = setup.toolchain, ""
    if not (setup.passes or isinstance(tools, LlvmFolder)):
        return tools.compile(text, setup.machine, setup.optimises)
    try:
        for step in setup.steps:
            text = _apply(step, text, setup, symbols)
            writer = step.name if isinstance(step, UserTool) else "the optimiser"
        if isinstance(tools, LlvmFolder):
            return tools.generate(text, setup.machine, symbols)
        return tools.compile(text, setup.machine, optimise=False)
    except InvalidIRError as error:
        if not writer:
            raise
        words = " ".join(str(error).removeprefix("LLVM IR parsing error").strip().split("\n")[:1])
        raise invalid_ir(writer, words) from None


def is_valid(text: str, setup: Setup) -> bool:
    try:
        setup.toolchain.verify(text, setup.machine)
    except InvalidIRError:
        return False
    return True


def changes(step: Step, text: str, setup: Setup) -> list[Change]:
    """The IR after each of a step's passes, up to the first that fails. May raise BatchError."""
    if isinstance(step, UserTool):
        after = _apply(step, text, setup)
        return [Change(step.name, after if is_valid(after, setup) else None)]
    return setup.toolchain.changes(text, setup.machine, step)
