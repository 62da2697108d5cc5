"""The work of each pass through a program's main loop, with waiting kept apart."""

from zxbench.frames.play import play_file, play_frames
from zxbench.frames.results import Frames
from zxbench.frames.scenario import Scenario

__all__ = ["Frames", "Scenario", "play_file", "play_frames"]
