"""The one function that a campaign calls in its runners."""

import gc
import time

from difftest.campaign.batches import BatchRun
from difftest.campaign.investigation import Investigation
from difftest.campaign.plan import Plan
from difftest.campaign.runner import Runner
from difftest.campaign.work import Batch, Checkup, Knowledge, Report, Suspect, Work
from difftest.engine import cost
from difftest.engine.problem import ProblemError
from difftest.engine.session import OutOfTimeError

_ALLOCATIONS_BETWEEN_COLLECTIONS = 400_000
"""More than a batch holds at once. At Python's default, a fifth of the time goes on collecting."""

_runner: Runner | None = None
_reported = cost.Cost()


def perform(plan: Plan, seconds: float, knowledge: Knowledge, work: Work) -> Report:
    """Do one piece of work in this process's runner, giving up after `seconds`."""
    global _runner, _reported
    report, start = Report(), time.monotonic()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    runner = _runner = _runner or Runner(plan)
    runner.begin(knowledge, start + seconds - time.monotonic())
    try:
        match work:
            case Batch():
                BatchRun(runner, report, work).run()
            case Suspect():
                Investigation(runner, report, work).run()
            case Checkup():
                runner.check_up(report, work)
    except OutOfTimeError:
        report.unfinished = True
    except ProblemError as error:
        report.unfinished = True
        report.problems.append(error.problem)
    now = cost.spent()
    report.spent, _reported = now.since(_reported), now
    report.timings, report.seconds = runner.session.timings, time.monotonic() - start
    return report
