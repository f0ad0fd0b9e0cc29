"""The patterns that optimisers match. Random ops almost never line up into them.

Each is often a little off, in a constant, a predicate or a signedness: a rewrite that forgets one
of its conditions shows on the near miss.
"""
