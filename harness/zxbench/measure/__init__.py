"""Runs workloads over many cases: check, compare and sweep."""
