"""A built program in its own Spectrum, called by label and watched for faults."""

from zxbench.program.program import Program, Result, Timing

__all__ = ["Program", "Result", "Timing"]
