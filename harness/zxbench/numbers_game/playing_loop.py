"""The frame gate on the game's tape: a round is played, and each frame of it must fit."""

from dataclasses import replace
from pathlib import Path

from zxbench.bench.options import Settings
from zxbench.formats.image import Image
from zxbench.numbers_game.tape import game_part
from zxbench.observe.frames import Scenario
from zxbench.project.frames import FramesWorkload
from zxbench.toolchains.loading_tape import loading_tape

# The round polls the keys and the clock in `next_key`, and passes `count_frame` once for each
# frame. A tune is a delay of a chosen length, so it is no more work than the polling is.
_LOOP, _IDLE = "run_clock.count_frame", ["play_round.next_key", "play_tune"]


def playing_loop(keys: str, count: int, per: float) -> FramesWorkload:
    scenario = Scenario(loop=_LOOP, idle=_IDLE, per=per, count=count, keys=keys)
    return FramesWorkload(source=Path("compte.tap"), builder=_tape, scenario=scenario)


def _tape(settings: Settings) -> Image:
    built = game_part("game", None, settings, None)
    tape = loading_tape("compte", built.images, start=built.start, screen=built.screen)
    # The solver is on the tape, but it does not run in a round, and its size has its own gate.
    return replace(built.images[-1], tape=tape)
