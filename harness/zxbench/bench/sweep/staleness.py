"""Whether a saved sweep still describes a program."""

from dataclasses import replace
from typing import Any

from zxbench.bench.conditions import Conditions
from zxbench.bench.sweep.identity import CODE_TITLE, Identity, judging_settings
from zxbench.bench.sweep.ranges import spread
from zxbench.bench.sweep.record import Sweep
from zxbench.bench.sweep.release_digest import release_digest
from zxbench.bench.trials import Trials
from zxbench.bench.variant import Variant

_TRIED_OF_EACH_LIST, _TRIED_OTHERS = 4, 32
_TRIED_FAULTS = 1
"""Each may be a hang, which takes long."""


def as_recorded(
    variant: Variant[Any, Any], sweep: Sweep, *, is_proof: bool = False
) -> Variant[Any, Any]:
    """The variant, with the defaults that a sweep was begun with if they were not today's.

    A proof keeps its own choice of contention too, since its slowest cases are timed again.
    """
    workload, hardware, identity = variant.workload, variant.requested_hardware, sweep.identity
    is_older = identity.conditions is None
    is_chosen = hardware.contended is not None or workload.contended is not None
    if is_proof or (is_older and not is_chosen):
        is_stock = hardware.clock_mhz == hardware.model.mhz
        hardware = replace(hardware, contended=identity.contended and is_stock)
    if not is_older and identity.contended == variant.hardware.contended:
        return variant
    return Variant(
        workload,
        variant.settings,
        replace(hardware, kempston=False) if is_older else hardware,
        built=variant.built,
        conditions=Conditions.unrecorded(workload) if is_older else variant.conditions,
    )


def outdated(variant: Variant[Any, Any], sweep: Sweep, *, retry: bool = False) -> str | None:
    """How the sweep was made differently, such as `a different build`, if it was.

    Some of its cases are run again with `retry`, and whenever its record may leave a file out.
    """
    today, then, code = Identity.of(variant), sweep.identity, variant.code
    if difference := today.difference(replace(then, code_sha256=None)):
        return difference
    for name, digest in sweep.tally.code_files.items():
        if code.hash_of(name) != digest:
            return f"another {name}"
    is_recorded = then.code_sha256 == today.code_sha256
    is_in_doubt = bool(sweep.cases_of_unknown_code or (code.files and not is_recorded))
    if (retry or is_in_doubt) and (case := _changed_case(variant, sweep)):
        return f"another result for case {case}"
    if is_recorded or then.code_sha256 is None:
        return None
    seed = {} if (given := variant.conditions.register_seed) is None else {"register_seed": given}
    older = then.conditions is None and release_digest(code, judging_settings(variant) | seed)
    return None if older == then.code_sha256 else CODE_TITLE


def _changed_case(variant: Variant[Any, Any], sweep: Sweep) -> str | None:
    """No digest covers the libraries that a workload uses, so some cases are tried again."""
    tally, space = sweep.tally, variant.space
    lists = tally.slowest, tally.first_faults[:_TRIED_FAULTS], tally.worst_losses
    for then in (one for listed in lists for one in listed[:_TRIED_OF_EACH_LIST]):
        if not 0 <= then.place < len(space):
            return then.case
        now = Trials(variant, space[then.place]).sample(then.place)
        if (now.verdict.fault is None) != (then.fault is None) or (
            then.fault is None and (now.tstates, now.verdict.loss) != (then.tstates, then.loss)
        ):
            return then.case
    # A list that is not full names every case of its kind.
    faults, losses = ({one.place for one in of} for of in (tally.first_faults, tally.worst_losses))
    if len(faults) == tally.faults:
        for index in sorted(spread(sweep.done, _TRIED_OTHERS) - faults - losses):
            verdict = (trials := Trials(variant, space[index])).sample(index).verdict
            if verdict.fault is not None or (verdict.loss and len(losses) == tally.not_optimal):
                return trials.text
    return None
