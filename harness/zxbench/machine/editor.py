"""Gives commands to the ROM's line editor, as a person at the keyboard would."""

from zxbench.errors import InputError, ProgramError
from zxbench.formats.locations import address_of, format_location
from zxbench.machine import rom, system
from zxbench.machine.engine import Engine
from zxbench.machine.paging import BANK_BITS
from zxbench.machine.timing import DEFAULT_LIMIT
from zxbench.toolchains.basic import tokenise_command

_CURSOR_DOWN, _NO_ERROR = 0x0A, 0xFF


def submit(engine: Engine, command: str) -> None:
    """Have the editor accept a command, and stop at the top of a frame as it starts."""
    memory, line = engine.memory, tokenise_command(command)
    reach(engine, *rom.KEY_WAITS)
    is_128_basic = engine.location != rom.KEY_WAIT
    if memory[system.FLAGX] & system.IN_INPUT and not is_128_basic:
        raise ProgramError("BASIC is waiting in an INPUT: answer it with type_keys first")
    if not (_accepts_128 if is_128_basic else _accepts)(engine, line):
        raise InputError(f"the ROM refuses the command {command!r}")
    engine.begin(engine.registers())


def choose_from_menu(engine: Engine, item: int) -> None:
    """With a 128K waiting at its opening menu, where item 0 is the Tape Loader."""
    for key in [_CURSOR_DOWN] * item + [system.ENTER]:
        reach(engine, rom.KEY_WAIT_128)
        _press(engine, key)


def _press(engine: Engine, key: int) -> None:
    engine.memory[system.LAST_K] = key
    engine.memory[system.FLAGS] |= system.NEW_KEY
    reach(engine, rom.KEY_TAKEN_128)


def _accepts(engine: Engine, line: bytes) -> bool:
    memory = engine.memory
    system.submit_line(memory, line)
    reach(engine, rom.LINE_SCAN)
    reach(engine, rom.LINE_RUN, rom.KEY_WAIT)
    is_still_in_editor = memory[system.word(memory, system.E_LINE)] != system.ENTER
    return engine.pc != rom.KEY_WAIT or not is_still_in_editor


def _accepts_128(engine: Engine, line: bytes) -> bool:
    """128 BASIC's editor holds text, not tokens. So do what it does once it has tokenised."""
    memory, paging = engine.memory, engine.ports.paging & ~BANK_BITS
    engine.page(paging)
    memory[system.BANKM] = paging
    system.submit_line(memory, line)
    memory[system.FLAGS] &= ~system.NEW_KEY
    system.set_word(memory, system.OLDSP, system.TSTACK)
    # A line that is not run, because it is empty, numbered or wrong, returns to the editor.
    stack = system.word(memory, system.RAMTOP) - 1 - 2
    system.set_word(memory, stack, rom.UNUSED)
    engine.begin(engine.registers()._replace(pc=address_of(rom.COMMAND_128), sp=stack))
    reach(engine, rom.LINE_RUN_128, rom.UNUSED, *rom.KEY_WAITS)
    is_sound = memory[system.ERR_NR] == _NO_ERROR
    if engine.pc == rom.UNUSED:
        engine.begin(engine.registers()._replace(pc=address_of(rom.REPORT_128)))
        reach(engine, *rom.KEY_WAITS)
    return is_sound


def reach(engine: Engine, *addresses: int) -> None:
    """Let the ROM get somewhere, uncounted and unwatched."""
    if not engine.run(engine.now + DEFAULT_LIMIT, frozenset(addresses)):
        raise ProgramError(
            "BASIC is still running or has crashed: "
            f"the Z80 is at {format_location(engine.location)}; reset it first"
        )
