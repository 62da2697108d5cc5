"""What the Z80 finds at its ports: the ULA, a joystick, and a 128K's paging and sound chip."""

from typing import Any

from zxbench.machine.keyboard import NO_KEYS, Chord, joystick_value, port_values
from zxbench.machine.paging import AS_48K, LOCK, PAGING_LINES

PortState = tuple[Any, ...]

SPEAKER, _EAR = 0x10, 0x40
AY_LINES, AY_SELECT, AY_DATA = 0xC002, 0xC000, 0x8000

_KEMPSTON_LINES = 0xE0
_AY_BITS = bytes.fromhex("ff0fff0fff0f1fff1f1f1fffff0fffff")
"""The bits that each of the sound chip's registers has."""
_AY_MIXER, _AY_PORT_A, _AY_PORT_B = 7, 14, 15
_A_IS_OUTPUT, _B_IS_OUTPUT = 0x40, 0x80
_IDLE_SOCKETS = 0xBF
"""What port A reads with no keypad or serial lead."""


class Ports:
    """A 48K's ports."""

    paging = AS_48K
    """To a program, a 48K is like a 128K that is locked with 48 BASIC and bank 0 paged in."""
    ay_selected, ay_registers = 0, bytes(len(_AY_BITS))

    def __init__(self, *, has_kempston: bool) -> None:
        self.has_kempston = has_kempston
        self.border = 7
        self.ear = 0
        """An issue 3 board reads back in bit 6 what was last written to the speaker."""
        self.pressed: Chord = NO_KEYS
        """The keys that are down, and the joystick's switches that are closed."""
        self.paging_writes = self.paging_port = 0
        """How often a program has tried to page a 48K, and the port that it last used.

        Restoring a state does not undo these.
        """

    def read(self, port: int) -> int | None:
        """None if no device answers, which leaves the floating bus."""
        if self.has_kempston and not port & _KEMPSTON_LINES:
            joystick = joystick_value(self.pressed)
            return joystick if port & 1 else joystick & port_values(self.pressed)[port]
        return None if port & 1 else port_values(self.pressed)[port] | self.ear

    def write(self, port: int, value: int) -> None:
        if port % 2 == 0:
            self.border, self.ear = value & 7, _EAR if value & SPEAKER else 0
        elif not port & PAGING_LINES:
            self.paging_writes, self.paging_port = self.paging_writes + 1, port

    def is_paging(self, port: int) -> bool:
        """Whether the paging latch answers. It takes the bus's value even from a read."""
        return not port & PAGING_LINES and not self.paging & LOCK

    def save(self) -> PortState:
        return self.border, self.ear, self.pressed

    def restore(self, state: PortState) -> None:
        self.border, self.ear, self.pressed = state


class Ports128(Ports):
    paging = 0
    changed_paging_bits = 0
    """Those that a write has changed since this was last cleared, even if only for a while."""

    def read(self, port: int) -> int | None:
        if port & AY_LINES != AY_SELECT or port % 2 == 0:
            return super().read(port)
        value, mixer = self.ay_registers[self.ay_selected], self.ay_registers[_AY_MIXER]
        if self.ay_selected == _AY_PORT_A:
            return _IDLE_SOCKETS & value if mixer & _A_IS_OUTPUT else _IDLE_SOCKETS
        if self.ay_selected == _AY_PORT_B and not mixer & _B_IS_OUTPUT:
            return 0xFF
        return value

    def write(self, port: int, value: int) -> None:
        if port % 2 == 0:
            super().write(port, value)
        if not port & PAGING_LINES:  # First, since 128 BASIC pages all the time.
            if not self.paging & LOCK:
                self.changed_paging_bits |= self.paging ^ value
                self.paging = value
        elif port & AY_LINES == AY_SELECT:
            self.ay_selected = value % len(_AY_BITS)
        elif port & AY_LINES == AY_DATA:
            registers = bytearray(self.ay_registers)
            registers[self.ay_selected] = value & _AY_BITS[self.ay_selected]
            self.ay_registers = bytes(registers)

    def save(self) -> PortState:
        ay = self.ay_selected, self.ay_registers
        return self.border, self.ear, self.pressed, self.paging, ay

    def restore(self, state: PortState) -> None:
        self.border, self.ear, self.pressed, self.paging, ay = state
        self.ay_selected, self.ay_registers = ay
