"""A failure is one line, with the place, the cause and what to do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import InputError, MissingToolError, assemble, assemble_text
from zxbench.toolchains.pasmo import process

ENDLESS = "rept 60000\nrept 60000\nnop\nendm\nendm"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start: nop\n\n jp strat", "3: Symbol 'strat' is undefined; did you mean 'start'"),
        (" ds N\nN equ 1", "1: .*before any IF, ORG, DS or REPT"),
        ("go: lld a,b", "1: 'lld' is not an instruction or a macro; did you mean LD"),
        ("go:\n print text", "2: 'print' is not an instruction or a macro"),
        ("a1: nop\n_x: nop\na2: nop\n_x: nop", "4: '_x' is already defined; .* --alocal"),
        (" nop\n dw 12z\n nop", "2: Invalid numeric format"),
        (" nop\n db “hi”", "2: '“' is not ASCII"),
        ("end: nop", "1: 'end' is a reserved word"),
        ("c db 1", "1: 'c' is a reserved word"),
        (" jr 0", "1: Relative jump out of range; use JP"),
        ("x nop\nx nop", "2: .*previously defined"),
        (" if 1\n if 1\n endif\n nop", "1: IF without ENDIF"),
        (' nop\n db "open', "2: Unclosed literal"),
        (" .error too big", "1: .*too big$"),
        (" include nowhere.asm", "1: cannot find 'nowhere.asm' in the current folder"),
        ("m1 macro\n jp no\n endm\nm2 macro\n m1\n endm\n m2", "2: .*called at <snippet>:7"),
        ("m1 macro\n m1\n endm\n m1", "2: .*a macro that calls itself"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=f"^<snippet>:{message}") as error:
        assemble_text(text)
    assert "\n" not in str(error.value)


def test_an_error_names_the_included_file(save):
    save("lib/part.asm", " nop\n\n ld a,")
    with pytest.raises(InputError, match=r"^lib/part.asm:3: "):
        assemble(save("main.asm", " nop\n include lib/part.asm"))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("TIME_LIMIT", 0.3, "limit of 0.3 s"), ("TRACE_LIMIT", 2**16, "expands to too many lines")],
)
def test_endless_work_is_stopped(monkeypatch, limit, value, cause):
    monkeypatch.setattr(process, limit, value)
    with pytest.raises(InputError, match=cause):
        assemble_text(ENDLESS)


def test_pasmo_runs_under_a_memory_limit(save, monkeypatch, tmp_path):
    report = tmp_path / "limit.txt"
    save("spy", f'#!/bin/sh\nulimit -v > "{report}"\nexec "{process.find()}" "$@"').chmod(0o755)
    monkeypatch.setenv("PASMO", "./spy")
    assemble_text("nop")
    assert int(report.read_text()) * 1024 == process.MEMORY_LIMIT


def test_where_pasmo_is_looked_for(save, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PASMO", "nowhere")
    monkeypatch.setattr(process, "_CHECKOUT", tmp_path)
    with pytest.raises(MissingToolError, match=r"\$PASMO is 'nowhere'"):
        assemble_text("nop")
    monkeypatch.delenv("PASMO")
    with pytest.raises(MissingToolError, match="apt install pasmo"):
        assemble_text("nop")
    save("pyproject.toml", "")
    for place in (".tools/pasmo", "bin/pasmo"):
        save(place, "").chmod(0o755)
        assert process.find() == str(tmp_path / place)


def test_a_program_that_is_not_pasmo_is_noticed(save, monkeypatch):
    save("other", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("PASMO", "./other")
    with pytest.raises(MissingToolError, match=r"pasmo 0\.5\.3"):
        assemble_text("nop")


PIECES = st.sampled_from(
    [
        *("", "nop", "x:", "x", "_y", "ld a,x", "db x,_y", "x equ 300", "x defl -1+2", "end"),
        *("mm macro x", "mm", "mm 1,", "mm:", "x mm (", "endm", "exitm", ".shift", "local x"),
        *("rept 2,x", "irp x,a,", "if 0", "if 1", "else", "endif", "proc", "endp", "org 0"),
        *("x##x", "incbin x", "db '", "é", "10", "ds 0", "ld b,(x)", "macro", "public x"),
    ]
)


@settings(max_examples=100)
@given(st.lists(PIECES, max_size=6), st.sampled_from(["", "mm macro x", "rept 2", "irp x,1,2"]))
def test_any_source_gives_an_image_or_a_clear_error(lines, block):
    text = "\n ".join(["start: nop", block, *lines, "endm\n mm 1" if block else ""])
    try:
        outcome = assemble_text(text, auto_local=True).spans[0].line
    except InputError as error:
        outcome = error
    assert str(outcome).startswith("<snippet>:")
