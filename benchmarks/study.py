"""Measures the tables of asm/solvers/study.md again, and puts them in place."""

import argparse
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pages import put_in_page, seconds

from zxbench import Hardware, Settings, Variant
from zxbench.bench.compare import Entry, compare_variants, each_off
from zxbench.bench.plans import plan_cases
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import TIME_LIMIT, Z80Solver
from zxbench.report.tables import Grid, percent
from zxbench.report.terminal import progress


class Study(NamedTuple):
    draws: int
    tables: Mapping[str, Sequence[Settings]]
    """The rows of each table, after the default."""
    columns: Callable[[Entry, Entry], dict[str, str]]
    """For a variant, against the default."""
    time_limit: float | None = TIME_LIMIT


def timing(entry: Entry, default: Entry) -> dict[str, str]:
    results, ratio = entry.results, entry.ratio
    if results.faults or ratio is None:
        raise SystemExit(f"{entry.label}: {results.faults[:1]}")
    interval = "" if ratio.low == ratio.high else f"{ratio.low:.2f} to {ratio.high:.2f}"
    return {
        "Mean": seconds(results.mean_tstates),
        "Ratio": f"{ratio.value:.2f}",
        "95% interval": interval,
        "Median": seconds(results.median_tstates),
        "More bytes": f"{(results.size or 0) - (default.results.size or 0):+,}",
        "Optimal": percent(results.optimal_rate),
    }


def classic_columns(entry: Entry, default: Entry) -> dict[str, str]:
    """A search that ended by itself lost its answer to a rule; any other, to the clock."""
    results = entry.results
    missed = [one for one in results.sample if not one.verdict.is_optimal]
    pruned = [one for one in missed if one.answer.finished]
    return timing(entry, default) | {
        "Stopped": str(sum(not one.answer.finished for one in results.sample)),
        "Lost to clock": str(len(missed) - len(pruned)),
        "Lost to rule": str(len(pruned)),
        "Such as": "".join(map(results.text_of, pruned[:1])),
    }


def complete_columns(entry: Entry, default: Entry) -> dict[str, str]:
    slowest = max(one.tstates for one in entry.results.measurements)
    return timing(entry, default) | {
        "99th percentile": seconds(entry.results.percentile(99)),
        "Worst": seconds(slowest),
    }


def each(**values: Sequence[str | int]) -> list[Settings]:
    return [{name: value} for name in values for value in values[name]]


NO_RULES: Settings = {"ones": "off", "same": "off", "cap": 65535, "parity": "off", "cut": "off"}
LITERAL = {"parity": "mixed", "cut": "all"}
REPEATED = {"multiply": "repeated", "divide": "repeated"}
FAST_OPTIONS, TINY_OPTIONS = SOLVERS["fast"].options, SOLVERS["tiny"].options

STUDIES = {
    "classic": Study(
        500,
        {
            "rules": [*({name: value} for name, value in NO_RULES.items()), NO_RULES],
            "lossy": [*each(cap=[1000], parity=["mixed"], cut=["all"]), LITERAL],
            "order": each(order=["*+-/", "+-*/"], sort=["down", "none"]),
            "arithmetic": [*each(multiply=["repeated"], divide=["repeated"]), REPEATED],
        },
        classic_columns,
    ),
    "fast": Study(
        1000,
        {"rules": [*each_off(FAST_OPTIONS), {option.name: "off" for option in FAST_OPTIONS}]},
        complete_columns,
    ),
    "tiny": Study(500, {"rules": each_off(TINY_OPTIONS)}, complete_columns, time_limit=None),
}


def measure(solver: str, study: Study) -> Iterator[tuple[str, Grid]]:
    workload = Z80Solver(SOLVERS[solver], study.time_limit)
    rows = [{}, *(settings for table in study.tables.values() for settings in table)]
    variants = [
        Variant(workload, settings, Hardware(contended=False), phase=0) for settings in rows
    ]
    with progress(solver, len(variants)) as advance:
        plan = plan_cases(workload, study.draws)
        default, *others = compare_variants(variants, plan, counters=False, advance=advance).entries
    for name, table in study.tables.items():
        entries, others = [default, *others[: len(table)]], others[len(table) :]
        cells = [[entry.label, *study.columns(entry, default).values()] for entry in entries]
        yield (
            name,
            Grid(["Variant", *study.columns(default, default)], cells).without_empty_columns(),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solver", choices=STUDIES, help="only this solver's tables")
    chosen = parser.parse_args().solver
    for solver in [chosen] if chosen else STUDIES:
        for name, grid in measure(solver, STUDIES[solver]):
            put_in_page("asm/solvers/study.md", f"{solver} {name}", grid)


if __name__ == "__main__":
    main()
