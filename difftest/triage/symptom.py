"""What can be said of a failure before it is reduced or blamed. Reduction keeps it."""

from dataclasses import dataclass

from difftest.engine.failure import Diagnostic
from difftest.engine.verdict import Kind, Verdict
from difftest.triage.op_classes import undefined_class


@dataclass(frozen=True)
class Symptom:
    kind: Kind
    diagnostic: Diagnostic | None = None
    ending: str = ""
    """How the process ended, if the compiler made no complaint."""
    function: str = ""
    """The one that it died in, if the compiler made no complaint."""
    stage: str = ""
    """The pass that stopped, if the run itself showed that."""
    undefined: str | None = None
    """If a pass made the program undefined: the class of the op that does it."""

    @staticmethod
    def of(verdict: Verdict) -> "Symptom":
        if verdict.undefined_op is not None:
            return Symptom(verdict.kind, undefined=undefined_class(verdict.undefined_op))
        if verdict.kind not in ("crash", "rejected"):
            return Symptom(verdict.kind)
        if verdict.diagnostic:
            return Symptom(verdict.kind, verdict.diagnostic, stage=verdict.stage)
        function = next(iter(verdict.stack), "")
        return Symptom(verdict.kind, None, verdict.ending, function, verdict.stage)

    @property
    def names_the_fault(self) -> bool:
        """Most assertions do. A wrong value, a bare signal or a bad cast does not."""
        return self.diagnostic is not None and self.diagnostic.locates_the_fault

    @property
    def is_wrong_type(self) -> bool:
        return self.diagnostic is not None and self.diagnostic.checks_types

    @property
    def is_division_trap(self) -> bool:
        """The program is defined, so a wrong value has probably reached a division."""
        return self.ending == "SIGFPE"
