"""Names the pass of the optimiser at fault, or the code generator.

A bisection that runs the cell's own code generator blames whichever pass first produces the
pattern that the generator gets wrong. So each stage's IR is judged by other means.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain

from difftest.engine.backend import Blame, Clues
from difftest.kit.pass_lists import UserTool
from difftest.kit.stages import first_bad
from difftest_backends.llvm import clues, host, spec
from difftest_backends.llvm.experiments import Abort, Experiments
from difftest_backends.llvm.targets import TARGETS, X86, X86_CPUS, X86_LEVELS, Setup
from difftest_backends.llvm.toolchain import LLVMLITE, Machine

CODEGEN = "llvm:codegen"
_LOAD = re.compile(r"%([\w.]+) = load (<(\d+) x i(\d+)>|i(\d+)), (.*)")


def _fails_alike_elsewhere(case: Experiments, text: str, words: str) -> bool:
    """If so, the fault is in code that the targets share."""
    own = case.setup
    level, kind = own.machine.level, case.evidence.verdict.kind
    if kind == "mismatch" and host.target() == X86:
        x86 = own._replace(target=X86, machine=Machine(level, cpu=X86.cpu), runner="host")
        errors = case.errors(text, own)
        return bool(errors and any(errors)) and case.errors(text, x86) == errors
    return bool(words) and any(
        case.abort(text, Machine(level, other.triple, other.cpu, other.features)).words == words
        for other in TARGETS.values()
        if other != own.target and not other.gpu
    )


def _fails_alike_without_flags(case: Experiments, text: str, abort: Abort) -> bool:
    """Another selector leaves what it declines to SelectionDAG."""
    plain = case.setup.with_flags(())
    if abort.words:
        return case.abort(text, plain.machine).words == abort.words
    return case.errors(text, plain) == case.errors(text, case.setup)


def codegen_name(setup: Setup, shared: bool = False) -> str:
    """GlobalISel is a code generator of its own, except on AArch64, whose O0 it is."""
    target = "" if shared or setup.target == X86 else f"-{setup.target.name}"
    is_apart = ("isel", "global") in setup.machine.flags and setup.target.name != "aarch64"
    return CODEGEN + target + "-globalisel" * is_apart


def _codegen(case: Experiments, text: str) -> Blame:
    setup, kind = case.setup, case.evidence.verdict.kind
    abort = case.abort(text, setup.machine) if kind == "crash" else Abort()
    if setup.machine.flags_of("llc") and _fails_alike_without_flags(case, text, abort):
        setup = setup.with_flags(())
    shared = setup.target != X86 and _fails_alike_elsewhere(case, text, abort.words)
    name = codegen_name(setup, shared)
    if abort.words:
        return Blame(name, text, clues=Clues(caller=clues.caller_of_support_code(abort.stack)))
    right = (other for other in spec.simpler_cpus(case.setup) if case.is_right(text, other))
    right_on = next((other.machine.cpu for other in right), "")
    cause = f"code for {setup.machine.cpu} alone" if right_on and _needs_its_cpu(case, text) else ""
    found = replace(clues.of_generated(text), right_on=right_on)
    return Blame(name, text, cause=cause, clues=found)


def _needs_its_cpu(case: Experiments, text: str) -> bool:
    """So little code serves one model and no x86-64 level that its faults are likely to be one."""
    setup = case.setup
    if setup.machine.features or setup.machine.cpu not in chain(*X86_CPUS):
        return False
    levels = (setup.changed(setup.machine.level, cpu, "") for cpu in X86_LEVELS)
    runnable = (each for each in levels if setup.runner != "host" or host.can_run(each.machine))
    return all(case.is_right(text, each) for each in runnable)


def find_blame(case: Experiments) -> Blame:
    if not case.setup.optimises:
        return _codegen(case, case.text)
    optimised, passes = case.optimised()
    if not passes:
        return Blame("llvm")
    blame = _optimiser_or_codegen(case, optimised, passes)
    if isinstance(case.setup.step_for(blame.name), UserTool):
        # It need not have LLVM's constant folder in it.
        return blame._replace(clues=replace(blame.clues, folder=""))
    return blame


def _optimiser_or_codegen(case: Experiments, optimised: str | None, passes: list[str]) -> Blame:
    if case.evidence.verdict.kind == "rejected" and not (optimised and case.is_valid(optimised)):
        return _first_wrong(case, passes, case.is_valid)
    if optimised is None:
        before = case.optimised(len(passes) - 1).text or ""
        if case.setup.passes and not case.is_valid(before):
            return _first_wrong(case, passes[:-1], case.is_valid)
        abort = case.abort(case.text, case.setup.machine, optimises=True)
        found = Clues(folder=clues.FOLDER, caller=clues.caller_of_support_code(abort.stack))
        return Blame(f"llvm:{passes[-1]}", before, clues=found)
    if case.evidence.verdict.kind == "mismatch" or case.compiles(optimised):
        # Loading a type that is not whole bytes is undefined, yet most evaluations get it right.
        mended = _with_whole_loads(optimised)
        if mended != optimised and case.is_right(mended, case.setup):
            guilty = _first_wrong(case, passes, lambda text: _with_whole_loads(text) == text)
            return guilty._replace(clues=Clues(undefined="load"))
        is_right = _judge(case)
        if not is_right(optimised) and is_right(case.text):
            return _first_wrong(case, passes, is_right)
        if guilty_folding := _first_to_fold(case, passes, optimised):
            return guilty_folding
    return _codegen(case, optimised)


def _first_to_fold(case: Experiments, passes: list[str], optimised: str) -> Blame | None:
    """The code generator folds too, so a constant may leave no judge that gets the input right.

    The optimised IR is wrong all the same if the folder and the generator give the same errors.
    """
    given = case.optimised(0).text or ""

    def keeps_constants(text: str) -> bool:
        return not clues.of_rewrite(given, text).took_constant

    errors = None if keeps_constants(optimised) else case.errors(optimised, case.setup)
    folded = case.folded(optimised) if errors and any(errors) else None
    plain = case.setup._replace(toolchain=LLVMLITE).with_flags(())
    if folded is None or case.errors(folded, plain) != errors:
        return None
    return _first_wrong(case, passes, keeps_constants)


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


def _judge(case: Experiments) -> Callable[[str], bool]:
    """IR is right if the constant folder says so or, where that cannot, any code generator."""
    generators = [*reversed(case.other_generators()), case.setup]
    simplest = min(generators, key=lambda setup: setup.machine.level)._replace(toolchain=LLVMLITE)

    def by_folder(text: str) -> bool | None:
        folded = case.folded(text)
        return None if folded is None else case.is_right(folded, simplest)

    on_input = by_folder(case.text)

    def is_right(text: str) -> bool:
        answer = None if on_input is False else by_folder(text)
        # A folder that could not be checked on the input may itself be what is wrong.
        if answer is None or not (answer or on_input):
            return any(case.is_right(text, setup) for setup in generators)
        return answer

    return is_right


def _first_wrong(case: Experiments, passes: list[str], is_right: Callable[[str], bool]) -> Blame:
    judge = cache(is_right)  # Most passes change nothing.
    after_passes = cache(lambda count: case.optimised(count).text)

    def is_right_after(count: int) -> bool:
        text = after_passes(count)
        return text is not None and judge(text)

    span = first_bad(len(passes), is_right_after, bisect=not case.setup.passes)
    before, after = after_passes(span.start) or "", after_passes(span.stop) or ""
    return Blame(f"llvm:{passes[span.start]}", before, after, clues=clues.of_rewrite(before, after))
