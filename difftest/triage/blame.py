"""Names where a failure first goes wrong, and the nearest cells that are right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from difftest.engine.backend import Blame, KernelBackend
from difftest.engine.cells import BackendSettings, Cell, open_backends, pair
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.engine.verdict import OK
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


def blame(session: Session, failure: Failure, own: Blame | None = None) -> Blame:
    """`own` is what the backend blames, if it has been asked already."""
    cell, trial = failure.cell, Trial(failure.case, failure.seed)
    if isinstance(cell.backend, KernelBackend):
        guilty = _guilty_pass(session, trial, cell.passes(failure.seed))
        if guilty:
            return guilty
    guilty = own or session.blame(cell, trial, failure.verdict)
    folded = guilty.clues.folded or _misfolded(session, failure, guilty)
    return guilty._replace(clues=replace(guilty.clues, folded=folded))


def _may_be_misfolded(failure: Failure, guilty: Blame) -> bool:
    """The constant may be the program's, or one that the compiler made for itself."""
    program, symptom = failure.case.program, Symptom.of(failure.verdict)
    if symptom.kind == "timeout" or symptom.names_the_fault:
        return False
    has_constant = guilty.clues.took_constant or bool(program.constants())
    return (symptom.is_wrong_type or has_constant) and len(working_ops(program)) <= _MOST_FOLDED_OPS


def _folder(guilty: Blame) -> str:
    return guilty.clues.folder or guilty.name


def _misfolded(session: Session, failure: Failure, guilty: Blame) -> tuple[str, ...]:
    """The op that the guilty stage's folder gets wrong, if a small program has one.

    Such a mistake shows in many ways, since any pass may fold, and any op may bring the constant.
    """
    if guilty.clues.rewrite or not _may_be_misfolded(failure, guilty):
        return ()
    case, cell, seed, verdict = failure
    editor = CaseEditor(case.only(*verdict.where or (0, 0)))

    def blames(parts: Sequence[Case | None]) -> Iterator[Blame | None]:
        """The parts share a compile, and each is blamed only when it is asked for."""
        trials = [Trial(part, seed) if part else None for part in parts]
        outcomes = iter(session.run([cell], [trial for trial in trials if trial])[0])
        for trial in trials:
            outcome = next(outcomes) if trial else OK
            fails = outcome.failed and not outcome.batch
            yield session.blame(cell, trial, outcome) if trial and fails else None

    ops = [op for op in working_ops(case.program) if not op.regions]
    for op, folded in zip(ops, blames([_on_constants(editor, op) for op in ops]), strict=True):
        if folded is None:
            continue
        # A wrong type stops the stage that made it. A wrong value may be a later folder's.
        wrong_type = guilty.clues.folder and Symptom.of(verdict).is_wrong_type
        if wrong_type or _folder(folded) == _folder(guilty):
            (plain,) = blames([_on_arguments(editor, op)])
            if plain is None or plain.name != guilty.name:
                return (op.kind.name,)
    return ()


def _on_arguments(editor: CaseEditor, op: Op) -> Case | None:
    """The op alone, with no constants but those that it must have."""
    makers = editor.program.producers()
    fixed = {op.operands[at]: None for at, role in op.kind.roles.items() if role == "parameter"}
    return runnable(editor.edited([*(makers[value] for value in fixed), op], op.results))


def _on_constants(editor: CaseEditor, op: Op) -> Case | None:
    """The op alone, with the values that its operands have as constants."""

    def constant(value: Value) -> Op:
        bits = editor.bits(value)
        # A crash's inputs shrink to zeros, for which folders have a short cut.
        is_shrunk = not (bits.any() or value in editor.program.constants())
        return constant_for(Op(op.kind, (), (value,)), bits + 1 if is_shrunk else bits)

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
