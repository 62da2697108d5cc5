from textwrap import dedent

import pytest

ROUTINES = """\
        org 32768
sum:    ld a,h
        add a,e
        ld (total),a
        ret
copy:   ld de,output
        ld bc,3
        ldir
        ex de,hl
        ret
double: ld hl,(number)
        add hl,hl
        ld (number),hl
        ret
total:  db 0
number: dw 0
input:  ds 3
output: ds 3
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file of a project that has routines.asm."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")
        return path

    write_file("routines.asm", ROUTINES)
    return write_file


@pytest.fixture
def program(write):
    """Writes a zxbench.toml whose one program, p, has these lines."""
    return lambda lines: write("zxbench.toml", f"version = 1\n[programs.p]\n{dedent(lines)}")
