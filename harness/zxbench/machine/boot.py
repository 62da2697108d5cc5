"""Switches a Spectrum on, once for each ROM."""

from functools import lru_cache
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.machine import rom, system
from zxbench.machine.engine import Engine
from zxbench.machine.registers import Registers
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.machine.z80_engine import Z80Engine
from zxbench.toolchains.basic import tokenise_command

USR_COMMAND = f"RANDOMIZE USR {rom.UNUSED}"
_LONGEST_BOOT = 500 * STOCK_FRAME


class Booted(NamedTuple):
    memory: bytes
    registers: Registers
    has_basic: bool
    """False for a ROM that lacks Sinclair's entry points: it can serve machine code only."""


@lru_cache(maxsize=4)
def boot(rom_image: bytes, name: str) -> Booted:
    """The machine as RANDOMIZE USR hands it to a routine just after switching on."""
    engine = Z80Engine(Clock())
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
