"""Which cases are run: of one program, or lined up between several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from zxbench.bench.workload import Workload
from zxbench.errors import InputError


@dataclass(frozen=True)
class Plan:
    """The cases to run. Fixed cases are picked to be extreme, so they stay out of averages."""

    extremes: Sequence[Any]
    sample: Sequence[Any]
    seed: int | None = None
    """None if the sample was not left to chance."""
    is_hand_picked: bool = False
    """The mean of such cases says nothing, and a check adds none to them."""
    searches: bool = False
    """Whether the rest of the space is then run, or else searched for slower cases."""

    @property
    def cases(self) -> list[Any]:
        return [*self.extremes, *self.sample]


def plan_cases(
    workload: Workload[Any, Any], count: int | None = None, *, seed: int = 0, fixed: bool = True
) -> Plan:
    """`count` random cases, and the fixed ones.

    By default there are as many as the workload asks for, and a run goes on to search the rest,
    unless the workload asks for none.
    """
    searches = count is None and fixed and workload.default_cases > 0
    count = workload.default_cases if count is None else count
    if count < 0 or seed < 0:
        raise InputError("the number of cases and the seed cannot be negative")
    workload.user_code().enter()
    drawn = list(islice(workload.random_cases(count, seed), count))
    listed = distinct_fixed_cases(workload)
    texts = set(map(workload.format_case, drawn))
    if not drawn and not (fixed and listed):
        raise InputError(f"{workload.name} has no cases to run; give it some")
    if texts <= listed.keys():
        return Plan((), list(listed.values()) if fixed else drawn, searches=searches)
    extremes = [case for text, case in listed.items() if fixed and text not in texts]
    return Plan(extremes, drawn, None if len(drawn) < count else seed, searches=searches)


def distinct_fixed_cases(workload: Workload[Any, Any]) -> dict[str, Any]:
    """The fixed cases by their text, which is how a plan tells cases apart."""
    listed: dict[str, Any] = {}
    for case in workload.fixed_cases():
        earlier = listed.setdefault(text := workload.format_case(case), case)
        if earlier is not case and repr(earlier) != repr(case):  # == may give an array.
            raise InputError(
                f"{workload.name}: several fixed cases are written as {text!r:.60}, so only one "
                "would be run; make `format_case` tell them apart"
            )
    return listed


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
