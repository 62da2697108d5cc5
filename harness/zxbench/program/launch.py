"""Runs a user's file once, from loading to its end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Ending, Hardware, Run
from zxbench.machine.model import on_48k
from zxbench.machine.observers import Observer
from zxbench.program.guards import Guards
from zxbench.program.places import is_known, place_of
from zxbench.program.runner import NO_CODE, Runner, as_loaded
from zxbench.toolchains.sources import Built

_PATIENCE = 1_050_000_000
"""Five minutes at 3.5 MHz."""
_NOT_PAGED = (
    "the program wrote to port 0x{:04X}, which pages memory on a 128K; "
    "this is a 48K machine, so nothing was paged; use --machine 128k"
)
_ADVICE = {
    Ending.LIMIT: " (--limit sets another)",
    Ending.NEEDS_KEY: " (--keys types some; --limit ends here)",
}


@dataclass(frozen=True)
class Launch:
    """How to start a file, and when to stop it. Places are labels or numbers, as typed."""

    call: str | None = None
    registers: Mapping[str, int] = field(default_factory=dict)
    keys: str = ""
    stop_at: Sequence[str] = ()
    limit: int | None = None
    """Stop here. With none, a run that outlasts _PATIENCE is stopped as a failure."""


class FileRun:
    """Machine code is called, and a snapshot is resumed.

    BASIC is loaded by the ROM, and RUN unless it starts itself.
    """

    def __init__(self, path: Path, built: Built, launch: Launch, hardware: Hardware) -> None:
        self.path, self.built, self._launch = path, built, launch
        hardware = hardware.suited_to(built.image)
        is_on_tape = bool(built.tape) and launch.call is None
        self.image = as_loaded(built.image or NO_CODE, hardware, is_on_tape=is_on_tape)
        """All the machine code, with the bank that each part lies in."""
        self._has_paging = hardware.model.has_paging
        self._stop_at = {self.location(place): place for place in launch.stop_at}
        self._entry = self._entry_point()
        self._runner = Runner(
            hardware,
            Guards(only_warn=True),
            self.image,
            basic=built.program,
            tape=() if self.is_call else built.tape,
        )
        self.spectrum = self._runner.spectrum
        self.spectrum.type_keys(launch.keys)
        self._loaded_at = self.spectrum.tstates

    @property
    def is_call(self) -> bool:
        return self._entry is not None

    def location(self, place: str) -> int:
        """A label with its bank, a number, or a bank and an address such as `3:0xC000`."""
        if place not in self.image.symbols and ":" not in place:
            return self.built.address(place)
        location = self.image.location(place)
        return location if self._has_paging else on_48k(location)

    def run(self, *observers: Observer, patience: int = _PATIENCE) -> Run:
        launch, limit = self._launch, self._launch.limit or patience
        with self.spectrum.observing(*observers):
            if self._entry is None:
                return self._runner.command(self._start_command(), limit, self._stop_at)
            return self._runner.call(self._entry, launch.registers, limit, stop_at=self._stop_at)

    def warnings(self, run: Run) -> list[str]:
        """What the figures do not show."""
        is_missed = bool(self._stop_at) and run.ending is not Ending.STOPPED
        ports = self.spectrum.engine.ports
        stops = " or ".join(self._launch.stop_at)
        found = (
            self._runner.write_warning,
            _NOT_PAGED.format(ports.paging_port) if ports.paging_writes else None,
            f"the run ended without reaching {stops}" if is_missed else None,
        )
        return [warning for warning in found if warning]

    def failure(self, run: Run) -> str | None:
        """What went wrong, and where. Finding that out leaves the machine at the fault."""
        runner = self._runner
        if runner.fault is None or (run.ending in _ADVICE and self._launch.limit):
            return None
        cause = runner.fault + _ADVICE.get(run.ending, "")
        if self.is_call:
            return f"{self.path}: {runner.explained(cause)}"
        if is_known(self.image, location := self.spectrum.engine.location):
            cause += f" at {place_of(self.image, location)}"
        return runner.with_registers(f"{runner.basic_line or self.path}: {cause}", run)

    def stop_reached(self, run: Run) -> str | None:
        """Which of the places to stop at ended the run, as it was typed."""
        aliases = self.spectrum.engine.aliases if run.ending is Ending.STOPPED else ()
        return next((self._stop_at[one] for one in aliases if one in self._stop_at), None)

    def run_again(self, observer: Observer, tstates: int) -> None:
        """Repeat the start of the run on a new machine."""
        launch = replace(self._launch, limit=max(tstates, 1))
        FileRun(self.path, self.built, launch, self.spectrum.hardware).run(observer)

    @property
    def elapsed(self) -> int:
        # A diagnosis turns back the engine's clock, which a call starts from 0.
        return self.spectrum.engine.now if self.is_call else self.spectrum.tstates - self._loaded_at

    def _entry_point(self) -> int | None:
        built, launch = self.built, self._launch
        if launch.call is not None:
            if built.program:
                raise InputError(f"{self.path}: BASIC has no routine to call; leave out --call")
            return self.location(launch.call)
        if not built.tape and not built.program and not self.image.snapshot:
            return self.image.start_location if built.start == self.image.start else built.start
        if launch.registers:
            raise InputError(f"{self.path}: registers can be set for a call only; add --call")
        return None

    def _start_command(self) -> str | None:
        if self.image.snapshot:
            return None
        if self.built.program:
            return f"RUN {self.built.program.autostart or 0}"
        programs = (file for file in tape_files(self.built.tape) if file.kind == FileKind.PROGRAM)
        return "RUN" if next(programs).start is None else None
