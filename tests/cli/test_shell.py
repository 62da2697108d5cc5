"""Replay commands are quoted for the shell that the user has."""

import os
import subprocess
import sys

import pytest
import shellingham

from zxbench.cli.shell import check_command, command_line


def test_a_posix_shell_gets_back_every_word():
    words = ["a=1, b=2", "", "it's", '"$HOME" `x` \\ *', os.fsdecode(b"caf\xe9 \xe0.toml"), "é"]
    line = command_line(["printf", r"%s\n", *words]).encode()
    printed = subprocess.run(["sh", "-c", line], capture_output=True, check=True).stdout
    assert os.fsdecode(printed).splitlines() == words


@pytest.mark.parametrize(
    ("shell", "case", "quoted"),
    [
        ("cmd", "5 7 10 44", '"5 7 10 44"'),
        ("cmd", "a=1,b=%101", "a=1,b=^%101"),
        ("cmd", 'text="a&b" n=1', r'^"text=\^"a^&b\^" n=1^"'),
        ("pwsh", "a=$FF,b=2", "'a=$FF,b=2'"),
        ("pwsh", 'text="it\'s"', "'text=\"it''s\"'"),
        ("powershell", 'text="a"', "'text=\\\"a\\\"'"),
    ],
)
def test_windows_shells(monkeypatch, shell, case, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(shellingham, "detect_shell", lambda: (shell, f"{shell}.exe"))
        line = check_command(config=r"C:\game\zxbench.toml", case=case)
    assert line == rf"zxbench check --config C:\game\zxbench.toml --case {quoted}"
