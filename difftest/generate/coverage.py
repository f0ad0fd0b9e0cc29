"""What a campaign's programs have reached, and what they have not."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from difftest.generate.coverage_points import CoveragePoint, feasible, feasible_pairs, point_of
from difftest.ir.program import Program, walk
from difftest.ir.subset import Subset

_LISTED = 5


@dataclass
class Coverage:
    points: Counter[CoveragePoint] = field(default_factory=Counter)
    """How many ops there were at each op, width and shape class."""
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often the first op's result was an operand of the second."""

    def add(self, program: Program) -> None:
        producers = program.producers()
        self.points.update(map(point_of, walk(program.ops)))
        self.pairs.update(
            (producers[operand].kind.name, op.kind.name)
            for op in walk(program.ops)
            for operand in op.operands
            if operand in producers
        )

    def merge(self, other: "Coverage") -> None:
        self.points.update(other.points)
        self.pairs.update(other.pairs)

    def to_json(self, subset: Subset) -> dict[str, Any]:
        """For ops, points and pairs: how many are `reached` and `feasible`, and those `never`."""
        points = feasible(subset)
        ops = list(dict.fromkeys((point.op,) for point in points))
        return {
            "ops": _tally(ops, {(point.op,) for point in self.points}, " "),
            "targets": _tally(points, self.points, " "),
            "pairs": _tally(feasible_pairs(subset), self.pairs, " -> "),
        }

    def summary(self, subset: Subset) -> str:
        tallies = self.to_json(subset)
        labels = {"ops": "ops", "targets": "op x width x shape", "pairs": "producer-consumer pairs"}
        line = ", ".join(
            f"{tallies[key]['reached']} of {tallies[key]['feasible']} {label}"
            for key, label in labels.items()
        )
        never = tallies["ops"]["never"]
        more = f" and {len(never) - _LISTED} more" if len(never) > _LISTED else ""
        return f"{line}; never reached: {', '.join(never[:_LISTED])}{more}" if never else line


def _tally(
    possible: Sequence[tuple[str, ...]], reached: Container[tuple[str, ...]], joiner: str
) -> dict[str, Any]:
    never = [joiner.join(names) for names in possible if names not in reached]
    return {"reached": len(possible) - len(never), "feasible": len(possible), "never": never}
