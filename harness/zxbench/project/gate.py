"""The whole of `zxbench check`, so that the command and Python give the same verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from zxbench.bench.baseline import Record, read_baseline
from zxbench.bench.check import Check, check_against, check_results
from zxbench.bench.options import Settings
from zxbench.bench.plans import Plan, plan_cases
from zxbench.bench.running import run_plan, with_extremes
from zxbench.bench.variant import Variant
from zxbench.errors import InputError
from zxbench.machine import Hardware
from zxbench.project import Project
from zxbench.project.revision import Revision

_UPDATE = "make it with --update-baseline"

Progress = Callable[[str, int], AbstractContextManager[Callable[[float], None]]]
"""Given a program's name and its number of cases, something to tell how many are done."""


def check_project(
    project: Project,
    *,
    settings: Settings | None = None,
    hardware: Hardware | None = None,
    workers: int | None = None,
) -> list[Check]:
    """A check of each program, with the project's own seed, baseline and threshold."""
    baseline = baseline_records(project)
    variants = build_variants(project, settings or {}, hardware)
    plans = [plan_cases(one.workload, seed=project.seed) for one in variants]
    return list(run_checks(project, variants, plans, baseline, workers))


def baseline_records(project: Project) -> dict[str, Record] | None:
    if project.baseline and project.baseline.exists():
        return read_baseline(project.baseline)
    if project.baseline and project.needs_baseline:
        raise InputError(f"{project.baseline}: there is no such baseline; {_UPDATE}")
    return None


def build_variants(
    project: Project, settings: Settings, hardware: Hardware | None, phase: int | None = None
) -> list[Variant[Any, Any]]:
    """All of them first, so that a mistake in the last does not wait for the others' runs."""
    for workload in project.workloads if len(project.workloads) > 1 else ():
        if unknown := sorted(settings.keys() - {option.name for option in workload.options}):
            raise InputError(
                f"{workload.name} has no option {unknown[0]!r}; pick a program with --program"
            )
    return [Variant(workload, settings, hardware, phase=phase) for workload in project.workloads]


def run_checks(
    project: Project,
    variants: Sequence[Variant[Any, Any]],
    plans: Sequence[Plan],
    baseline: Mapping[str, Record] | None,
    workers: int | None,
    progress: Progress = lambda name, cases: nullcontext(lambda done: None),
    revision: Revision | None = None,
) -> Iterator[Check]:
    threshold = project.threshold_percent
    for variant, plan in zip(variants, plans, strict=True):
        with progress(variant.workload.name, len(plan.cases)) as advance:
            results = run_plan(variant, plan, workers=workers, advance=advance)
        check = check_results(
            results, baseline=baseline, threshold_percent=threshold, workers=workers
        )
        if revision:
            earlier = revision.variants.get(variant.workload.name)
            check = replace(check, against=revision.name, is_new=earlier is None)
            # A routine's outputs were compared as it ran, so its earlier build is only timed here.
            if earlier and (revision.is_baseline or results.playthrough or plan.is_hand_picked):
                with progress(earlier.workload.name, len(plan.cases)) as advance:
                    then = run_plan(earlier, plan, workers=workers, advance=advance)
                if check.proof:
                    then = with_extremes(then, check.proof.worst_cases(variant.workload), workers)
                check = check_against(check, then, threshold if revision.is_baseline else None)
        yield replace(check, warnings=[*check.warnings, *_unwatched(project, baseline)])


def _unwatched(project: Project, baseline: Mapping[str, Record] | None) -> Iterator[str]:
    """What the baseline does not watch over. The verdict on what was run stands all the same."""
    if project.baseline and baseline is None:
        yield f"there is no {project.baseline}, so regressions go unseen; {_UPDATE}"
    for name in baseline or () if project.program_names else ():
        if name not in project.program_names:
            gone = f"the baseline has {name}, which is no longer in the project and was not checked"
            yield f"{gone}; put it back, or drop it with --update-baseline"
