"""What a user tells the bench about a program, and the measurements made from that."""

from zxbench.machine import Hardware
from zxbench.workload.measurement import Measurement
from zxbench.workload.options import Option, Settings
from zxbench.workload.variant import Variant
from zxbench.workload.workload import Budget, Verdict, Workload

__all__ = [
    "Budget",
    "Hardware",
    "Measurement",
    "Option",
    "Settings",
    "Variant",
    "Verdict",
    "Workload",
]
