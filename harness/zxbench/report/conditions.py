"""What a set of figures is about."""

from collections.abc import Mapping

from zxbench.bench.measurement import Lapse
from zxbench.bench.results import Results
from zxbench.report.wording import contention, passes, plural

_LAPSES = {
    Lapse.NOT_RUN: "not timed: `play` ran no Z80 code",
    Lapse.NOT_GUARDED: "timed, not guarded: some machine code was run other than by `Program.call`",
    Lapse.NOT_JUDGED: "timed, not judged: there was no reference or `out` to compare with",
    Lapse.NOT_PAGED: "run without paging: the program wrote to port 0x7FFD, which a 48K ignores; "
    'set machine = "128k"',
}


def conditions(results: Results) -> str:
    return f"{cases_run(results)}; {machine_used(results)}"


def machine_used(results: Results) -> str:
    """A 48K goes without saying."""
    hardware = results.variant.hardware
    return "128K, " * hardware.model.has_paging + contention(hardware.contended)


def cases_run(results: Results) -> str:
    plan = results.plan
    cases = plural(len(plan.sample), "case" if plan.seed is None else "random case")
    if results.playthrough:
        cases = passes(len(plan.sample))
    if plan.seed is not None:
        cases += f" (seed {plan.seed})"
    if plan.extremes:
        done = "run" if Lapse.NOT_JUDGED in results.lapses else "judged"
        cases += f", with {plural(len(plan.extremes), 'fixed case')} {done} too"
    return cases


def lapse_notes(lapses: Mapping[str, int], cases: int) -> list[str]:
    """A sentence for each way in which some cases were not run, timed, guarded and compared."""
    notes = []
    for lapse, what in _LAPSES.items():
        if count := lapses.get(lapse):
            some = "Every case was" if count == cases else f"{count:,} of {cases:,} cases were"
            notes.append(f"{some} {what}.")
    return notes
