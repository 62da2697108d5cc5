"""A saved sweep that a project keeps as the record of what was run."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.measure.results import Plan
from zxbench.measure.sweep import Identity, Sweep, read_sweep
from zxbench.workload.variant import Variant
from zxbench.workload.workload import Workload


class Proof(NamedTuple):
    file: Path
    sweep: Sweep
    today: Identity
    """Of the variant that is being checked."""

    @property
    def difference(self) -> str | None:
        """How the sweep was not of today's variant, such as `a different build`."""
        return self.today.difference(self.sweep.identity)

    def joined_to(self, plan: Plan, workload: Workload[Any, Any]) -> Plan:
        """The plan with the sweep's worst cases among its extremes, if they are still cases."""
        if self.sweep.identity.space_sha256 != self.today.space_sha256:
            return plan
        planned = set(map(workload.format_case, plan.cases))
        tally = self.sweep.tally
        worst = (*tally.slowest, *tally.first_faults[:1], *tally.worst_losses[:1])
        texts = dict.fromkeys(one.case for one in worst if one.case not in planned)
        return replace(plan, extremes=[*plan.extremes, *map(workload.parse_case, texts)])


def read_proof(variant: Variant[Any, Any]) -> Proof | None:
    """None if the workload names no proof, or its sweep has not been started."""
    named = variant.workload.proof
    if named is None or not Path(named).exists():
        return None
    return Proof(Path(named), read_sweep(named), Identity.of(variant))
