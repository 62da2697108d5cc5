"""Profiles a workload over some cases."""

from collections.abc import Iterable
from typing import Any

from zxbench.profile import Profile, profiling
from zxbench.workload.variant import Measurement, Variant
from zxbench.workload.workload import Case


def profile_cases(
    variant: Variant[Case, Any], cases: Iterable[Case]
) -> tuple[Profile, list[Measurement]]:
    """One profile of all the cases together, and their measurements."""
    with profiling(variant.program) as profile:
        measurements = [variant.measure(case) for case in cases]
    return profile, measurements
