"""How quick the bench is, as ratios of CPU time. Each time is the best of a few tries."""

import math
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from compileall import compile_dir
from contextlib import chdir, suppress
from functools import partial
from importlib.resources import files
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from compte.rules import Game
from zxbench import (
    Hardware,
    Program,
    ProgramError,
    Variant,
    assemble_text,
    load_project,
    profiling,
    run_sweep,
)
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.report.terminal import print_table

ZXBENCH = sys.executable, "-m", "zxbench"
TRIES = 3
CALLS = 20_000
LONG_GAME = Game([25, 50, 75, 100, 3, 6], 340)
FRAMES = 10_000
SOURCES = {
    "fill.asm": """
        org 32768
start:  ld hl,16384
        ld bc,6144
fill:   inc (hl)
        inc hl
        dec bc
        ld a,b
        or c
        jr nz,fill
        jr start
never:  ret
""",
    "sums.bas": "10 FOR i=1 TO 1000: LET a=i*i/3: NEXT i: GO TO 10\n",
}
RUNS = {
    "Assembly": "fill.asm",
    "With --stop-at": "fill.asm --stop-at never",
    "BASIC": "sums.bas",
    "A snapshot": "fill.szx",
    "A tape on the 128K": "fill.tap --machine 128k",
    "128 BASIC": "sums.bas --machine 128k",
}


class FuseCrashError(Exception):
    """Fuse 1.6 sometimes crashes as a 128K. Such a try does not count."""


def cpu_seconds(job: Callable[[], object]) -> float:
    """The time of this process and of those that the job runs."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    try:
        job()
    except FuseCrashError:
        return math.inf
    return now() - start


def ratios(yardstick: Callable[[], object], *jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a busy moment on the host falls on all of them."""
    rounds = [[cpu_seconds(job) for job in (yardstick, *jobs)] for _ in range(TRIES)]
    unit, *times = map(min, zip(*rounds, strict=True))
    return [seconds / unit for seconds in times]


def command(*words: object) -> None:
    subprocess.run(list(map(str, words)), capture_output=True, check=True, timeout=600)


def run_fuse(*words: str) -> None:
    headless = {"HOME": ".", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    if subprocess.run(words, capture_output=True, env=headless, timeout=60).returncode:
        raise FuseCrashError


def run_against_others(arguments: str) -> list[str]:
    """The others start from a snapshot of the same program, and run for as many frames."""
    is_128k = "128k" in arguments
    tstates = FRAMES * Hardware(machine="128k" if is_128k else "48k").clock.frame
    run = *ZXBENCH, "run", *arguments.split()
    command(*run, "--limit", "3s", "--snapshot", "start.szx")
    trace = Path(sys.executable).with_name("trace.py")
    jobs = [partial(command, *run, "--limit", tstates)]
    if fuse := shutil.which("fuse-sdl"):
        script = f"break 0x38 if spectrum:frames >= {FRAMES}\ncommands 1\nexit 0\nend"
        flags = (
            f"--machine {128 if is_128k else 48} --no-sound --speed 1000000 --snapshot start.szx"
        )
        jobs.append(partial(run_fuse, fuse, *flags.split(), "--debugger-command", script))
    found = ratios(partial(command, trace, "--cmio", "-M", tstates, "start.szx"), *jobs)
    return [f"{ratio:.2f}" if ratio < math.inf else "crashed" for ratio in found]


def whole_runs() -> list[list[str]]:
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in SOURCES.items():
            Path(name).write_text(text)
        for rom in ("48.rom", "128-0.rom", "128-1.rom"):  # Where Fuse looks for them.
            Path(rom).write_bytes((files("skoolkit") / "resources" / rom).read_bytes())
        command(*ZXBENCH, "build", "fill.asm")
        command(*ZXBENCH, "run", "fill.asm", "--limit", "1s", "--snapshot", "fill.szx")
        return [[title, *run_against_others(arguments)] for title, arguments in RUNS.items()]


def profiles() -> list[float]:
    """On each machine, against no contention."""

    def profile(variant: Variant[Game, object]) -> None:
        with profiling(variant.program):
            variant.measure(LONG_GAME)

    solver = Z80Solver(SOLVERS["classic"], time_limit=3)
    machines = Hardware(contended=False), Hardware(), Hardware(machine="128k")
    return ratios(*(partial(profile, Variant(solver, hardware=one)) for one in machines))


def short_calls() -> list[float]:
    """On each machine, against no contention."""

    def calls(program: Program) -> None:
        for number in range(CALLS):
            program.call("sum", hl=number, de=2)

    image = assemble_text("sum: add hl,de\nret")
    programs = Program(image, contended=False), Program(image), Program(image, machine="128k")
    return ratios(*(partial(calls, program) for program in programs))


def swept_case_in_guarded_calls() -> float:
    with TemporaryDirectory() as folder:
        command(*ZXBENCH, "init", folder)
        variant = Variant(load_project(folder).workloads[0])
        program, results = Program(variant.program.image), Path(folder) / "sweep.json"

        def sweep() -> None:
            results.unlink(missing_ok=True)
            run_sweep(variant, results, workers=1)

        def calls() -> None:
            for h, e in product(range(256), repeat=2):
                program.call("multiply", preserves="a c e", h=h, e=e)

        return ratios(calls, sweep)[0]


def hang_in_plain_runs() -> float:
    program = Program(assemble_text("f: call g\njr f\ng: ret"))

    def report() -> None:
        with suppress(ProgramError):
            program.call()

    return ratios(lambda: program.spectrum.call(program.image.origin), report)[0]


def main() -> None:
    compile_dir(files("zxbench"), quiet=1)  # As pip does, and did for SkoolKit.
    print_table(["In runs of trace.py --cmio", "zxbench run", "Fuse"], whole_runs(), align="<")
    figures = {
        "A profile, against one with no contention (48K, 128K)": profiles(),
        "A short call, against one with no contention (48K, 128K)": short_calls(),
        "A swept case, against a guarded call": [swept_case_in_guarded_calls()],
        "Reporting a hang, against a plain run to the limit": [hang_in_plain_runs()],
    }
    rows = [[title, ", ".join(f"{one:.2f}" for one in found)] for title, found in figures.items()]
    print()
    print_table(["CPU time", "Ratio"], rows, align="<")


if __name__ == "__main__":
    main()
