"""Runs variants of one program on the same cases."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from zxbench.errors import InputError
from zxbench.measure.results import Plan, Results, run_plan
from zxbench.measure.statistics import Ratio, paired_ratio
from zxbench.workload import Measurement, Variant
from zxbench.workload.options import Option, Settings, settle
from zxbench.workload.workload import Workload

MOST_VARIANTS = 256

_OFF_NAMES = ("off", "no", "false", "none", "0")
_CHEAP_TO_COUNT = 50_000_000
"""T-states over all variants. It is not host time, so that every host shows the same columns."""


@dataclass(frozen=True)
class Loss:
    """A case that a variant gets wrong, or answers less well than another variant does."""

    measurement: Measurement
    better: str | None
    """The label of the variant with the best answer; None if this answer is plain wrong."""


@dataclass(frozen=True)
class Entry:
    label: str
    results: Results
    ratio: Ratio | None
    """Of its mean time to the first variant's."""
    losses: Sequence[Loss]
    """The wrong answers first."""


@dataclass(frozen=True)
class Comparison:
    entries: Sequence[Entry]

    @property
    def workload(self) -> Workload[Any, Any]:
        return self.entries[0].results.variant.workload

    @property
    def fastest(self) -> Entry | None:
        """Among those that lose no answers."""
        sound = (entry for entry in self.entries if not entry.losses)
        return min(sound, key=lambda entry: entry.results.mean_tstates or 0, default=None)


def combinations(
    options: Sequence[Option],
    vary: Mapping[str, Sequence[str | int]],
    base: Settings | None = None,
) -> list[Settings]:
    """`base` with every combination of the values in `vary`, the last option changing fastest."""
    if (count := math.prod(map(len, vary.values()))) > MOST_VARIANTS:
        raise InputError(f"that makes {count:,} variants; compare at most {MOST_VARIANTS} at once")
    return [
        settle(options, {**(base or {}), **dict(zip(vary, values, strict=True))})
        for values in product(*vary.values())
    ]


def each_off(options: Sequence[Option], base: Settings | None = None) -> list[Settings]:
    """`base` with one option turned off, for each that is on and has such a value."""
    settings = settle(options, base or {})
    offs = {option.name: _off_value(option) for option in options}
    return [
        settings | {name: off} for name, off in offs.items() if off not in (None, settings[name])
    ]


def labels(variants: Sequence[Variant[Any, Any]]) -> list[str]:
    """Short names: the options that are not at their defaults, and those that span a grid."""
    defaults = settle(variants[0].workload.options, {})
    values = {name: {one.settings[name] for one in variants} for name in defaults}
    is_grid = math.prod(map(len, values.values())) <= len(variants)
    return [
        " ".join(
            f"{name}={value}"
            for name, value in one.settings.items()
            if value != defaults[name] or (is_grid and len(values[name]) > 1)
        )
        or "default"
        for one in variants
    ]


def same_builds(variants: Sequence[Variant[Any, Any]]) -> list[tuple[str, str]]:
    """The label of each variant whose bytes are an earlier one's, with that one's label."""
    seen: dict[tuple[int, bytes], str] = {}
    twins = []
    for label, variant in zip(labels(variants), variants, strict=True):
        build = variant.program.image.origin, variant.program.built.code
        if build in seen:
            twins.append((label, seen[build]))
        seen.setdefault(build, label)
    return twins


def compare_variants(
    variants: Sequence[Variant[Any, Any]],
    plan: Plan,
    *,
    counters: bool | None = None,
    workers: int | None = None,
    advance: Callable[[float], None] = lambda done: None,
) -> Comparison:
    """`advance` is told how many variants are done, and starts again if counters are taken.

    By default they are if that is quick, or if the workload names a unit.
    """
    size, runs = len(plan.cases), list[Results]()

    def advance_within(done: int) -> None:
        advance(len(runs) + done / size)

    for variant in variants:
        runs.append(run_plan(variant, plan, workers=workers, advance=advance_within))
    if _is_counted(runs, counters):
        plain, runs = runs, []
        for results in plain:
            runs.append(results.counted(advance_within))
    names = labels(variants)
    best = _best_answers(names, runs)
    return Comparison(
        [
            Entry(name, results, _ratio(runs[0], results), _losses(results, best))
            for name, results in zip(names, runs, strict=True)
        ]
    )


def _off_value(option: Option) -> str | int | None:
    if isinstance(option.values, range):
        return 0 if 0 in option.values else None
    by_spelling = {value.lower(): value for value in option.values}
    return next((by_spelling[name] for name in _OFF_NAMES if name in by_spelling), None)


def _is_counted(runs: Sequence[Results], wanted: bool | None) -> bool:
    workload = runs[0].variant.workload
    if wanted is False:
        return False
    for results in runs:
        counters = workload.counters(results.variant.program.image)
        if workload.unit is not None and workload.unit not in counters:
            raise InputError(
                f"{workload.name}: its unit, {workload.unit!r}, is not a counter of it"
            )
    if not any(workload.counters(results.variant.program.image) for results in runs):
        if wanted:
            raise InputError(f"{workload.name} has no counters; name some, or do not ask for them")
        return False
    is_cheap = sum(sum(results.times) for results in runs) <= _CHEAP_TO_COUNT
    return wanted or is_cheap or workload.unit is not None


def _ratio(first: Results, other: Results) -> Ratio | None:
    pairs = [
        (one.tstates, two.tstates)
        for one, two in zip(first.sample, other.sample, strict=False)
        if not one.broke_down and not two.broke_down
    ]
    return paired_ratio(pairs, is_sample=first.plan.seed is not None)


def _best_answers(names: Sequence[str], runs: Sequence[Results]) -> dict[int, tuple[float, str]]:
    """By a case's place: the least loss of any right answer, and who first gave it."""
    best: dict[int, tuple[float, str]] = {}
    for name, results in zip(names, runs, strict=True):
        for place, one in enumerate(results.measurements):
            is_better = place not in best or one.verdict.loss < best[place][0]
            if one.verdict.fault is None and is_better:
                best[place] = one.verdict.loss, name
    return best


def _losses(results: Results, best: Mapping[int, tuple[float, str]]) -> list[Loss]:
    return [Loss(one, None) for one in results.faults] + [
        Loss(one, best[place][1])
        for place, one in enumerate(results.measurements)
        if one.verdict.fault is None and one.verdict.loss > best[place][0]
    ]
