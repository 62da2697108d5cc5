"""Workloads, and what measures them over many cases: check, compare and sweep."""
