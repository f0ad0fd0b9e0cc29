"""The reducer's passes, in order. Each proposes cases, and the reducer tests them."""

from collections.abc import Callable

from difftest.triage import cuts, plainer, polish, reshapes
from difftest.triage.surgery import Proposals, Specimen

Shrink = Callable[[Specimen], Proposals]

CUTS: tuple[Shrink, ...] = (
    cuts.return_one_value,
    cuts.drop_a_result,
    cuts.return_operands,
    cuts.turn_ops_into_arguments,
    cuts.bypass_ops,
    cuts.turn_ops_into_constants,
    cuts.fix_sizes,
)
"""These leave the remaining ops as they were in the original program."""

RESHAPES: tuple[Shrink, ...] = (
    plainer.lower_tosa_ops,
    reshapes.flatten,
    cuts.bypass_ops,
    reshapes.bypass_casts,
    reshapes.drop_axes,
    reshapes.shrink_reshapes,
    reshapes.shrink_bitcasts,
    reshapes.shrink_sizes,
    reshapes.keep_last_lanes,
    reshapes.simplify_widths,
    plainer.end_in_a_cast,
    plainer.replace_ops,
    plainer.unroll_reductions,
    plainer.simplify_attributes,
)
"""These change what the ops compute, so their proposals also get fresh inputs."""

POLISH: tuple[Shrink, ...] = (
    polish.shrink_run_time_sizes,
    polish.simplify_constants,
    polish.simplify_inputs,
    polish.order_arguments,
)
