"""Runs a plan on a variant, and then searches for what is worse."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from zxbench.bench.executors import Executor, local_executor
from zxbench.bench.measurement import Measurement, count_unchecked
from zxbench.bench.parallel import in_order
from zxbench.bench.plans import Plan
from zxbench.bench.results import Played, Results
from zxbench.bench.search import (
    MOST_CRASHES,
    MOST_EXHAUSTIVE_CASES,
    MOST_EXHAUSTIVE_TSTATES,
    Found,
    climb,
    parts_of,
    retry_slowest,
    run_part,
)
from zxbench.bench.trials import Trials, case_text
from zxbench.bench.variant import Variant


class _Step(NamedTuple):
    case: Any
    number: int
    """Its index in its part of the plan."""
    sample_size: int | None
    """None for a case that stays out of the mean."""
    is_fixed: bool


def run_plan(
    variant: Variant[Any, Any],
    plan: Plan,
    *,
    workers: int | None = None,
    advance: Callable[[int], None] = lambda done: None,
) -> Results:
    """`advance` is told how many cases are done. The results never depend on `workers`."""
    if isinstance(variant.workload, Played):
        return variant.workload.results(variant, plan)
    variant.code.enter()
    variant.forget_footprint()
    done: list[Measurement] = []
    with local_executor(workers) as executor:
        crashes = 0
        for measurement in in_order(variant, _measure, _steps(variant, plan), executor):
            done.append(measurement)
            advance(len(done))
            crashes += measurement.crashed
            if crashes == MOST_CRASHES and len(done) < len(plan.extremes) + len(plan.sample):
                # The stack's depth would depend on how far ahead the workers had run.
                return Results(variant, plan, done, None, None)
        results = Results(variant, plan, done, None, None)
        if plan.searches and not results.faults:
            results = _with_more_cases(results, executor)
    return _with_slowest_starts(results)


def with_extremes(results: Results, cases: Iterable[Any], workers: int | None) -> Results:
    """The same with more fixed cases, of which those that are new are run now."""
    plan, variant = results.plan, results.variant
    text_of = variant.workload.format_case
    planned = set(map(text_of, plan.cases))
    new = [*{text_of(case): case for case in cases if text_of(case) not in planned}.values()]
    if not new or results.size is None:
        return results
    more = run_plan(variant, Plan(new, ()), workers=workers)
    extremes = [*results.measurements[: len(plan.extremes)], *more.measurements]
    plan = replace(plan, extremes=[*plan.extremes, *new])
    if more.size is None:
        return Results(variant, plan, extremes, None, None)
    texts = set(map(text_of, new))
    kept = [one for one in results.found.kept if text_of(one.case) not in texts]
    found = replace(results.found, kept=kept)
    if results.is_exhaustive:  # The search has counted them already.
        found = Found(
            kept, found.cases - len(new), found.unchecked - count_unchecked(more.measurements)
        )
    return replace(
        results,
        plan=plan,
        measurements=[*extremes, *results.sample],
        size=max(results.size, more.size),
        stack_depth=max(filter(None, [results.stack_depth, more.stack_depth]), default=None),
        found=found,
        unsought_starts=results.unsought_starts + more.unsought_starts,
    )


def _steps(variant: Variant[Any, Any], plan: Plan) -> Iterable[_Step]:
    workload = variant.workload
    yield from (_Step(case, index, None, True) for index, case in enumerate(plan.extremes))
    fixed = {case_text(workload, case) for case in workload.fixed_cases()}
    for index, case in enumerate(plan.sample):
        is_fixed = bool(fixed) and case_text(workload, case) in fixed
        yield _Step(case, index, len(plan.sample), is_fixed)


def _measure(variant: Variant[Any, Any], step: _Step) -> Measurement:
    trials = Trials(variant, step.case)
    sampled = trials.sample(step.number, step.sample_size)
    return trials.stress(sampled) if step.is_fixed else sampled


def _with_more_cases(results: Results, executor: Executor) -> Results:
    """All the rest of a space that is small and cheap, or else what lies near the slowest."""
    variant, count = results.variant, results.variant.workload.case_count()
    mean = results.mean_tstates or results.max_tstates or 0
    if count is None:
        return results
    if count > MOST_EXHAUSTIVE_CASES or count * mean > MOST_EXHAUSTIVE_TSTATES:
        return replace(results, found=climb(variant, results.measurements))
    found, planned = Found(), frozenset(map(results.text_of, results.measurements))
    is_steady = [one.phase is None for one in results.measurements]
    has_quicker_engine = bool(variant.hardware.contended) and not variant.hardware.model.has_paging
    may_be_steady = has_quicker_engine and 2 * sum(is_steady) > len(is_steady)
    for part in in_order(
        variant, partial(run_part, planned, may_be_steady), parts_of(count), executor
    ):
        found.add(part)
        if any(one.crashed for one in part.kept):
            return replace(results, found=found)
    return replace(results, found=found, is_exhaustive=variant.workload.is_space_complete)


def _with_slowest_starts(results: Results) -> Results:
    variant, planned = results.variant, len(results.measurements)
    measured = [*results.measurements, *results.found.kept]
    unsought = {index for index, one in enumerate(measured) if one.phase is not None}
    every = results.plan.is_hand_picked
    for index, closer in retry_slowest(variant, [*measured], every=every):
        measured[index] = closer
        unsought.discard(index)
    left = len(unsought) + results.found.unsought_starts
    return replace(
        results,
        measurements=measured[:planned],
        found=replace(results.found, kept=measured[planned:]),
        size=variant.size,
        stack_depth=variant.footprint.stack_depth,
        unsought_starts=left if len(variant.conditions.phases) > 1 else 0,
    )
