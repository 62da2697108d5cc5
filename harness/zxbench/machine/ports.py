"""What the Z80 finds at a 48K's ports: the ULA, and nothing else."""

from typing import Any

from zxbench.machine.keyboard import NO_KEYS, port_values

PortState = tuple[Any, ...]

SPEAKER, _EAR = 0x10, 0x40
_PAGING_LINES = 0x8002
"""A 128K takes any write with these two address lines low as one to port 0x7FFD."""


class Ports:
    paging = 0x30
    """To a program, a 48K is like a 128K that is locked with 48 BASIC and bank 0 paged in."""
    ay_selected, ay_registers = 0, bytes(16)

    def __init__(self) -> None:
        self.border = 7
        self.ear = 0
        """An issue 3 board reads back in bit 6 what was last written to the speaker."""
        self.keys = port_values(NO_KEYS)
        """What each port reads with the keys that are down."""
        self.paging_writes = 0
        """How often a program has tried to page a 48K. Restoring a state does not undo these."""

    def read(self, port: int) -> int:
        return self.keys[port] | self.ear

    def write(self, port: int, value: int) -> None:
        if port % 2 == 0:
            self.border, self.ear = value & 7, _EAR if value & SPEAKER else 0
        elif not port & _PAGING_LINES:
            self.paging_writes += 1

    def save(self) -> PortState:
        return self.border, self.ear, self.keys

    def restore(self, state: PortState) -> None:
        self.border, self.ear, self.keys = state
