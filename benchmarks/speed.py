"""How quick the bench is on this host. Each figure is the best of a few tries."""

import subprocess
import sys
import time
from collections.abc import Callable

import z80

from compte.rules import Game
from zxbench import Program, Variant, assemble_text
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.profile import profiling
from zxbench.report.terminal import print_table

TRIES = 7
CALLS = 20_000
LONG_GAME = Game([25, 50, 75, 100, 3, 6], 340)


def best_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a busy moment on the host falls on all of them."""

    def seconds(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    rounds = [[seconds(job) for job in jobs] for _ in range(TRIES)]
    return [min(tries) for tries in zip(*rounds, strict=True)]


def long_run_against_bare_loop() -> float:
    """The same solver on the same game, under the bench and in the least possible frame loop."""
    variant = Variant(Z80Solver(SOLVERS["classic"]))
    frames = variant.measure(LONG_GAME).tstates // STOCK_FRAME
    spectrum = variant.program.spectrum
    memory, cpu = bytes(spectrum.memory), z80.Z80Machine()

    def bare() -> None:
        cpu.set_memory_block(0, memory)
        cpu.pc, cpu.sp, cpu.iy = variant.program.image.origin, spectrum.caller.sp, 0x5C3A
        cpu.iff1 = cpu.iff2 = True
        for _ in range(frames):
            cpu.ticks_to_stop = STOCK_FRAME
            while cpu.ticks_to_stop:
                cpu.run()
            cpu.on_handle_active_int()

    ours, theirs = best_seconds(lambda: variant.measure(LONG_GAME), bare)
    return theirs / ours


def short_call_seconds() -> float:
    program = Program(assemble_text("sum: add hl,de\nret"))
    (seconds,) = best_seconds(lambda: [program.call("sum", hl=n, de=2).hl for n in range(CALLS)])
    return seconds / CALLS


def profile_against_real_time() -> float:
    variant = Variant(Z80Solver(SOLVERS["classic"], time_limit=3))

    def profile() -> None:
        with profiling(variant.program):
            variant.measure(LONG_GAME)

    (seconds,) = best_seconds(profile)
    return Clock().seconds(variant.program.tstates) / seconds


def help_seconds() -> float:
    command = [sys.executable, "-m", "zxbench", "--help"]
    return best_seconds(lambda: subprocess.run(command, capture_output=True, check=True))[0]


def main() -> None:
    rows = [
        ["A long run, against a bare z80 frame loop", f"{long_run_against_bare_loop():.0%}", "90%"],
        ["A short call, with all its guards", f"{short_call_seconds() * 1e6:.1f} µs", "10 µs"],
        ["An exact profile, against real time", f"{profile_against_real_time():.1f} times", "5"],
        ["zxbench --help", f"{help_seconds():.2f} s", "0.3 s"],
    ]
    print_table(["Speed", "Measured", "Aim"], rows, align="<")


if __name__ == "__main__":
    main()
