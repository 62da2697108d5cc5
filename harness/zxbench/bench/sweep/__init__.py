"""Runs a workload's whole space of cases, and resumes where an earlier run stopped."""

from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.record import Sweep
from zxbench.bench.sweep.runner import run_sweep
from zxbench.bench.sweep.store import read_sweep
from zxbench.bench.sweep.tally import ListedCase, Tally

__all__ = ["Identity", "ListedCase", "Sweep", "Tally", "read_sweep", "run_sweep"]
