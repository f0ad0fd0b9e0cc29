"""Takes one suspect, in a runner, to a confirmed finding, a repeat or a file for `pending/`."""

import time

from difftest.campaign import probe
from difftest.campaign.baseline import IN_BASELINE
from difftest.campaign.confirm import UnrepeatableError, confirm
from difftest.campaign.runner import Runner
from difftest.campaign.work import Confirmed, Report, Suspect, pending
from difftest.corpus.casefile import format_case
from difftest.corpus.record import Record
from difftest.corpus.store import CaseText, case_text
from difftest.engine.cells import Cell
from difftest.engine.problem import ProblemError
from difftest.engine.trial import Trial
from difftest.triage.finding import Finding, investigate
from difftest.triage.reduce import Failure

_LEAST_SECONDS, _OF_TIME_LEFT = 30.0, 0.25
"""One reduction may take this much of a campaign's remaining time, so that others get a turn."""


class Investigation:
    def __init__(self, runner: Runner, report: Report, suspect: Suspect) -> None:
        self.runner, self.session, self.plan = runner, runner.session, runner.plan
        self.report, self.suspect = report, suspect
        label = runner.cells[suspect.cell].backend.label
        runner.limit_vectors({label: suspect.vector_bits} if suspect.vector_bits else {})
        self._opened, pipeline = runner.cells[suspect.cell]
        self.cell = Cell(suspect.drawn or self._opened, pipeline)

    def run(self) -> None:
        # Every experiment on a hang is waited out. `confirm` gives --timeout the last word.
        with self.session.hasty(self.suspect.verdict.kind == "timeout"):
            if failure := self._repeat():
                self._explain(failure)

    def _repeat(self) -> Failure | None:
        """The failure alone in a fresh worker, unless known faults explain it."""
        suspect = self.suspect
        self.session.refresh(self.cell.backend)
        verdict = self.session.verdict(self.cell, Trial(suspect.case, suspect.seed))
        if verdict is IN_BASELINE:
            failure = Failure(suspect.case, self.cell, suspect.seed, suspect.verdict)
            self.report.excuse(failure, suspect.hits)
            return None
        if not verdict.failed:
            self.report.unstable = self._unrepeated()
            return None
        failure = Failure(suspect.case, self.cell, suspect.seed, verdict)
        return self.runner.unexplained(self.report, failure, suspect.hits)

    def _explain(self, failure: Failure) -> None:
        suspect, report = self.suspect, self.report
        unjudged = failure.verdict.kind == "timeout" and (suspect.leftover or suspect.is_probe)
        report.repeated = not unjudged
        left = self.session.deadline - time.monotonic()
        turn = min(self.plan.reduce_seconds, max(_LEAST_SECONDS, left * _OF_TIME_LEFT), left)
        # A smaller program may meet a hang in drawn passes, and is then of no use anyway.
        with self.session.hasty(suspect.waits or self._opened.explores):
            finding = investigate(self.session, failure, 0 if suspect.is_probe else turn)
        if finding.is_among(self.runner.knowledge.patterns):
            report.repeats[finding.fingerprint] += suspect.hits
        else:
            try:
                report.confirmed = self._confirmed(finding)
            except UnrepeatableError as error:
                trial = Trial(failure.case, failure.seed)
                is_gated = self.session.gates(self.cell.backend)
                if is_gated and not self.session.is_steadily_new(self.cell, trial, [trial]):
                    report.excuse(failure, suspect.hits, flaky=True)
                else:
                    report.unstable = pending(failure, suspect.origin, str(error))
                return
        report.patterns, report.repeated = finding.patterns, True
        # With this fault cut out, the program may still hold another.
        rest = self.runner.unexplained(Report(), failure, 0, finding.patterns)
        if rest and rest.case.program.size < failure.case.program.size and not suspect.is_probe:
            same = {name: getattr(suspect, name) for name in ("batch", "vector_bits", "drawn")}
            report.suspects.append(Suspect.of(rest, suspect.cell, suspect.origin, **same))

    def _confirmed(self, finding: Finding) -> Confirmed:
        backend, case = self._opened, finding.failure.case
        sessions, origin = (self.session, self.runner.confirming), self.suspect.origin
        record = confirm(self.plan.rig, *sessions, finding, backend.label, origin)
        with self.session.hasty(False):
            if problem := probe.check_working(self.session, backend).problem:
                self.report.doubted.add(backend.label)
                raise ProblemError(problem)
        return Confirmed(
            finding.fingerprint,
            case_text(case, record),
            record,
            finding.blame,
            case.program.size,
            self.suspect.hits,
        )

    def _unrepeated(self) -> CaseText:
        """Its batch's programs follow as further sections, which `run` compiles together."""
        suspect, stream = self.suspect, self.plan.stream
        failure = Failure(suspect.case, self.cell, suspect.seed, suspect.verdict)
        if suspect.leftover:
            return pending(failure, suspect.origin, "it did not repeat in a later campaign")
        first = pending(failure, suspect.origin, "it failed in its batch, and not alone")
        if suspect.verdict.kind == "timeout" and not suspect.verdict.batch:
            return first
        sections = [first.text]
        for index in suspect.batch:
            seed = stream.trial_seed(index)
            if seed != suspect.seed and seed in (suspect.verdict.batch or [seed]):
                case = stream.draw(index, self.runner.options[suspect.cell]).case.only(0, 0)
                cell_note = Record.of(failure._replace(seed=seed)).notes()["cell"]
                sections.append(
                    format_case(case, {"cell": cell_note}, f"Program {index} of that batch.")
                )
        return CaseText(first.stem, "// -----\n".join(sections))
