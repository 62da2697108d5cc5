"""The work of each pass through a program's main loop, with waiting kept apart."""

from zxbench.observe.frames.play import play_frames, play_scenario
from zxbench.observe.frames.results import Frames
from zxbench.observe.frames.scenario import Scenario

__all__ = ["Frames", "Scenario", "play_frames", "play_scenario"]
