"""Distinct faults for equal CPU time, side by side.

    python benchmarks/faults.py run OUT release --checkout DIR
    python benchmarks/faults.py run OUT explore
    python benchmarks/faults.py count OUT

`run` gives one side a campaign for each seed, on one core and from an empty corpus, and keeps them
in OUT/SIDE/SEED. The sides may run at different times, and a finished campaign is not run again.

`count` puts every side's cases through this checkout's grouping, into the one corpus OUT/faults,
and lists them in OUT/cases.tsv. Grouping can split one cause. So read that corpus, use
`difftest triage merge` and `mute` on it, and count again.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from against import ON_VECTORS, use
from grouping import groups_of

from difftest.campaign.known import Known
from difftest.campaign.plan import Rig
from difftest.corpus.store import REGRESSIONS, load_entries

SIDES = {"release": ON_VECTORS, "explore": "-b llvm:explore"}
HERE = Path(__file__).parents[1].resolve()
NTH = 5
"""The fault whose time is reported."""


class Campaign(NamedTuple):
    folder: Path
    side: str
    seed: int
    limit: float
    cpu_seconds: float
    filed: list[tuple[float, Path]]
    """When each case was filed. Those of the overtime are left out."""


def run(folder: Path, checkout: Path, options: str, seed: int, seconds: float) -> None:
    command = f"fuzz -j 1 --seed {seed} --time {seconds:g}s --corpus . --json out.json {options}"
    asked = {"command": command, "limit": seconds}
    if (folder / "run.json").exists():
        if json.loads((folder / "run.json").read_text()) != asked:
            sys.exit(f"{folder} holds a campaign with other options; choose another folder")
        return
    shutil.rmtree(folder, ignore_errors=True)  # One that was cut short.
    folder.mkdir(parents=True)
    use(checkout)
    with (folder / "log.txt").open("w") as log:
        words = [sys.executable, "-m", "difftest", *command.split()]
        status = subprocess.run(words, cwd=folder, stdout=log, stderr=log, check=False).returncode
    if status > 1 or not (folder / "out.json").exists():
        sys.exit(f"the campaign ended with status {status}; see {folder / 'log.txt'}")
    (folder / "run.json").write_text(json.dumps(asked))


def stored(folder: Path) -> Campaign:
    results, asked = (json.loads((folder / f"{name}.json").read_text()) for name in ("out", "run"))
    filed = sorted((each["seconds"], folder / each["path"]) for each in results["findings"])
    timely = [each for each in filed if each[0] <= asked["limit"]]
    cpu_seconds = results["cpu_seconds"]["total"]
    return Campaign(
        folder, folder.parent.name, results["seed"], asked["limit"], cpu_seconds, timely
    )


def grouped(out: Path, cases: list[Path]) -> dict[Path, list[Path]]:
    """Each case's files in the shared corpus: none if it no longer fails. Answers are kept."""
    folder, memo = out / "faults" / REGRESSIONS, out / "groups.json"
    groups: dict[str, list[str]] = json.loads(memo.read_text()) if memo.exists() else {}
    names = {case: str(case.relative_to(out)) for case in cases}
    known = Known(folder)
    use(HERE)
    with Rig().session() as session:
        for case, name in names.items():
            if name not in groups:
                entry = load_entries([case])[0]
                groups[name] = sorted(path.name for path in groups_of(session, entry, known))
                memo.write_text(json.dumps(groups, indent=1))
    return {case: [folder / each for each in groups[name]] for case, name in names.items()}


def fault_of(group: Path) -> str | None:
    """Files that a reader has merged have one name. One that is muted is a false alarm."""
    entry = load_entries([group])[0]
    return None if entry.is_muted else str(entry.file.notes.get("merged", group.stem))


def count(out: Path) -> None:
    campaigns = [stored(path.parent) for path in sorted(out.glob("*/*/run.json"))]
    if not campaigns:
        sys.exit(f"{out} holds no finished campaign")
    if len({each.limit for each in campaigns}) > 1:
        sys.exit(f"the campaigns in {out} had different time limits")
    groups = grouped(out, [case for each in campaigns for _, case in each.filed])
    rows, sides = [], dict[str, list[list[float]]]()
    for campaign in campaigns:
        firsts: dict[str, float] = {}
        for seconds, case in campaign.filed:
            faults = sorted(set(filter(None, map(fault_of, groups[case]))))
            # A case counts once, even if it holds two faults.
            if new := next((fault for fault in faults if fault not in firsts), None):
                firsts[new] = seconds
            place = campaign.side, campaign.seed, seconds, len(firsts) if new else ""
            files = " ".join(group.name for group in groups[case])
            rows.append([*place, case.relative_to(out), files, " ".join(faults)])
        times = list(firsts.values())
        sides.setdefault(campaign.side, []).append(times)
        print(
            f"{campaign.side}, seed {campaign.seed}: {len(times)} faults in "
            f"{len(campaign.filed)} files, number {NTH} after {_nth(times):.0f} s, "
            f"{campaign.cpu_seconds:.0f} CPU s"
        )
    with (out / "cases.tsv").open("w", newline="") as file:
        heading = ["side", "seed", "seconds", "count", "case", "group", "fault"]
        csv.writer(file, delimiter="\t").writerows([heading, *rows])
    _compare(sides)


def _nth(times: list[float]) -> float:
    return times[NTH - 1] if len(times) >= NTH else float("inf")


def _compare(sides: dict[str, list[list[float]]]) -> None:
    """The time is a median, since a campaign may never get that far."""
    scores = {side: (mean(map(len, runs)), median(map(_nth, runs))) for side, runs in sides.items()}
    for side, (faults, seconds) in scores.items():
        print(
            f"{side}: a mean of {faults:.1f} faults, number {NTH} after a median of {seconds:.0f} s"
        )
    if SIDES.keys() <= scores.keys() and scores["release"][0]:
        more, sooner = (
            new / old for new, old in zip(scores["explore"], scores["release"], strict=True)
        )
        print(f"explore against release: {more:.2f} of the faults, in {sooner:.2f} of the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    running, counting = commands.add_parser("run"), commands.add_parser("count")
    for each in (running, counting):
        each.add_argument("out", type=Path, metavar="OUT")
    running.add_argument("side", help=f"{' or '.join(SIDES)}, or any name with --options")
    running.add_argument("--options", help="for `difftest fuzz`, as in --options='-b llvm'")
    running.add_argument("--checkout", type=Path, metavar="DIR", help="by default, this one")
    running.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    running.add_argument("--seconds", type=float, default=300)
    asked = parser.parse_args()
    if asked.command == "count":
        count(asked.out)
        return
    if not (options := asked.options or SIDES.get(asked.side)):
        parser.error(f"the side {asked.side} needs --options")
    if asked.side == "release" and not asked.checkout:
        parser.error("the side release needs --checkout")
    checkout = (asked.checkout or HERE).resolve()
    if not (checkout / "difftest").is_dir():
        parser.error(f"{checkout} is no checkout of difftest")
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    for seed in asked.seeds:
        run(asked.out / asked.side / str(seed), checkout, options, seed, asked.seconds)


if __name__ == "__main__":
    main()
