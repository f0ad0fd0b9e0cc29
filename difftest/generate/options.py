"""What the user may ask of the generator."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from difftest.errors import UserError
from difftest.generate import buffers, ratios
from difftest.generate.coverage_points import each_example
from difftest.ir import limits
from difftest.ir.ops import LANGUAGE, STRAIGHT_LINE, arith
from difftest.ir.subset import ELEMENTS, SHAPE_CLASSES, Subset

_MOST_OPS = limits.MAX_OPS // 10
"""Leaves room for constants, and keeps a program's choices within what Hypothesis will draw."""
_ROWS = "rows"
"""Among the ops, it asks for rows of scalar chains alone."""


@dataclass(frozen=True)
class Options:
    subset: Subset = field(default_factory=Subset)
    max_ops: int = ratios.MAX_OPS
    """Constants are not counted."""
    sweep: bool = False
    """Whether program i holds the i-th op, width and shape class."""
    structured_share: float = 0
    """Of the programs, if the subset has structured ops."""
    max_structured_ops: int = ratios.MAX_STRUCTURED_OPS
    """The limit for those programs, with the ops in regions counted."""
    rows_share: float = 0
    """Of the programs, those that are rows of scalar chains, if the subset allows them."""
    max_row_ops: int = ratios.MAX_ROW_OPS
    opening: int = 0
    """Among so many programs at the start of a stream, most are of the kinds that fail soonest."""
    in_opening: bool = False
    """Whether programs are of those kinds: small, and rich in bitcasts."""

    @staticmethod
    def parse(
        ops: Iterable[str] = (),
        types: Iterable[str] = (),
        shapes: Iterable[str] = (),
        max_ops: int | None = None,
        sweep: bool = False,
        structured: bool = True,
    ) -> "Options":
        """From names, glob patterns and comma-separated lists of them. None at all means all.

        An op's dialect may be left out, and a dialect stands for all its ops. Constant operands
        are always allowed. Unless `structured`, only a name that fits no straight-line op stands
        for structured ones.
        """
        if max_ops is not None and not 1 <= max_ops <= _MOST_OPS:
            raise UserError(f"the most ops in a program must be 1 to {_MOST_OPS}, not {max_ops}")
        patterns = [pattern for pattern in _listed(ops) if pattern != _ROWS]
        rows_share = 1 if _ROWS in _listed(ops) else ratios.ROWS * structured
        chosen, share = _chosen_ops(patterns, structured and rows_share < 1)
        named = Subset(
            chosen,
            _matching(_listed(types), ELEMENTS, "type", "i1 to i64, f16, f32, index"),
            _matching(_listed(shapes), SHAPE_CLASSES, "shape class", ", ".join(SHAPE_CLASSES)),
        )
        most, most_structured = max_ops or ratios.MAX_OPS, max_ops or ratios.MAX_STRUCTURED_OPS
        Options(named, most).check()
        subset = Subset(named.ops | {arith.CONSTANT.name}, named.elements, named.shapes)
        most_in_rows = max_ops or ratios.MAX_ROW_OPS
        if rows_share == 1:
            share = min(share, ratios.STRUCTURED_IF_NAMED)
        return Options(subset, most, sweep, share, most_structured, rows_share, most_in_rows)

    def within(self, subset: Subset) -> "Options":
        """Options that give the same programs are equal."""
        narrowed = replace(self, subset=self.subset & subset)
        if subset.mostly_structured and 0 < self.structured_share < ratios.MOSTLY_STRUCTURED:
            narrowed = replace(narrowed, structured_share=ratios.MOSTLY_STRUCTURED, rows_share=0)
        if subset.mostly_odd and self.structured_share == ratios.STRUCTURED:
            shares = ratios.STRUCTURED_IF_ODD, max(self.rows_share, ratios.ROWS_IF_ODD)
            narrowed = replace(narrowed, structured_share=shares[0], rows_share=shares[1])
            if narrowed.subset.shapes.issuperset(SHAPE_CLASSES):
                narrowed = replace(narrowed, opening=ratios.OPENING_IF_ODD)
        return (
            replace(narrowed, structured_share=0) if narrowed.subset.is_straight_line else narrowed
        )

    def at(self, index: int) -> "Options":
        """Those for the program of that number in a stream."""
        if index >= self.opening or self.sweep or index % ratios.USUAL_IN_OPENING == 0:
            return self
        static = replace(self.subset, shapes=self.subset.shapes - {"dynamic"})
        plain = replace(self, subset=static, structured_share=0, rows_share=0, in_opening=True)
        is_users = self.max_ops == self.max_structured_ops  # `--max-ops` sets both.
        return plain if is_users else replace(plain, max_ops=ratios.MAX_OPS_IN_OPENING)

    def check(self) -> None:
        """Raises UserError if no program can be made."""
        if not (self.subset.elements and any(each_example(self.subset, self.max_ops))):
            raise UserError(
                "no program can be made: none of the chosen ops works on the chosen types and "
                "shapes. Choose more ops, types or shapes"
            )


def subset(
    *, ops: Iterable[str] = (), types: Iterable[str] = (), shapes: Iterable[str] = ()
) -> Subset:
    """For a backend's `takes`, by the names of `--ops`, `--types` and `--shapes`."""
    return Options.parse(ops, types, shapes).subset


def _listed(patterns: Iterable[str]) -> list[str]:
    text = patterns if isinstance(patterns, str) else ",".join(patterns)
    return [pattern.strip() for pattern in text.split(",")] if text else []


def _matches(pattern: str, names: Collection[str]) -> set[str]:
    forms = (pattern, f"*.{pattern}", f"{pattern}.*", f"{pattern}-*")
    return {name for name in names if any(fnmatchcase(name, form) for form in forms)}


def _matching(
    patterns: Iterable[str], names: Collection[str], what: str, choices: str
) -> frozenset[str]:
    chosen: set[str] = set()
    for pattern in patterns:
        if not (matches := _matches(pattern, names)):
            raise UserError(f"there is no {what} {pattern!r}. The choices are {choices}")
        chosen |= matches
    return frozenset(chosen or names)


def _chosen_ops(patterns: Sequence[str], structured: bool) -> tuple[frozenset[str], float]:
    """The ops, and the share of programs that are structured."""
    if not patterns:
        return frozenset(LANGUAGE if structured else STRAIGHT_LINE), ratios.STRUCTURED * structured
    sets = {"straight-line": STRAIGHT_LINE.keys(), "structured": LANGUAGE.keys() - STRAIGHT_LINE}
    chosen: set[str] = set()
    for pattern in patterns:
        plain = set() if structured else _matches(pattern, STRAIGHT_LINE)
        choices = ", ".join([*sets, _ROWS, *LANGUAGE])
        chosen.update(sets.get(pattern) or plain or _matching([pattern], LANGUAGE, "op", choices))
    if any(LANGUAGE[name].needs_memory for name in chosen):
        chosen.update(kind.name for kind in buffers.SCAFFOLDING)
    if chosen.isdisjoint(STRAIGHT_LINE):
        # Bodies and operands are made of straight-line ops.
        return frozenset(chosen | STRAIGHT_LINE.keys()), 1
    return frozenset(chosen), 0 if chosen <= STRAIGHT_LINE.keys() else ratios.STRUCTURED_IF_NAMED
