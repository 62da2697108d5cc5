"""BASIC that would not do what its author meant."""

import pytest

from zxbench import InputError, Program, tokenise_text


@pytest.mark.parametrize(
    ("line", "keyword"),
    [
        ('PRINT VAL "SQR 16"', "SQR"),
        ('print val("2*pi")', "PI"),
        ('PRINT VAL "1+PEEK23672"', "PEEK"),
        ('PRINT VAL$ "CHR$ 65"', "CHR$"),
        ('PRINT VAL "1<=2"', "<="),
    ],
)
def test_a_keyword_spelt_out_for_val(line, keyword):
    (warning,) = tokenise_text(f"10 {line}").warnings
    assert warning.startswith("<text>:1: ")
    assert f"write \\{{{keyword}}}" in warning


@pytest.mark.parametrize(
    "line",
    [
        r'PRINT VAL "\{SQR}16"',
        'PRINT VAL "1e3";"SQR 16"',
        'LET len=2: PRINT VAL "len+sine"',
        'PRINT VAL$ """NOT ME"""',
        'REM VAL "PI"',
    ],
)
def test_no_false_alarm_for_val(line):
    assert tokenise_text(f"10 {line}").warnings == ()


@pytest.mark.parametrize("line", ['PLAY "cde"', 'play"c"', "CLS: SPECTRUM", "IF 1 THEN PLAY a$"])
def test_128_basic_is_named(line):
    with pytest.raises(InputError, match="PLAY and SPECTRUM are 128 BASIC"):
        tokenise_text(f"10 {line}")


def test_the_advice_for_128_basic_gives_its_keyword():
    assert tokenise_text(r'10 \{raw}\u"c":\t').code[4:] == b'\xa4"c":\xa3\r'


def test_warnings_are_few():
    warnings = tokenise_text("remainder=1\n" * 200).warnings
    assert warnings[50:] == ("<text>: only the first 50 of 200 warnings are shown",)


@pytest.mark.parametrize(
    ("first", "second", "is_mistaken"),
    [
        ("part", "part size", True),
        ("PART", "part 2", True),
        ("ab", "a b c", True),
        ("part", "partsize", False),
        ("p", "p size", False),
        ("par", "part size", False),
    ],
)
def test_there_is_a_warning_just_where_the_rom_takes_one_name_for_another(
    first, second, is_mistaken
):
    basic = tokenise_text(f"10 LET {first}=1: LET {second}=2: POKE 40000,{first}")
    program = Program(basic)
    program.enter("RUN")
    assert program.peek(40000) == (2 if is_mistaken else 1)
    assert [f"may take {second!r}" in one for one in basic.warnings] == [True] * is_mistaken
