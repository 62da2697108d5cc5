"""Makes a call under the guards, and turns a fault into an error that explains it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from zxbench.errors import BenchError, ProgramError
from zxbench.image import Image
from zxbench.machine import Ending, Registers, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.probes import Probe
from zxbench.machine.registers import SP, assign, register_name
from zxbench.machine.spectrum import Snapshot
from zxbench.machine.typist import Typing
from zxbench.program.diagnosis import explain, unbalanced, why_unfinished
from zxbench.program.writes import BadWriteError, WriteGuard

Notify = Callable[[Registers], object]

# What a preserved register holds unless the caller sets it: nothing that code leaves by chance.
_MARKERS = Registers(
    bc=0xB1C2, de=0xD3E4, hl=0x95A6, af=0x7B95, ix=0x6A59,
    alt_bc=0x4C3D, alt_de=0x2E1F, alt_hl=0x8769, alt_af=0x5A4B,
)  # fmt: skip
_RETURNED = Ending.RETURNED  # Looking up an enum's member is slow, and a call should not be.


def is_bench_error(raised: Any) -> bool:
    """For pytest: such an error says it all, so the bench's own frames are left out."""
    return raised is not None and isinstance(raised.value, BenchError)


__tracebackhide__ = is_bench_error


class GuardedCalls:
    def __init__(self, spectrum: Spectrum, image: Image, writes: WriteGuard | None) -> None:
        self.writes = writes
        self._spectrum, self._image = spectrum, image
        # A fault is explained by making the call again, so each one starts by saving the RAM.
        self._memory_before = memoryview(bytearray(spectrum.memory))
        self._ram, self._ram_before = spectrum.memory[ROM_SIZE:], self._memory_before[ROM_SIZE:]

    def call(
        self,
        routine: str | int,
        address: int,
        registers: Mapping[str, int],
        limit: int,
        preserves: str | Iterable[str],
        watch: tuple[int, Notify] | None,
    ) -> Run:
        spectrum, writes, kept = self._spectrum, self.writes, None
        caller, typist = spectrum.caller, spectrum.typist
        typing = typist.state() if typist.script else None  # Only typing changes in a call.
        if preserves:
            kept = _preserved(preserves, caller, registers)
            registers = {**kept, **registers}
        sp = registers.get("sp", caller[SP]) % MEMORY_SIZE
        if writes and sp != writes.top:
            writes.place_stack(sp)
        self._ram_before[:] = self._ram
        try:
            run = self._run(address, registers, limit, watch)
        except BadWriteError as error:
            raise self._explained(routine, str(error), address, registers, limit, typing) from None
        is_sound = run.ending is _RETURNED and run.registers[SP] == sp and not kept
        if not is_sound and (fault := _fault(run, limit, sp, kept or {})):
            raise self._explained(routine, fault, address, registers, limit, typing)
        return run

    def _run(
        self,
        address: int,
        registers: Mapping[str, int],
        limit: int,
        watch: tuple[int, Notify] | None = None,
    ) -> Run:
        writes = self.writes
        if writes:
            writes.is_armed = True
        try:
            if watch:
                return self._run_watching(address, registers, limit, *watch)
            return self._spectrum.call(address, registers, limit=limit)
        finally:
            if writes:
                writes.is_armed = False

    def _run_watching(
        self, address: int, registers: Mapping[str, int], limit: int, place: int, notify: Notify
    ) -> Run:
        run = self._spectrum.call(address, registers, limit=limit, stop_at=place)
        tstates = run.tstates
        while run.ending is Ending.STOPPED:
            if tstates >= limit:
                return replace(run, ending=Ending.LIMIT, tstates=tstates)
            notify(run.registers)
            run = self._spectrum.run(limit=limit - tstates, stop_at=place)
            tstates += run.tstates
        return replace(run, tstates=tstates)

    def _explained(
        self,
        routine: str | int,
        fault: str,
        address: int,
        registers: Mapping[str, int],
        limit: int,
        typing: Typing | None,
    ) -> ProgramError:
        spectrum = self._spectrum
        typing = typing or spectrum.typist.state()
        before = Snapshot(bytes(self._memory_before), spectrum.caller, typing=typing)

        def repeat(probe: Probe) -> None:
            spectrum.restore(before)
            with spectrum.probing(probe):
                self._run(address, registers, limit)

        name = routine if isinstance(routine, str) else f"the call to {address:#06x}"
        return ProgramError(f"{name}: {explain(spectrum, self._image, fault, repeat)}")


def _preserved(
    names: str | Iterable[str], usual: Registers, given: Mapping[str, int]
) -> dict[str, int]:
    """What each preserved register is to hold."""
    state = [marker or value for marker, value in zip(_MARKERS, usual, strict=True)]
    assign(state, given)
    start = Registers(*state)
    wanted = map(
        register_name, names.replace(",", " ").split() if isinstance(names, str) else names
    )
    return {name: getattr(start, name) for name in wanted}


def _fault(run: Run, limit: int, sp: int, kept: Mapping[str, int]) -> str | None:
    if run.ending is not Ending.RETURNED:
        return why_unfinished(run, limit)
    if run.registers.sp != sp:
        return unbalanced(run.registers.sp - sp)
    for name, was in kept.items():
        if (now := getattr(run.registers, name)) != was:
            return f"{name} is declared preserved, but went from {was:#x} to {now:#x}; it returned"
    return None
