"""The Spectrum's character set, and its keywords."""

FIRST_BLOCK = 0x80
FIRST_UDG = 0x90
FIRST_KEYWORD = 0xA5
UDG_LETTERS = "abcdefghijklmnopqrstu"

# A block's low four bits are its top right, top left, bottom right and bottom left quarters.
_BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"
_CHARACTERS = (
    {code: chr(code) for code in range(0x20, 0x7F)}
    | {0x5E: "↑", 0x60: "£", 0x7F: "©"}
    | dict(enumerate(_BLOCKS, FIRST_BLOCK))
)

CODES = {text: code for code, text in _CHARACTERS.items()} | {" ": 0x20, "^": 0x5E, "`": 0x60}
"""The Spectrum's code for each character that it has, and for the ASCII at the same codes."""

_KEYWORDS = """
    RND INKEY$ PI FN POINT SCREEN$ ATTR AT TAB VAL$ CODE VAL LEN SIN COS TAN ASN ACS ATN LN EXP
    INT SQR SGN ABS PEEK IN USR STR$ CHR$ NOT BIN OR AND <= >= <> LINE THEN TO STEP DEF_FN CAT
    FORMAT MOVE ERASE OPEN_# CLOSE_# MERGE VERIFY BEEP CIRCLE INK PAPER FLASH BRIGHT INVERSE OVER
    OUT LPRINT LLIST STOP READ DATA RESTORE NEW BORDER CONTINUE DIM REM FOR GO_TO GO_SUB INPUT
    LOAD LIST LET PAUSE NEXT POKE PRINT PLOT RUN SAVE RANDOMIZE IF CLS DRAW CLEAR RETURN COPY
"""
KEYWORDS = {
    code: word.replace("_", " ") for code, word in enumerate(_KEYWORDS.split(), FIRST_KEYWORD)
}
TOKENS = {word: code for code, word in KEYWORDS.items()}

COMMANDS = frozenset(word for word, code in TOKENS.items() if code >= TOKENS["DEF FN"])
COLOURS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER")
"""In the order of their control codes."""
FIRST_COLOUR_CONTROL = 0x10
AT_CONTROL = 0x16
TAB_CONTROL = 0x17
ENTER = 0x0D
NUMBER_MARK = 0x0E
"""Comes before the five bytes that hold a number's value, which LIST hides."""


def character(code: int) -> str:
    """The Unicode for codes 32 to 143, and "?" for any other."""
    return _CHARACTERS.get(code, "?")


def parameter_count(code: int) -> int:
    """How many of the bytes after a control code belong to it."""
    if code in (AT_CONTROL, TAB_CONTROL):
        return 2
    return 1 if FIRST_COLOUR_CONTROL <= code < AT_CONTROL else 0
