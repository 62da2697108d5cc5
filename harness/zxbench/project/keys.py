"""The keys that a [programs.NAME] table may have, for each kind of program."""

BUILD_KEYS = (
    *("source", "include_dirs", "defines", "auto_local", "options"),
    *("command", "command_seconds", "origin", "symbols"),
)
ROUTINE_KEYS = (
    *(*BUILD_KEYS, "routine", "preserves", "memory", "stack_args", "data", "counters"),
    *("cases", "inputs", "reference", "same_as", "outputs"),
)
FRAME_KEYS = ("loop", "idle", "per", "keys", "count", "skip")
"""Any one of these makes the program a game."""
FRAME_BUDGETS = ("overruns", "torn")

_OF_ANY_PROGRAM = (
    *("budget", "settings", "accept", "machine", "contended", "kempston"),
    *("stack", "writable", "readonly"),
)
_OF_CALLS = ("random_cases", "unit", "proof", "limit", "register_seed", "phase", "interrupts")

GAME_KEYS = (*_OF_ANY_PROGRAM, *BUILD_KEYS, "routine", *FRAME_KEYS)
ALL_KEYS = (*_OF_ANY_PROGRAM, *_OF_CALLS, "workload", "arguments", *ROUTINE_KEYS, *FRAME_KEYS)
