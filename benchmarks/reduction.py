"""CPU time to reduce and blame the unreduced failures in `reduction/`, against another checkout's.

    python benchmarks/reduction.py DIR [--part twenty|llvm] [NAME ...]

Each failure goes through `investigate` in a warm worker. CPU seconds include the workers and the
compilers that they start. Both sides take each failure at the same time, so they meet the same
load. The other checkout's dependencies must be installed too.
The exit status is 1 if a case ends with more ops or elements, or with another blame.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from difftest.campaign.check import Planner
from difftest.campaign.plan import Rig
from difftest.corpus.store import load_entries
from difftest.engine.cost import spent
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.triage.finding import investigate
from difftest.triage.reduce import DEFAULT_SECONDS, Failure

SAVED = Path(__file__).resolve().with_suffix("")
TIMEOUT = 120.0
"""So long that a busy machine does not make a compile look like a hang."""


class Result(NamedTuple):
    name: str
    seconds: float
    calls: int
    """To the worker. Most are one compile of a batch."""
    ops_before: int
    ops: int
    elements: int
    """In the arguments and the results."""
    blame: str
    complete: bool

    def __str__(self) -> str:
        size = f"{self.ops:2} ops {self.elements:4} elements"
        return f"{self.seconds:5.1f} s {self.calls:4} calls {size}{' ' if self.complete else '*'}"


def measure(path: Path) -> Result:
    """The time limit is in CPU seconds here, so that it does not depend on the machine's load."""
    (entry,) = load_entries([path])
    cell, case = Planner(Rig()).recorded(entry).cell, entry.file.case
    clock = SimpleNamespace(monotonic=lambda: spent().total)
    with Session(TIMEOUT) as session, patch("difftest.triage.reduce.time", clock):
        verdict = session.verdict(cell, Trial(case, entry.seed))
        if not verdict.failed:
            raise UserError("it does not fail on this machine")
        start = spent().total
        with patch.object(session, "call", wraps=session.call) as call:
            found = investigate(session, Failure(case, cell, entry.seed, verdict), DEFAULT_SECONDS)
        seconds = spent().total - start
    program, (group, *_) = found.failure.case
    elements = sum(value[0].size for value in group.values)
    elements += sum(abs(value.type.count) for value in program.results)
    sizes = case.program.size, program.size, elements
    return Result(path.stem, seconds, call.call_count, *sizes, found.blame.name, found.complete)


def measured_in(checkout: Path, path: Path) -> Result | None:
    packages = os.pathsep.join(map(str, [checkout, checkout / "backends"]))
    command = [sys.executable, __file__, str(checkout), "--measure", str(path)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": packages}, stdout=subprocess.PIPE, check=True
    )
    return Result(*json.loads(done.stdout)) if done.stdout else None


def compare(other: Path, paths: list[Path]) -> int:
    pairs = []
    print(f"{'':42}{'the other checkout':44}this one")
    for path in paths:
        with ThreadPoolExecutor() as pool:
            theirs, ours = pool.map(measured_in, (other, SAVED.parents[1]), (path, path))
        if not (theirs and ours):
            continue
        pairs.append((theirs, ours))
        moved = f", {theirs.blame} became {ours.blame}" if ours.blame != theirs.blame else ""
        ratio = ours.seconds / theirs.seconds
        print(
            f"{ours.name:38}{ours.ops_before:3}: {theirs} | {ours} {ratio:.2f}{moved}", flush=True
        )
    if not pairs:
        sys.exit("no failure could be measured")
    before, after = (sum(pair[side].seconds for pair in pairs) for side in (0, 1))
    larger = sum((new.ops, new.elements) > (old.ops, old.elements) for old, new in pairs)
    slid = sum(new.blame != old.blame for old, new in pairs)
    measured = f"{len(pairs)} of {len(paths)} failures"
    print(f"{measured}: {after:.1f} CPU s against {before:.1f}, {after / before:.2f}")
    print(f"{larger} end larger, {slid} with another blame; * marks one that ran out of time")
    return int(larger + slid > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", type=Path, metavar="DIR", help="the other checkout")
    parser.add_argument("names", nargs="*", help="only the failures whose names begin so")
    parser.add_argument("--part", choices=("twenty", "llvm"), default="twenty")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_intermixed_args()
    if given.measure:
        try:
            print(json.dumps(measure(given.measure)))
        except UserError as error:
            print(f"{given.measure.stem} is left out: {error}", file=sys.stderr)
        return 0
    if not (given.other / "difftest").is_dir():
        parser.error(f"{given.other} is not a checkout of difftest")
    paths = sorted(SAVED.glob(f"{given.part}/*.mlir"))
    chosen = [path for path in paths if path.stem.startswith((*given.names,) or "")]
    return compare(given.other.resolve(), chosen)


if __name__ == "__main__":
    sys.exit(main())
