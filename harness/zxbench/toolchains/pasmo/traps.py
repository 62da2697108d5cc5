"""Warns of lines that pasmo accepts, but turns into something other than what they say."""

import re
from collections.abc import Iterator, Set

from zxbench.toolchains.pasmo.expression import evaluate, number
from zxbench.toolchains.pasmo.replay import Step
from zxbench.toolchains.pasmo.source import Listing, readable
from zxbench.toolchains.pasmo.tokens import (
    MNEMONICS,
    REGISTERS_AND_CONDITIONS,
    Tokens,
    parse,
    split_operands,
    tokenise,
)

_BYTE_LISTS = {"DB", "DEFB", "DEFM"}
_FILLS = {"DS", "DEFS"}
_WORD_DIRECTIVES = {"DW", "DEFW", "EQU", "DEFL", "IF", "ORG", "REPT", "END"}
_EVALUATING = MNEMONICS | _BYTE_LISTS | _FILLS | _WORD_DIRECTIVES
_ARITHMETIC = {"+", "-", "*", "/", "<<", "SHL"}
_MASKING = {"LOW", "AND", "&"}
_BYTE_OPERAND = re.compile(r"\(?[0-9A-F]{2}\)?")
_NEGATIVE_OFFSET = re.compile(r"\(I[XY]\+([89A-F][0-9A-F])\)")
_NO_SUCH_INSTRUCTION = "looks like a non existent instruction"


def warnings(step: Step, listing: Listing, names_read: Set[str]) -> Iterator[tuple[str, str]]:
    """The kind of each trap that the step falls into, and the message."""
    for text in step.warnings:
        if text != _NO_SUCH_INSTRUCTION:
            yield text, readable(text)
    for message in _stray_label(step, listing, names_read):
        yield "stray label", message
    if step.statement.keyword in _EVALUATING:
        for check in _CHECKS:
            for message in check(step):
                yield check.__name__, message


def _stray_label(step: Step, listing: Listing, names_read: Set[str]) -> Iterator[str]:
    code = listing.code[step.index]
    if step.label is None or step.label.name in names_read or len(tokenise(code)) > 1:
        return
    neighbours = listing.code[max(step.index - 1, 0) : step.index + 2]
    is_indented = code[0].isspace() and not code.lstrip()[0].isdigit()
    # Where instructions too start at the margin, only its spelling tells a slip from a label.
    is_flat = any(map(_is_instruction_at_margin, neighbours))
    if is_indented or (is_flat and _is_mistyped_instruction(step.label.name.upper())):
        yield (
            f"{step.label.name!r} is no instruction, so it became a label that nothing uses; "
            "correct it, or end it with a colon if it is a label"
        )


def _is_instruction_at_margin(code: str) -> bool:
    statement = parse(tokenise(code))
    return code[:1].isalpha() and not statement.label and statement.keyword in MNEMONICS


def _is_mistyped_instruction(word: str) -> bool:
    """Run into its operand, as RETZ is, or with a key struck twice, as NOPP is."""
    is_joined = any(
        word[:cut] in MNEMONICS and word[cut:] in REGISTERS_AND_CONDITIONS for cut in range(2, 5)
    )
    return is_joined or _without_repeats(word) in map(_without_repeats, MNEMONICS)


def _without_repeats(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _wide_byte(step: Step) -> Iterator[str]:
    for operand, kept in _byte_operands(step):
        value = evaluate(operand, step.values)
        fits = value is None or _fits_byte(operand, value, step)
        if _NO_SUCH_INSTRUCTION in step.warnings:
            # Brackets round a small calculation are only brackets.
            if not fits or (len(operand) == len("(x)") and operand[1][0] not in "'\""):
                yield (
                    f"this instruction cannot read memory, so {_show(operand)} became the number "
                    f"{kept}; load it through A or (HL), or drop the brackets"
                )
        elif value is not None and not fits:
            worth = "" if number(operand[-1]) is not None and len(operand) < 3 else f" ({value})"
            yield (
                f"{_show(operand)}{worth} does not fit in a byte, so it became {value & 0xFF}; "
                "use a value from -128 to 255, or write LOW before it"
            )


def _byte_operands(step: Step) -> list[tuple[Tokens, int | None]]:
    """The operands that make one byte, each with that byte if pasmo shows it."""
    operands = split_operands(step.statement.rest)
    if step.statement.keyword in _BYTE_LISTS:
        return [(operand, None) for operand in operands]
    if step.statement.keyword in _FILLS:
        return [(operand, None) for operand in operands[1:]]
    understood = step.instruction.partition(" ")[2].split(", ")
    return [
        (operand, int(shown.strip("()"), 16))
        for operand, shown in zip(reversed(operands), reversed(understood), strict=False)
        if _BYTE_OPERAND.fullmatch(shown)
    ]


def _fits_byte(operand: Tokens, value: int, step: Step) -> bool:
    if value < 0xFF00:
        return value <= 0xFF
    # The top 256 values are also negative numbers and inverted masks, such as ~128.
    operators = step.operators(operand)
    return not operators <= _ARITHMETIC or ("-" in operators and value >= 0xFF80)


def _wide_offset(step: Step) -> Iterator[str]:
    found = _NEGATIVE_OFFSET.search(step.instruction)
    if found is None:
        return
    for operand in split_operands(step.statement.rest):
        is_masked = not _MASKING.isdisjoint(map(str.upper, operand))
        if _offset(operand)[:1] == ("+",) and not is_masked:
            yield (
                f"the offset in {_show(operand)} is over 127, so it became "
                f"{int(found[1], 16) - 256}; an offset runs from -128 to 127"
            )


def _offset(operand: Tokens) -> Tokens:
    """What follows IX or IY in an indexed operand, with its sign."""
    return operand[2:-1] if operand[1:2] and operand[1].upper() in ("IX", "IY") else ()


def _wide_literal(step: Step) -> Iterator[str]:
    tokens = step.statement.rest
    for token, after in zip(tokens, (*tokens[1:], ""), strict=False):
        value = number(token) or 0
        is_harmless = after.upper() in _MASKING or (value == 0x10000 and after in ("-", "", ","))
        if value > 0xFFFF and not is_harmless:
            yield (
                f"{token} does not fit in 16 bits, so it became {value & 0xFFFF}; "
                "pasmo calculates in 16 bits, so write a smaller number"
            )


def _loose_sign(step: Step) -> Iterator[str]:
    for operand in split_operands(step.statement.rest):
        if "-" not in operand and "~" not in operand:
            continue
        expression = _offset(operand) or operand
        taken = evaluate(expression, step.values)
        meant = evaluate(expression, step.values, tight_signs=True)
        if taken is not None and meant is not None and taken != meant:
            yield (
                f"pasmo applies a leading - or ~ to all that follows, so {_show(expression)} is "
                f"{_signed(taken)}, not {_signed(meant)}; add brackets to show which you mean"
            )


def _early_use(step: Step) -> Iterator[str]:
    for symbol in step.symbols:
        seen = step.values[symbol.name]
        if symbol.kind != "DEFL" and seen != symbol.value:
            yield (
                f"{symbol.name} was taken as {seen} here but ends up as {symbol.value}, because it "
                "depends on a name defined after it; define each EQU after the names that it uses"
            )


def _wide_character(step: Step) -> Iterator[str]:
    for token in step.statement.rest:
        if (text := readable(token)) != token:
            character = next(character for character in text if not character.isascii())
            yield (
                f"{character!r} became {len(character.encode())} bytes of UTF-8; "
                "write the Spectrum's own code for it, such as 96 for £ or 127 for ©"
            )


def _show(operand: Tokens) -> str:
    return readable(re.sub(r"(?<!\w) | (?!\w)", "", " ".join(operand)))


def _signed(value: int) -> int:
    return value - 0x10000 if value >= 0x8000 else value


_CHECKS = (_wide_byte, _wide_offset, _wide_literal, _loose_sign, _early_use, _wide_character)
