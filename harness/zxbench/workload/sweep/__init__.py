"""Runs a workload's whole space of cases, in as many sittings as it takes."""

from zxbench.workload.sweep.identity import Identity
from zxbench.workload.sweep.record import Sweep
from zxbench.workload.sweep.runner import run_sweep
from zxbench.workload.sweep.store import read_sweep
from zxbench.workload.sweep.tally import Notable, Tally

__all__ = ["Identity", "Notable", "Sweep", "Tally", "read_sweep", "run_sweep"]
