"""Turns a failed run of pasmo into an error that says where, why and what to do."""

import re
import signal
from bisect import bisect_left
from difflib import get_close_matches

from zxbench.errors import InputError, nearest_name
from zxbench.toolchains.pasmo import messages, process
from zxbench.toolchains.pasmo.options import Options
from zxbench.toolchains.pasmo.source import Listing, readable
from zxbench.toolchains.pasmo.tokens import BLOCK_OPENERS, MNEMONICS, RESERVED, parse, tokenise

_SINCE_0_5_5 = {"IFDEF": "IF DEFINED", "IFNDEF": "IF NOT DEFINED", "IRPC": "IRP"}
_ADVICE = {
    "Relative jump out of range": "use JP, or move the target closer",
    "Offset out of range": "an offset runs from -128 to 127; write a negative one as (IX-n)",
    "is predefined": "to give an option a default, put its EQU under IF NOT DEFINED",
    "previously defined": "rename one of the two, or declare it LOCAL",
    "without ENDIF": "add the ENDIF",
    "without ENDM": "add the ENDM",
    "Phase error": "its value changes with each pass; define each EQU after the names it uses",
    "Unbalanced PROC": "add the ENDP",
}


def explain(run: process.Run, listing: Listing, options: Options) -> InputError:
    reached = process.last_marker(run.trace)
    error = messages.error_in(run.trace)
    if error is None or "bad_alloc" in error.cause:
        place = listing.name if reached is None else listing.lines[reached]
        return InputError(f"{place}: {_why_stopped(run, started=reached is not None)}")
    cause = readable(error.cause)
    if error.line is not None:
        index: int | None = process.listing_index(error.line)
    elif process.PASS_MARKER in run.trace:
        index = _last_open_if(listing)
    else:
        index = _first_unreadable(listing, options)
    if index is None or not 0 <= index < len(listing.lines):
        return InputError(f"{listing.name}: {cause}")
    calls = [process.listing_index(call) for call in error.calls]
    return InputError(listing.message(index, calls, _advise(cause, index, listing, options)))


def _first_unreadable(listing: Listing, options: Options) -> int:
    """0.5.5 does not say which line it cannot split into tokens, so try parts of the source."""

    def fails_by(index: int) -> bool:
        # pasmo reads every line before it starts, but assembles none after END.
        part = Listing(listing.name, code=[" END", *listing.code[: index + 1]])
        return process.run(part, options, traced=False).status != 0

    return bisect_left(range(len(listing.code)), True, key=fails_by)


def _why_stopped(run: process.Run, started: bool) -> str:
    if run.status is None:
        reason = f"pasmo ran past its limit of {process.TIME_LIMIT} s"
    elif not started:
        output = " ".join(run.trace[:200].split())
        return f"pasmo did not start (status {run.status}: {output}); check $PASMO and PATH"
    elif -run.status == getattr(signal, "SIGXFSZ", None):
        reason = "the source expands to too many lines"
    else:
        reason = "pasmo ran out of memory or crashed"
    return f"{reason}; look for a macro that calls itself without end, or a huge REPT"


def _last_open_if(listing: Listing) -> int | None:
    open_blocks: list[tuple[str, int]] = []
    for index, code in enumerate(listing.code):
        keyword = parse(tokenise(code)).keyword
        if keyword == "IF" or keyword in BLOCK_OPENERS:
            open_blocks.append((keyword, index))
        elif keyword == "ENDIF":
            del open_blocks[-1:]
        elif keyword == "ENDM":  # It also closes the IFs inside its block.
            while open_blocks and open_blocks.pop()[0] == "IF":
                pass
    return open_blocks[-1][1] if open_blocks else None


def _advise(cause: str, index: int, listing: Listing, options: Options) -> str:
    if cause.startswith(".ERROR"):
        return cause
    if found := re.fullmatch(r"File '(.*)' not found", cause):
        return listing.unreadable.get(found[1], cause)
    if found := re.fullmatch(r"Symbol '(.*)' is undefined", cause):
        return f"{cause}; {_undefined(found[1], listing)}"
    if found := re.fullmatch("Unexpected character: &([89A-F].)", cause):
        code = listing.code[index]
        character = readable(code[code.find(chr(int(found[1], 16))) :])[0]
        return f"{character!r} is not ASCII, so it can stand only in a string or a comment"
    tokens = tokenise(listing.code[index])
    is_definition = "".join(tokens[1:2]).upper() in (":", "EQU", "DEFL", "MACRO")
    if is_definition and tokens[0].upper() in RESERVED:
        return f"{tokens[0]!r} is a reserved word; choose another name"
    if "used as instruction" in cause or "Macro name expected" in cause:
        return _no_instruction(cause, listing.code[index])
    if "previously defined" in cause and tokens[0][0] == "_" and not options.auto_local:
        return (
            f"{tokens[0]!r} is already defined; labels that start with _ are local only with "
            "--alocal (in Python and zxbench.toml, auto_local)"
        )
    advice = next((advice for text, advice in _ADVICE.items() if text in cause), None)
    return f"{cause}; {advice or f'correct `{listing.lines[index].text.strip()[:60]}`'}"


def _undefined(name: str, listing: Listing) -> str:
    defined = {parse(tokenise(code)).label for code in listing.code}
    if name in defined:
        return "define it in this scope, and before any IF, ORG, DS or REPT that needs it"
    near = nearest_name(name, sorted(defined))
    return f"did you mean {near!r}?" if near else "define it, or include the file that does"


def _no_instruction(cause: str, code: str) -> str:
    tokens = tokenise(code)
    label, keyword, _ = parse(tokens)
    if keyword in _SINCE_0_5_5:
        return f"{keyword} needs pasmo 0.5.5; with this one, write {_SINCE_0_5_5[keyword]}"
    if label.upper() in RESERVED:
        return f"{label!r} is a reserved word, so it can be neither label nor macro; rename it"
    if keyword:
        return f"{cause}; put the label on a line of its own"
    # A word at the margin, or with a colon, is the label; the unknown word is the next.
    is_labelled = ":" in tokens[:2] or not code[0].isspace()
    word = next((token for token in tokens[is_labelled:] if token != ":"), label)
    if word.upper() in RESERVED or not word[:1].isalpha():
        word = label
    near = get_close_matches(word.upper(), MNEMONICS, n=1, cutoff=0.75)
    advice = f"did you mean {near[0]}?" if near else "correct it, or define the macro above"
    return f"{word!r} is not an instruction or a macro; {advice}"
