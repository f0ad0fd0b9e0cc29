"""Names where a failure first goes wrong, and the nearest cells that are right."""

from collections.abc import Sequence

from difftest.engine.backend import Blame, KernelBackend
from difftest.engine.cells import BackendSettings, Cell, open_backends, pair
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.errors import MissingBackendError
from difftest.ir.printer import format_ir
from difftest.ir.program import Program
from difftest.passes.lower import PassError
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pipeline
from difftest.passes.rewrite import IR, Pass
from difftest.triage.cause import cause_of
from difftest.triage.reduce import Failure
from difftest.triage.signature import OUR_PASS


def blame(session: Session, failure: Failure) -> Blame:
    cell, trial = failure.cell, Trial(failure.case, failure.seed)
    if isinstance(cell.backend, KernelBackend):
        guilty = _guilty_pass(session, trial, cell.passes(failure.seed))
        if guilty:
            return guilty
    guilty = session.blame(cell, trial, failure.verdict)
    if (
        isinstance(cell.backend, KernelBackend)
        or guilty.cause
        or failure.verdict.kind != "mismatch"
    ):
        return guilty
    return guilty._replace(cause=cause_of(failure.case, failure.verdict))


def _guilty_pass(session: Session, trial: Trial, passes: Sequence[Pass]) -> Blame | None:
    """If the interpreter too finds the lowered program wrong: the first pass that makes it so."""
    (interpreter,) = open_backends("interp")

    def wrong_after(count: int) -> bool:
        return session.verdict(Cell(interpreter, Pipeline("", tuple(passes[:count]))), trial).failed

    if not wrong_after(len(passes)):
        return None
    before: IR = trial.case.program
    try:
        for count, (step, after) in enumerate(trial.lowering.stages(passes), 1):
            if isinstance(after, Program):
                wrong = trial.judge_stage(step.name, after).failed
            else:
                wrong = after is not before and wrong_after(count)
            if wrong:
                return Blame(OUR_PASS + step.name, format_ir(before), format_ir(after))
            before = after
    except PassError as error:
        return Blame(OUR_PASS + error.name, format_ir(before))
    return None


def right_cells(session: Session, failure: Failure, settings: BackendSettings) -> list[str]:
    """Of the cells that differ from the failing one in one respect, those that are right."""
    backend, pipeline = failure.cell
    others = [find_pipeline(name) for name in PIPELINES if name != pipeline.name]
    cells = pair([backend], others) if isinstance(backend, KernelBackend) else []
    for spec in backend.neighbours():
        try:
            cells += pair(open_backends(spec, settings), [pipeline])
        except MissingBackendError:
            continue
    # A cell that only compiles says nothing about values.
    cells = [c for c in cells if failure.verdict.kind != "mismatch" or not c.backend.compile_only]
    verdicts = session.run(cells, [Trial(failure.case, failure.seed)])
    return [
        str(cell) for cell, (verdict,) in zip(cells, verdicts, strict=True) if verdict.kind == "ok"
    ]
