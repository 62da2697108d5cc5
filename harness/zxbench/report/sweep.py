"""A sweep's results as text and as JSON."""

from collections.abc import Callable, Sequence

from zxbench.bench.gates import Failure
from zxbench.bench.measurement import Unchecked
from zxbench.bench.sweep import Sweep
from zxbench.bench.sweep.store import sweep_document
from zxbench.machine.model import model_named
from zxbench.machine.timing import Clock
from zxbench.report.conditions import unchecked_notes, unusual_conditions
from zxbench.report.tables import Grid, figure, percent, print_grid
from zxbench.report.terminal import duration
from zxbench.report.wording import contention, plural, visible

_PERCENTILES = (50, 90, 99, 99.9)
_SHOWN_CASES = 5


def sweep_record(
    sweep: Sweep, outdated: str | None = None, caveats: Sequence[str] = ()
) -> dict[str, object]:
    """The results file's content, and what follows from it.

    `outdated` says how it was made differently from today's program, if it was.
    `caveats` are notes on what the file itself cannot know.
    """
    tally, failures = sweep.tally, sweep.failures()
    return sweep_document(sweep) | {
        "complete": sweep.is_complete,
        "mean_tstates": tally.mean_tstates,
        "max_tstates": sweep.max_tstates,
        "optimal_rate": tally.optimal / tally.cases if tally.cases else None,
        "passed": not failures and not outdated,
        "outdated": outdated,
        "notes": [*sweep_notes(sweep), *caveats],
        "failures": [{"gate": gate, **vars(one)} for gate, one in failures.items()],
    }


def sweep_notes(sweep: Sweep) -> list[str]:
    notes = unchecked_notes(sweep.tally.unchecked, sweep.tally.cases)
    if count := sweep.cases_of_unrecorded_code:
        notes.append(
            f"An earlier zxbench ran {count:,} of its cases, and did not record the code that "
            "judged them; sweep into a new file if that code has changed."
        )
    if sweep.identity.conditions is None:
        notes.append(
            f"An earlier zxbench began this sweep, which keeps its conditions: "
            f"{contention(sweep.identity.contended)}, no joystick, empty RAM, every call at the "
            "top of a frame, and the registers of USR unless `register_seed` is given."
        )
    if (recheck := sweep.recheck) and (worst := sweep.slowest):
        fixed = f" and {plural(recheck.fixed_cases, 'fixed case')}" if recheck.fixed_cases else ""
        start = "any start" if worst.phase is None else f"T-state {worst.phase:,} of the frame"
        notes.append(
            f"Its slowest cases{fixed} were tried again in other states, and from their slowest "
            f"starts. The worst is {worst.case}, at {worst.tstates:,} T-states from {start}."
        )
    return notes


def sweep_conditions(sweep: Sweep) -> str:
    identity, parts = sweep.identity, [contention(sweep.identity.contended)]
    if identity.conditions:
        frame = Clock(identity.clock_mhz, model_named(identity.machine)).frame
        parts += unusual_conditions(identity.conditions, frame)
    return ", ".join(parts)


def show_sweep(
    sweep: Sweep, outdated: str | None, caveats: Sequence[str], replay: Callable[[Failure], str]
) -> None:
    identity, tally = sweep.identity, sweep.tally
    extent = "all" if sweep.is_complete else f"{tally.cases:,} of"
    print(
        f"{visible(identity.program)}: {extent} {plural(identity.space_size, 'case')}; "
        f"{identity.clock_mhz:g} MHz; {sweep_conditions(sweep)}"
    )
    print(f"Image:   SHA-256 {identity.image_sha256}")
    if not tally.cases:
        return
    stack = "" if tally.stack_depth is None else f"; deepest stack {tally.stack_depth:,}"
    print(f"Bytes:   {tally.size:,}{stack}")
    print(f"Answers: {_answers(sweep)}\n")
    for grid in _grids(sweep):
        if grid.rows:
            print_grid(grid)
    for note in (*sweep_notes(sweep), *caveats):
        print(visible(note), end="\n\n")
    for failure in sweep.failures().values():
        print(visible(f"FAIL {identity.program}: {failure.message}"))
        if failure.case is not None:
            print(visible(f"  replay: {replay(failure)}"))
    if outdated:
        print(f"Out of date: it was made with {outdated}.")
    elif not sweep.failures():
        print("Passed." if sweep.is_complete else "Nothing has failed so far.")


def _answers(sweep: Sweep) -> str:
    tally = sweep.tally
    if tally.unchecked.get(Unchecked.NOT_JUDGED) == tally.cases:
        return "not judged"
    if not tally.not_optimal and sweep.budget.optimal_rate is None:
        return f"{tally.optimal:,} correct, {tally.faults:,} wrong or missing"
    return (
        f"{tally.optimal:,} optimal ({percent(tally.optimal / tally.cases)}), "
        f"{tally.not_optimal:,} not optimal, {tally.faults:,} wrong or missing"
    )


def _grids(sweep: Sweep) -> list[Grid]:
    tally, clock = sweep.tally, Clock(sweep.identity.clock_mhz)

    def time(tstates: float) -> list[str]:
        return [figure(tstates), duration(clock.seconds(tstates))]

    figures = {
        "fastest": tally.min_tstates,
        "mean": tally.mean_tstates,
        **{f"{share:g}% within": tally.percentile(share) for share in _PERCENTILES},
        "slowest": sweep.max_tstates,
    }
    return [
        Grid(
            ["", "T-states", "Time"],
            [[name, *time(value)] for name, value in figures.items() if value is not None],
        ),
        Grid(
            ["Slowest cases", "T-states", "Time"],
            [[one.case, *time(one.tstates)] for one in tally.slowest[:_SHOWN_CASES]],
        ),
        Grid(
            ["Furthest from optimal", "Loss"],
            [[one.case, f"{one.loss:g}"] for one in tally.worst_losses[:_SHOWN_CASES]],
        ),
        Grid(
            ["Wrong or missing", "Fault"],
            [
                [one.case, str(one.fault).partition("\n")[0]]
                for one in tally.first_faults[:_SHOWN_CASES]
            ],
            labels=2,
        ),
    ]
