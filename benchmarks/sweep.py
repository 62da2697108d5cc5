"""Prints what a sweep costs beyond emulation, its gain from a second core, and its memory.

Usage: sweep.py [SOLVER [TILE_SETS]]
"""

import resource
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from compte import decks
from compte.rules import Game
from zxbench import Image, Program, Settings, Variant, Verdict, Workload
from zxbench.bench.sweep import run_sweep
from zxbench.machine.engine import Engine
from zxbench.numbers_game.solvers import find_solver
from zxbench.numbers_game.workloads import Z80Solver, every_target

FEW_CASES, MANY_CASES = 50_000, 500_000


class SomeTileSets(Z80Solver):
    """Evenly spread, each with every target, so the reference works as in a whole sweep."""

    def __init__(self, solver: str, count: int) -> None:
        super().__init__(find_solver(solver))
        every = decks.tile_sets()
        self.tile_sets = [every[len(every) * (2 * n + 1) // (2 * count)] for n in range(count)]

    def space(self) -> Sequence[Game]:
        return every_target(self.tile_sets)


class BareReturn(Workload[int, int]):
    """As many cases as can be had in a short time."""

    def __init__(self, cases: int) -> None:
        self.cases = cases

    def build(self, settings: Settings) -> Image:
        return Image(0x8000, b"\xc9")

    def space(self) -> Sequence[int]:
        return range(self.cases)

    def play(self, program: Program, case: int) -> int:
        return program.call().tstates

    def judge(self, case: int, answer: int) -> Verdict:
        return Verdict(loss=case % 2)


class Stopwatch:
    """Adds up the host's time inside an engine."""

    def __init__(self, engine: Engine) -> None:
        self.seconds, self._run = 0.0, engine.run
        vars(engine)["run"] = self.run

    def run(self, until: int, stops: frozenset[int]) -> bool:
        start = time.process_time()
        at_stop = self._run(until, stops)
        self.seconds += time.process_time() - start
        return at_stop


class Costs(NamedTuple):
    wall: float
    cpu: float
    emulation: float
    """With one worker only."""
    memory: int


def sweep(workload: Workload[Any, Any], workers: int) -> Costs:
    variant = Variant(workload)
    stopwatch = Stopwatch(variant.program.spectrum.engine)
    with TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        run_sweep(variant, Path(folder) / "sweep.json", workers=workers)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return Costs(wall, cpu, stopwatch.seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def afresh(workload: Workload[Any, Any], workers: int = 1) -> Costs:
    """In a new process, with cold caches and its own peak of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(sweep, workload, workers).result()


def main(solver: str = "fast", tile_sets: str = "30") -> None:
    workload = SomeTileSets(solver, int(tile_sets))
    games = len(workload.space())
    one, two = afresh(workload), afresh(workload, workers=2)
    growth = afresh(BareReturn(MANY_CASES)).memory / afresh(BareReturn(FEW_CASES)).memory
    print(f"sweep of {games:,} games on {solver}, {1e6 * one.emulation / games:,.0f} us each")
    print(f"overhead, as a share of emulation: {one.cpu / one.emulation - 1:.1%}")
    print(f"two workers against one: {one.wall / two.wall:.2f} times")
    print(f"peak memory for {MANY_CASES:,} cases against {FEW_CASES:,}: {growth:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
