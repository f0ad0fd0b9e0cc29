"""CPU time against another checkout's: `python benchmarks/against.py DIR [SPEC] [--own]`.

The two take turns over the same seeds, and the other's dependencies must be installed too. Each
campaign checks a fixed number of programs and reduces nothing.
"""

import argparse
import os
from pathlib import Path

from speed import fuzz

CAMPAIGNS = {
    "the default cells": "--programs 192 -b interp -b llvm -b {opencl}",
    "interp": "--programs 400 -b interp",
    "llvm:O2 on vector-packed": "--programs 800 -b llvm:O2,cpu=x86-64-v2 -p vector-packed",
}
ON_VECTORS = "-b llvm:cpu=x86-64-v3 -p vector -p vector-packed"
SHORT_PROGRAMS = "--ops straight-line --max-ops 9"
"""The only programs of a release that has no structured ones."""


def use(checkout: Path) -> None:
    """For the processes that this one starts from now on."""
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, checkout / "backends"]))


def campaign(checkout: Path, options: str, seed: int) -> dict[str, float]:
    use(checkout)
    results = fuzz(f"-j 1 {options} --seed {seed}")
    cpu = results["cpu_seconds"]
    return {
        "total": cpu["total"],
        "own": cpu["total"] - cpu["compiling"],
        "programs": results["programs"],
        "ops": results["mean_ops"] * results["programs"],
    }


def in_turns(runs: list[tuple[Path, str]], seeds: list[int]) -> list[dict[str, float]]:
    """For each run, the sums over the seeds."""
    turns = [[campaign(*run, seed) for run in runs] for seed in seeds]
    return [
        {name: sum(each[name] for each in column) for name in column[0]}
        for column in zip(*turns, strict=True)
    ]


def whole_campaigns(ours: Path, theirs: Path, opencl: str, seeds: list[int]) -> None:
    """Prints our programs a CPU second, as a multiple of theirs."""
    for name, template in CAMPAIGNS.items():
        options = template.format(opencl=opencl)
        new, old = (each["total"] for each in in_turns([(ours, options), (theirs, options)], seeds))
        print(f"{name}: {old / new:.2f} ({new:.1f} CPU s against {old:.1f})", flush=True)


def own_time(ours: Path, theirs: Path, programs: int, seeds: list[int]) -> None:
    """Prints the CPU time for a program outside the compiler, as a share of theirs."""
    options = f"--programs {programs} {ON_VECTORS}"
    runs = {
        "the other checkout": (theirs, options),
        "all programs": (ours, options),
        "short straight-line programs": (ours, f"{options} {SHORT_PROGRAMS}"),
    }
    sums = in_turns(list(runs.values()), seeds)
    for name, each in zip(runs, sums, strict=True):
        own, total, ops = (each[key] / each["programs"] for key in ("own", "total", "ops"))
        print(
            f"{name}: {each['own'] / sums[0]['own']:.2f} "
            f"({1000 * own:.2f} ms of {1000 * total:.2f} ms, for {ops:.1f} ops)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, metavar="DIR")
    parser.add_argument("opencl", nargs="?", default="opencl", help="a device sound under both")
    parser.add_argument("--own", action="store_true", help=f"difftest's own time on {ON_VECTORS}")
    parser.add_argument("--programs", type=int, default=3000, help="for each seed, with --own")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    asked = parser.parse_args()
    checkouts = Path(__file__).parents[1].resolve(), asked.other.resolve()
    if asked.own:
        own_time(*checkouts, asked.programs, asked.seeds)
    else:
        whole_campaigns(*checkouts, asked.opencl, asked.seeds)
