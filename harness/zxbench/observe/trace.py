"""Lists the instructions of a run whose length is known: its start and its end, if it is long."""

from functools import cache, partial

from zxbench.formats.image import Image
from zxbench.machine.engine import Engine
from zxbench.machine.observers import NEVER, Observer
from zxbench.program.listing import in_hex, instruction_row, next_step

FIRST_ROWS, LAST_TSTATES = 50_000, 500_000

_HEADING = "#  T-state  registers before the instruction, its address, its text and its source line"


class Trace(Observer):
    """Its alarm rings after each instruction, so it sees the machine before and after each."""

    def __init__(self, image: Image, end: int) -> None:
        """`end` is the T-state at which to stop."""
        self.warning: str | None = None
        self._rows, self._end = [_HEADING], end
        self._instruction_row = cache(partial(instruction_row, image))
        self._tstates = self._skipped_until = self._resumed_at = self._interrupts = 0
        self._state: str | None = None
        self._instruction: str | None = None

    def text(self) -> str:
        return "\n".join([*self._rows, ""])

    def alarm(self, engine: Engine) -> int:
        if self._tstates >= self._end:
            return NEVER
        wait = engine.next_interrupt - engine.now if engine.halted else 0
        return engine.now + max(1, wait, self._skipped_until - self._tstates)

    def resume(self, engine: Engine) -> None:
        self._resumed_at, self._interrupts = engine.now, engine.interrupts
        self._state = self._instruction = None
        if self._skipped_until <= self._tstates < self._end:
            self._state = f"{self._tstates:10}  {in_hex(engine.registers())}"
            if not engine.halted:
                self._instruction = self._instruction_row(next_step(engine))

    def pause(self, engine: Engine) -> None:
        self._tstates += engine.now - self._resumed_at
        event = "interrupt" if engine.interrupts != self._interrupts else self._instruction
        if self._state and event and engine.now > self._resumed_at:
            self._rows.append(f"{self._state}  {event}")
            if len(self._rows) == 1 + FIRST_ROWS and self._tstates < self._end - LAST_TSTATES:
                self._skip_to(self._end - LAST_TSTATES)

    def _skip_to(self, tstates: int) -> None:
        self._skipped_until = tstates
        self.warning = (
            f"the trace is cut: it leaves out T-states {self._tstates:,} to {tstates:,}; "
            "to see some of those, end the run there with --limit or --stop-at"
        )
        self._rows.append(f"# {self.warning}")
