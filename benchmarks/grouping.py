"""Scores grouping on the labelled failures in `grouping/`, where each file holds one fault's forms.

    python benchmarks/grouping.py [--part tuning|held-out|all] [NAME ...]

The forms go one by one through what a campaign does with a suspect: recognise the known faults,
reduce and blame the rest, and file it in a corpus that starts empty. A group is a file
of that corpus. The labels play no part until the files are counted.
"""

import argparse
import sys
import tempfile
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

from difftest.campaign.check import Planner
from difftest.campaign.known import Known
from difftest.campaign.plan import Rig
from difftest.campaign.work import Confirmed
from difftest.corpus.record import Record
from difftest.corpus.store import Entry, case_text, load_entries
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.triage.finding import investigate
from difftest.triage.recognise import recognise
from difftest.triage.reduce import Failure

LABELLED = Path(__file__).with_suffix("")
MOST_GROUPS_PER_FAULT = 1.3
TIMEOUT, REDUCE_SECONDS = 120.0, 3600.0
"""So long that the score does not depend on how busy the machine is."""


def faults(part: str) -> list[Path]:
    """Once a rule has been changed for a fault of `held-out/`, its file belongs in `tuning/`."""
    folder = "*" if part == "all" else part
    return sorted(LABELLED.glob(f"{folder}/*.mlir"), key=lambda path: path.stem)


def groups_of(session: Session, form: Entry, known: Known) -> set[Path]:
    """The files that a form is counted under. Empty if it does not fail on this machine."""
    cell = Planner(Rig()).recorded(form).cell
    verdict = session.verdict(cell, Trial(form.file.case, form.seed))
    if not verdict.failed:
        return set()
    failure = Failure(form.file.case, cell, form.seed, verdict)
    keys, rest = recognise(session, failure, known.patterns)
    if rest:
        finding = investigate(session, rest, REDUCE_SECONDS)
        case, record = finding.failure.case, Record.of(finding.failure, finding.blame)
        filed = case_text(case, record), record, finding.blame, case.program.size, 1
        known.file(Confirmed(finding.fingerprint, *filed))
        known.learn(finding.patterns)
        keys.append(finding.fingerprint)
    return {sighting.path for key in keys if (sighting := known.sighting(key))}


def group(paths: list[Path], folder: Path) -> dict[str, list[set[Path]]]:
    """Each fault's groups, form by form. The faults take turns, so each meets the others."""
    known = Known(folder)
    groups: dict[str, list[set[Path]]] = {}
    turns = zip_longest(*(load_entries([path]) for path in paths))
    with Rig(timeout=TIMEOUT).session() as session:
        for form in filter(None, chain.from_iterable(turns)):
            try:
                files = groups_of(session, form, known)
                outcome = ", ".join(sorted(file.name for file in files)) or "left out: it passes"
            except UserError as error:
                files, outcome = set(), f"left out: {error}"
            print(f"{form.file.path.stem}:{form.file.section}: {outcome}", flush=True)
            if files:
                groups.setdefault(form.file.path.stem, []).append(files)
    return groups


def shared(groups: dict[str, set[Path]]) -> list[Path]:
    """The groups that hold more than one fault."""
    return [path for path, count in Counter(chain(*groups.values())).items() if count > 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--part", choices=("tuning", "held-out", "all"), default="all")
    parser.add_argument("--corpus", type=Path, help="an empty folder in which to keep the groups")
    parser.add_argument("names", nargs="*", help="only the faults whose names begin so")
    given = parser.parse_args()
    paths = [path for path in faults(given.part) if path.stem.startswith((*given.names,) or "")]
    with tempfile.TemporaryDirectory() as scratch:
        forms = group(paths, given.corpus or Path(scratch))
    groups = {fault: set(chain(*files)) for fault, files in forms.items()}
    for fault, files in groups.items():
        if len(files) > 1:
            print(f"split: {fault} has {len(files)} groups")
    for path in shared(groups):
        print(f"shared: {path.name} holds {', '.join(f for f in groups if path in groups[f])}")
    for part in ("tuning", "held-out", "all"):
        if names := [path.stem for path in faults(part) if path.stem in groups]:
            failures, total = (sum(len(each[name]) for name in names) for each in (forms, groups))
            score = f"{total} groups, {total / len(names):.2f} a fault"
            print(f"{part}: {len(names)} faults in {failures} forms, {score}")
    print(f"groups that hold two faults: {len(shared(groups))}")
    too_many = sum(map(len, groups.values())) > MOST_GROUPS_PER_FAULT * len(groups)
    return int(not groups or too_many or bool(shared(groups)))


if __name__ == "__main__":
    sys.exit(main())
