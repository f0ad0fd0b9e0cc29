"""`selftest`: scores the harness on passes with planted faults."""

from dataclasses import asdict
from pathlib import Path

import click

from difftest.cli.common import DISAGREEMENT, FINE, POSITIVE, RESULTS_FILE, write_json


@click.command()
@click.option(
    "--seed",
    "chosen_seeds",
    type=click.IntRange(0),
    multiple=True,
    metavar="N",
    help="A seed to fuzz with; repeatable.",
)
@click.option(
    "--seeds",
    "seed_count",
    type=POSITIVE,
    metavar="N",
    help="Fuzz with the seeds 1 to N.  [default: 1]",
)
@click.option(
    "--programs",
    type=POSITIVE,
    default=4000,
    show_default=True,
    metavar="N",
    help="A fault is missed after this many programs.",
)
@click.option(
    "--further",
    type=click.IntRange(0),
    metavar="N",
    help="Programs to run after the first hit, to count files.  [default: 100, or 10 with --quick]",
)
@click.option(
    "--fault", "names", multiple=True, metavar="NAME", help="Plant only this fault; repeatable."
)
@click.option("--quick", is_flag=True, help="Plant only a few faults that are soon found.")
@click.option("--list", "listing", is_flag=True, help="Describe the faults, and run nothing.")
@click.option(
    "-j",
    "--jobs",
    type=POSITIVE,
    default=1,
    show_default=True,
    metavar="N",
    help="Processes to use.",
)
@click.option(
    "--json",
    "json_path",
    type=RESULTS_FILE,
    metavar="FILE",
    help="Write the results here too.",
)
def selftest(
    *,
    chosen_seeds: tuple[int, ...],
    seed_count: int | None,
    programs: int,
    further: int | None,
    names: tuple[str, ...],
    quick: bool,
    listing: bool,
    jobs: int,
    json_path: Path | None,
) -> None:
    """Fuzz passes with planted faults, and score the harness.

    Exits 1 if a fault is missed.
    """
    from difftest.report.terminal import say
    from difftest.selftest.faults import FAULTS, QUICK
    from difftest.selftest.hunt import Budget
    from difftest.selftest.score import score, summarise
    from difftest.selftest.table import HEADER, format_fault, format_result, format_summary

    if chosen_seeds and seed_count:
        raise click.UsageError("give --seed or --seeds, not both")
    for name in names:
        if name not in FAULTS:
            raise click.UsageError(f"there is no fault {name!r}; there are {', '.join(FAULTS)}")
    planted = list(dict.fromkeys(names or (QUICK if quick else FAULTS)))
    if listing:
        say("\n".join(format_fault(FAULTS[name]) for name in planted))
        return
    seeds = list(dict.fromkeys(chosen_seeds) or range(1, (seed_count or 1) + 1))
    budget = Budget(programs, (10 if quick else 100) if further is None else further)
    say(HEADER)
    results = []
    for result in score(planted, seeds, budget, jobs):
        say(format_result(result))
        results.append(result)
    summary = summarise(results)
    say(f"\n{format_summary(summary, budget)}")
    if json_path:
        document = {
            "format": 1,
            **asdict(budget),
            "summary": summary._asdict(),
            "results": list(map(asdict, results)),
        }
        write_json(json_path, document)
    raise click.exceptions.Exit(FINE if summary.found == summary.hunts else DISAGREEMENT)
