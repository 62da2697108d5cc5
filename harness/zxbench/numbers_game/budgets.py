"""What `zxbench check` holds each Z80 solver to. Means and rates are over random draws."""

from zxbench.bench.workload import Budget
from zxbench.machine.timing import Clock

_tstates = Clock().tstates

BUDGETS = {
    "classic": Budget(worst_tstates=_tstates(45), bytes=2048, optimal_rate=0.99),
    "fast": Budget(
        worst_tstates=_tstates(1.7), mean_tstates=_tstates(0.145), bytes=8192, optimal_rate=1
    ),
    "tiny": Budget(
        worst_tstates=_tstates(22), mean_tstates=_tstates(1), bytes=1536, optimal_rate=1
    ),
}
DRAWS = 500
"""Enough that a rate of 99% is not decided by a game or two."""
