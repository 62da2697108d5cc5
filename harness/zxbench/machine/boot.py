"""Switches a Spectrum on, once for each ROM."""

from functools import lru_cache
from os import fspath
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.machine import editor, rom, system
from zxbench.machine.contended_engine import ContendedEngine
from zxbench.machine.engine import Engine, EngineState
from zxbench.machine.hardware import Hardware
from zxbench.machine.model import SPECTRUM_128K
from zxbench.machine.paged_engine import PagedEngine
from zxbench.machine.registers import Registers
from zxbench.machine.timing import STOCK_FRAME
from zxbench.machine.z80_engine import Z80Engine
from zxbench.toolchains.basic import tokenise_command

USR_COMMAND = f"RANDOMIZE USR {rom.UNUSED}"
TAPE_LOADER, _128_BASIC = 0, 1
"""Items of a 128K's menu."""
_LONGEST_BOOT = 500 * STOCK_FRAME


class Booted(NamedTuple):
    memory: bytes
    """The 64 KB that are paged in."""
    registers: Registers
    has_basic: bool
    """False for a ROM that lacks Sinclair's entry points: it can serve machine code only."""
    state: EngineState | None = None
    """All of a 128K."""
    menu: EngineState | None = None
    """A 128K earlier on, as it waits at its opening menu."""


def switch_on(hardware: Hardware) -> tuple[Engine, Booted]:
    """The machine as RANDOMIZE USR hands it to a routine just after switching on."""
    boot = _boot_128k if hardware.model.has_paging else _boot_48k
    booted = boot(hardware.read_rom(), fspath(hardware.rom) if hardware.rom else None)
    engine = _engine_for(hardware)
    if booted.state:
        engine.restore(booted.state)
    engine.memory[:] = booted.memory
    engine.begin(booted.registers)
    return engine, booted


def _engine_for(hardware: Hardware) -> Engine:
    if hardware.model.has_paging:
        return PagedEngine(hardware)
    return ContendedEngine(hardware) if hardware.contended else Z80Engine(hardware)


@lru_cache(maxsize=4)
def _boot_128k(_content: bytes, name: str | None) -> Booted:
    engine = PagedEngine(Hardware(machine=SPECTRUM_128K.machine, rom=name))
    engine.begin(Registers())
    if not engine.run(_LONGEST_BOOT, frozenset([rom.KEY_WAIT_128])):
        raise InputError(f"{name}: it does not start up as a Spectrum 128 or +2 ROM; use another")
    menu = engine.save()
    editor.choose_from_menu(engine, _128_BASIC)
    editor.submit(engine, USR_COMMAND)
    editor.reach(engine, rom.UNUSED)
    return Booted(bytes(engine.memory), caller_registers(engine), True, engine.save(), menu)


@lru_cache(maxsize=4)
def _boot_48k(rom_image: bytes, name: str | None) -> Booted:
    engine = Z80Engine(Hardware())
    engine.memory[: len(rom_image)] = rom_image
    engine.begin(Registers())

    def reaches(address: int) -> bool:
        return engine.run(engine.now + _LONGEST_BOOT, frozenset([address]))

    has_basic = reaches(rom.KEY_WAIT)
    if has_basic:
        system.submit_line(engine.memory, tokenise_command(USR_COMMAND))
        has_basic = reaches(rom.LINE_RUN) and reaches(rom.UNUSED)
    if not has_basic:
        engine.run(engine.next_interrupt + STOCK_FRAME // 2, frozenset())
    if not engine.registers().iff or not system.word(engine.memory, system.FRAMES):
        raise InputError(f"{name}: it does not start up as a 48K Spectrum ROM; use another")
    booted = Booted(bytes(engine.memory), caller_registers(engine), has_basic)
    if has_basic:
        resume_basic(engine, booted.registers)
        return booted._replace(has_basic=reaches(rom.REPORT))
    return booted


def caller_registers(engine: Engine) -> Registers:
    """What a call from here starts with.

    USR leaves the address of a ROM routine in HL, through which a PUSH HL with no POP would
    return as if nothing were wrong. With the return address there, SP gives it away.
    """
    return engine.registers()._replace(hl=rom.UNUSED)


def resume_basic(engine: Engine, caller: Registers) -> None:
    """Go on with BASIC from where it was left for a call. If that is in USR, USR returns."""
    if caller.pc == rom.UNUSED:
        caller = caller._replace(pc=system.word(engine.memory, caller.sp), sp=caller.sp + 2)
    engine.begin(caller)
