"""Finds backends by their SPECs, and pairs them with pipelines."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import entry_points
from random import Random
from typing import Any, NamedTuple

from difftest.engine.backend import Backend, Draw, KernelBackend, Options
from difftest.engine.problem import backend_code
from difftest.errors import MissingBackendError, UserError
from difftest.ir.program import Program
from difftest.passes.pipelines import PIPELINES, Pipeline, find_pipeline, schedule
from difftest.passes.rewrite import Pass

AnyBackend = Backend[Any, Any]
BackendSettings = Mapping[str, Mapping[str, Any]]
"""The settings file's table for each backend, by the backend's name."""

DEFAULT_BACKENDS = ("interp", "llvm", "opencl")
SOURCE = Pipeline("source", ())


class Cell(NamedTuple):
    backend: AnyBackend
    pipeline: Pipeline

    def __str__(self) -> str:
        return f"{self.backend.label} / {self.pipeline.name}"

    def passes(self, seed: int) -> tuple[Pass, ...]:
        """All that run on a program: the pipeline's, then those that the backend asks for."""
        if not isinstance(self.backend, KernelBackend):
            return ()
        own = self.pipeline.for_program(seed).passes
        return schedule((*own, *self.backend.legalising)) if self.backend.legalising else own

    def options(self, seed: int) -> Options:
        """A program's pick of the backend's varied options."""
        turn, picked = seed // self.backend.vary_every, {}
        for name, values in self.backend.varied.items():
            turn, choice = divmod(turn, len(values))
            picked[name] = values[choice]
        return picked

    def draws(self, programs: Sequence[Program], random: Random) -> list[Draw]:
        """Unless the backend explores, one: itself, with all the programs."""
        if not self.backend.explores:
            return [Draw(self.backend, range(len(programs)))]
        with backend_code(self.backend.label):
            return list(self.backend.explore(programs, random))

    def resolved(self, seed: int) -> str:
        """A SPEC for the backend exactly as it ran one program."""
        name, _, options = self.backend.resolved.partition(":")
        picks = [f"{option}={value}" for option, value in self.options(seed).items()]
        return f"{name}:{','.join(filter(None, [options, *picks]))}".rstrip(":")


def backend_name(spec: str) -> str:
    return spec.partition(":")[0]


def backend_classes() -> dict[str, Any]:
    """Entry points, unloaded, so that one backend's imports cost the others nothing."""
    return {entry.name: entry for entry in entry_points(group="difftest.backends")}


def _load(name: str) -> Any:
    classes = backend_classes()
    if name not in classes:
        raise UserError(f"there is no backend {name!r}; there are {', '.join(sorted(classes))}")
    try:
        return classes[name].load()
    except ImportError as error:
        raise MissingBackendError(f"the backend {name} cannot be loaded: {error}") from None


def _parse(spec: str) -> tuple[str, dict[str, str]]:
    name, _, text = spec.partition(":")
    return name, dict(option.strip().partition("=")[::2] for option in text.split(",") if option)


def spec_options(spec: str) -> Options:
    return _parse(spec)[1]


def trusted(recorded: str, label: str = "") -> str:
    """A case file's SPEC, with the host options of the backend that the user named `label`."""
    name, options = _parse(recorded)
    private = _load(name).host_options
    for option in options.keys() & private:
        raise UserError(f"a case file may not set {name}:{option}; give it with -b if you trust it")
    own = [f"{option}={value}" for option, value in _parse(label)[1].items() if option in private]
    return f"{recorded}{',' if ':' in recorded else ':'}{','.join(own)}" if own else recorded


def takes_bin(spec: str) -> bool:
    """Whether `bin=DIR` makes the backend run the tools in DIR."""
    return "bin" in _load(backend_name(spec)).host_options


def with_bin(spec: str, folder: str | None) -> str:
    """The SPEC itself if there is no folder, or its backend takes none."""
    if folder is None or not takes_bin(spec):
        return spec
    name, options = _parse(spec)
    words = (
        f"{key}={value}" if value else key for key, value in (options | {"bin": folder}).items()
    )
    return f"{name}:{','.join(words)}"


def open_backends(spec: str, settings: BackendSettings | None = None) -> Sequence[AnyBackend]:
    name, options = _parse(spec)
    with backend_code(spec, UserError):
        backends: Sequence[AnyBackend] = _load(name).open(options, (settings or {}).get(name, {}))
    return backends


def versions_of(backend: AnyBackend) -> Mapping[str, str]:
    with backend_code(backend.label):
        return backend.versions()


def pair(backends: Iterable[AnyBackend], pipelines: Sequence[Pipeline]) -> list[Cell]:
    labelled: dict[str, AnyBackend] = {}
    for backend in backends:
        if labelled.setdefault(backend.label, backend).resolved != backend.resolved:
            raise UserError(f"two different backends are both called {backend.label}; name them")
    return [
        Cell(backend, pipeline)
        for backend in labelled.values()
        for pipeline in (pipelines if isinstance(backend, KernelBackend) else [SOURCE])
    ]


def open_cells(
    specs: Sequence[str] = (),
    pipelines: Sequence[str] = (),
    settings: BackendSettings | None = None,
) -> list[Cell]:
    """With no SPECs or no pipelines, the default ones."""
    names = dict.fromkeys(name for name in pipelines if name != SOURCE.name)
    found = [find_pipeline(name) for name in names or PIPELINES]
    cells = pair(
        (b for spec in specs or DEFAULT_BACKENDS for b in open_backends(spec, settings)), found
    )
    return cells if names else list(filter(_is_default, cells))


def _is_default(cell: Cell) -> bool:
    own = cell.backend.default_pipelines if isinstance(cell.backend, KernelBackend) else ()
    return not own or cell.pipeline.name in own
