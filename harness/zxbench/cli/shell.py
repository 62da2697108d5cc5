"""Writes a command so that it can be pasted into the user's shell."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./\\:+-]+", re.ASCII)
_UNDECODED = re.compile("([\udc80-\udcff]+)")


def check_command(**flags: object) -> str:
    """A `zxbench check` with these flags. A list repeats one, False negates it, None drops it."""
    words = ["zxbench", "check"]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, bool):
                words.append(f"--{name}" if value else f"--no-{name}")
            elif value is not None:
                words += [f"--{name}", str(value)]
    return command_line(words)


def command_line(words: Iterable[str]) -> str:
    shell = _shell()
    if shell == "cmd":
        return " ".join(map(_for_cmd, words))
    if shell in ("powershell", "pwsh"):
        return " ".join(_for_powershell(word, is_old=shell == "powershell") for word in words)
    return " ".join(map(_for_posix, words))


def _shell() -> str:
    if sys.platform != "win32":
        return "sh"
    import shellingham

    try:
        return str(shellingham.detect_shell()[0])
    except shellingham.ShellDetectionFailure:
        return "powershell"


def _for_posix(word: str) -> str:
    """printf makes the bytes of a file name in another encoding, which a terminal cannot show."""
    pieces = []
    for piece in filter(None, _UNDECODED.split(word)):
        if _UNDECODED.match(piece):
            octal = "".join(f"\\{byte:o}" for byte in os.fsencode(piece))
            pieces.append(f"\"$(printf '{octal}')\"")
        else:
            pieces.append(shlex.quote(piece))
    return "".join(pieces) or "''"


def _for_cmd(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    quoted = subprocess.list2cmdline([word])
    if quoted.startswith('"') and not re.search('["%]', word):
        return quoted
    # cmd expands % even within quotes, and does not know that \" is a quote within them.
    return re.sub(r'["%^&|<>()]', r"^\g<0>", quoted)


def _for_powershell(word: str, *, is_old: bool) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if is_old:  # Windows PowerShell hands a quote on to the program without escaping it.
        word = re.sub(r'(\\*)"', r'\1\1\\"', word)
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
