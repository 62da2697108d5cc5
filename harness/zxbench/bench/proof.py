"""A saved sweep that a project keeps as the record of what was run."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.bench.gates import Failure
from zxbench.bench.sweep import Identity, Notable, Sweep, read_sweep
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload


class Proof(NamedTuple):
    file: Path
    sweep: Sweep
    today: Identity
    """Of the variant that is being checked."""

    @property
    def difference(self) -> str | None:
        """How the sweep was not of today's variant, such as `a different build`."""
        return self.today.difference(self.sweep.identity)

    def worst_cases(self, workload: Workload[Any, Any]) -> list[Any]:
        """Those that count towards the figures of a check, and so towards its baseline."""
        tally = self.sweep.tally
        return self._cases(
            workload, *tally.slowest, *tally.first_faults[:1], *tally.worst_losses[:1]
        )

    def failed_cases(self, workload: Workload[Any, Any]) -> list[Any]:
        """All that it lists and that would fail a check."""
        tally = self.sweep.tally
        losses = tally.worst_losses if workload.budget.optimal_rate == 1 else ()
        return self._cases(workload, *tally.first_faults, *losses)

    def failures(self, workload: Workload[Any, Any]) -> dict[str, Failure]:
        """By gate, with today's budget. A sweep of something else proves nothing either way."""
        return {} if self.difference else replace(self.sweep, budget=workload.budget).failures()

    def _cases(self, workload: Workload[Any, Any], *listed: Notable) -> list[Any]:
        are_still_cases = self.sweep.identity.space_sha256 == self.today.space_sha256
        return [workload.parse_case(one.case) for one in listed if are_still_cases]


def read_proof(variant: Variant[Any, Any]) -> Proof | None:
    """None if the workload names no proof, or its sweep has not been started."""
    named = variant.workload.proof
    if named is None or not Path(named).exists():
        return None
    return Proof(Path(named), read_sweep(named), Identity.of(variant))
