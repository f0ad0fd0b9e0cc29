"""A gate for patches: a failure counts only if the build from before the patch gets it right."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from difftest.engine.cells import (
    AnyBackend,
    BackendSettings,
    Cell,
    open_backends,
    takes_bin,
    trusted,
    with_bin,
)
from difftest.engine.problem import ProblemError
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import Kind, Verdict
from difftest.errors import MissingPassError

IN_BASELINE = Verdict("unsupported", "it fails with the baseline too")
_PATCHED_RUNS, _BASELINE_RUNS = 3, 8
"""A failure that comes and goes alike in both builds passes this less than once in 500 times."""


class Excused(NamedTuple):
    backend: str
    kind: Kind
    message: str
    flaky: bool
    """It comes and goes, so the baseline cannot be compared. Otherwise the baseline has it too."""


class GatedSession(Session):
    """With a baseline's folder, `run_pairs` gives IN_BASELINE for what fails there too.

    So the reducer cannot slip from the patch's fault into an older one.
    """

    def __init__(self, folder: str | None, settings: BackendSettings, *limits: Any) -> None:
        super().__init__(*limits)
        self._folder, self._settings = folder, settings
        self._baselines: dict[tuple[str, str], AnyBackend | None] = {}

    def gates(self, backend: AnyBackend) -> bool:
        return self._folder is not None and takes_bin(backend.resolved)

    def baseline_of(self, backend: AnyBackend) -> AnyBackend | None:
        """The same steps with the baseline's tools, if it has them all. Raises UserError."""
        key = backend.label, backend.resolved
        if self.gates(backend) and key not in self._baselines:
            spec = with_bin(trusted(backend.resolved, backend.label), self._folder)
            try:
                self._baselines[key] = open_backends(spec, self._settings)[0]
            except MissingPassError:
                self._baselines[key] = None
        return self._baselines.get(key)

    def fail_in_baseline(self, failures: Sequence[tuple[Cell, Trial, Verdict]]) -> list[bool]:
        shared = [False] * len(failures)
        alike: dict[tuple[AnyBackend, bool], list[int]] = {}
        for number, (cell, _, verdict) in enumerate(failures):
            if verdict.failed and self.baseline_of(cell.backend):
                alike.setdefault((cell.backend, verdict.kind == "timeout"), []).append(number)
        for (backend, hangs), numbers in alike.items():
            # A baseline that is only slow must not excuse a wrong value.
            with self.hasty(hangs):
                verdicts = self._in_baseline(backend, [failures[n][:2] for n in numbers])
            for number, verdict in zip(numbers, verdicts, strict=True):
                shared[number] = verdict.failed
        return shared

    def is_steadily_new(self, cell: Cell, trial: Trial, batch: Sequence[Trial]) -> bool:
        """Whether in this batch it always fails, and never does with the baseline.

        A release build that runs past a missing assertion fails by the luck of its memory.
        """
        pairs, place = [(cell, each) for each in batch], batch.index(trial)
        for _ in range(_PATCHED_RUNS):
            if not super().run_pairs(pairs)[place].failed:
                return False
        runs = range(_BASELINE_RUNS if self.baseline_of(cell.backend) else 0)
        return not any(self._in_baseline(cell.backend, pairs)[place].failed for _ in runs)

    def _in_baseline(self, backend: AnyBackend, pairs: list[tuple[Cell, Trial]]) -> list[Verdict]:
        baseline = self.baseline_of(backend)
        assert baseline is not None
        try:
            return super().run_pairs([(Cell(baseline, c.pipeline), trial) for c, trial in pairs])
        except ProblemError as error:
            message = f"with the baseline: {error.problem.message}"
            problem = error.problem._replace(backend=backend.label, message=message)
            raise ProblemError(problem) from error

    def run_pairs(self, pairs: Sequence[tuple[Cell, Trial]]) -> list[Verdict]:
        verdicts = super().run_pairs(pairs)
        shared = self.fail_in_baseline([(*p, v) for p, v in zip(pairs, verdicts, strict=True)])
        return [IN_BASELINE if too else v for v, too in zip(verdicts, shared, strict=True)]
