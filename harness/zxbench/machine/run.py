"""How a run ended, and what it took."""

from dataclasses import dataclass
from enum import StrEnum

from zxbench.machine.registers import Registers


class Ending(StrEnum):
    RETURNED = "returned"
    """The routine that was called."""
    REPORT = "report"
    """BASIC ended, with an error or without."""
    STOPPED = "stopped"
    """At the address that was asked for."""
    LIMIT = "limit"
    HALTED = "halted"
    """With interrupts disabled, so for ever."""
    RESET = "reset"
    """At address 0."""
    NEEDS_KEY = "needs-key"
    NEEDS_TAPE = "needs-tape"


@dataclass(slots=True)  # Not frozen, which would slow every call.
class Run:
    ending: Ending
    tstates: int
    registers: Registers
    report: str | None = None
    """BASIC's, such as `0 OK, 10:1`."""
