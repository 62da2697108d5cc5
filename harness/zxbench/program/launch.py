"""How a whole program is started, and when it is stopped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from zxbench.machine.spectrum import Place

PATIENCE = 1_050_000_000
"""Five minutes at 3.5 MHz."""


@dataclass(frozen=True, kw_only=True)
class Launch:
    routine: Place | None = None
    """By default the program starts as it would for its user."""
    registers: Mapping[str, int] = field(default_factory=dict)
    stack_args: Sequence[Place] = ()
    phase: int = 0
    """The T-state of a frame at which a call starts."""
    keys: str = ""
    loop: int | None = None
    """The location whose passes the keys may count."""
    stop_at: Sequence[Place] = ()
    limit: int | None = None
    """The run may end here, or where it waits for a key, and that is no fault."""
    patience: int = PATIENCE
    """With no limit, a run that lasts this long has hung."""
