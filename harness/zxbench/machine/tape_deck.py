"""Does the work of the ROM's tape routine, in no time."""

from zxbench.build.tape import Block
from zxbench.machine import rom
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.registers import assign


def play_block(engine: Engine, block: Block) -> None:
    """Answer a call of LD-BYTES: A = the flag, IX = where, DE = how much, carry unless VERIFY."""
    asked = engine.registers()
    data = block.data[: asked.de] if block.flag == asked.a else b""
    addresses = [(asked.ix + offset) % MEMORY_SIZE for offset in range(len(data))]
    if asked.carry:
        for address, byte in zip(addresses, data, strict=True):
            if address >= ROM_SIZE:
                engine.memory[address] = byte
    is_good = block.flag == asked.a and len(block.data) == asked.de
    if not asked.carry:
        is_good &= data == bytes(engine.memory[address] for address in addresses)
    state = list(asked)
    moved = {"ix": (asked.ix + len(data)) % MEMORY_SIZE, "de": asked.de - len(data)}
    assign(state, moved | {"carry": is_good, "pc": rom.LOAD_RETURN})
    engine.set_registers(state)
