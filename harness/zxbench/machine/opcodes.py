"""The little that the bench needs to know of the instruction set."""

CALLS = frozenset([0xCD, *range(0xC4, 0x100, 8)])
RESTARTS = frozenset(range(0xC7, 0x100, 8))
CALLS_AND_RESTARTS = CALLS | RESTARTS
INDEX_PREFIXES = frozenset([0xDD, 0xFD])
JUMP_TO_HL = 0xE9
RET = 0xC9
RETURNS = frozenset([RET, *range(0xC0, 0x100, 8)])
STACK_MOVERS = frozenset([*RETURNS, 0x31, 0xF9, 0xED])
"""Every RET and LD SP. Those that have the prefix ED are all of its group that change SP."""

_JUMPS = frozenset([0xC3, *range(0xC2, 0x100, 8)])
_RELATIVE_JUMPS = frozenset(range(0x10, 0x40, 8))
BRANCH_SIZES = {
    **dict.fromkeys([*RETURNS, *RESTARTS, JUMP_TO_HL], 1),
    **dict.fromkeys(_RELATIVE_JUMPS, 2),
    **dict.fromkeys([*CALLS, *_JUMPS], 3),
}
"""The bytes in each call, jump and return that has no prefix."""
_ENDS = (b"\xc9", b"\xc3", b"\x18", b"\xe9", b"\xdd\xe9", b"\xfd\xe9", b"\xed\x45", b"\xed\x4d")


def call_target(code: bytes) -> int | None:
    return int.from_bytes(code[1:], "little") if code[0] in CALLS else None


def jump_target(code: bytes) -> int | None:
    return int.from_bytes(code[1:], "little") if code[0] in _JUMPS else None


def relative_target(code: bytes, address: int) -> int | None:
    if code[0] not in _RELATIVE_JUMPS:
        return None
    return address + len(code) + int.from_bytes(code[1:], "little", signed=True)


def never_runs_on(code: bytes) -> bool:
    return code.startswith(_ENDS)
