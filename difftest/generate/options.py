"""What the user may ask of the generator."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from difftest.errors import UserError
from difftest.generate import ratios
from difftest.generate.coverage_points import each_example
from difftest.ir import limits
from difftest.ir.ops import STRAIGHT_LINE, arith
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset

_MOST_OPS = limits.MAX_OPS // 10
"""Leaves room for constants, and keeps a program's choices within what Hypothesis will draw."""


@dataclass(frozen=True)
class Options:
    subset: Subset = field(default_factory=Subset)
    max_ops: int = ratios.MAX_OPS
    """Constants are not counted."""
    sweep: bool = False
    """Whether program i holds the i-th op, width and shape class."""

    @staticmethod
    def parse(
        ops: Iterable[str] = (),
        types: Iterable[str] = (),
        shapes: Iterable[str] = (),
        max_ops: int | None = None,
        sweep: bool = False,
    ) -> "Options":
        """From names, glob patterns and comma-separated lists of them. None at all means all.

        An op's dialect may be left out, and a dialect stands for all its ops. Constant operands
        are always allowed.
        """
        if max_ops is not None and not 1 <= max_ops <= _MOST_OPS:
            raise UserError(f"the most ops in a program must be 1 to {_MOST_OPS}, not {max_ops}")
        named = Subset(
            _matching(ops, STRAIGHT_LINE, "op", ", ".join(STRAIGHT_LINE)),
            _matching(types, ELEMENTS, "type", "i1 to i64, f16, f32, index"),
            _matching(shapes, SHAPE_CLASSES, "shape class", ", ".join(SHAPE_CLASSES)),
        )
        max_ops = max_ops or ratios.MAX_OPS
        Options(named, max_ops).check()
        subset = Subset(named.ops | {arith.CONSTANT.name}, named.elements, named.shapes)
        return Options(subset, max_ops, sweep)

    def check(self) -> None:
        """Raises UserError if no program can be made."""
        if not (self.subset.elements and any(each_example(self.subset, self.max_ops))):
            raise UserError(
                "no program can be made: none of the chosen ops works on the chosen types and "
                "shapes. Choose more ops, types or shapes"
            )


def _matching(
    patterns: Iterable[str], names: Collection[str], what: str, choices: str
) -> frozenset[str]:
    chosen: set[str] = set()
    listed = patterns if isinstance(patterns, str) else ",".join(patterns)
    for pattern in map(str.strip, listed.split(",") if listed else ()):
        forms = (pattern, f"*.{pattern}", f"{pattern}.*", f"{pattern}-*")
        matches = [name for name in names if any(fnmatchcase(name, form) for form in forms)]
        if not matches:
            raise UserError(f"there is no {what} {pattern!r}. The choices are {choices}")
        chosen.update(matches)
    return frozenset(chosen or names)
