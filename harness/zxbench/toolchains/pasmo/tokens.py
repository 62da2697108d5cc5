"""Splits a line of pasmo's syntax into label, keyword and operands."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

Tokens = tuple[str, ...]

NAME = r"[A-Za-z_?@.][A-Za-z0-9_?@.$]*"
STRING = r""" "(?:\\.|[^"\\])*" | '(?:''|[^'])*' """
_NUMBER = r"\d[\w$]* | [$#&][0-9A-Fa-f][0-9A-Fa-f$]* | &[HhOoXx][0-9A-Fa-f$]+ | %[01][01$]*"
_OPERATOR = r"[#][#] | << | >> | <= | >= | != | && | [|][|] | \S"
_TOKEN = re.compile(
    rf";.* | (?i:af') | {NAME} | {STRING} | {_NUMBER} | {_OPERATOR}", re.VERBOSE | re.ASCII
)
_NAME = re.compile(NAME)

_MNEMONICS = """
    ADC ADD AND BIT CALL CCF CP CPD CPDR CPI CPIR CPL DAA DEC DI DJNZ EI EX EXX HALT IM IN INC IND
    INDR INI INIR JP JR LD LDD LDDR LDI LDIR NEG NOP OR OTDR OTIR OUT OUTD OUTI POP PUSH RES RET
    RETI RETN RL RLA RLC RLCA RLD RR RRA RRC RRCA RRD RST SBC SCF SET SLA SLL SRA SRL SUB XOR
"""
_DIRECTIVES = """
    .ERROR .SHIFT .WARNING DB DEFB DEFL DEFM DEFS DEFW DS DW ELSE END ENDIF ENDM ENDP EQU EXITM IF
    INCBIN INCLUDE IRP LOCAL MACRO ORG PROC PUBLIC REPT
"""
_REGISTERS = "A AF B BC C D DE E H HL I IX IXH IXL IY IYH IYL L R SP"
_CONDITIONS = "C M NC NZ P PE PO Z"
_OPERATOR_WORDS = "DEFINED EQ GE GT HIGH LE LOW LT MOD NE NOT NUL SHL SHR"
REGISTERS_AND_CONDITIONS = frozenset(_REGISTERS.split() + _CONDITIONS.split())
MNEMONICS = frozenset(_MNEMONICS.split())
KEYWORDS = MNEMONICS | frozenset(_DIRECTIVES.split())
BLOCK_OPENERS = frozenset({"MACRO", "REPT", "IRP"})
RESERVED = KEYWORDS | REGISTERS_AND_CONDITIONS | frozenset(_OPERATOR_WORDS.split())
_NEWER_DIRECTIVES = frozenset({"IFDEF", "IFNDEF", "IRPC"})
"""Those of 0.5.5. Before that they are free for use as names."""
_FREE_TEXT = frozenset({".ERROR", ".WARNING", "INCBIN", "INCLUDE"})


class Statement(NamedTuple):
    label: str
    """The name that opens the line. Only pasmo knows whether it is a label or a macro."""
    keyword: str
    """The mnemonic or directive in upper case, or nothing."""
    rest: Tokens


@lru_cache(maxsize=4096)
def tokenise(code: str) -> Tokens:
    """The line's tokens, less its line number, its comment and any file name or message."""
    tokens: list[str] = []
    for token in _TOKEN.findall(code):
        if token[0] == ";":
            break
        if is_name(token) and token.upper().replace("$", "") not in RESERVED:
            token = token.replace("$", "")  # pasmo ignores it inside a name.
        tokens.append(token)
        if token.upper() in _FREE_TEXT:
            break
    return tuple(tokens[1:] if tokens and tokens[0].isdigit() else tokens)


def comment_of(code: str) -> str:
    """The line's comment with its semicolon, or nothing."""
    return next((token for token in _TOKEN.findall(code) if token[0] == ";"), "")


@lru_cache(maxsize=4096)
def is_name(token: str) -> bool:
    return _NAME.fullmatch(token) is not None


@lru_cache(maxsize=4096)
def parse(tokens: Tokens) -> Statement:
    label = ""
    if tokens[1:] and tokens[0].upper() in _NEWER_DIRECTIVES and _is_free_name(tokens[1]):
        return Statement(label, tokens[0].upper(), tokens[1:])
    if tokens and tokens[0].upper() not in KEYWORDS:
        label = tokens[0]
        tokens = tokens[2:] if tokens[1:2] == (":",) else tokens[1:]
    if tokens and tokens[0].upper() in KEYWORDS:
        return Statement(label, tokens[0].upper(), tokens[1:])
    return Statement(label, "", tokens)


def _is_free_name(token: str) -> bool:
    return is_name(token) and token.upper() not in RESERVED


def split_operands(tokens: Sequence[str]) -> list[Tokens]:
    operands: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            operands.append([])
        else:
            operands[-1].append(token)
    return [tuple(operand) for operand in operands] if tokens else []
