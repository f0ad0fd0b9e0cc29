"""What came of a user's seeds, in words and as the data of `--json`."""

from collections.abc import Iterator, Mapping

from difftest.campaign.plan import Stream
from difftest.campaign.seeds import Seeds
from difftest.generate.options import Options
from difftest.report.result_format import SeedsResult
from difftest.report.wording import count

_MOST_LACKED = 5


def seed_lines(stream: Stream, languages: Mapping[str, Options]) -> Iterator[str]:
    """`languages` has the generator's options for each backend."""
    if not (seeds := stream.seeds):
        return
    yield f"seeds: read {seeds.usable} of {count(seeds.functions, 'function')}"
    if lacking := seeds.lacking()[:_MOST_LACKED]:
        listed = ", ".join(f"{name} ({functions})" for name, functions in lacking)
        yield f"  the ops that it lacked most, and in how many functions: {listed}"
    if damaged := [reading for reading in seeds.unread if reading.function is None]:
        first = f"{damaged[0].name}: {damaged[0].cause}"
        yield f"  passed over {count(len(damaged), 'unreadable part')}, the first at {first}"
    for label, options in languages.items():
        fit = len(seeds.parents(options.subset, stream.max_ops).programs)
        yield (
            f"  {label} gets mutants of {count(fit, 'distinct seed')}"
            if fit
            else f"  {label} gets no mutants: no seed is within its ops, --ops and --max-ops"
        )


def seeds_result(seeds: Seeds, mutants: int) -> SeedsResult:
    return {
        "functions": seeds.functions,
        "read": seeds.usable,
        "lacking": dict(seeds.lacking()),
        "unread": [
            {"file": each.file, "line": each.line, "function": each.function, "cause": each.cause}
            for each in seeds.unread
        ],
        "digest": seeds.digest,
        "mutants": mutants,
    }
