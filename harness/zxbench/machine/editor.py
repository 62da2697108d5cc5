"""Gives commands to the ROM's line editor, as a person at the keyboard would."""

from zxbench.errors import InputError, ProgramError
from zxbench.machine import rom, system
from zxbench.machine.engine import Engine
from zxbench.machine.timing import DEFAULT_LIMIT
from zxbench.toolchains.basic import tokenise_command


def submit(engine: Engine, command: str) -> None:
    """Have the editor accept a command, and stop at the top of a frame as it starts."""
    memory, line = engine.memory, tokenise_command(command)
    reach(engine, rom.KEY_WAIT)
    if memory[system.FLAGX] & system.IN_INPUT:
        raise ProgramError("BASIC is waiting in an INPUT: answer it with type_keys first")
    system.submit_line(memory, line)
    reach(engine, rom.LINE_SCAN)
    reach(engine, rom.LINE_RUN, rom.KEY_WAIT)
    is_still_in_editor = memory[system.word(memory, system.E_LINE)] != system.ENTER
    if engine.pc == rom.KEY_WAIT and is_still_in_editor:
        raise InputError(f"the ROM refuses the command {command!r}")
    engine.begin(engine.registers())


def reach(engine: Engine, *addresses: int) -> None:
    """Let the ROM get somewhere, uncounted and unwatched."""
    if not engine.run(engine.now + DEFAULT_LIMIT, frozenset(addresses)):
        raise ProgramError(
            f"BASIC is still running or has crashed: the Z80 is at {engine.pc:#06x}; reset it first"
        )
