"""`lower` and `list`: a look at the passes and the backends."""

from pathlib import Path

import click

from difftest.cli import common
from difftest.cli.replay import load
from difftest.cli.settings import Settings
from difftest.errors import UserError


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
    """Print a program as a pipeline lowers it, or the source that a backend is given."""
    from difftest.engine.cells import SOURCE, Cell, backend_name, open_backends, trusted
    from difftest.ir.printer import format_ir
    from difftest.passes import pipelines
    from difftest.passes.lower import Lowering, PassError
    from difftest.passes.rewrite import UnsupportedError
    from difftest.report.terminal import say

    for case_file, record, seed in load((file,), function):
        if pipeline == pipelines.RANDOM:
            names = [
                step.name for step in pipelines.find_pipeline(pipeline).for_program(seed).passes
            ]
        elif pipeline and pipeline != SOURCE.name:
            names = pipelines.pass_names(pipeline)
        elif record or pipeline:
            names = record.cell.passes if record and not pipeline else []
        else:
            raise click.UsageError("Missing option '-p': the case records no pipeline.")
        passes, cell = pipelines.schedule(names, then=()), None
        if emit:
            recorded = record and emit == backend_name(record.cell.backend)
            backend = open_backends(
                trusted(record.cell.backend) if record and recorded else emit, settings.backends
            )[-1]
            cell = Cell(backend, pipelines.Pipeline("", pipelines.schedule(names)))
            passes = cell.passes(seed)
        lowering = Lowering(case_file.case.program)
        try:
            for step, ir in lowering.stages(passes) if after_each else ():
                say(f"// ----- after {step.name}\n{format_ir(ir)}")
            lowered = lowering.through(passes)
        except UnsupportedError as error:
            raise UserError(f"{case_file.name}: unsupported: {error}") from None
        except PassError as error:
            say(f"{case_file.name}: {error}")
            return common.DISAGREEMENT
        if cell and (reason := cell.backend.unsupported(lowered)):
            raise UserError(f"{case_file.name}: unsupported: {reason}")
        if cell:
            say(cell.backend.source(lowered, cell.options(seed)))
        elif not after_each:
            say(format_ir(lowered).removesuffix("\n"))
    return common.FINE


@click.command("list")
@common.settings_option
def list_(settings: Settings) -> int:
    """Show the backends, devices, versions and pipelines, and how to get what is missing."""
    from difftest.engine.cells import backend_classes, open_backends
    from difftest.passes.pipelines import PIPELINES, RANDOM, known_passes
    from difftest.report.terminal import say

    say("backends")
    for name, entry in sorted(backend_classes().items()):
        try:
            versions = open_backends(name, settings.backends)[0].versions()
            say(
                f"  {name}: " + ", ".join(f"{tool} {version}" for tool, version in versions.items())
            )
            lines = entry.load().survey()
        except UserError as error:
            say(f"  {name}: missing")
            lines = str(error).splitlines()
        for line in lines:
            say(f"    {line}")
    say("pipelines")
    for name, passes in PIPELINES.items():
        say(f"  {name}: {','.join(passes)}")
    say(f"  {RANDOM}: a different legal order for each program")
    say(f"passes\n  {', '.join(sorted(known_passes()))}")
    return common.FINE
