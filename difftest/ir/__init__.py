"""Types, ops, programs and kernels, and their text."""
