"""Batches, budgets, and local and cluster execution."""
