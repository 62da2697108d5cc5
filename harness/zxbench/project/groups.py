"""Which of a project's programs do the same job, so that comparing them means something."""

from collections.abc import Sequence
from typing import Any

from zxbench.bench.plans import paired_plans, plan_cases
from zxbench.bench.results import Played
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.project.routine_workload import RoutineWorkload

_TRIED_CASES = 8


def comparable_groups(workloads: Sequence[Workload[Any, Any]]) -> list[list[Workload[Any, Any]]]:
    groups: list[list[Workload[Any, Any]]] = []
    for workload in workloads:
        if group := next((one for one in groups if _are_comparable(one[0], workload)), None):
            group.append(workload)
        else:
            groups.append([workload])
    return groups


def _are_comparable(one: Workload[Any, Any], other: Workload[Any, Any]) -> bool:
    """They have the same cases, or are routines with as many cases of the same inputs."""
    pair = one, other
    if isinstance(one, Played) != isinstance(other, Played):
        return False
    plans = [plan_cases(workload, _TRIED_CASES) for workload in pair]
    try:
        paired_plans(pair, plans)
    except InputError:
        return False
    ours, theirs = (plan.sample for plan in plans)
    if isinstance(one, RoutineWorkload) and isinstance(other, RoutineWorkload):
        # Two routines that take nothing are alike only if one is held to the other.
        is_held = one.name in other.agrees_with or other.name in one.agrees_with
        return dict(ours[0]).keys() == dict(theirs[0]).keys() and (bool(ours[0]) or is_held)
    return set(map(one.format_case, ours)) == set(map(other.format_case, theirs))
