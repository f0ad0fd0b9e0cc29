"""The explorer, and the backends that it draws."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, Self

from difftest.engine.backend import Blame, Draw, Evidence, Job, Options, Outcome, ProgramBackend
from difftest.errors import MissingPassError, UserError
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.ir.subset import EVERYTHING
from difftest.kit.options import NAME, NO_VALUE, Takes, check_options, one_of, spell_spec
from difftest.kit.pass_lists import PassList, Step, UserTool
from difftest_backends.llvm.toolchain import LLVMLITE
from difftest_backends.mlir import support
from difftest_backends.mlir.boundary import Boundary
from difftest_backends.mlir.choices import EXPLORE, OPTIONS, Configured, spelled
from difftest_backends.mlir.execute import JOBS_PER_WORKER, OVERHEAD
from difftest_backends.mlir.explore.blame import locate_drawn
from difftest_backends.mlir.explore.drawing import around, draw
from difftest_backends.mlir.explore.offer import offered
from difftest_backends.mlir.explore.paths import DEFAULT, PATHS, REFERENCE
from difftest_backends.mlir.explore.running import Run, run_drawn
from difftest_backends.mlir.explore.table import DESCENTS, plainer
from difftest_backends.mlir.export import reproducer
from difftest_backends.mlir.lowering import Lowering, default_lowerings
from difftest_backends.mlir.pipeline import parse_passes
from difftest_backends.mlir.toolchain import MlirToolchain
from difftest_backends.mlir.variants import Variant

_OPTIONS = {
    EXPLORE: NO_VALUE,
    **{name: OPTIONS[name] for name in ("bin", "passes", "lowering")},
    "via": one_of([DEFAULT, REFERENCE, *PATHS]),
    "list": Takes(NAME, "the name of a pass list in the settings"),
}
_missing = cache(MlirToolchain.missing)


def _singly(steps: PassList) -> PassList:
    """One step for each pass."""
    parts = ([s] if isinstance(s, UserTool) else [p.text for p in parse_passes(s)] for s in steps)
    return tuple(step for part in parts for step in part)


def _joined(steps: PassList) -> PassList:
    joined: list[Step] = []
    for step in steps:
        if joined and isinstance(step, str) and isinstance(joined[-1], str):
            step = f"{joined.pop()},{step}"
        joined.append(step)
    return tuple(joined)


class Drawn(ProgramBackend):
    """With `passes` or `via` in its SPEC it replays one draw, and with neither it explores.

    Blame adds the job options of the other `mlir` backends, and `via`.
    """

    host_options = ("bin",)
    overhead, jobs_per_worker = OVERHEAD, JOBS_PER_WORKER
    takes = replace(EVERYTHING, mostly_structured=True)
    accepts = ("regions", "memory", "sizes")

    def __init__(self, configured: Configured, options: Options) -> None:
        self._configured = configured
        self._build = {"bin": options["bin"]} if "bin" in options else {}
        self.label = spell_spec("mlir", self._build, EXPLORE)
        self._default = default_lowerings(configured.stock, own_passes=True)[1]
        own = options.get("list", "")
        steps = configured.recorded_list(options["passes"], own) if "passes" in options else ()
        self._set(_singly(steps), options.get("via", DEFAULT), own)
        self.explores = not options.keys() & {"passes", "via"}

    def _set(self, steps: PassList, path: str, own: str) -> None:
        """`own` names the list from the settings that is among the steps, if one is."""
        configured = self._configured
        path = DEFAULT if path == REFERENCE and not steps else path
        self._steps, self._path, self._own, self.explores = steps, path, own, False
        self._tested: Collection[str] = ()
        self._cut_at: int | None = None
        """Where `simpler` took out a step to make this one."""
        self.tools = configured.tools(bool(own or configured.lowering))
        lowering = self._lowering(path)
        passes = configured.passes(steps, self.tools)
        self.variant = Variant(passes, lowering=lowering, structured_lowering=lowering)
        lists = {"passes": _joined(steps), "lowering": configured.lowering}
        recorded = {"list": own, **{key: spelled(each) for key, each in lists.items()}, "via": path}
        self.resolved = spell_spec("mlir", {k: v for k, v in recorded.items() if v}, EXPLORE)

    def _lowering(self, path: str) -> Lowering:
        ours = PATHS[path].applied(self._default) if path in PATHS else self._default
        return self._configured.extended(ours, self.tools)

    def _with(self, steps: Iterable[Step], path: str, own: str) -> Self:
        other = copy(self)
        other._set(tuple(steps), path, own)
        return other

    @classmethod
    def open(cls, options: Options, settings: Mapping[str, Any]) -> Sequence[Self]:
        check_options("mlir:explore", options, _OPTIONS)
        configured = Configured(options, settings)
        if not configured.stock.lowers and options.get("via") != REFERENCE:
            opt = configured.stock.opt
            raise MissingPassError(f"{opt} cannot run mlir:explore: it has no lowering to LLVM")
        if "list" in options and "passes" not in options:
            raise UserError("the option list of mlir:explore belongs to a recorded list of passes")
        backend = cls(configured, options)
        owns = configured.lists.items() if backend.explores else ()
        for each in (backend, *(backend._with(_singly(s), DEFAULT, name) for name, s in owns)):
            if lack := _missing(each.tools, each.variant.passes + each.variant.lowering):
                raise MissingPassError(f"{each.tools.opt} cannot run mlir:explore: {lack}")
        return [backend]

    @property
    def worker_key(self) -> str:
        return f"mlir:{EXPLORE}"

    def explore(self, programs: Sequence[Program], random: Random) -> Iterator[Draw]:
        offer, has_paths = offered(self._configured.stock), not self._configured.lowering
        for group, passes, path in draw(offer, programs, random):
            path = DEFAULT if path in PATHS and not has_paths else path
            drawn = self._with((each.text for each in passes), path, "")
            if drawn._path == REFERENCE:
                drawn._tested = {each.name for each in passes} - DESCENTS
            yield Draw(drawn, group, drawn._stages())
        for name, steps in self._configured.lists.items() if programs else ():
            before, after = ([p.text for p in side] for side in around(offer, programs, random))
            drawn = self._with((*before, *_singly(steps), *after), DEFAULT, name)
            yield Draw(drawn, range(len(programs)), drawn._stages())

    def _stages(self) -> list[str]:
        differs = [PATHS[self._path].name] if self._path in PATHS else []
        return [f"mlir:{name}" for name in (*(p.name for p in self.variant.passes), *differs)]

    def simpler(self) -> Iterator[Self]:
        if self.explores:
            return
        if self._steps and self._cut_at is None:
            yield self._with((), self._path, "")
        if self._steps and self._path != REFERENCE:
            yield self._with(self._steps, REFERENCE, self._own)
        for at, steps in _fewer(self._steps, self._cut_at):
            fewer = self._with(steps, self._path, self._own if steps else "")
            fewer._cut_at = at
            yield fewer
        if self._path in PATHS:
            yield self._with(self._steps, DEFAULT, self._own)
        for at, step in enumerate(self._steps):
            for other in plainer(parse_passes(step)[0]) if isinstance(step, str) else ():
                steps = (*self._steps[:at], other.text, *self._steps[at + 1 :])
                yield self._with(steps, self._path, self._own)

    def versions(self) -> Mapping[str, str]:
        return self.tools.versions()

    def host_problem(self) -> str | None:
        return self.tools.host_problem() or LLVMLITE.host_problem()

    def neighbours(self) -> Sequence[str]:
        differs = self._steps or self._path != DEFAULT
        return [spell_spec("mlir", self._build, "plain")] if differs else []

    def unsupported(self, subject: Program) -> str | None:
        return None if self._path == REFERENCE else support.plain_lowering(subject)

    def source(self, subject: Program, options: Options) -> str:
        return self.tools.respell(Boundary(subject).text())

    def run(self, jobs: Sequence[Job[Group]]) -> Sequence[Outcome]:
        options = jobs[0].options
        path = options.get("via", self._path)
        variant = replace(self.variant, lowering=self._lowering(path))
        needs = PATHS[path].needs if path in PATHS else ()
        run = Run(path != REFERENCE, () if options else self._tested, needs)
        return run_drawn(self.tools, variant, jobs, run)

    def blame(self, evidence: Evidence[Program, Group]) -> Blame:
        return locate_drawn(self.tools, self.variant, self._path, evidence).blame

    def export(self, evidence: Evidence[Program, Group], blame: Blame) -> Mapping[str, str]:
        culprit = locate_drawn(self.tools, self.variant, self._path, evidence)
        return reproducer(self.tools, culprit, evidence)


def _fewer(steps: PassList, last_cut: int | None) -> Iterator[tuple[int | None, PassList]]:
    """Each half, and then all but one step, with the place of that one.

    They go from the end, and on from `last_cut`, since the steps after it were needed just now.
    """
    count, tools = len(steps), [step for step in steps if isinstance(step, UserTool)]
    halves = [steps[count // 2 :], steps[: count // 2]] if count > 3 and last_cut is None else []
    places = (((last_cut or 0) - 1 - back) % count for back in range(count))
    cuts = [(at, steps[:at] + steps[at + 1 :]) for at in places]
    for at, fewer in (*((None, half) for half in halves), *cuts):
        # A case finds its tools by their order.
        kept = [step for step in fewer if isinstance(step, UserTool)]
        if kept == tools[: len(kept)]:
            yield at, fewer
