"""Warnings that a count, though exact for the emulated machine, is not a real Spectrum's."""

from collections.abc import Callable, Sequence

from zxbench.errors import MissingToolError
from zxbench.machine import Hardware

_TOLERATED_RISE = 0.005


def contention(
    hardware: Hardware,
    subject: str,
    tstates: int,
    contended: Callable[[], int | str],
    held: Sequence[str] = (),
) -> str | None:
    """`contended` makes the same run with contention, and gives its count or how it went wrong.

    `held` names what is known to lie in contended RAM, such as "code".
    """
    if hardware.contended or not hardware.can_model_contention:
        return None
    try:
        count = contended()
    except MissingToolError as error:
        return f"the count may be too low, and --contended cannot tell: {error}"
    if isinstance(count, str):
        return f"contention changes the outcome of {subject}: {count}; --contended shows it"
    if count <= tstates * (1 + _TOLERATED_RISE):
        return None
    cause = f", since contended RAM holds the {' and the '.join(held)}" if held else ""
    return (
        f"contention raises {subject} from {tstates:,} to {count:,} T-states "
        f"({count / tstates - 1:+.1%}){cause}; --contended gives the true count"
    )


def paging(hardware: Hardware) -> str:
    return (
        "the program wrote to port 0x7FFD, which pages memory on a 128K; "
        f"this is a {hardware.model.name} machine, so nothing was paged; use --machine 128k"
    )
