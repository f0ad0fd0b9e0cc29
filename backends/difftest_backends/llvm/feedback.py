"""Runs a batch, and says what each program reached in the compiler."""

import re
from collections.abc import Callable, Sequence

from difftest.engine.backend import Launch, Ran
from difftest_backends.llvm import batch
from difftest_backends.llvm.clues import INSTRUCTION
from difftest_backends.llvm.targets import Setup
from difftest_backends.llvm.toolchain import internals

Inputs = Sequence[Sequence[Launch]]

_FUNCTION = re.compile(r"^define [^@\n]*@f(\d+)\(.*?^\}", re.MULTILINE | re.DOTALL)
_TYPE = re.compile(r"(?:<(\d+) x )?\bi(\d+)\b")


def _size_class(number: str) -> str:
    return number if int(number).bit_count() == 1 else "odd"


def _instructions(function: str) -> set[str]:
    """Each opcode with the class of its first type."""
    found = set()
    for line in function.splitlines():
        if (named := INSTRUCTION.match(line)) and (type_ := _TYPE.search(line)):
            lanes, bits = type_.groups()
            shape = "" if not lanes else "v" if _size_class(lanes) != "odd" else "odd-v"
            found.add(f"{named[1] or named[2]}.{shape}i{_size_class(bits)}")
    return found


def _rewrites(texts: Sequence[str], inputs: Inputs, setup: Setup) -> list[Ran]:
    """The kinds of instruction that the optimiser brought into a function, or took out of it."""
    optimised: list[str] = []
    outputs = batch.run(texts, inputs, setup, optimised.append)
    after = {int(each[1]): each[0] for each in _FUNCTION.finditer(optimised[0])}
    results = []
    for at, text in enumerate(texts):
        old, new = _instructions(text), _instructions(after.get(at, text))
        reached = {*(f"+{name}" for name in new - old), *(f"-{name}" for name in old - new)}
        results.append(Ran(outputs[at], reached=reached))
    return results


def _statistics(texts: Sequence[str], inputs: Inputs, setup: Setup) -> list[Ran]:
    """The counters of `-stats` that moved. They are global, so each program is compiled alone."""
    results = []
    for text, launches in zip(texts, inputs, strict=True):
        internals().start_counting()
        (outputs,) = batch.run([text], [launches], setup)
        results.append(Ran(outputs, reached=internals().counted()))
    return results


def _nothing(texts: Sequence[str], inputs: Inputs, setup: Setup) -> list[Ran]:
    return [Ran(outputs) for outputs in batch.run(texts, inputs, setup)]


SIGNALS = {"rewrites": _rewrites, "statistics": _statistics}


def runner(signal: str | None) -> Callable[[Sequence[str], Inputs, Setup], list[Ran]]:
    return SIGNALS[signal] if signal else _nothing
