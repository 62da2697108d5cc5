"""A built program in its own Spectrum, called by label and watched for faults."""

from zxbench.program.coverage import Coverage
from zxbench.program.program import Program, Result, Timing

__all__ = ["Coverage", "Program", "Result", "Timing"]
