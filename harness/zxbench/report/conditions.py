"""What a set of figures is about."""

from zxbench.measure.results import Results
from zxbench.report.wording import contention, plural


def conditions(results: Results) -> str:
    plan, hardware = results.plan, results.variant.hardware
    cases = plural(len(plan.sample), "case" if plan.seed is None else "random case")
    if plan.seed is not None:
        cases += f" (seed {plan.seed})"
    if plan.extremes:
        cases += f", with {plural(len(plan.extremes), 'fixed case')} judged too"
    return f"{cases}; {contention(hardware.contended)}"
