"""How machine code divides into instructions."""

from functools import cache

LONGEST_ENCODING = 4
"""The most bytes in an instruction."""

_NEXT_OPCODES = bytes.fromhex("23242728292a2b2c303132333435368a90919293949598a4a5acb4b7bc")
"""After ED, on the Spectrum Next's Z80N. A Z80 takes each for two NOPs."""


def instruction_length(code: bytes) -> int:
    """The length of the instruction that `code` starts with."""
    return _length(bytes(code[:2]))


def is_for_the_next(code: bytes) -> bool:
    return len(code) > 1 and code[0] == 0xED and code[1] in _NEXT_OPCODES


@cache
def _length(opcode: bytes) -> int:
    from skoolkit.traceutils import disassemble

    return int(disassemble(opcode.ljust(LONGEST_ENCODING, b"\0"), 0)[1])
