"""What a set of figures is about."""

from collections.abc import Iterator, Mapping
from typing import Any

from zxbench.bench.measurement import Unchecked
from zxbench.bench.results import Results
from zxbench.formats.image import Image
from zxbench.report.wording import contention, plural

_UNCHECKED = {
    Unchecked.NOT_RUN: "not timed: `play` ran no Z80 code",
    Unchecked.NOT_GUARDED: "timed, not guarded: some machine code was run other than by "
    "`Program.call`",
    Unchecked.NOT_JUDGED: "timed, not judged: there was no reference or `out` to compare with",
    Unchecked.NOT_PAGED: "run without paging: a 48K ignores the port that pages a 128K",
}


def conditions(results: Results) -> str:
    return f"{cases_run(results)}; {machine_used(results)}"


def machine_used(results: Results) -> str:
    """A 48K goes without saying."""
    variant, hardware = results.variant, results.variant.hardware
    parts = ["128K"] * hardware.model.has_paging + [contention(hardware.contended)]
    if not results.playthrough and isinstance(variant.built, Image):
        parts += unusual_conditions(variant.conditions.as_json(), hardware.clock.frame)
    return ", ".join(parts)


def unusual_conditions(stored: Mapping[str, Any], frame: int) -> Iterator[str]:
    """The starts and the interrupts, where they are not the defaults."""
    first, last = stored["phase"]
    if (first, last) != (0, frame - 1):
        yield f"starting at T-state {first:,}" + (f" to {last:,}" if last != first else "")
    if not stored["interrupts"]:
        yield "interrupts disabled"


def cases_run(results: Results) -> str:
    plan = results.plan
    cases = plural(len(plan.sample), "case" if plan.seed is None else "random case")
    if results.playthrough:
        cases = plural(len(results.sample), "pass")
    if plan.seed is not None:
        cases += f" (seed {plan.seed})"
    if plan.extremes:
        done = "run" if Unchecked.NOT_JUDGED in results.unchecked else "judged"
        cases += f", with {plural(len(plan.extremes), 'fixed case')} {done} too"
    return cases


def worst_case(results: Results) -> list[str]:
    """Sentences on which case was the slowest, and on how many it is the worst of."""
    slowest = results.slowest
    if slowest is None or results.playthrough:
        return []
    among = f"the worst of {plural(results.cases_run, 'case')}"
    if results.is_exhaustive:
        among = (
            f"the worst of all {results.cases_run:,}" if results.cases_run > 1 else "the only one"
        )
    elif (results.possible_cases or 0) >= results.cases_run:
        among += f" out of {results.possible_cases:,}"
    start = "" if slowest.phase is None else f", from T-state {slowest.phase:,} of the frame"
    found = [f"The slowest case is {results.text_of(slowest)}{start}: {among}."]
    if results.unsought_starts:
        found.append("The slowest start was sought for the slowest cases only.")
    return [" ".join(found)]


def new_program(name: str, revision: str) -> str:
    return f"{name} is new since {revision}, so there is nothing to compare it with."


def unchecked_notes(unchecked: Mapping[str, int], cases: int) -> list[str]:
    """A sentence for each way in which some cases were not run, timed, guarded and compared."""
    notes = []
    for kind, what in _UNCHECKED.items():
        if count := unchecked.get(kind):
            some = "Every case was" if count == cases else f"{count:,} of {cases:,} cases were"
            notes.append(f"{some} {what}.")
    return notes
