import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import InputError, list_program, tokenise, tokenise_text
from zxbench.formats.charset import KEYWORDS
from zxbench.toolchains.basic import tokenise_command
from zxbench.toolchains.basic.tokeniser import MAX_SOURCE_BYTES

CLEAN = '0 REM © me\n10 PRINT "£1": GO TO 10\n'
FRAGMENTS = [*KEYWORDS.values(), *"ab1.e$()\",;:=+-#@\\{}' \n", "\n20 ", "\\{14}", "@a:", "to"]


def string_in(text, **options):
    return tokenise_text(f'10 PRINT "{text}"', **options).code[6:-2]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("latin-1"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode() + b"\x1a",
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\n \t").encode(),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace(": ", ":\\\n    ").encode(),
        "\n".join(reversed(CLEAN.splitlines())).encode(),
        b"# a comment \\\n" + CLEAN.encode() + b"20\n",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "a.bas").write_bytes(saved)
    assert list_program(tokenise(tmp_path / "a.bas").code) == CLEAN


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("£©↑^`", b"\x60\x7f\x5e\x5e\x60"),
        ("▝▘▗▖█", b"\x81\x82\x84\x88\x8f"),
        (r"\a\U\*\@\\", b"\x90\xa4\x7f@\\"),
        (r"\  \ '\' \ .\. \::", b"\x80\x81\x82\x84\x88\x8f"),
        (r"\{16}\{0x10}\{020}\#016", b"\x10" * 4),
        (r"\{i2p7}\{vi}\{AT 1,2}", b"\x10\x02\x11\x07\x14\x01\x16\x01\x02"),
        ("{A}{7F} \\z\\", b"{A}{7F} \\z\\"),
    ],
)
def test_characters_and_escapes(text, codes):
    assert string_in(text) == codes


def test_braces_are_escapes_when_asked_for():
    text = "{A}{INK 2}{7F}{(C)}{-1}{+8}{AT 1,2}{TAB 3}{hello}"
    assert string_in(text, braces=True) == b"\x90\x10\x02\x7f\x7f\x81\x8f\x16\1\2\x17\3\0{hello}"


def test_a_continued_line_loses_its_indentation_outside_strings():
    program = tokenise_text('10 IF a\\\n   THEN PRINT 1;\\\n   "x\\\n y"')
    assert list_program(program.code) == '10 IF a THEN PRINT 1;"x y"\n'


def test_a_remark_is_not_continued():
    assert list(tokenise_text("10 CLS: REM C:\\\n20 STOP").lines) == [10, 20]


def test_labels_number_the_lines():
    program = tokenise_text(
        '#autostart @go\nstop\n@go:\nprint "@go"\n@on: goto @go: goto @end\n@end:'
    )
    assert list_program(program.code) == '10 STOP\n12 PRINT "@go"\n14 GO TO 12: GO TO 16\n'
    assert program.autostart == 12


@pytest.mark.parametrize(
    ("header", "autostart"),
    [("", None), ("#autostart 20", 20), ("#autostart", 10), ("Auto 0", 0), ("Auto 8224", None)],
)
def test_autostart(header, autostart):
    assert tokenise_text(f"{header}\n10 CLS\n20 STOP").autostart == autostart


def test_basin_headers():
    program = tokenise_text('Check 0A1B2C3D\nAuto 10\nVar a$: Str = "x"\n\n  10 CLS\n')
    assert (list_program(program.code), program.autostart) == ("10 CLS\n", 10)
    assert "<text>:3: the saved variables are left out" in program.warnings[0]


def test_files_merge_by_line_number(tmp_path):
    first, second = tmp_path / "a.bas", tmp_path / "b.bas"
    first.write_text("10 GO SUB @there\n30 STOP\n")
    second.write_text("\n@there:\n20 RETURN\n")
    program = tokenise(first, second)
    assert list_program(program.code) == "10 GO SUB 20\n20 RETURN\n30 STOP\n"
    assert str(program.lines[20]) == f"{second}:3"
    second.write_text("30 CLS")
    with pytest.raises(InputError, match=r"b\.bas:1: line 30 is already at .*a\.bas:2"):
        tokenise(first, second)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("20 PRNT 1", "expected a command such as LET or PRINT, found 'PRNT 1'"),
        ("10000 CLS", "over 9999"),
        ("9" * 5000 + " CLS", "over 9999"),
        ("10 CLS", "already at <text>:1"),
        ("CLS", "has no number"),
        ('20 PRINT "a', "left open"),
        ('20 PRINT "é"', "has no 'é'"),
        ('20 PRINT "\\{256}"', "out of range"),
        ("20 GO TO @nowhere", "no label @nowhere"),
        ("#autostart @nowhere", "no label @nowhere"),
        ("20 CLS:\\", "ends in a backslash"),
        ("20 PRINT " + "1;\\\n" * 600, "split the line"),
        ("20 PRINT " + "(" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_give_the_place_and_cause(line, message):
    with pytest.raises(InputError, match=f"^<text>:2: .*{message}"):
        tokenise_text(f"10 CLS\n{line}")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"# nothing\n", "no BASIC lines"), (b" " * (MAX_SOURCE_BYTES + 1), "limit")],
    ids=["empty", "huge"],
)
def test_unusable_files(tmp_path, content, message):
    (tmp_path / "a.bas").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.bas: .*{message}"):
        tokenise(tmp_path / "a.bas")


@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join), st.booleans())
def test_any_text_gives_a_program_or_an_input_error(text, braces):
    try:
        assert isinstance(tokenise_command(text), bytes)
        code = tokenise_text(f"10 {text}", braces=braces).code
    except InputError:
        return
    assert tokenise_text(list_program(code)).code == code
