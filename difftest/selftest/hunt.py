"""Fuzzes pipelines with one planted fault each, on one seed's ordinary stream of cases."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from difftest.engine.cells import Cell, open_backends
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.printer import format_ir
from difftest.passes.lower import PassError
from difftest.passes.pipelines import Pipeline
from difftest.passes.rewrite import UnsupportedError
from difftest.selftest.plant import PlantedFault
from difftest.triage.finding import Finding, investigate
from difftest.triage.fingerprint import OUR_PASS
from difftest.triage.recognise import Pattern, recognise
from difftest.triage.reduce import DEFAULT_SECONDS, Failure


@dataclass(frozen=True)
class Budget:
    programs: int
    """A fault is missed if this many programs do not show it."""
    further: int
    """How many programs follow the first hit, to count the files that one fault gives."""


@dataclass
class Result:
    """One fault on one seed. `programs` and `seconds` stop at the first hit."""

    fault: str
    seed: int
    found: bool = False
    programs: int = 0
    seconds: float = 0.0
    hits: int = 0
    """Programs that failed, the first among them."""
    ops: int | None = None
    blame: str | None = None
    blame_is_right: bool = False
    files: list[str] = field(default_factory=list)
    """The reduced program for each distinct fingerprint."""


class _Hunt:
    def __init__(self, session: Session, fault: PlantedFault, seed: int) -> None:
        self.session, self.fault, self.result = session, fault, Result(fault.name, seed)
        (interpreter,) = open_backends("interp")
        self.cells = [
            (Cell(interpreter, host), Cell(interpreter, fault.planted_in(host)))
            for host in fault.hosts()
        ]
        self.patterns: list[Pattern] = []

    def is_over(self, tried: int, budget: Budget) -> bool:
        found = self.result.found
        return tried >= (self.result.programs + budget.further if found else budget.programs)

    def meet(self, trial: Trial, shared_seconds: float) -> None:
        start, result = time.process_time(), self.result
        failure = self._first_failure(trial)
        if not result.found:
            result.programs += 1
            result.seconds += shared_seconds + time.process_time() - start
        if failure is None:
            return
        result.hits += 1
        if rest := recognise(self.session, failure, self.patterns).rest:
            self._file(investigate(self.session, rest, DEFAULT_SECONDS))

    def _first_failure(self, trial: Trial) -> Failure | None:
        """A failure counts only if the real pipeline is right on the same case."""
        for healthy, planted in self.cells:
            if _changes_something(trial, self.fault, healthy.pipeline):
                verdict = self.session.verdict(planted, trial)
                if verdict.failed and not self.session.verdict(healthy, trial).failed:
                    return Failure(trial.case, planted, trial.seed, verdict)
        return None

    def _file(self, finding: Finding) -> None:
        result, program = self.result, finding.failure.case.program
        if not result.found:
            result.found, result.ops, result.blame = True, program.size, finding.blame.name
            result.blame_is_right = result.blame == OUR_PASS + self.fault.real.name
        if not finding.is_among(self.patterns):
            result.files.append(format_ir(program))
        self.patterns += [pattern for pattern in finding.patterns if pattern not in self.patterns]


def _changes_something(trial: Trial, fault: PlantedFault, host: Pipeline) -> bool:
    """Passes are pure: if the variant's output equals the real one, so does all that follows."""
    through = trial.lowering.through
    ends = [end for end, step in enumerate(host.passes) if step is fault.real]
    try:
        return any(
            through((*host.passes[:end], fault.faulty)) != through(host.passes[: end + 1])
            for end in ends
        )
    except (PassError, UnsupportedError):
        return True


def hunt(faults: Sequence[PlantedFault], seed: int, budget: Budget) -> list[Result]:
    """The faults share each case and its real lowering, and each is charged that time in full."""
    with Session() as session:
        hunts, index = [_Hunt(session, fault, seed) for fault in faults], 0
        options = Options.parse()
        while active := [one for one in hunts if not one.is_over(index, budget)]:
            start = time.process_time()
            trial = Trial(draw_case(seed, index, options).case, index)
            for one in active:
                for healthy, _ in one.cells:
                    passes = healthy.pipeline.passes
                    with suppress(PassError, UnsupportedError):
                        trial.lowering.through(passes[: passes.index(one.fault.real) + 1])
            shared_seconds = time.process_time() - start
            for one in active:
                one.meet(trial, shared_seconds)
            index += 1
    return [one.result for one in hunts]
