"""A run's summary as the data of `--json`, from which the other reports are made too."""

from typing import Any

import msgspec

from difftest.campaign.summary import Sighting, Summary
from difftest.corpus.comments import FORMAT
from difftest.report.result_format import Results
from difftest.report.seeds import seeds_result


def _finding(sighting: Sighting) -> dict[str, Any]:
    record, blame = sighting.record, sighting.blame
    return {
        "path": str(sighting.path),
        "kind": record.kind,
        "backend": record.cell.label,
        "pipeline": record.cell.pipeline,
        "blame": record.blame,
        "ops": sighting.ops,
        "hits": sighting.hits,
        "new": sighting.new,
        "message": record.message,
        "seconds": round(sighting.seconds, 2),
        "right": record.details.get("right", []),
        **({"caveat": record.caveat} if record.caveat else {}),
        **({"before": blame.before, "after": blame.after} if blame and blame.before else {}),
    }


def results(summary: Summary) -> Results:
    return msgspec.convert(_results(summary), Results)


def _results(summary: Summary) -> dict[str, Any]:
    tally = summary.tally
    data = {
        "format": FORMAT,
        "programs": summary.programs,
        "seconds": round(summary.seconds, 2),
        "started": summary.started.isoformat(timespec="seconds"),
        "cells": [
            {
                "backend": cell.backend,
                "pipeline": cell.pipeline,
                **cell.verdicts,
                "compile_only": cell.compile_only,
                "resolved": cell.resolved,
                **({"runs": cell.runs, "left_out": cell.left_out} if summary.stream else {}),
            }
            for cell in summary.cells
        ],
        "findings": [_finding(s) for s in sorted(summary.findings, key=lambda s: not s.new)],
        "problems": [problem._asdict() for problem in summary.problems],
        "unsupported": dict(tally.unsupported.most_common()),
    }
    if summary.language is None or summary.stream is None:
        return data | {
            "skipped": summary.skipped,
            "now_passing": summary.now_passing,
            "builds": summary.builds,
        }
    if summary.stream.seeds:
        data["seeds"] = seeds_result(summary.stream.seeds, tally.mutants)
    return data | {
        "seed": summary.stream.seed,
        "shard": list(summary.stream.shard),
        "generator": summary.stream.generator,
        "in_baseline": [
            {**excused._asdict(), "hits": hits}
            for excused, hits in summary.in_baseline.most_common()
        ],
        "avoided": {str(path): runs for path, runs in summary.avoided.most_common()},
        "unreadable": summary.unreadable,
        "interrupted": summary.interrupted,
        "unfinished": summary.unfinished,
        "pending": list(map(str, summary.pending)),
        "slow": list(map(str, summary.slow)),
        "unsaved": summary.unsaved,
        "errors": summary.errors,
        "cpu_seconds": {name: round(value, 2) for name, value in vars(summary.spent).items()},
        "mean_ops": round(tally.ops / max(tally.programs, 1), 2),
        "input_sets": {"run": tally.input_sets, "dropped": tally.dropped_sets},
        "coverage": tally.coverage.to_json(summary.language),
    }
