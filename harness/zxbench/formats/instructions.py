"""How machine code divides into instructions."""

LONGEST_INSTRUCTION = 4


def instruction_length(code: bytes) -> int:
    """Of the instruction that `code` starts with."""
    from skoolkit.traceutils import disassemble

    return int(disassemble(code.ljust(LONGEST_INSTRUCTION, b"\0"), 0)[1])
