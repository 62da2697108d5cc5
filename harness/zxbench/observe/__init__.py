"""Watches a program as it runs: profiles, frames, coverage, traces, sound and pictures."""
