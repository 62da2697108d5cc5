"""Finds the keywords in a line of text.

On a Spectrum a keyword is one key, so `total` is never TO and `tal`. Text has lost that, and
the lexer gets it back from the place of a word, its case, and the names the program assigns.
"""

import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from zxbench.formats.charset import COLOURS, COMMANDS, KEYWORDS, TOKENS
from zxbench.toolchains.basic.escapes import RAW_MARK, encode
from zxbench.toolchains.basic.names import NAME, STRING, WORD, Names
from zxbench.toolchains.basic.refusal import LineError

LABEL = r"@([A-Za-z_][A-Za-z0-9_.]*)"

_MAX_LINE_BYTES = 48 * 1024
_VARIANTS = {"RANDOMISE": "RANDOMIZE"}
_BY_LETTERS = {word.replace(" ", ""): word for word in TOKENS} | _VARIANTS
_VALUES = frozenset({"RND", "PI", "INKEY$"})
_JOINERS = ("AND", "OR", "THEN", "TO", "STEP")
_FUNCTIONS = frozenset(KEYWORDS[code] for code in range(TOKENS["FN"], TOKENS["BIN"] + 1))
_ITEMS = frozenset({"AT", "TAB", "LINE", *COLOURS})
_PREFIXES = _FUNCTIONS | _ITEMS | {"TO"}
_BEFORE_ITEM = {
    *b";,'(",
    *(TOKENS[word] for word in ("PRINT", "LPRINT", "INPUT", "PLOT", "DRAW", "CIRCLE")),
}


def _any_of(words: Iterable[str], *, whole: bool = False) -> re.Pattern[str]:
    """Matches the longest of the words; with `whole`, not as the start of a longer name."""
    patterns = (
        re.escape(word).replace(r"\ ", " *") + ("(?![A-Z0-9])" * (whole and word[-1].isalpha()))
        for word in sorted(words, key=len, reverse=True)
    )
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


_WHOLE_KEYWORD = _any_of([*TOKENS, *_VARIANTS], whole=True)
_WHOLE_JOINER = _any_of(_JOINERS, whole=True)
_COMMAND = _any_of([*COMMANDS, *_VARIANTS])
_PREFIX = _any_of(_PREFIXES | _VALUES)
_JOINER = _any_of(_JOINERS)
_SUFFIX = _any_of([*_JOINERS, "LINE", "CODE", "DATA"])
_COMMAND_OF_128 = re.compile(r"(PLAY|SPECTRUM)\b(?! *=)", re.IGNORECASE)
_WORD = re.compile(WORD)
_NAME = re.compile(NAME)
_NUMBER = re.compile(r"[0-9.]+(?:[eE][-+]?[0-9]+)?")
_LABEL = re.compile(LABEL)
_OPERAND_START = re.compile(r' *[A-Za-z0-9.("@]| +[-+](?! )')
_ASSIGNMENT = re.compile(rf"{WORD}(?=\$? *=)")


class _Expecting(Enum):
    COMMAND = auto()
    OPERAND = auto()
    OPERATOR = auto()


class Lexer:
    """Turns one line, with its escapes resolved, into what its keys would put in the edit line."""

    def __init__(self, text: str, names: Names, labels: Mapping[str, int]) -> None:
        self.warnings: list[str] = []
        self._text = text
        self._names = names
        self._labels = labels
        self._position = 0
        self._typed = bytearray()
        self._spaces = 0  # Held back, because those beside a keyword are only LIST's.
        self._expecting = _Expecting.COMMAND
        self._capitals = True  # Whether this statement's command is in capitals,
        self._crunched = False  # and whether it runs into what follows.

    def keys(self) -> bytes:
        self._skip_spaces()
        while self._position < len(self._text):
            if len(self._typed) > _MAX_LINE_BYTES:
                raise LineError("the line cannot fit in a 48K Spectrum; shorten it")
            if self._text[self._position] == " ":
                self._spaces = self._skip_spaces()
            elif match := self._keyword():
                self._take_keyword(match)
            else:
                self._take_other()
        return bytes(self._typed)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._position)

    def _skip_spaces(self) -> int:
        start = self._position
        while self._text.startswith(" ", self._position):
            self._position += 1
        return self._position - start

    def _keyword(self) -> re.Match[str] | None:
        if self._expecting is _Expecting.COMMAND:
            _refuse_128_basic(self._match(_COMMAND_OF_128))
            return self._match(_COMMAND)
        whole = self._match(_WHOLE_KEYWORD)
        if self._expecting is _Expecting.OPERATOR:
            return whole or self._glued_suffix()
        if self._spaced_name():
            return None
        if whole:
            return None if self._is_variable(whole) else whole
        return self._glued_prefix()

    def _in_style(self, word: str) -> bool:
        """Whether its case is that of a keyword in this statement."""
        return word.isupper() or not self._capitals

    def _is_variable(self, match: re.Match[str]) -> bool:
        """Whether a word that spells a keyword is a name, as in `LET ink=2: INK ink`."""
        word, keyword = match[0], _keyword_of(match)
        if not word.isalpha():
            return False
        assigned = self._names.has_exactly(word) if word.isupper() else word in self._names
        if keyword in _VALUES or keyword == "BIN":
            return assigned and not (keyword == "BIN" and self._operand_follows(match))
        if keyword in _PREFIXES and self._operand_follows(match):
            return False
        if keyword == "TO" and self._typed.endswith((b"(", b",")):  # The slice ( TO ).
            return assigned
        return assigned or not self._in_style(word)

    def _operand_follows(self, match: re.Match[str]) -> bool:
        following = _OPERAND_START.match(self._text, match.end())
        return following is not None and not _WHOLE_JOINER.match(self._text, following.end() - 1)

    def _glued_prefix(self) -> re.Match[str] | None:
        """A function that runs into its argument, as in `PEEK23672` or `INTx`."""
        match, word = self._match(_PREFIX), self._match(_WORD)
        if not match or not word or word[0] in self._names:
            return None
        if _keyword_of(match) in _VALUES:
            joined = _JOINER.match(self._text, match.end())
            return match if joined and self._crunched else None
        if _keyword_of(match) in _ITEMS and self._typed[-1] not in _BEFORE_ITEM:
            return None
        if self._text.startswith(("$", "("), word.end()):  # Only one letter can name these.
            return match
        following = self._text[match.end()]
        stands_out = following.isdigit() or (match[0].isupper() and following.islower())
        is_keyword = self._in_style(match[0]) and (stands_out or self._crunched)
        return match if is_keyword and _keyword_of(match) != "LINE" else None

    def _glued_suffix(self) -> re.Match[str] | None:
        """A keyword after an operand that runs into the next, as in `1TO10`."""
        match = self._match(_SUFFIX)
        in_name = self._typed[-1:].isalpha()
        return match if match and (self._in_style(match[0]) or not in_name) else None

    def _spaced_name(self) -> str | None:
        """The longest assigned name of several words that starts here."""
        match = self._match(_NAME)
        name = match[0] if match else ""
        while " " in name:
            if self._names.has_exactly(name):
                return name
            name = name.rpartition(" ")[0].rstrip()
        return None

    def _name(self, word: str) -> str:
        """The word, up to any keyword that it runs into, as in `aTOb`."""
        if word in self._names:
            return word
        for match in _JOINER.finditer(word, 1):
            head, tail = word[: match.start()], word[match.end() :]
            stands_out = match[0].isupper() and not head[-1].isupper()
            known = len(head) == 1 or head in self._names
            if stands_out and (known or match[0] == "THEN" or not tail[:1].isupper()):
                return head
            if known and self._crunched and self._in_style(match[0]):
                return head
        return word

    def _take_keyword(self, match: re.Match[str]) -> None:
        keyword = _keyword_of(match)
        starts_statement = self._expecting is _Expecting.COMMAND
        if starts_statement:
            self._note_style(match)
        self._typed.append(TOKENS[keyword])
        self._spaces = 0
        self._position = match.end()
        if keyword == "REM" and starts_statement:
            self._typed += encode(self._text[self._position :].removeprefix(" "))
            self._position = len(self._text)
        self._skip_spaces()
        self._expecting = _after(keyword)

    def _note_style(self, command: re.Match[str]) -> None:
        self._capitals = command[0].isupper()
        self._crunched = self._text[command.end() : command.end() + 1].isalnum()
        target = self._match(_ASSIGNMENT)
        if not target or _keyword_of(command) in ("IF", "FOR"):
            return
        word, rest = target[0], target[0][len(command[0]) :]
        is_short_let = _keyword_of(command) == "LET" and len(rest) == 1
        if rest and not is_short_let and not (self._capitals and rest[0].islower()):
            self.warnings.append(
                f"{word!r} is read as {_keyword_of(command)} {rest}; "
                "put LET before it if it is a variable"
            )

    def _take_other(self) -> None:
        text = self._text[self._position]
        shown = None
        expecting = _Expecting.OPERATOR
        if match := self._match(_WORD):
            text = self._spaced_name() or self._name(match[0])
        elif match := self._match(_NUMBER) or self._match(STRING):
            text = match[0]
        elif match := self._match(_LABEL):
            text, shown = match[0], str(self._label(match[1]))
        else:
            expecting = self._after_code(encode(text)[0])
        self._typed += b" " * self._spaces + encode(shown or text)
        self._spaces = 0
        self._position += len(text)
        self._expecting = expecting

    def _after_code(self, code: int) -> _Expecting:
        if code in KEYWORDS:
            return _after(KEYWORDS[code])
        if code == ord(":"):
            return _Expecting.COMMAND
        if code in b"()+-*/^=<>,;'#":
            return _Expecting.OPERATOR if code == ord(")") else _Expecting.OPERAND
        return _Expecting.OPERATOR if chr(code).isalpha() else self._expecting

    def _label(self, name: str) -> int:
        if name not in self._labels:
            raise LineError(f"there is no label @{name}; put '@{name}:' before the line it names")
        return self._labels[name]


def _refuse_128_basic(command: re.Match[str] | None) -> None:
    if command:
        raise LineError(
            "PLAY and SPECTRUM are 128 BASIC, and only 48 BASIC is checked; to store the line "
            rf"unchecked, start it with {RAW_MARK} and write \u for PLAY or \t for SPECTRUM"
        )


def _keyword_of(match: re.Match[str]) -> str:
    return _BY_LETTERS[match[0].upper().replace(" ", "")]


def _after(keyword: str) -> _Expecting:
    if keyword == "THEN":
        return _Expecting.COMMAND
    return _Expecting.OPERATOR if keyword in _VALUES else _Expecting.OPERAND
