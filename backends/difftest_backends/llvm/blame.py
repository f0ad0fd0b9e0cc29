"""Names the pass of the optimiser at fault, or the code generator.

A bisection that runs the cell's own code generator blames whichever pass first produces the
pattern that the generator gets wrong. So each stage's IR is judged by other means.
"""

import re
from bisect import bisect_left
from collections.abc import Callable

from difftest.engine.backend import Blame
from difftest_backends.llvm import cause, host
from difftest_backends.llvm.jit import Machine
from difftest_backends.llvm.study import Study
from difftest_backends.llvm.targets import TARGETS, X86
from difftest_backends.llvm.trials import Abort

CODEGEN = "llvm:codegen"
_LOAD = re.compile(r"%([\w.]+) = load (<(\d+) x i(\d+)>|i(\d+)), (.*)")


def _fails_alike_elsewhere(study: Study, text: str, words: str) -> bool:
    """If so, the fault is in code that the targets share."""
    own = study.setup
    level, kind = own.machine.level, study.evidence.verdict.kind
    if kind == "mismatch" and host.target() == X86:
        x86 = own._replace(target=X86, machine=Machine(level, cpu=X86.cpu), runner="host")
        errors = study.errors(text, own)
        return bool(errors and any(errors)) and study.errors(text, x86) == errors
    return bool(words) and any(
        study.abort(text, Machine(level, other.triple, other.cpu, other.features)).words == words
        for other in TARGETS.values()
        if other != own.target and not other.gpu
    )


def _codegen(study: Study, text: str) -> Blame:
    target, kind = study.setup.target, study.evidence.verdict.kind
    abort = study.abort(text, study.setup.machine) if kind == "crash" else Abort()
    shared = target == X86 or _fails_alike_elsewhere(study, text, abort.words)
    name = CODEGEN if shared else f"{CODEGEN}-{target.name}"
    given = cause.of_generated(text, count_lanes=kind != "timeout")
    return Blame(name, text, cause=given, root=cause.misused_helper(*abort))


def find_blame(study: Study) -> Blame:
    if not study.setup.optimises:
        return _codegen(study, study.text)
    optimised, passes = study.optimised()
    if not passes:
        return Blame("llvm")
    if optimised is None and study.evidence.verdict.kind == "rejected":
        return _first_wrong(study, passes, lambda _: True)
    if optimised is None:
        before = study.optimised(len(passes) - 1).text or ""
        abort = study.abort(study.text, study.setup.machine, optimises=True)
        root = cause.wrong_type(before, abort.words) or cause.misused_helper(*abort)
        return Blame(f"llvm:{passes[-1]}", before, root=root)
    if study.evidence.verdict.kind == "mismatch" or study.compiles(optimised):
        # Loading a type that is not whole bytes is undefined, yet most evaluations get it right.
        mended = _with_whole_loads(optimised)
        if mended != optimised and study.is_right(mended, study.setup):
            guilty = _first_wrong(study, passes, lambda text: _with_whole_loads(text) == text)
            return guilty._replace(root=f"{guilty.name} makes {cause.PARTIAL_LOAD}")
        is_right = _judge(study)
        if not is_right(optimised) and is_right(study.text):
            return _first_wrong(study, passes, is_right)
    return _codegen(study, optimised)


def _with_whole_loads(text: str) -> str:
    def mend(load: re.Match[str]) -> str:
        name, type_, lanes, lane_bits, scalar_bits, place = load.groups()
        bits = int(scalar_bits or int(lanes) * int(lane_bits))
        if bits % 8 == 0:
            return load[0]
        whole = f"i{bits + -bits % 8}"
        return (
            f"%whole.{name} = load {whole}, {place}\n"
            f"%bits.{name} = trunc {whole} %whole.{name} to i{bits}\n"
            f"%{name} = bitcast i{bits} %bits.{name} to {type_}"
        )

    return _LOAD.sub(mend, text)


def _judge(study: Study) -> Callable[[str], bool]:
    """IR is right if the constant folder says so or, where that cannot, any code generator."""
    generators = [*reversed(study.other_generators()), study.setup]
    plainest = min(generators, key=lambda setup: setup.machine.level)

    def by_folder(text: str) -> bool | None:
        folded = study.folded(text)
        return None if folded is None else study.is_right(folded, plainest)

    folder_is_sound = by_folder(study.text) is not False

    def is_right(text: str) -> bool:
        answer = by_folder(text) if folder_is_sound else None
        if answer is None:
            return any(study.is_right(text, setup) for setup in generators)
        return answer

    return is_right


def _first_wrong(study: Study, passes: list[str], is_right: Callable[[str], bool]) -> Blame:
    judged: dict[str | None, bool] = {None: False}  # Most passes change nothing.

    def is_wrong(limit: int) -> bool:
        text = study.optimised(limit).text
        if text is not None and text not in judged:
            judged[text] = is_right(text)
        return not judged[text]

    limit = bisect_left(range(len(passes)), True, lo=1, key=is_wrong)
    before, after = (study.optimised(count).text or "" for count in (limit - 1, limit))
    clues = cause.of_rewrite(before, after), cause.wrong_constant(before, after)
    return Blame(f"llvm:{passes[limit - 1]}", before, after, *clues)
