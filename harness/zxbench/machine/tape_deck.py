"""Does the work of the ROM's tape routine, in no time."""

from collections import deque

from zxbench.errors import InputError
from zxbench.formats.tap import Block
from zxbench.machine import editor, rom
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.registers import assign

_PROGRAM_HEADER = b"\0"
_GOOD_LOAD = {"a": 0, "h": 0, "f": 0x93}
"""The ROM ends by comparing the checksum, which is 0, with 1."""


def play_first_program(engine: Engine, tape: deque[Block]) -> None:
    """Answer LOAD "" until it has a program, and stop at the top of a frame."""
    previous = None
    while tape:
        editor.reach(engine, rom.LOAD_BYTES)
        play_block(engine, block := tape.popleft())
        if previous and previous.flag == 0 and previous.data.startswith(_PROGRAM_HEADER):
            engine.begin(engine.registers())
            return
        previous = block
    raise InputError('the tape holds no BASIC program for LOAD "" to start')


def play_block(engine: Engine, block: Block) -> None:
    """Answer a call of LD-BYTES: A = the flag, IX = where, DE = how much, carry unless VERIFY."""
    asked = engine.registers()
    # By LD-START, AF has been put aside, and the way out is on the stack.
    is_midway = engine.pc == rom.LOAD_START
    request = asked._replace(af=asked.alt_af) if is_midway else asked
    data = block.data[: asked.de] if block.flag == request.a else b""
    addresses = [(asked.ix + offset) % MEMORY_SIZE for offset in range(len(data))]
    if request.carry:
        for address, byte in zip(addresses, data, strict=True):
            if address >= ROM_SIZE:
                engine.memory[address] = byte
    is_good = block.flag == request.a and len(block.data) == asked.de
    if not request.carry:
        is_good &= data == bytes(engine.memory[address] for address in addresses)
    state = list(asked)
    moved = {"ix": (asked.ix + len(data)) % MEMORY_SIZE, "de": asked.de - len(data)}
    outcome = _GOOD_LOAD if is_good else {"carry": 0}
    assign(state, moved | outcome | {"pc": rom.LOAD_END if is_midway else rom.LOAD_RETURN})
    engine.set_registers(state)
