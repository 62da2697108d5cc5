"""The judge is the ROM: the same line given to its editor."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import BasicProgram, InputError, ProgramError, list_program, tokenise_text
from zxbench.formats.charset import KEYWORDS
from zxbench.machine import system
from zxbench.toolchains.basic import tokenise_command
from zxbench.toolchains.basic.refusal import LineError
from zxbench.toolchains.basic.statement_syntax import enter
from zxbench.toolchains.basic.tokeniser import MAX_PROGRAM_BYTES

ACCEPTED = [
    'LET a$(1,2 TO 3)(1)="x"+STR$ -1 AND NOT b',
    'IF a$<b$ OR x THEN PRINT #1;AT 1,2;TAB 3,INK 1\'"a"(1 TO ): STOP',
    "FOR i=1 TO 2 STEP -1.5e1: NEXT i",
    'INPUT "a";(a;b),LINE a$;x(1),AT 1,2;b$',
    "DIM a$(1,2): DIM b(3)",
    'SAVE "a" CODE 1,2: LOAD a$ DATA b$(): SAVE "x" LINE 1',
    'VERIFY "" SCREEN$: MERGE "": LOAD "" CODE 1',
    "PLOT INK 1;OVER 1,1,2: DRAW 1,2,3: CIRCLE 1,2,3",
    "LIST #1;2: LLIST 3: RUN: CLEAR 1: RESTORE: RANDOMIZE",
    'OPEN #1,"a": CLOSE #1: MOVE "a","b": CAT: ERASE "a": FORMAT "a"',
    'READ a,b$(1): DATA 206,1,"a""b",BIN 10,BIN',
    'PRINT USR "a"+LEN INKEY$#1+POINT (1,2)*CODE SCREEN$ (1,2)^PI',
    'PRINT VAL$ "a"="b"=1;room 12;FN f$(1,"")(2)',
    "POKE 1 ,. 5: BEEP 1. e 1,RND: LET a = 1 + 2",
    "IF 1 THEN",
    "CLS:::RETURN:",
    "PRINT \\{16}\\{2}1;\\{17}\\{34}2",
    "LET a=1: REM 1 + TO : (",
    ":" * 126 + "CLS",
]
REFUSED = [
    "PRNT 1",
    'PRINT "open',
    "PRINT (1+2",
    "PRINT 1+2)",
    "PRINT 1 2",
    "PRINT 1+",
    'PRINT "a"*2',
    'LET a="x"',
    "LET a$=1",
    'LET name$="x"',
    "LET tile(1)=2",
    "a=1",
    "FOR index=1 TO 2",
    "NEXT",
    "IF a PRINT 1",
    "IF a THEN 10",
    "DIM tiles(6)",
    "INPUT LINE a",
    "POKE 1",
    "GO TO",
    'SAVE "a" CODE 1',
    "PRINT 1E39",
    "PRINT 1E-64",
    "PRINT BIN 10000000000000000",
    "PRINT 1e",
    ":" * 127 + "CLS",
]


def ours(keys):
    try:
        return enter(keys)
    except LineError:
        return None


def body(code):
    return code and code[4:-1]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("10 GOTO10", "10g10"),
        ("10 let total=.5", "10ltotal=.5"),
        ("10 FORi=1TO10", "10fi=1{symbol+f}10"),
        ("10 LET my score=room12<>1E-15", "10lmy score=room12{symbol+w}1E-15"),
        ('10 PRINT "a""£ TO";BIN 101', '10p"a""£ TO";{extend}b101'),
        ("10 REM GO TO 1", "10eGO TO 1"),
    ],
)
def test_same_as_typing_on_the_keyboard(spectrum, text, keys):
    spectrum.enter("REM")
    spectrum.run()  # On to the editor.
    spectrum.type_keys(keys + "{enter}")
    spectrum.run()
    start, end = (system.word(spectrum.memory, at) for at in (23635, system.VARS))
    assert tokenise_text(text).code == bytes(spectrum.memory[start:end])


def test_keywords_are_the_roms(spectrum):
    table = "".join(chr(c & 0x7F) + "|" * (c >> 7) for c in spectrum.memory[0x96:0x205])
    assert table.split("|")[:-1] == list(KEYWORDS.values())


@pytest.mark.parametrize("text", ACCEPTED)
def test_accepted_lines(rom_stores, text):
    code = tokenise_text(f"10 {text}").code
    assert code == rom_stores(tokenise_command(text))
    assert "raw" not in list_program(code)
    assert tokenise_text(list_program(code)).code == code


@pytest.mark.parametrize("text", REFUSED)
def test_refused_lines(rom_stores, text):
    assert rom_stores(tokenise_command(text)) is None
    with pytest.raises(InputError, match=r"^<text>:2: "):
        tokenise_text(f"5 CLS\n10 {text}")


def test_damaged_lines_get_the_roms_verdict(rom_stores):
    chance = random.Random(1)
    seeds = [tokenise_command(text) for text in ACCEPTED]
    symbols = [*b"ab$()(),,;:\"'#=+-*^<1. e" * 6, *KEYWORDS.keys() - tokenise_command("DEF FN")]
    accepted = 0
    for _ in range(1500):
        keys = bytearray(chance.choice(seeds))
        at = chance.randrange(1, len(keys))
        keys[at : at + chance.randrange(3)] = chance.choices(symbols, k=chance.randrange(2))
        stored = body(rom_stores(keys))
        assert ours(bytes(keys)) == stored, keys
        accepted += stored is not None
    assert 300 < accepted < 1200


@pytest.mark.parametrize(
    "number",
    ["0", "0.5", ".1", "1.0", "65535", "65536", "4294967297", "1E-15", "1.7e38", "2e-39", "1e-39"],
)
def test_edge_numbers(rom_stores, number):
    text = f"PRINT {number}"
    assert tokenise_text(f"10 {text}").code == rom_stores(tokenise_command(text))


@settings(max_examples=150)
@given(st.from_regex(r"[0-9]{0,12}(\.[0-9]{0,14})?(e-?[0-6]?[0-9])?", fullmatch=True))
def test_any_number(rom_stores, number):
    keys = tokenise_command(f"PRINT {number}")
    assert ours(keys) == body(rom_stores(keys))


def test_def_fn_has_a_slot_for_each_parameter(rom_stores, spectrum):
    text = "DEF FN f(n ,a $)=ABS (n)+LEN a$"
    program = tokenise_text(f"10 {text}")
    typed = bytearray(rom_stores(tokenise_command(text)))
    for name in (b"n\x0e", b"$\x0e"):  # The ROM leaves old bytes in the slots.
        at = typed.index(name) + 2
        typed[at : at + 5] = bytes(5)
    assert program.code == typed
    spectrum.load_basic(program)
    spectrum.enter('LET r=FN f(-4,"abc")')
    assert spectrum.variables()["r"] == 7


def test_the_size_limit_is_the_roms(spectrum):
    longest = "1 REM " + "x" * (MAX_PROGRAM_BYTES - 6)
    code = tokenise_text(longest).code
    spectrum.load_basic(BasicProgram(code))
    assert spectrum.enter("RUN").report == "0 OK, 1:1"
    with pytest.raises(InputError, match="48K"):
        tokenise_text(longest + "x")
    spectrum.reset()
    with pytest.raises(ProgramError):
        spectrum.load_basic(BasicProgram(code + b"\r"))
