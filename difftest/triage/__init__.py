"""Reduces a failure, names the pass at fault, and tells repeats from new faults."""
