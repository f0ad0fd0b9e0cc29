"""`lower`: a program as the passes leave it, or as a backend's compiler gets it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from difftest.cli import cases, common
from difftest.cli.settings import Settings
from difftest.errors import UserError

if TYPE_CHECKING:
    from difftest.corpus.store import Entry
    from difftest.engine.cells import AnyBackend


def _backend(entry: "Entry", spec: str, settings: Settings) -> "AnyBackend":
    """The bare name of the recorded backend means that backend with its recorded options."""
    from difftest.engine.cells import backend_name, open_backends, trusted

    if entry.record and spec == backend_name(entry.record.cell.backend):
        spec = trusted(entry.record.cell.backend)
    return open_backends(spec, settings.backends)[-1]


def _pass_names(entry: "Entry", pipeline: str | None) -> list[str]:
    from difftest.engine.cells import SOURCE
    from difftest.passes.pipelines import RANDOM, find_pipeline, pass_names

    if pipeline == RANDOM:
        return [step.name for step in find_pipeline(pipeline).for_program(entry.seed).passes]
    if pipeline is not None:
        return [] if pipeline == SOURCE.name else pass_names(pipeline)
    if entry.record is None:
        raise click.UsageError("Missing option '-p': the case records no pipeline.")
    return entry.record.cell.passes


def _print_lowered(
    entry: "Entry", pipeline: str | None, after_each: bool, backend: "AnyBackend | None"
) -> None:
    """Raises PassError and UnsupportedError."""
    from difftest.engine.backend import ProgramBackend
    from difftest.engine.cells import Cell
    from difftest.ir.printer import format_ir
    from difftest.passes.lower import Lowering
    from difftest.passes.pipelines import Pipeline, schedule
    from difftest.passes.rewrite import UnsupportedError
    from difftest.report.terminal import say

    names = [] if isinstance(backend, ProgramBackend) else _pass_names(entry, pipeline)
    cell = Cell(backend, Pipeline("", schedule(names))) if backend else None
    passes = cell.passes(entry.seed) if cell else schedule(names, then=())
    lowering = Lowering(entry.file.case.program)
    for step, ir in lowering.stages(passes) if after_each else ():
        say(f"// ----- after {step.name}\n{format_ir(ir)}")
    lowered = lowering.through(passes)
    if cell:
        if reason := cell.backend.unsupported(lowered):
            raise UnsupportedError(reason)
        say(cell.backend.source(lowered, cell.options(entry.seed)))
    elif not (after_each and passes):
        say(format_ir(lowered).removesuffix("\n"))


@click.command()
@click.argument("file", type=common.FILE)
@click.option(
    "-p",
    "--pipeline",
    metavar="NAME",
    help="A pipeline, or passes with commas between. [default: the recorded one]",
)
@click.option("--after-each", is_flag=True, help="Print the IR after every pass.")
@click.option("--emit", metavar="SPEC", help="Print this backend's source, such as llvm or opencl.")
@common.function_option
@common.settings_option
def lower(
    file: Path,
    pipeline: str | None,
    after_each: bool,
    emit: str | None,
    function: str | None,
    settings: Settings,
) -> int:
    """Print the lowered program, or the source that a backend gets.

    Of a file with several sections it prints each, after its name. FILE:LINE is one section.
    """
    from difftest.passes.lower import PassError
    from difftest.passes.rewrite import UnsupportedError
    from difftest.report.terminal import say

    entries = cases.load((file,), function)
    for entry in entries:
        name, backend = entry.file.name, _backend(entry, emit, settings) if emit else None
        if len(entries) > 1:
            say(f"// ----- {name}")
        try:
            _print_lowered(entry, pipeline, after_each, backend)
        except UnsupportedError as error:
            raise UserError(f"{name}: unsupported: {error}") from None
        except PassError as error:
            say(f"{name}: {error}")
            return common.DISAGREEMENT
    return common.FINE
