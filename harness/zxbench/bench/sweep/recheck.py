"""Gives a sweep's slowest and fixed cases the starts, states and interrupts that a check would."""

from collections.abc import Sequence
from typing import Any

from zxbench.bench.measurement import Measurement
from zxbench.bench.plans import Plan, distinct_fixed_cases
from zxbench.bench.running import run_plan
from zxbench.bench.search import retry_slowest
from zxbench.bench.sweep.record import Recheck, Sweep
from zxbench.bench.sweep.tally import ListedCase, listed_case
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Verdict

_FIXED = -1
"""Stands for the index of a fixed case, which need not lie in the space."""


def recheck(variant: Variant[Any, Any], sweep: Sweep, workers: int | None) -> Recheck:
    """The fixed cases wait until the sweep is complete, since they may take long."""
    listed, workload = sweep.tally.slowest, variant.workload
    before = [_as_measurement(variant, one) for one in listed]
    closer = [(listed[n].place, one) for n, one in retry_slowest(variant, before)]
    fixed: Sequence[Measurement] = ()
    if sweep.is_complete:
        plan = Plan([*distinct_fixed_cases(workload).values()], ())
        fixed = run_plan(variant, plan, workers=workers).measurements
    every = [*closer, *((_FIXED, one) for one in fixed)]
    cases = [listed_case(index, workload.format_case(one.case), one) for index, one in every]
    timed = [case for case, (_, one) in zip(cases, every, strict=True) if not one.crashed]
    return Recheck(
        slowest_cases=len(closer),
        fixed_cases=len(fixed),
        slowest=max(timed, key=lambda one: one.tstates, default=None),
        first_fault=next((one for one in cases if one.fault is not None), None),
    )


def _as_measurement(variant: Variant[Any, Any], one: ListedCase) -> Measurement:
    verdict = Verdict(one.fault, loss=one.loss)
    return Measurement(variant.space[one.place], None, one.tstates, verdict, phase=one.phase)
