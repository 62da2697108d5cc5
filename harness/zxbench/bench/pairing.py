"""Lines up the cases of several programs, so that their times can be compared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from zxbench.bench.results import Plan
from zxbench.bench.workload import Workload
from zxbench.errors import InputError


def paired_plans(workloads: Sequence[Workload[Any, Any]], plans: Sequence[Plan]) -> list[Plan]:
    """Each program's own plan, with its sample in the order of the first one's.

    Programs may write one task differently, as two decompressors take different packed data. Their
    cases are then paired by their order, which needs as many of each.
    """
    first, texts = workloads[0], list(map(workloads[0].format_case, plans[0].sample))
    paired = [plans[0]]
    for workload, plan in zip(workloads[1:], plans[1:], strict=True):
        own = {workload.format_case(case): case for case in plan.sample}
        if own.keys() == set(texts):
            plan = replace(plan, sample=[own[text] for text in texts])
        elif len(plan.sample) != len(texts) or workload.case_count() != first.case_count():
            raise InputError(
                f"{first.name} and {workload.name} have different cases, and not as many of them; "
                "give them the same `cases` or `inputs`, or name some with --case"
            )
        paired.append(plan)
    return paired
