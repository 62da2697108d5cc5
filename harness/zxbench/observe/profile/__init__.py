"""Where a program's T-states go: by routine and by source line, exactly."""

from zxbench.observe.profile.profiler import profile_launch, profiling
from zxbench.observe.profile.results import Call, CallTree, Line, Profile, Routine

__all__ = ["Call", "CallTree", "Line", "Profile", "Routine", "profile_launch", "profiling"]
