"""A comparison as tables, findings and records, for every form of output."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from zxbench.bench.compare import Comparison, Entry
from zxbench.bench.measurement import Measurement, Unchecked
from zxbench.bench.results import Results
from zxbench.bench.statistics import Ratio
from zxbench.report.conditions import cases_run, machine_used, new_program, unchecked_notes
from zxbench.report.tables import (
    Grid,
    csv_text,
    figure,
    markdown_code,
    markdown_grid,
    markdown_text,
    percent,
    print_grid,
)
from zxbench.report.wording import plural, visible

Replay = Callable[[Entry, Measurement], str]
"""The command that runs one case of a variant again."""

FLAG = "!"
_PER_UNIT = "T-states each"


class Finding(NamedTuple):
    text: str
    command: str | None = None


def heading(comparison: Comparison) -> str:
    machines = _labels_by(comparison, lambda results: [machine_used(results)])
    shown = (f"{text} for {who}" if who else text for text, who in machines.items())
    return "; ".join([f"T-states over {cases_run(comparison.entries[0].results)}", *shown])


def flagged_label(entry: Entry) -> str:
    return f"{entry.label} {FLAG}" if entry.losses else entry.label


def summary_grid(comparison: Comparison) -> Grid:
    every = [entry.results for entry in comparison.entries]
    has_spread = any(len(one.sample) != 1 for one in every)
    has_worst = has_spread or any(_worst(one) != one.mean_tstates for one in every)
    best = comparison.best_trade_offs if len(comparison.best_trade_offs) < len(every) else []
    header = ["variant", "mean" if has_worst else "T-states", "median", "99th", "worst"]
    header += ["ratio", "95% interval", "bytes", "stack", "in budget"]
    header += ["optimal" if comparison.is_graded else "correct", "lost"]
    counters = _counters(comparison)
    rows = []
    for entry in comparison.entries:
        results, ratio = entry.results, entry.ratio
        has_interval = results.plan.seed is not None and entry is not comparison.entries[0]
        spread = (results.median_tstates, results.percentile(99)) if has_spread else (None, None)
        rows.append(
            [
                flagged_label(entry),
                *map(figure, (results.mean_tstates, *spread)),
                figure(_worst(results) if has_worst else None),
                f"{ratio.value:.3f}" if ratio else "",
                _interval(ratio) if ratio and has_interval else "",
                *map(figure, (results.size, results.stack_depth)),
                percent(results.within_budget_rate),
                percent(results.optimal_rate if _is_judged(results) else None),
                figure(len(entry.losses) or None),
                *(figure(results.mean_counts.get(name)) for name in counters),
                figure(results.tstates_per_unit),
                "best" if entry in best and not comparison.against else "",
            ]
        )
    return Grid([*header, *counters, _PER_UNIT, "trade-off"], rows).without_empty_columns()


def changes_grid(comparison: Comparison) -> Grid:
    rows = [
        [name, figure(before), figure(after), "+" * (after > before) + figure(after - before)]
        for name, before, after in comparison.changes
    ]
    return Grid(["self time of routine", "before", "after", "change"], rows)


def _is_judged(results: Results) -> bool:
    """The passes of a game have no answers."""
    has_answers = not results.playthrough
    return has_answers and results.unchecked.get(Unchecked.NOT_JUDGED) != len(results.measurements)


def case_grid(comparison: Comparison) -> Grid:
    """A row for each case of the sample and each variant."""
    counters, unit = _counters(comparison), comparison.workload.unit
    rows = []
    for index in range(len(comparison.entries[0].results.plan.sample)):
        for entry in comparison.entries:
            for one in entry.results.sample[index : index + 1]:
                counts = one.counts or {}
                units = counts.get(unit or "")
                loss = f"{one.verdict.loss:g} from the best" if one.verdict.loss else ""
                rows.append(
                    [
                        entry.results.text_of(one),
                        flagged_label(entry),
                        figure(_time(one)),
                        *(figure(counts.get(name)) for name in counters),
                        figure(one.mean_tstates / units if units else None),
                        loss if one.verdict.fault is None else "wrong",
                    ]
                )
    header = ["case", "variant", "T-states", *counters, _PER_UNIT, "answer"]
    return Grid(header, rows, labels=2).without_empty_columns()


def findings(comparison: Comparison, replay: Replay) -> Iterator[Finding]:
    """A counter-example for each variant that loses answers, and then the verdict."""
    for entry in comparison.entries:
        yield from _counter_example(entry, replay) if entry.losses else ()
    notes = _labels_by(comparison, lambda one: _unchecked_notes(comparison, one))
    for note, who in notes.items():
        yield Finding(f"{who}: {note}" if who else note)
    unranked: dict[str, list[str]] = {}
    for entry in comparison.entries:
        if entry.unranked:
            unranked.setdefault(entry.unranked, []).append(entry.label)
    for reason, labels in unranked.items():
        yield Finding(f"Not ranked: {', '.join(labels)}, since {reason}.")
    if unlike := comparison.unlike_cases:
        pair = " is paired with ".join(f"({case})" for case in unlike)
        yield Finding(f"The programs' cases differ, so they are paired by their order: {pair}.")
    if comparison.against:
        yield from map(Finding, _revision_verdict(comparison))
        return
    if len(best := comparison.best_trade_offs) > 1:
        listed = ", ".join(entry.label for entry in best)
        yield Finding(f"Best trade-offs, from the smallest to the fastest: {listed}.")
    if len(comparison.entries) > 1:
        yield Finding(_verdict(comparison))


def _counter_example(entry: Entry, replay: Replay) -> Iterator[Finding]:
    results, loss = entry.results, entry.losses[0]
    first, better = loss.measurement, loss.better
    case = results.text_of(first)
    if entry.has_other_screen:
        difference, where = str(first.verdict.fault).split("\n", 1)
        yield Finding(f"{FLAG} {entry.label}: {difference}.", replay(entry, first))
        yield Finding(where.strip())
        return
    how = (first.verdict.fault or "wrong").partition("\n")[0]
    if better is not None:
        how = f"{first.verdict.loss:g} from the best, where {better} does better"
    count = f"{len(entry.losses):,} of {plural(len(results.measurements), 'answer')}"
    ending = ", and was then given up" if results.was_given_up else ""
    text = f"{FLAG} {entry.label} loses {count}{ending}. Case {case}: {how}."
    if results.playthrough:
        count = f"{len(entry.losses):,} of {plural(len(results.measurements), 'pass')}"
        text = f"{FLAG} {entry.label} fails in {count}{ending}. The first is {case}: {how}."
    yield Finding(text, replay(entry, first))
    if better is None and (picture := results.picture_of(first)):
        yield Finding(picture)


def print_comparison(comparison: Comparison, replay: Replay, *, by_case: bool) -> None:
    print(visible(f"{comparison.name}: {heading(comparison)}"))
    for grid in grids(comparison, by_case=by_case):
        print_grid(grid)
    for text, command in findings(comparison, replay):
        print(visible(f"{text}\n  replay: {command}" if command else text))


def grids(comparison: Comparison, *, by_case: bool) -> list[Grid]:
    changes = [changes_grid(comparison)] if comparison.changes else []
    return [summary_grid(comparison), *changes, *([case_grid(comparison)] if by_case else [])]


def comparison_markdown(comparison: Comparison, replay: Replay, *, by_case: bool) -> str:
    parts = [markdown_text(f"Program {comparison.name}: {heading(comparison)}.")]
    parts += map(markdown_grid, grids(comparison, by_case=by_case))
    for text, command in findings(comparison, replay):
        parts += [markdown_text(text), *([markdown_code(command)] if command else [])]
    return "\n\n".join(parts) + "\n"


def entry_record(comparison: Comparison, entry: Entry, *, by_case: bool = False) -> dict[str, Any]:
    results, ratio = entry.results, entry.ratio
    record: dict[str, Any] = {
        "program": results.variant.workload.name,
        "variant": entry.label,
        "options": results.variant.settings,
        "contended": results.variant.hardware.contended,
        "cases": len(results.sample),
        "seed": results.plan.seed,
        "mean_tstates": results.mean_tstates,
        "median_tstates": results.median_tstates,
        "p99_tstates": results.percentile(99),
        "max_tstates": _worst(results),
        "slowest_phase": (slowest := _slowest(results)) and slowest.phase,
        "ratio": ratio and ratio.value,
        "ratio_low": ratio and ratio.low,
        "ratio_high": ratio and ratio.high,
        "bytes": results.size,
        "stack_bytes": results.stack_depth,
        "within_budget_rate": results.within_budget_rate,
        "optimal_rate": results.optimal_rate,
        "wrong": len(results.faults),
        "lapses": results.unchecked,
        "unranked": entry.unranked,
        "best_trade_off": entry in comparison.best_trade_offs,
        "lost": len(entry.losses),
        "counter_example": results.text_of(entry.losses[0].measurement) if entry.losses else None,
        "mean_counts": results.mean_counts,
        "tstates_per_unit": results.tstates_per_unit,
    }
    if comparison.against and entry is comparison.entries[-1]:
        record["changed_routines"] = [one._asdict() for one in comparison.changes]
    if by_case:
        record["by_case"] = [_case_record(results, one) for one in results.sample]
    return record


def comparison_csv(comparisons: Sequence[Comparison], *, by_case: bool) -> str:
    """A row for each variant, or for each variant and case."""
    records = []
    for comparison, entry in ((one, entry) for one in comparisons for entry in one.entries):
        results = entry.results
        if by_case:
            variant = {"variant": entry.label, "options": results.variant.settings}
            records += [variant | _case_record(results, one) for one in results.sample]
        else:
            records.append(entry_record(comparison, entry))
            records[-1].pop("changed_routines", None)
    return csv_text(list(map(_flat, records)))


def _labels_by(comparison: Comparison, texts: Callable[[Results], list[str]]) -> dict[str, str]:
    """Each text with the labels of the variants that it is true of, or with none if that is all."""
    found: dict[str, list[str]] = {}
    for entry in comparison.entries:
        for text in texts(entry.results):
            found.setdefault(text, []).append(entry.label)
    everyone = len(comparison.entries)
    return {text: ", ".join(of) if len(of) < everyone else "" for text, of in found.items()}


def _unchecked_notes(comparison: Comparison, results: Results) -> list[str]:
    """A program that another is held to needs no judge of its own."""
    name, unchecked = results.variant.workload.name, dict(results.unchecked)
    if any(name in one.results.variant.workload.agrees_with for one in comparison.entries):
        unchecked.pop(Unchecked.NOT_JUDGED, None)
    return unchecked_notes(unchecked, results.cases_run)


def _revision_verdict(comparison: Comparison) -> Iterator[str]:
    if len(comparison.entries) == 1:
        yield new_program(comparison.name, str(comparison.against))
        return
    earlier, today = comparison.entries
    then, now, ratio = earlier.results, today.results, today.ratio
    has_crashed = any(one.crashed for one in (*then.measurements, *now.measurements))
    if now.playthrough and not today.has_other_screen and not has_crashed:
        yield "Every pass leaves the same screen in both."
    if ratio and then.size is not None and now.size is not None:
        time = (
            "the same T-states as"
            if ratio.value == 1
            else f"{ratio.value:.3f} times the T-states of"
        )
        growth = now.size - then.size
        size = f"{plural(abs(growth), 'byte')} {'larger' if growth > 0 else 'smaller'}"
        size = size if growth else "the same size"
        yield f"{today.label} takes {time} {earlier.label}, and is {size}."


def _verdict(comparison: Comparison) -> str:
    fastest, first = comparison.fastest, comparison.entries[0]
    fails, is_sound = "loses answers", "loses no answers"
    if first.results.playthrough:
        fails, is_sound = "fails in some pass", "fits in every pass"
    if fastest is None and any(entry.unranked for entry in comparison.entries):
        return "None is called the fastest."
    if fastest is None:
        return f"Every variant {fails}, so none is called the fastest."
    has_losers = any(entry.losses for entry in comparison.entries)
    text = f"Fastest{f' that {is_sound}' if has_losers else ''}: {fastest.label}"
    if (ratio := fastest.ratio) is None or fastest is first:
        return f"{text}."
    text += f", at {ratio.value:.3f} times the T-states of {first.label}"
    if ratio.low < 1 < ratio.high:
        return f"{text}. That may be chance: more --cases would tell."
    return f"{text}."


def _interval(ratio: Ratio) -> str:
    return f"{ratio.low:.3f} to {ratio.high:.3f}"


def _worst(results: Results) -> int | None:
    slowest = _slowest(results)
    return slowest.tstates if slowest else None


def _slowest(results: Results) -> Measurement | None:
    """The slowest case of the sample, which the rest of its row is about too."""
    timed = (one for one in results.sample if not one.crashed)
    return max(timed, key=lambda one: one.tstates, default=None)


def _time(measurement: Measurement) -> int | None:
    return None if measurement.crashed else round(measurement.mean_tstates)


def _counters(comparison: Comparison) -> list[str]:
    """The unit comes last, next to the T-states for each."""
    names = dict.fromkeys(n for one in comparison.entries for n in one.results.mean_counts)
    return sorted(names, key=lambda name: name == comparison.workload.unit)


def _case_record(results: Results, one: Measurement) -> dict[str, Any]:
    return {
        "case": results.text_of(one),
        "tstates": _time(one),
        "fault": one.verdict.fault,
        "loss": float(one.verdict.loss),
        "counts": one.counts or {},
    }


def _flat(record: Mapping[str, Any]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in record.items():
        is_table = isinstance(value, Mapping)
        flat |= {f"{key}.{name}": value[name] for name in value} if is_table else {key: value}
    return flat
