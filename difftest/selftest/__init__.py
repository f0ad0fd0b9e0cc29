"""Scores the harness by fuzzing passes that have a planted fault."""
