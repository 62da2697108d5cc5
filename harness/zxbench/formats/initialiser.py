"""Runs the code by which a linked program gives its static variables their values."""

_MOST_INSTRUCTIONS = 5_000_000
_STACK = 0x5B00
"""The end of the screen, where no linker puts anything."""


def run_initialiser(memory: bytearray, code: range) -> bool:
    """Change the 64 KB as the code does. False if it never gets to its end."""
    from skoolkit import CSimulator
    from skoolkit.simulator import Simulator
    from skoolkit.simutils import PC, SP

    simulator = (CSimulator or Simulator)(memory, {"SP": _STACK, "PC": code.start})
    registers = simulator.registers
    for _ in range(_MOST_INSTRUCTIONS):
        simulator.run()
        # A start-up file of the user's own may end the code with a RET.
        if registers[PC] == code.stop or registers[SP] == _STACK + 2:
            memory[:] = simulator.memory
            return True
    return False
