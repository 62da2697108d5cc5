"""Where a visit in an idle routine ends. It is read from memory, so it needs no source."""

from collections.abc import Iterable
from typing import NamedTuple

from zxbench.formats.locations import EDITOR_ROM
from zxbench.machine import opcodes
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.z80_engine import instructions

_CALL_SIZE = 3
_LONGEST_LOOP_BYTES = 256


class Visit(NamedTuple):
    """A visit in an idle routine, or in an interrupt handler that broke into one."""

    is_idle: bool
    start: int
    sp: int
    exits: frozenset[int]

    def ends_at(self, address: int, sp: int) -> bool:
        """Deeper in the stack, the same address belongs to something that it called."""
        return address in self.exits and not _is_deeper(sp, self.sp)

    def is_abandoned(self, sp: int) -> bool:
        """Whether the stack has given up the return address."""
        return _is_deeper(self.sp, sp)


def idle_visit(engine: Engine, label: int) -> Visit:
    """PC is at an idle label. A routine that was called is idle until it returns.

    Code that was jumped to or run into may go on to real work, so only its loop is idle.
    """
    start, sp = engine.pc, engine.sp
    caller = _return_address(engine)
    if opcodes.call_target(_read(engine, caller - _CALL_SIZE, _CALL_SIZE)) == start:
        return Visit(True, label, sp, in_any_bank([caller]))
    return Visit(True, label, sp, _loop_exits(engine, start, caller))


def handler_visit(engine: Engine) -> Visit:
    """An interrupt has just been taken."""
    return Visit(False, engine.pc, engine.sp, in_any_bank([_return_address(engine)]))


def in_any_bank(addresses: Iterable[int]) -> frozenset[int]:
    """A plain address stands for every RAM bank, but for only one of a 128K's two ROMs."""
    plain = frozenset(addresses)
    return plain.union(EDITOR_ROM + address for address in plain if address < ROM_SIZE)


def _loop_exits(engine: Engine, start: int, caller: int) -> frozenset[int]:
    """The loop reaches to the first jump back, and takes in a RET that directly follows."""
    targets, end = set(), start
    for offset, code in instructions(_read(engine, start, _LONGEST_LOOP_BYTES)):
        address, end = start + offset, start + offset + len(code)
        target = opcodes.jump_target(code) or opcodes.relative_target(code, address)
        if code[0] in opcodes.RETURNS:
            targets.add(caller)
        elif target is not None:
            targets.add(target)
        if opcodes.never_runs_on(code) or (target is not None and start <= target <= address):
            break
    if engine.memory[end % MEMORY_SIZE] == opcodes.RET:
        targets.add(caller)
        end += 1
    return in_any_bank(one % MEMORY_SIZE for one in (*targets, end) if not start <= one < end)


def _return_address(engine: Engine) -> int:
    return int.from_bytes(_read(engine, engine.sp, 2), "little")


def _read(engine: Engine, address: int, size: int) -> bytes:
    address %= MEMORY_SIZE
    code = bytes(engine.memory[address : address + size])
    return code + bytes(engine.memory[: size - len(code)])


def _is_deeper(sp: int, than: int) -> bool:
    return (sp - than) % MEMORY_SIZE >= MEMORY_SIZE // 2
