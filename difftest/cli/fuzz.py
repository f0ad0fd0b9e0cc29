"""`fuzz`, and `gen`, which writes out the programs that it would run."""

import re
import secrets
import signal
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from difftest.cli import common
from difftest.cli.settings import Settings

if TYPE_CHECKING:
    from difftest.campaign.plan import Stream

DEFAULT_SECONDS = 60.0


def shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ValueError(f"{text!r} is not I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


def _narrowing(name: str, example: str) -> Any:
    return click.option(
        f"--{name}", metavar="LIST", multiple=True, help=f"Only these, such as {example}."
    )


stream_options = common.stacked(
    click.option(
        "--programs",
        type=click.IntRange(1, 2**32),
        metavar="N",
        help="How many, in all shards together.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(0),
        metavar="N",
        help="Decides the programs. [default: chosen and printed]",
    ),
    click.option(
        "--seeds",
        type=common.ANY_PATH,
        metavar="PATH",
        multiple=True,
        help="Also mutate the functions in this MLIR file, folder or corpus; repeatable.",
    ),
    click.option(
        "--shard",
        type=shard,
        metavar="I/N",
        default="1/1",
        help="Take every Nth program, from the Ith.",
    ),
    _narrowing("ops", "trunci,vector,tosa.table"),
    _narrowing("types", "i1,i2,i8"),
    _narrowing("shapes", "scalar,vector,tensor,dynamic"),
    click.option("--max-ops", type=int, metavar="N", help="The most ops in a program."),
    click.option("--sweep/--no-sweep", help="Walk every op, width and shape class in turn."),
)


def _take_stream(given: dict[str, Any]) -> "Stream":
    """Removes the values of `stream_options` from `given`."""
    from difftest.campaign.plan import Stream
    from difftest.campaign.seeds import Seeds
    from difftest.generate.options import Options
    from difftest.mutate.bounds import MOST_OPS

    lists = {name: given.pop(name) for name in ("ops", "types", "shapes")}
    max_ops, sweep, seed = given.pop("max_ops"), given.pop("sweep"), given.pop("seed")
    words = [f"--{name}={','.join(items)}" for name, items in lists.items() if items]
    words += [f"--max-ops={max_ops}"] * (max_ops is not None) + ["--sweep"] * sweep
    options = Options.parse(**lists, max_ops=max_ops, sweep=sweep)
    seed = secrets.randbelow(2**20) if seed is None else seed
    paths = given.pop("seeds")
    if paths and sweep:
        raise click.UsageError("--sweep decides every program, so it cannot go with --seeds.")
    words += [f"--seeds={path}" for path in paths]
    seeds, part = Seeds.read(paths) if paths else None, (given.pop("programs"), given.pop("shard"))
    return Stream(seed, options, *part, tuple(words), seeds=seeds, max_ops=max_ops or MOST_OPS)


@click.command()
@click.option(
    "--time",
    "time",
    type=common.duration,
    metavar="TIME",
    help="Such as 90s or 8h. [default: 60s, unless --programs is given]",
)
@stream_options
@common.corpus_option("Findings go to its regressions/.")
@common.cell_options
@common.bin_option
@common.baseline_option
@click.option(
    "--schedule",
    type=click.Choice(["all", "fair"]),
    default="all",
    show_default=True,
    help="Every program in every cell, or equal time for each cell.",
)
@click.option(
    "--guide/--no-guide",
    help="Steer away from known faults, as a backend that explores always does.",
)
@common.reduce_time_option
@click.option(
    "--reduce-share",
    type=click.FloatRange(0, 1),
    metavar="FRACTION",
    default=0.5,
    show_default=True,
    help="Of the time, for reduction.",
)
@click.option(
    "--max-pending",
    type=click.IntRange(0),
    metavar="N",
    default=200,
    show_default=True,
    help="The most files in pending/.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@common.output_options
def fuzz(
    corpus: Path,
    schedule: Literal["all", "fair"],
    guide: bool,
    reduce_time: float,
    reduce_share: float,
    max_pending: int,
    scheduler: str | None,
    json_path: Path | None,
    junit_path: Path | None,
    **given: Any,
) -> int:
    """Generate and run programs, and reduce and file what disagrees.

    A cell is one backend with one pipeline. The campaign stops at the first limit that it reaches.
    """
    started = time.monotonic()
    from difftest.campaign.fuzz import Campaign
    from difftest.campaign.plan import Plan
    from difftest.campaign.summary import Summary
    from difftest.engine.cells import versions_of
    from difftest.engine.problem import ProblemError
    from difftest.report.seeds import seed_lines
    from difftest.report.terminal import Progress, say, summary_lines
    from difftest.report.wording import count, versions

    before_reading = time.monotonic()
    seconds, stream = given.pop("time"), _take_stream(given)
    if stream.seeds:  # A large suite could use up the time before any program has run.
        started += time.monotonic() - before_reading
    if seconds is None and stream.programs is None:
        seconds = DEFAULT_SECONDS
    rig = common.make_rig(**given)
    limits = reduce_time, reduce_share, max_pending
    plan = Plan(rig, stream, corpus, seconds, schedule, *limits, scheduler, guide)
    try:
        campaign = Campaign(plan, started)
        tools = {cell.backend: versions_of(cell.backend) for cell in campaign.cells}
    except ProblemError as error:
        return common.finish(Summary([], problems=[error.problem]), json_path, junit_path)
    cells = f"{count(len(campaign.cells), 'cell')} (a cell is one backend with one pipeline)"
    say(f"seed {stream.seed}, {cells}")
    for backend, own in tools.items():
        label = backend.label + ", compile-only" * backend.compile_only
        say(f"  {label}: {versions(own)}")
    for line in seed_lines(stream, campaign.languages):
        say(line)
    for damage in campaign.summary.unreadable:
        common.complain(f"left out of the corpus: {damage}")
    # Under nohup, a hangup is ignored and has to stay so.
    hangup = [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
    stops = (signal.SIGINT, signal.SIGTERM, *hangup)
    handlers = [signal.signal(stop, lambda *_: campaign.interrupt()) for stop in stops]
    summary = campaign.summary
    try:
        with Progress() as progress:
            campaign.run(progress)
    finally:
        # The reports are written even if the terminal or the log is gone.
        try:
            say("\n".join(summary_lines(summary, common.exit_status(summary))))
        finally:
            common.write_reports(summary, json_path, junit_path)
        for stop, handler in zip(stops, handlers, strict=True):
            signal.signal(stop, handler)
    for own_fault in summary.errors:
        common.complain(f"A fault in difftest itself, {own_fault}")
    return common.exit_status(summary)


@click.command()
@stream_options
@common.out_option(common.OUTPUT_FOLDER, "The folder to write to.")
@common.backend_option
@common.settings_option
def gen(out: Path, backends: tuple[str, ...], settings: Settings, **given: Any) -> int:
    """Write the cases that fuzz runs for a seed.

    Give it the same generator options and backends as fuzz, since both narrow the programs.
    Backends that take different parts of the language get a subfolder each.
    """
    from difftest.campaign.plan import generator_options
    from difftest.corpus.casefile import format_case
    from difftest.corpus.store import CaseText, save
    from difftest.engine.cells import open_cells
    from difftest.report.seeds import seed_lines
    from difftest.report.terminal import say
    from difftest.report.wording import count

    stream = _take_stream(given)
    if stream.programs is None:
        raise click.UsageError("Missing option '--programs'.")
    # The default backends take one language, and only this one is sure to be there.
    cells = open_cells(backends or ["interp"], (), settings.backends)
    owners = zip(generator_options(stream.options, cells), cells, strict=True)
    streams = {options: cell.backend.label for options, cell in reversed(list(owners))}
    for line in seed_lines(stream, {label: options for options, label in streams.items()}):
        say(line)
    for options, label in streams.items():
        folder = out / re.sub(r"\W+", "-", label) if len(streams) > 1 else out
        for index in stream.indexes:
            case, *_, parents = stream.draw(index, options)
            descent = f", a mutant of {' and '.join(parents)}" * bool(parents)
            title = f"Program {index} of seed {stream.seed}{descent}."
            text = format_case(case, {"junk": stream.trial_seed(index)}, title)
            save(folder, CaseText(f"seed-{stream.seed}-program-{index:06}", text))
        say(f"seed {stream.seed}: wrote {count(len(stream.indexes), 'case')} to {folder}")
    return common.FINE
