"""Names where a failure first goes wrong, and the nearest cells that are right."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from difftest.engine.backend import Blame, KernelBackend
from difftest.engine.cells import BackendSettings, Cell, open_backends, pair
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.errors import MissingBackendError
from difftest.ir.case import Case
from difftest.ir.printer import format_ir
from difftest.ir.program import Op, Program, Value
from difftest.kit.stages import first_bad
from difftest.passes.lower import PassError
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pipeline
from difftest.passes.rewrite import IR, Pass
from difftest.reduce.editing import CaseEditor, constant_for, runnable
from difftest.triage.fingerprint import OUR_PASS
from difftest.triage.op_classes import working_ops
from difftest.triage.reduce import Failure
from difftest.triage.symptom import Symptom

_MOST_FOLDED_OPS = 4
"""In a longer program, an op that is folded wrongly may have nothing to do with the failure."""


def blame(session: Session, failure: Failure) -> Blame:
    cell, trial = failure.cell, Trial(failure.case, failure.seed)
    if isinstance(cell.backend, KernelBackend):
        guilty = _guilty_pass(session, trial, cell.passes(failure.seed))
        if guilty:
            return guilty
    guilty = session.blame(cell, trial, failure.verdict)
    folded = guilty.clues.folded or _misfolded(session, failure, guilty)
    return guilty._replace(clues=replace(guilty.clues, folded=folded))


def _misfolded(session: Session, failure: Failure, guilty: Blame) -> tuple[str, ...]:
    """The op that the guilty stage's folder gets wrong, if a small program with constants has one.

    Such a mistake shows in many ways, since any pass may fold, and any op may bring the constant.
    """
    case, cell, seed, verdict = failure
    ops = working_ops(case.program)
    if (
        guilty.clues.rewrite
        or verdict.kind == "timeout"
        or Symptom.of(verdict).names_the_fault
        or not any(op.kind.constant for op in case.program.ops)
        or len(ops) > _MOST_FOLDED_OPS
    ):
        return ()
    editor = CaseEditor(case.only(*verdict.where or (0, 0)))
    for op in ops:
        folded, plain = _on_constants(editor, op), editor.edited([op], op.results)
        if folded is None or not (outcome := session.verdict(cell, Trial(folded, seed))).failed:
            continue
        if not session.verdict(cell, Trial(plain, seed)).failed:
            other = session.blame(cell, Trial(folded, seed), outcome)
            if (other.clues.folder or other.name) == (guilty.clues.folder or guilty.name):
                return (op.kind.name,)
    return ()


def _on_constants(editor: CaseEditor, op: Op) -> Case | None:
    """The op alone, with the values that its operands have as constants."""

    def constant(value: Value) -> Op:
        return constant_for(Op(op.kind, (), (value,)), editor.samples[value].bits)

    return runnable(editor.edited([*map(constant, dict.fromkeys(op.operands)), op], op.results))


def _guilty_pass(session: Session, trial: Trial, passes: Sequence[Pass]) -> Blame | None:
    """If the interpreter too finds the lowered program wrong: the first pass that makes it so."""
    (interpreter,) = open_backends("interp")

    def wrong_after(count: int) -> bool:
        return session.verdict(Cell(interpreter, Pipeline("", tuple(passes[:count]))), trial).failed

    if not wrong_after(len(passes)):
        return None
    irs: list[IR] = [trial.case.program]
    with suppress(PassError):
        for _, ir in trial.lowering.stages(passes):
            irs.append(ir)

    def is_right_after(count: int) -> bool:
        if count >= len(irs):
            return False
        if isinstance(ir := irs[count], Program):
            return not trial.judge_stage(passes[count - 1].name, ir).failed
        return ir is irs[count - 1] or not wrong_after(count)

    at = first_bad(len(passes), is_right_after).start
    before, after = format_ir(irs[at]), format_ir(irs[at + 1]) if irs[at + 1 :] else ""
    return Blame(OUR_PASS + passes[at].name, before, after)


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
