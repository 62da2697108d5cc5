import pytest

from zxbench import list_program, tokenise_text
from zxbench.formats.charset import KEYWORDS
from zxbench.toolchains.basic import tokenise_command

WORDS = """value steps order total count status target limit multiply cut sort ones left last index
line1 tile top print1 room12 cost into pile attack table lens notes binary android input2 remain
line ink len to step code val in at data then or"""
NAMES = WORDS.split()


def read_as(text):
    """The first line, with each keyword in brackets."""
    code = tokenise_text(f"10 {text}").code[4:-1]
    while (mark := code.find(0x0E)) >= 0:
        code = code[:mark] + code[mark + 6 :]
    return "".join(f"[{KEYWORDS[c]}]" if c in KEYWORDS else chr(c) for c in code)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GOTO 1: GO TO 1: go  to 1:GOTO10", "[GO TO]1:[GO TO]1:[GO TO]1:[GO TO]10"),
        ("gosub 1: Go Sub 1: randomise", "[GO SUB]1:[GO SUB]1:[RANDOMIZE]"),
        ("FORi=1TO10STEP2:NEXTi", "[FOR]i=1[TO]10[STEP]2:[NEXT]i"),
        ("fori=atob", "[FOR]i=a[TO]b"),
        ("FORI=ATOLENA$", "[FOR]I=A[TO][LEN]A$"),
        ("IFa=bTHENPRINTINTx", "[IF]a=b[THEN][PRINT][INT]x"),
        ("IF aANDb THEN LET c=PEEK23672", "[IF]a[AND]b[THEN][LET]c=[PEEK]23672"),
        ("FORi=0TOPISTEP.1", "[FOR]i=0[TO][PI][STEP].1"),
        ("PRINTAT1,2;CHR$65;FNa(1)", "[PRINT][AT]1,2;[CHR$]65;[FN]a(1)"),
        ("DEFFNa(x)=x", "[DEF FN]a(x)=x"),
        ("PRINT VAL$ a$<=b$;1<>2;1>=2", "[PRINT][VAL$]a$[<=]b$;1[<>]2;1[>=]2"),
        ('OPEN #4,"p": open#4,"p": CLOSE # 4', '[OPEN #]4,"p":[OPEN #]4,"p":[CLOSE #]4'),
        ("PRINT sin x;pi;a$( to )", "[PRINT][SIN]x;[PI];a$([TO])"),
        ("LET my score=my score+1", "[LET]my score=my score+1"),
        ("let time to go=1: print time to go", "[LET]time to go=1:[PRINT]time to go"),
        ("let pi=3: print pi", "[LET]pi=3:[PRINT]pi"),
        ("let len=len a$: print len-1", "[LET]len=[LEN]a$:[PRINT]len-1"),
        ("INPUT INK: PRINT INK INK;INK", "[INPUT]INK:[PRINT][INK]INK;INK"),
        ("PRINT TOTAL;VALUE;COST", "[PRINT]TOTAL;VALUE;COST"),
        ('PRINT "a""b TO  1"', '[PRINT]"a""b TO  1"'),
        ("REM  PRINT 1: GO TO", "[REM] PRINT 1: GO TO"),
        ("REM C:\\", "[REM]C:\\"),
    ],
)
def test_keywords_are_found(text, expected):
    assert read_as(text) == expected


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_names(name):
    text = "LET ?=?+1: IF ? AND ?>? THEN FOR i=? TO ? STEP ?: PRINT ?;a(?)"
    expected = "[LET]?=?+1:[IF]?[AND]?>?[THEN][FOR]i=?[TO]?[STEP]?:[PRINT]?;a(?)"
    for spelling in (text, text.lower()):
        assert read_as(spelling.replace("?", name)) == expected.replace("?", name)
    source = f"10 {text.replace('?', name)}\n"
    assert list_program(tokenise_text(source).code) == source


@pytest.mark.parametrize("name", NAMES)
def test_names_that_are_never_assigned_stay_names(name):
    assert tokenise_command(f"PRINT {name}+1") == b"\xf5" + name.encode() + b"+1"


def test_digits_in_a_name_get_no_hidden_number():
    assert tokenise_text("10 LET room12=a 1").code[4:] == b"\xf1room12=a 1\r"


def test_a_command_has_no_hidden_numbers_and_no_enter():
    assert tokenise_command(" RANDOMIZE USR 32768\n") == b"\xf9\xc032768"


@pytest.mark.parametrize("word", ["remainder", "letter", "PRINTER"])
def test_a_forgotten_let_that_reads_as_a_command_is_warned_of(word):
    (warning,) = tokenise_text(f"10 {word}=1").warnings
    assert warning.startswith(f"<text>:1: '{word}' is read as")


def test_crunched_lines_are_not_warned_of():
    assert tokenise_text("10 LETtotal=1:leta=1:FORI=1TO2:IFA=1THENSTOP").warnings == ()
