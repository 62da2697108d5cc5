"""Runs a user's .asm, .bas or .tap file once, from loading to its end."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.tap import Block, FileKind, read_tape, tape_files
from zxbench.image import Image
from zxbench.machine import Ending, Run, Spectrum
from zxbench.machine.engine import CONTENDED_RAM, MEMORY_SIZE
from zxbench.machine.probes import Probe
from zxbench.machine.screen import SCREEN
from zxbench.program.diagnosis import (
    basic_line,
    explain,
    is_good_report,
    unbalanced,
    why_unfinished,
)
from zxbench.toolchains.sources import (
    ASSEMBLY_ENDINGS,
    BASIC_ENDINGS,
    CALLABLE_ORIGIN,
    BuildFlags,
    Built,
    build_sources,
)

_PATIENCE = 1_050_000_000
"""Five minutes at 3.5 MHz."""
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
    stop_at: str | None = None
    limit: int | None = None
    """Stop here. With none, a run that outlasts _PATIENCE is stopped as a failure."""


class LoadedFile:
    """A file that is built and ready to run. Assembly with no ORG goes at 32768."""

    def __init__(self, path: Path, spectrum: Spectrum, flags: BuildFlags | None = None) -> None:
        self.path, self.spectrum = path, spectrum
        self._tape: list[Block] = []
        self._entry_sp = 0
        if path.suffix.lower() == ".tap":
            if flags and flags.defines:
                raise InputError(f"{path}: a tape is built already; drop --equ")
            blocks = read_tape(path)
            files = tape_files(blocks)
            code = (file for file in files if file.kind == FileKind.CODE)
            images = (Image(file.start or 0, file.data) for file in code)
            # A loading screen goes last, as it is no place to start.
            self.built = Built(tuple(sorted(images, key=_is_picture)))
            if any(file.kind == FileKind.PROGRAM for file in files):
                self._tape = blocks
            elif not self.built.images:
                raise InputError(f"{path}: the tape holds neither a BASIC program nor code")
        elif path.suffix.lower() not in ASSEMBLY_ENDINGS + BASIC_ENDINGS:
            raise InputError(f"{path}: give an .asm, .bas or .tap file")
        else:
            flags = replace(flags or BuildFlags(), default_origin=CALLABLE_ORIGIN)
            self.built = build_sources([path], flags)

    def run(self, launch: Launch, probe: Probe | None = None) -> Run:
        """Machine code is called. BASIC is loaded by the ROM, and RUN unless it starts itself."""
        spectrum = self.spectrum
        spectrum.reset()
        stop_at = None if launch.stop_at is None else self.built.address(launch.stop_at)
        entry, limit = self._entry(launch), launch.limit or _PATIENCE
        if self.built.program:
            spectrum.load_basic(self.built.program)
        elif entry is None:
            spectrum.load_tape(self._tape)
        else:
            for image in self.built.images:
                spectrum.load(image)
        spectrum.type_keys(launch.keys)
        with spectrum.probing(probe):
            if entry is not None:
                self._entry_sp = launch.registers.get("sp", spectrum.caller.sp) % MEMORY_SIZE
                return spectrum.call(entry, launch.registers, limit=limit, stop_at=stop_at)
            if command := self._start_command():
                return spectrum.enter(command, limit=limit, stop_at=stop_at)
            return spectrum.run(limit=limit, stop_at=stop_at)

    def failure(self, launch: Launch, run: Run) -> str | None:
        """What went wrong in the run just made, and where. Finding that runs it again."""
        is_call = self._entry(launch) is not None
        lasts = run.ending in (Ending.LIMIT, Ending.NEEDS_KEY)
        was_asked = run.ending is Ending.STOPPED or (lasts and launch.limit)
        if is_call and run.ending is Ending.RETURNED:
            if run.registers.sp == self._entry_sp:
                return None
            cause = unbalanced(run.registers.sp - self._entry_sp)
        elif was_asked or (not is_call and is_good_report(run)):
            return None
        else:
            cause = why_unfinished(run, _PATIENCE) + _ADVICE.get(run.ending, "")
        if not is_call:
            return f"{basic_line(self.spectrum, self.built.program) or self.path}: {cause}"
        image = self.built.images[0] if self.built.images else Image(0, b"")

        def repeat(probe: Probe) -> None:
            self.run(launch, probe)

        return f"{self.path}: {explain(self.spectrum, image, cause, repeat)}"

    def contended_parts(self, run: Run) -> list[str]:
        """Which of the code and the stack lie in contended RAM."""
        code = [image for image in self.built.images if not _is_picture(image)]
        in_way = {
            "code": any(
                i.origin < CONTENDED_RAM.stop and i.end > CONTENDED_RAM.start for i in code
            ),
            "stack": run.registers.sp - 1 in CONTENDED_RAM,
        }
        return [part for part, is_contended in in_way.items() if is_contended]

    def _entry(self, launch: Launch) -> int | None:
        if launch.call is not None:
            if self.built.program:
                raise InputError(f"{self.path}: BASIC has no routine to call; leave out --call")
            return self.built.address(launch.call)
        if not self._tape and not self.built.program:
            return self.built.start
        if launch.registers:
            raise InputError(f"{self.path}: registers can be set for a call only; add --call")
        return None

    def _start_command(self) -> str | None:
        if self.built.program:
            return f"RUN {self.built.program.autostart or 0}"
        programs = (file for file in tape_files(self._tape) if file.kind == FileKind.PROGRAM)
        return "RUN" if next(programs).start is None else None


def _is_picture(image: Image) -> bool:
    """Bytes from a tape that lie within the screen."""
    return image.end <= SCREEN.stop and not image.spans
