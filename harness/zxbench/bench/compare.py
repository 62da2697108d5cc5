"""Runs programs, or variants of one, on the same cases."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, product
from typing import Any

from zxbench.bench.changes import RoutineChange, routine_changes
from zxbench.bench.check import screen_failure
from zxbench.bench.measurement import Measurement, Unchecked
from zxbench.bench.options import Option, Settings, off_value, settle
from zxbench.bench.plans import Plan
from zxbench.bench.results import Results
from zxbench.bench.running import run_plan
from zxbench.bench.statistics import Ratio, paired_ratio
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Budget, Verdict, Workload
from zxbench.errors import InputError

MOST_VARIANTS = 256

_CHEAP_TO_COUNT = 50_000_000
"""T-states over all variants. It is not host time, so that every host shows the same columns."""
_Best = dict[int | str, tuple[float, str]]
"""For each case, the least loss of any right answer, and who first gave it."""


@dataclass(frozen=True)
class Loss:
    """A case that a variant gets wrong, or answers less well than another variant does."""

    measurement: Measurement
    better: str | None
    """The label of the variant with the best answer; None if this answer is plain wrong."""


@dataclass(frozen=True, eq=False)
class Entry:
    label: str
    results: Results
    ratio: Ratio | None
    """Its mean time over the first variant's, unless either of them is unranked."""
    losses: Sequence[Loss]
    """The wrong answers first."""
    unranked: str | None = None
    """Why its times cannot be set against the others', if they cannot."""
    has_other_screen: bool = False
    """Its first loss is then the first pass of a game that differs from the earlier revision's."""


@dataclass(frozen=True)
class Comparison:
    entries: Sequence[Entry]
    changes: Sequence[RoutineChange] = ()
    """Between two revisions, the routines whose time changed most."""
    against: str | None = None
    """A revision, if the entries are one program as it was then and as it is now."""

    @property
    def workload(self) -> Workload[Any, Any]:
        """The first entry's, whose unit the reports show."""
        return self.entries[0].results.variant.workload

    @property
    def budget(self) -> Budget:
        """An empty one unless they all have the same."""
        budgets = {entry.results.variant.workload.budget for entry in self.entries}
        return budgets.pop() if len(budgets) == 1 else Budget()

    @property
    def name(self) -> str:
        if self.against:
            return self.entries[-1].results.variant.workload.name
        return ", ".join(dict.fromkeys(one.results.variant.workload.name for one in self.entries))

    @property
    def is_graded(self) -> bool:
        return any(entry.results.is_graded for entry in self.entries)

    @cached_property
    def best_trade_offs(self) -> list[Entry]:
        """Those that lose no answers, and that no other such beats on both bytes and mean time."""
        costs = [
            (entry, entry.results.size, entry.results.mean_tstates)
            for entry in self.entries
            if not entry.losses and not entry.unranked
        ]
        known = [(one, size, mean) for one, size, mean in costs if size is not None and mean]
        return [
            entry
            for entry, size, mean in sorted(known, key=lambda cost: cost[1:])
            if not any(s <= size and m <= mean and (s, m) != (size, mean) for _, s, m in known)
        ]

    @property
    def unlike_cases(self) -> tuple[str, str] | None:
        """The first two cases that were paired although they are written differently."""
        first = self.entries[0].results
        pairs = (
            (first.text_of(one), entry.results.text_of(other))
            for entry in self.entries
            if entry.results.variant.workload is not first.variant.workload
            for one, other in zip(first.sample, entry.results.sample, strict=False)
        )
        return next((pair for pair in pairs if pair[0] != pair[1]), None)

    @property
    def fastest(self) -> Entry | None:
        """The fastest of those that are ranked and lose no answers."""
        sound = (entry for entry in self.entries if not entry.losses and not entry.unranked)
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
    offs = {option.name: off_value(option) for option in options}
    return [
        settings | {name: off} for name, off in offs.items() if off not in (None, settings[name])
    ]


def labels(variants: Sequence[Variant[Any, Any]]) -> list[str]:
    """Short names: the program, if there are several, and the options that set each apart."""
    programs = [(name, list(of)) for name, of in groupby(variants, lambda one: one.workload.name)]
    if len(programs) == 1:
        return [label or "default" for label in _option_labels(variants)]
    return [f"{name} {label}".strip() for name, of in programs for label in _option_labels(of)]


def _option_labels(variants: Sequence[Variant[Any, Any]]) -> list[str]:
    """The options that are not at their defaults, and those that span a grid."""
    defaults = settle(variants[0].workload.options, {})
    values = {name: {one.settings[name] for one in variants} for name in defaults}
    is_grid = math.prod(map(len, values.values())) <= len(variants)
    return [
        " ".join(
            f"{name}={value}"
            for name, value in one.settings.items()
            if value != defaults[name] or (is_grid and len(values[name]) > 1)
        )
        for one in variants
    ]


def same_builds(variants: Sequence[Variant[Any, Any]]) -> list[tuple[str, str]]:
    """The label of each variant whose bytes are an earlier one's, with that one's label.

    Two programs may share their bytes and call different routines, so each is taken alone.
    """
    seen: dict[tuple[str, int, bytes], str] = {}
    twins = []
    for label, variant in zip(labels(variants), variants, strict=True):
        build = variant.workload.name, variant.program.image.origin, variant.program.built.content
        if build in seen:
            twins.append((label, seen[build]))
        seen.setdefault(build, label)
    return twins


def compare_variants(
    variants: Sequence[Variant[Any, Any]],
    plan: Plan | Sequence[Plan],
    *,
    counters: bool | None = None,
    workers: int | None = None,
    advance: Callable[[float], None] = lambda done: None,
) -> Comparison:
    """`advance` is told how many variants are done, and starts again if counters are taken.

    By default they are if that is quick, or if the workload names a unit. `plan` may be a list,
    with one for each variant, whose samples are then paired by their order.
    """
    plans = [plan] * len(variants) if isinstance(plan, Plan) else plan
    sizes, runs = [len(one.cases) for one in plans], list[Results]()

    def advance_within(done: int) -> None:
        advance(len(runs) + done / sizes[len(runs)])

    for variant, own_plan in zip(variants, plans, strict=True):
        runs.append(
            run_plan(
                variant, replace(own_plan, searches=False), workers=workers, advance=advance_within
            )
        )
    if _is_counted(runs, counters):
        plain, runs = runs, []
        for results in plain:
            runs.append(results.counted(advance_within))
    names = labels(variants)
    best = _best_answers(names, runs)
    reasons, entries = [_why_unranked(results, runs) for results in runs], []
    for name, results, reason in zip(names, runs, reasons, strict=True):
        ratio = None if reason or reasons[0] else _ratio(runs[0], results)
        entries.append(Entry(name, results, ratio, _losses(results, best), reason))
    return Comparison(entries)


def against_revision(comparison: Comparison, revision: str) -> Comparison:
    """Adds what has changed to the two entries of one program. A new program has only one."""
    if len(comparison.entries) == 1:
        return replace(comparison, against=revision)
    earlier, today = comparison.entries
    if failure := screen_failure(earlier.results, today.results):
        differing = today.results.variant.workload.parse_case(str(failure.case))
        loss = Loss(Measurement(differing, None, 0, Verdict(failure.message)), None)
        today = replace(today, losses=[loss, *today.losses], has_other_screen=True)
    changes = routine_changes(earlier.results, today.results)
    return Comparison([earlier, today], changes, revision)


def _why_unranked(results: Results, runs: Sequence[Results]) -> str | None:
    def share(one: Results) -> float:
        """A program that others are held to is as well judged as they are."""
        name = one.variant.workload.name
        held = (other for other in runs if name in other.variant.workload.agrees_with)
        return min(map(_unjudged_share, [one, *held]))

    least = min(map(share, runs))
    if share(results) > least:
        return "its answers were not judged; give it a `reference`, `out` or `same_as`"
    rivals = [one for one in runs if share(one) == least]
    conditions = [_timing_conditions(one) for one in rivals]
    for key in conditions[0]:
        if len({one[key] for one in conditions}) > 1:
            return f"the programs were timed with different settings of `{key}`"
    return None


def _unjudged_share(results: Results) -> float:
    answered = sum(not one.crashed for one in results.measurements)
    return results.unchecked.get(Unchecked.NOT_JUDGED, 0) / max(answered, 1)


def _timing_conditions(results: Results) -> dict[str, object]:
    machine, conditions = results.variant.hardware.fingerprint(), results.variant.conditions
    is_long = (results.max_tstates or 0) > results.variant.hardware.clock.frame
    return {
        "machine": (machine.machine, machine.clock_mhz, machine.rom_sha256),
        "contended": machine.contended,
        "phase": conditions.phases,
        "interrupts": is_long and not conditions.interrupts,  # A short call is spared none.
    }


def _is_counted(runs: Sequence[Results], wanted: bool | None) -> bool:
    if wanted is False:
        return False
    workloads, has_counters = [results.variant.workload for results in runs], False
    for workload, results in zip(workloads, runs, strict=True):
        counters = workload.counters(results.variant.program.image)
        has_counters |= bool(counters)
        if workload.unit is not None and workload.unit not in counters:
            raise InputError(
                f"{workload.name}: its unit, {workload.unit!r}, is not a counter of it"
            )
    if wanted and not has_counters:
        raise InputError(
            f"{workloads[0].name} has no counters; define some in `counters`, or drop --counters"
        )
    is_cheap = sum(sum(results.times) for results in runs) <= _CHEAP_TO_COUNT
    return has_counters and (wanted or is_cheap or any(one.unit for one in workloads))


def _ratio(first: Results, other: Results) -> Ratio | None:
    pairs = [
        (one.mean_tstates, two.mean_tstates)
        for one, two in zip(first.sample, other.sample, strict=False)
        if not one.crashed and not two.crashed
    ]
    return paired_ratio(pairs, is_sample=first.plan.seed is not None)


def _keyed(results: Results) -> Iterator[tuple[int | str, Measurement]]:
    """A case of the sample is known by its index, and a fixed one by its text."""
    fixed = len(results.plan.extremes)
    for index, one in enumerate(results.measurements):
        yield results.text_of(one) if index < fixed else index - fixed, one


def _best_answers(names: Sequence[str], runs: Sequence[Results]) -> _Best:
    best: _Best = {}
    for name, results in zip(names, runs, strict=True):
        for key, one in _keyed(results):
            is_better = key not in best or one.verdict.loss < best[key][0]
            if one.verdict.fault is None and is_better:
                best[key] = one.verdict.loss, name
    return best


def _losses(results: Results, best: _Best) -> list[Loss]:
    return [Loss(one, None) for one in results.faults] + [
        Loss(one, best[key][1])
        for key, one in _keyed(results)
        if one.verdict.fault is None and one.verdict.loss > best[key][0]
    ]
