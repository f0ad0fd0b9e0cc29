"""The reducer's passes, in order. Each proposes cases, and the reducer tests them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from difftest.reduce import remove_ops, remove_regions, shrink_types, simplify_ops, simplify_values
from difftest.reduce.editing import CaseEditor, Proposals

Shrink = Callable[[CaseEditor], Proposals]

CUTS: tuple[Shrink, ...] = (
    remove_ops.copy_values,
    remove_ops.isolate_ops,
    remove_ops.return_one_value,
    remove_ops.drop_a_result,
    remove_ops.return_operands,
    remove_regions.lift_regions,
    remove_ops.turn_ops_into_arguments,
    remove_regions.skip_loops,
    remove_regions.inline_regions,
    remove_regions.drop_carried_values,
    remove_regions.drop_cases,
    remove_regions.cut_trips,
    remove_ops.bypass_ops,
    remove_ops.turn_ops_into_constants,
    remove_ops.fix_sizes,
)
"""These leave the remaining ops as they were in the original program."""

SIMPLIFY_PROGRAM: tuple[Shrink, ...] = (
    simplify_ops.take_lowerings,
    shrink_types.flatten,
    remove_ops.bypass_ops,
    shrink_types.bypass_casts,
    shrink_types.drop_axes,
    shrink_types.shrink_reshapes,
    shrink_types.shrink_bitcasts,
    shrink_types.shrink_nests,
    shrink_types.shrink_sizes,
    shrink_types.keep_last_lanes,
    shrink_types.simplify_widths,
    simplify_ops.end_in_a_cast,
    simplify_ops.replace_ops,
    simplify_ops.simplify_buffers,
    remove_ops.read_other_buffers,
    remove_regions.run_idle_loops,
    remove_regions.pass_captured_values,
    simplify_ops.unroll_reductions,
    simplify_ops.drop_map_inputs,
    simplify_ops.simplify_attributes,
    simplify_values.order_arguments,
)
"""These change what the ops compute, so their proposals also get fresh inputs."""

SIMPLIFY_VALUES: tuple[Shrink, ...] = (
    simplify_values.shrink_run_time_sizes,
    simplify_values.simplify_constants,
    simplify_values.simplify_inputs,
)
"""These make constants and inputs small, and leave the ops alone."""

_PHASES = (CUTS, SIMPLIFY_PROGRAM, SIMPLIFY_VALUES)


class Turn(NamedTuple):
    phase: tuple[Shrink, ...]
    at: int

    @property
    def shrink(self) -> Shrink:
        return self.phase[self.at]


FIRST_TURN = Turn(CUTS, 0)


def turns_from(start: Turn) -> Iterator[tuple[int, Turn]]:
    """Round the passes of its own phase, and then the other phases. Each comes with how far on."""
    for phases_on in range(len(_PHASES)):
        phase = _PHASES[(_PHASES.index(start.phase) + phases_on) % len(_PHASES)]
        first = 0 if phases_on else start.at
        for at in range(len(phase)):
            yield phases_on, Turn(phase, (first + at) % len(phase))
