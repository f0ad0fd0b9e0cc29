"""Every planted fault, by name."""

from difftest.selftest.faults import layers, loops, lowerings, optimisations, storage, widths

FAULTS = {
    fault.name: fault
    for group in (storage, lowerings, widths, optimisations, loops, layers)
    for fault in group.FAULTS
}

QUICK = (
    "size-rounded-down",
    "store-not-atomic",
    "table-no-bias",
    "bitcast-lanes-reversed",
    "trunc-tests-nonzero",
    "trunc-dropped",
    "load-not-sign-extended",
    "carry-lost",
)
"""Faults that are soon found, with at least one in each of the five lowerings."""
