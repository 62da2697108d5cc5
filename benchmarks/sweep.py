"""Prints what a sweep costs beyond emulation, its gain from a second core, and its memory."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from zxbench import Variant
from zxbench.machine.engine import Engine
from zxbench.numbers_game.workloads import solver_workload
from zxbench.workload.sweep import run_sweep

GAMES = {"fast": 230_400}
"""256 stripes of 900 targets: the reference's work on a tile set is shared as in a whole sweep."""
FEW_GAMES = 1_024
MEMORY_FACTOR = 4


class Stopwatch:
    """A probe that adds up the host's time inside the engine."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        start = time.process_time()
        at_stop = engine.run(until, stops)
        self.seconds += time.process_time() - start
        return at_stop


def sweep(solver: str, games: int, workers: int) -> dict[str, float]:
    variant, stopwatch = Variant(solver_workload(solver)), Stopwatch()
    variant.program.spectrum.probe = stopwatch
    share = games / len(variant.workload.space())
    with TemporaryDirectory() as folder:
        start, cpu_start = time.perf_counter(), time.process_time()
        run_sweep(variant, Path(folder) / "sweep.json", share=share, workers=workers)
        return {
            "wall": time.perf_counter() - start,
            "cpu": time.process_time() - cpu_start,
            "emulation": stopwatch.seconds,
            "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        }


def afresh(*arguments: Any) -> dict[str, float]:
    """In a new process, with cold caches and its own peak of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(sweep, *arguments).result()


def main(solver: str = "fast") -> None:
    games = GAMES.get(solver, FEW_GAMES)
    one, two = (afresh(solver, games, workers) for workers in (1, 2))
    growth = one["memory"] / afresh(solver, games // MEMORY_FACTOR, 1)["memory"]
    print(f"{solver}: {games:,} games, {1e6 * one['emulation'] / games:,.0f} us of emulation each")
    print(f"overhead, as a share of emulation:  {one['cpu'] / one['emulation'] - 1:.1%}")
    print(f"two workers against one:            {one['wall'] / two['wall']:.2f} times")
    print(f"memory for {MEMORY_FACTOR} times the games:       {growth:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
