"""The reducer's passes, in order. Each proposes cases, and the reducer tests them."""

from collections.abc import Callable

from difftest.triage import cuts, polish, reshapes
from difftest.triage.surgery import Proposals, Specimen

Shrink = Callable[[Specimen], Proposals]

CUTS: tuple[Shrink, ...] = (
    cuts.return_one_value,
    cuts.drop_a_result,
    cuts.turn_ops_into_arguments,
    cuts.bypass_ops,
    cuts.turn_ops_into_constants,
    cuts.fix_sizes,
)
"""These leave the remaining ops as they were in the original program."""

RESHAPES: tuple[Shrink, ...] = (
    reshapes.lower_tosa_ops,
    cuts.bypass_ops,
    reshapes.bypass_casts,
    reshapes.shrink_shapes,
    reshapes.simplify_widths,
    reshapes.simplify_ops,
)
"""These change what the ops compute, so their proposals also get fresh inputs."""

POLISH: tuple[Shrink, ...] = (polish.simplify_constants, polish.simplify_inputs)
