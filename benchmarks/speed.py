"""How quick the bench is on this host. Each figure is the best of a few tries."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import skoolkit
import z80
from skoolkit import simutils

from compte.rules import Game
from zxbench import Hardware, Program, ProgramError, Variant, assemble_text, load_project, run_sweep
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game import block
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.observe.profile import profiling
from zxbench.report.terminal import print_table

ZXBENCH = sys.executable, "-m", "zxbench"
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


def contended_against_bare_simulator() -> list[float]:
    """The same solver on the same game: with no guards, and then with all of them."""
    variant = Variant(Z80Solver(SOLVERS["classic"]), hardware=Hardware(contended=True))
    image, inputs = variant.program.image, block.pack_inputs(LONG_GAME, 0)
    whole = [(image.origin, image.address("solver_end") - image.origin)]
    program = Program(image, limit=10**10, stack=256, writable=whole, contended=True)
    program.write(image.origin + block.INPUTS, inputs)
    memory, spectrum = bytes(program.spectrum.memory), program.spectrum
    registers = {"PC": image.origin, "SP": spectrum.caller.sp, "IY": 0x5C3A}
    tstates = program.call().tstates

    def bare() -> None:
        cpu = simutils.from_memory(
            skoolkit.CCMIOSimulator, bytearray(memory), registers, {"iff": 1}
        )
        cpu.set_tracer(SimpleNamespace(border=0, read_port=lambda state, port: 0xFF))
        cpu.trace(None, -1, 0, tstates, True, None, None, None, None, None)

    theirs, *ours = best_seconds(
        bare, lambda: spectrum.call(image.origin, limit=10**10), program.call
    )
    return [theirs / seconds for seconds in ours]


def swept_case_in_guarded_calls() -> float:
    with TemporaryDirectory() as folder:
        subprocess.run([*ZXBENCH, "init", folder], capture_output=True, check=True)
        variant = Variant(load_project(folder).workloads[0])
        program, results = Program(variant.program.image), Path(folder) / "sweep.json"

        def sweep() -> None:
            results.unlink(missing_ok=True)
            run_sweep(variant, results, workers=1)

        def calls() -> None:
            for h, e in product(range(256), repeat=2):
                program.call("multiply", preserves="a c e", h=h, e=e)

        swept, called = best_seconds(sweep, calls)
    return swept / called


def hang_in_plain_runs() -> float:
    program = Program(assemble_text("f: call g\njr f\ng: ret"))

    def report() -> None:
        with suppress(ProgramError):
            program.call()

    reported, plain = best_seconds(report, lambda: program.spectrum.call(program.image.origin))
    return reported / plain


def help_seconds() -> float:
    command = [*ZXBENCH, "--help"]
    return best_seconds(lambda: subprocess.run(command, capture_output=True, check=True))[0]


def main() -> None:
    unguarded, guarded = contended_against_bare_simulator()
    rows = [
        ["A long run, against a bare z80 frame loop", f"{long_run_against_bare_loop():.0%}", "90%"],
        ["A long contended run, against SkoolKit's bare simulator", f"{unguarded:.0%}", "90%"],
        ["The same with all guards", f"{guarded:.0%}", "45%"],
        ["A swept case, in guarded calls", f"{swept_case_in_guarded_calls():.2f}", "1.5"],
        ["Reporting a hang, in plain runs to the limit", f"{hang_in_plain_runs():.2f}", "2"],
        ["A short call, with all its guards", f"{short_call_seconds() * 1e6:.1f} µs", "10 µs"],
        ["An exact profile, against real time", f"{profile_against_real_time():.1f} times", "5"],
        ["zxbench --help", f"{help_seconds():.2f} s", "0.3 s"],
    ]
    print_table(["Speed", "Measured", "Aim"], rows, align="<")


if __name__ == "__main__":
    main()
