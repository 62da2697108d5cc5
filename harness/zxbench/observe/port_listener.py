"""Tells an observer of each OUT, once, on a clock of its own."""

from zxbench.machine.engine import Engine, TimedWrite
from zxbench.machine.observers import NEVER, Observer
from zxbench.machine.ports import AY_DATA, AY_LINES, AY_SELECT

_BATCH_TSTATES = 1_000_000
"""The engine's list is emptied this often, which keeps it small."""


class PortListener(Observer):
    def __init__(self) -> None:
        self.tstates = 0
        """How long it has listened."""
        self.is_cut = False
        """Set once it has had all that it can keep. It then hears no more."""
        self._batch: list[TimedWrite] = []
        self._resumed_at = self._ay_selected = 0

    def hear(
        self, tstates: int, location: int, port: int, value: int, ay_register: int | None
    ) -> None:
        """`ay_register` is the register of the sound chip that the write sets, if any."""

    def resume(self, engine: Engine) -> None:
        self._resumed_at, self._ay_selected = engine.now, engine.ports.ay_selected
        self._batch = [] if self.is_cut else engine.start_port_log()

    def alarm(self, engine: Engine) -> int:
        return NEVER if self.is_cut else engine.now + _BATCH_TSTATES

    def pause(self, engine: Engine) -> None:
        engine.end_port_log()
        offset = self.tstates - self._resumed_at
        for time, location, port, value in self._batch:
            if self.is_cut:
                break
            lines = port & AY_LINES if engine.has_paging else None
            if lines == AY_SELECT:
                self._ay_selected = value % len(engine.ports.ay_registers)
            register = self._ay_selected if lines == AY_DATA else None
            self.hear(offset + time, location, port, value, register)
        self.tstates = offset + engine.now
