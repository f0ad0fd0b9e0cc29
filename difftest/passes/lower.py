"""Runs passes, with the verifier after each."""

from collections.abc import Iterable, Iterator

from difftest.ir.features import refusal
from difftest.ir.program import Program
from difftest.ir.verify import VerifyError, verify
from difftest.passes.rewrite import IR, Pass, UnsupportedError


class PassError(Exception):
    """A pass raised (`crash`), or made invalid IR (`rejected`)."""

    def __init__(self, name: str, invalid: bool, cause: str) -> None:
        super().__init__(name, invalid, cause)
        self.name, self.invalid, self.cause = name, invalid, cause

    def __str__(self) -> str:
        return f"{self.name} {'made invalid IR' if self.invalid else 'raised'}: {self.cause}"


class Lowering:
    """Lowers one program through many pipelines, doing the work that they share once."""

    def __init__(self, program: Program) -> None:
        self.program = program
        # Each output stays alive in here, so no id is used twice.
        self._outputs: dict[tuple[int, Pass], IR] = {}

    def stages(self, passes: Iterable[Pass]) -> Iterator[tuple[Pass, IR]]:
        """Each pass with its output. Raises PassError or UnsupportedError."""
        ir: IR = self.program
        for step in passes:
            key = (id(ir), step)
            if key not in self._outputs:
                self._outputs[key] = _run(step, ir)
            ir = self._outputs[key]
            yield step, ir

    def through(self, passes: Iterable[Pass]) -> IR:
        return [self.program, *(ir for _, ir in self.stages(passes))][-1]


def _run(step: Pass, ir: IR) -> IR:
    if reason := refusal(f"the pass {step.name}", ir, step.accepts):
        raise UnsupportedError(reason)
    try:
        output = step.run(ir)
    except UnsupportedError:
        raise
    except Exception as error:
        raise PassError(step.name, False, f"{type(error).__name__}: {error}") from error
    if not isinstance(output, IR):
        raise PassError(step.name, True, f"it returned {type(output).__name__}")
    try:
        if output is not ir:
            verify(output, ir)
        if step.ensures:
            step.ensures(output)
    except VerifyError as error:
        raise PassError(step.name, True, str(error)) from error
    except Exception as error:
        # Too malformed to verify, such as an op with None for an operand.
        raise PassError(step.name, True, f"{type(error).__name__}: {error}") from error
    return output
