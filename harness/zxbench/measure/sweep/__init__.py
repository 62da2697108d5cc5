"""Runs a workload's whole space of cases, in as many sittings as it takes."""

from zxbench.measure.sweep.identity import Identity
from zxbench.measure.sweep.record import Sweep
from zxbench.measure.sweep.runner import run_sweep
from zxbench.measure.sweep.store import read_sweep
from zxbench.measure.sweep.tally import Notable, Tally

__all__ = ["Identity", "Notable", "Sweep", "Tally", "read_sweep", "run_sweep"]
