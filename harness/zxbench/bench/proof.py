"""A saved sweep that a project keeps as the record of what was run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.bench.gates import Failure
from zxbench.bench.options import settle
from zxbench.bench.sweep import Identity, ListedCase, Sweep, read_sweep
from zxbench.bench.sweep.staleness import as_recorded, outdated
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload

_REMEDY = "make it with `zxbench sweep --results {}`, or remove the `proof` key"


class Proof(NamedTuple):
    file: Path
    sweep: Sweep
    difference: str | None
    """How the sweep was not of today's variant, such as `a different build`."""
    has_same_cases: bool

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

    def _cases(self, workload: Workload[Any, Any], *listed: ListedCase) -> list[Any]:
        return [workload.parse_case(one.case) for one in listed if self.has_same_cases]


def read_proof(variant: Variant[Any, Any]) -> Proof | None:
    """None if the workload names no proof, or its sweep has not been started."""
    named = variant.workload.proof
    if named is None or not Path(named).exists():
        return None
    sweep = read_sweep(named)
    difference = outdated(as_recorded(variant, sweep, is_proof=True), sweep)
    has_same_cases = sweep.identity.space_sha256 == Identity.of(variant).space_sha256
    return Proof(Path(named), sweep, difference, has_same_cases)


def proof_failures(
    variant: Variant[Any, Any], proof: Proof | None, gates: Mapping[str, Sequence[Failure]]
) -> Iterator[Failure]:
    """`gates` are the check's own. One that has just failed there is not told twice."""
    workload, remedy = variant.workload, _REMEDY.format(variant.workload.proof)
    if proof is None:
        yield Failure(f"the proof {workload.proof} does not exist; {remedy}")
    elif proof.difference and not _is_an_experiment(variant):
        stale = (
            f"the sweep in {proof.file.name} is out of date: it was made with {proof.difference}"
        )
        yield Failure(f"{stale}; delete it, and {remedy}")
    elif not proof.difference:
        for gate, failure in proof.failures(workload).items():
            if not gates.get(gate):
                yield replace(
                    failure, message=f"the sweep in {proof.file.name} fails: {failure.message}"
                )
        if not proof.sweep.is_complete:
            done = f"{proof.sweep.tally.cases:,} of {proof.sweep.identity.space_size:,} cases"
            finish = remedy.replace("make", "finish", 1)
            yield Failure(f"the sweep in {proof.file.name} has only {done}; {finish}")


def _is_an_experiment(variant: Variant[Any, Any]) -> bool:
    """Whether the caller has asked for something else than the program that the proof is for."""
    asked = variant.requested_hardware
    has_other_machine = asked.rom or asked.machine or asked.clock_mhz != asked.model.mhz
    is_default = variant.settings == settle(variant.workload.options, {})
    return bool(has_other_machine) or variant.requested_phase is not None or not is_default
