"""Whether figures that were measured without contention are too low."""

from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from zxbench.measure.results import Results
from zxbench.program import cautions
from zxbench.workload import Measurement, Variant

_MOST_TRIED = 16
_MOST_TSTATES = 50_000_000
"""For the cases beside the slowest. It is not host time, so that every host says the same."""


def contention_warning(results: Results) -> str | None:
    """The slowest case is run again with contention, and then a few others from the sample."""
    variant = results.variant
    contended: list[Variant[Any, Any]] = []

    def count(first: Measurement) -> int | str:
        if not contended:
            contended.append(variant.on(replace(variant.hardware, contended=True)))
        again = contended[0].measure(first.case)
        if again.verdict.fault is not None and first.verdict.fault is None:
            return again.verdict.fault.partition("\n")[0]
        return again.tstates

    warnings = (
        cautions.contention(
            variant.hardware, f"case {results.text_of(one)}", one.tstates, partial(count, one)
        )
        for one in _tried(results)
    )
    return next(filter(None, warnings), None)


def _tried(results: Results) -> list[Measurement]:
    timed = [one for one in results.measurements if not one.broke_down and one.tstates]
    others = [one for one in timed[:: len(timed) // _MOST_TRIED + 1] if one is not results.slowest]
    affordable = sum(total <= _MOST_TSTATES for total in accumulate(one.tstates for one in others))
    return [results.slowest, *others[:affordable]] if timed and results.slowest else []
