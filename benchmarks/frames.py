"""What `zxbench frames` costs the host: a minute of play, against the same run unmeasured."""

import time
import tracemalloc
from collections.abc import Callable

from zxbench import Program, assemble_text
from zxbench.observe.frames import Scenario, play_scenario
from zxbench.program.launch import Launch
from zxbench.report.terminal import print_table

MINUTE = 3_000
"""In frames."""
TRIES = 3
GAME = """
        org $8000
        ei
main:   {wait}
        ld hl,$4000
        ld b,200
draw:   call sprite
        djnz draw
        jr main
sprite: rept 8
        inc (hl)
        inc hl
        endm
        ret
tick:   ld hl,23672             ; the ROM's frame counter
        ld a,(hl)
poll:   cp (hl)
        jr z,poll
        ret
ticked: ld a,(23672)
        cp c
        ret
"""
CALLS = "ld a,(23672)\n ld c,a\nagain: call ticked\n jr z,again"
LOOPS = {
    "A loop that halts": ("halt", Scenario(loop="main")),
    "The same, with no loop label": ("halt", Scenario()),
    "A loop that polls in an idle routine": ("call tick", Scenario(loop="main", idle=["tick"])),
    "A waiting loop that is named as idle": (CALLS, Scenario(loop="main", idle=["again"])),
    "A loop that polls through a short idle routine": (
        CALLS,
        Scenario(loop="main", idle=["ticked"]),
    ),
}


def loaded(wait: str, frames: int) -> tuple[Program, Launch]:
    program = Program(assemble_text(GAME.format(wait=wait)))
    return program, Launch(limit=frames * program.spectrum.clock.frame)


def measure(program: Program, launch: Launch, scenario: Scenario) -> None:
    """All that the command does, the profile of the worst pass included."""
    play_scenario(program, launch, scenario, "game").profile()


def cpu_seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def ratio(
    wait: str,
    scenario: Scenario,
) -> float:
    plain = min(cpu_seconds(Program.start, *loaded(wait, MINUTE)) for _ in range(TRIES))
    return min(cpu_seconds(measure, *loaded(wait, MINUTE), scenario) for _ in range(TRIES)) / plain


def peak_bytes(frames: int) -> int:
    program, launch = loaded("halt", frames)
    tracemalloc.start()
    play_scenario(program, launch, Scenario(loop="main"), "game")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    rows = [[title, f"{ratio(*loop):.1f}", "5"] for title, loop in LOOPS.items()]
    growth = (peak_bytes(2 * MINUTE) - peak_bytes(MINUTE)) / MINUTE
    rows.append(["Bytes of memory for each further pass", f"{growth:.0f}", ""])
    print_table(["A minute of frames, in unmeasured runs", "Measured", "Aim"], rows, align="<")


if __name__ == "__main__":
    main()
