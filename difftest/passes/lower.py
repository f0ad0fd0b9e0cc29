"""Runs passes, with the verifier after each."""

from collections.abc import Iterable, Iterator

from difftest.ir.features import Feature, refusal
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
        # Each pass and output stays alive in here, so no id is used twice.
        self._outputs: dict[tuple[int, int], tuple[Pass, IR]] = {}
        self._ends: dict[tuple[int, ...], IR] = {}
        self._accepted: set[tuple[int, tuple[Feature, ...]]] = set()

    def stages(self, passes: Iterable[Pass]) -> Iterator[tuple[Pass, IR]]:
        """Each pass with its output. Raises PassError or UnsupportedError."""
        ir: IR = self.program
        for step in passes:
            key = (id(ir), id(step))
            if key not in self._outputs:
                self._require_accepted(step, ir)
                self._outputs[key] = step, _run(step, ir)
            _, ir = stage = self._outputs[key]
            yield stage

    def through(self, passes: Iterable[Pass]) -> IR:
        passes = tuple(passes)
        if (key := tuple(map(id, passes))) not in self._ends:
            stages = list(self.stages(passes))
            self._ends[key] = stages[-1][1] if stages else self.program
        return self._ends[key]

    def _require_accepted(self, step: Pass, ir: IR) -> None:
        if (id(ir), step.accepts) not in self._accepted:
            if reason := refusal(f"the pass {step.name}", ir, step.accepts):
                raise UnsupportedError(reason)
            self._accepted.add((id(ir), step.accepts))


def _run(step: Pass, ir: IR) -> IR:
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
