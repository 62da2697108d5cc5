"""The flags and steps that `check`, `compare`, `sweep` and `profile` share."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Option

from zxbench.bench.plans import Plan, plan_cases
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.report.terminal import warn

ProgramNames = Annotated[
    list[str] | None,
    Option(
        "--program", metavar="NAME", help="Use only this program of the project. May be repeated."
    ),
]
CaseCount = Annotated[
    int | None,
    Option(
        "--cases",
        metavar="N",
        min=0,
        help="Run this many random cases. Default: the program's random_cases.",
    ),
]
Seed = Annotated[
    int | None, Option("--seed", metavar="S", min=0, help="Draw the random cases with this seed.")
]
GivenCases = Annotated[
    list[str] | None,
    Option(
        "--case",
        metavar="TEXT",
        help="Run only this case, written as in a report. May be repeated.",
    ),
]
Workers = Annotated[
    int | None,
    Option(
        "--workers",
        metavar="N",
        min=1,
        help="Run this many processes in parallel. Default: one per core.",
    ),
]
Phase = Annotated[
    int | None,
    Option(
        "--phase",
        metavar="T",
        min=0,
        help="Start each case at this T-state of the frame. Default: the program's phase, "
        "or anywhere.",
    ),
]
Against = Annotated[
    str | None,
    Option(
        "--against",
        metavar="REVISION",
        help="Run the same cases on the project as it was at this git revision, "
        "which gives the right outputs and the baseline.",
    ),
]
Markdown = Annotated[
    Path | None,
    Option("--markdown", metavar="FILE", help="Write a Markdown report. Use - for stdout."),
]


@contextmanager
def stdout_reserved() -> Iterator[TextIO]:
    """What a user's code prints goes to stderr, so it stays out of a report. Gives the real one."""
    stdout = sys.stdout
    with redirect_stdout(sys.stderr):
        yield stdout


def choose_cases(
    workload: Workload[Any, Any],
    given: Sequence[str] | None,
    count: int | None,
    seed: int | None,
    usual_seed: int,
    fixed: bool = True,
) -> Plan:
    if not given:
        return plan_cases(workload, count, seed=usual_seed if seed is None else seed, fixed=fixed)
    if count is not None or seed is not None:
        raise InputError("--case names the cases, so it cannot be used with --cases or --seed")
    return Plan((), [workload.parse_case(text) for text in given], is_hand_picked=True)


def warn_of_builds(variants: Iterable[Variant[Any, Any]]) -> None:
    warn(*dict.fromkeys(text for one in variants for text in one.built.warnings))
