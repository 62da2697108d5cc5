"""Puts a snapshot into an engine, and takes one from it."""

from zxbench.errors import InputError
from zxbench.formats.image import Image, Segment, Snapshot
from zxbench.formats.locations import BANKS, FIXED_BANKS, PAGED, located
from zxbench.machine.engine import EI, HALT, MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.model import Model, model_named
from zxbench.machine.paging import AS_48K
from zxbench.machine.ports import SPEAKER
from zxbench.machine.registers import Registers, assign

_ULA = 0xFE


def put_snapshot(engine: Engine, model: Model, image: Image, snapshot: Snapshot) -> None:
    """A 48K's snapshot runs on a 128K as it would after choosing 48 BASIC."""
    own = model_named(snapshot.machine)
    if own.has_paging and not model.has_paging:
        raise InputError(
            f"this is a snapshot of a {own.name}, which a {model.name} cannot run; "
            "leave out the machine"
        )
    registers = list(Registers())
    assign(registers, snapshot.registers)
    engine.page(snapshot.paging if own.has_paging else AS_48K)
    for segment in image.segments:
        engine.store(located(segment.address, segment.bank), segment.data)
    ports = engine.ports
    ports.ay_registers = bytes(snapshot.ay_registers)
    ports.ay_selected = snapshot.ay_selected % len(ports.ay_registers)
    ports.write(_ULA, snapshot.border | SPEAKER * snapshot.speaker)
    _resume(engine, Registers(*registers), snapshot)
    # It starts in the second frame, since the interrupt of the first is never taken.
    engine.now = engine.frame + snapshot.tstates % own.frame * engine.frame // own.frame


def _resume(engine: Engine, registers: Registers, snapshot: Snapshot) -> None:
    """The way to have an engine in a HALT, or just after an EI, is to run that instruction."""
    pc, before = registers.pc, (registers.pc - 1) % MEMORY_SIZE
    if snapshot.is_halted:  # Emulators differ on whether PC has passed the HALT.
        last = next((at for at in (pc, before) if engine.memory[at] == HALT), None)
    else:
        is_after_ei = snapshot.follows_ei and registers.iff and engine.memory[before] == EI
        last = before if is_after_ei else None
    if last is None:
        engine.begin(registers)
    else:
        refresh = registers.ir & 0xFF80 | (registers.r - 1) & 0x7F
        engine.begin(registers._replace(pc=last, ir=refresh))
        engine.run_instruction()
    if snapshot.is_in_nmi:
        engine.set_iff2()


def take_snapshot(engine: Engine, model: Model) -> Image:
    ports, registers = engine.ports, engine.registers()
    tstates = engine.now % engine.frame * model.frame // engine.frame
    if registers.iff and tstates < model.interrupt_length:
        # A snapshot can say neither that the interrupt is over, nor that a HALT has begun.
        if engine.now < engine.next_interrupt:
            tstates = model.interrupt_length
        elif engine.halted and engine.memory[registers.pc] == HALT:
            registers = registers._replace(pc=(registers.pc + 1) % MEMORY_SIZE)
    snapshot = Snapshot(
        machine=model.machine,
        registers=registers._asdict(),
        tstates=tstates,
        border=ports.border,
        paging=ports.paging if model.has_paging else 0,
        ay_selected=ports.ay_selected,
        ay_registers=ports.ay_registers,
        speaker=bool(ports.ear),
    )
    first, *further = _banks(engine) if model.has_paging else [_all_ram(engine)]
    return Image(
        first.address,
        first.data,
        bank=first.bank,
        further_segments=tuple(further),
        snapshot=snapshot,
        entry=registers.pc,
    )


def _all_ram(engine: Engine) -> Segment:
    return Segment(ROM_SIZE, bytes(engine.memory[ROM_SIZE:]))


def _banks(engine: Engine) -> list[Segment]:
    banks = (Segment(FIXED_BANKS.get(n, PAGED.start), engine.bank(n), n) for n in BANKS)
    return sorted(banks, key=lambda segment: segment.address)
