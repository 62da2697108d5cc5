"""The outcomes of tests that are written in assembly."""

from collections.abc import Sequence
from textwrap import indent

from zxbench.machine import Spectrum
from zxbench.observe.assembly_tests import Outcome
from zxbench.report.junit import JunitCase, JunitSuite, junit
from zxbench.report.wording import contention, plural, visible


def outcome_text(outcome: Outcome) -> str:
    if outcome.failure:
        return visible(f"FAILED  {outcome.name}\n{indent(outcome.failure, '  ')}")
    return visible(f"passed  {outcome.name}: {outcome.tstates:,} T-states")


def summary(outcomes: Sequence[Outcome], spectrum: Spectrum) -> str:
    failed = sum(one.failure is not None for one in outcomes)
    return (
        f"{plural(len(outcomes), 'test')}: {len(outcomes) - failed:,} passed, {failed:,} failed; "
        f"{spectrum.hardware.model.machine.upper()}, {contention(spectrum.contended)}"
    )


def outcome_record(outcome: Outcome, spectrum: Spectrum) -> dict[str, object]:
    return {
        "test": outcome.name,
        "passed": outcome.failure is None,
        "tstates": outcome.tstates,
        "failure": outcome.failure,
        "machine": spectrum.hardware.model.machine,
        "contended": spectrum.contended,
    }


def outcomes_junit(outcomes: Sequence[Outcome], file: str) -> str:
    """A suite for each module. A test that is in none comes under the name of the file."""
    modules: dict[str, list[JunitCase]] = {}
    for one in outcomes:
        module, _, name = one.name.rpartition(".")
        output = None if one.failure else f"{one.tstates} T-states"
        modules.setdefault(module or file, []).append(JunitCase(name, one.failure, output=output))
    return junit([JunitSuite(*module) for module in modules.items()])
