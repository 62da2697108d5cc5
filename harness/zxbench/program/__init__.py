"""A built program in its own Spectrum, called by label and watched for faults."""

from zxbench.program.program import Program
from zxbench.program.results import Result, Timing

__all__ = ["Program", "Result", "Timing"]
