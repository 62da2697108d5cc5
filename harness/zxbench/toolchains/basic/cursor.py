"""Steps through an edit line as the ROM does, and puts in the hidden numbers."""

from collections.abc import Container
from string import ascii_letters, digits
from typing import NoReturn

from zxbench.formats.charset import ENTER, KEYWORDS, NUMBER_MARK, character, parameter_count
from zxbench.toolchains.basic.numbers import NUMBER_BYTES
from zxbench.toolchains.basic.refusal import LineError

END = "the end of the line"
LETTERS = frozenset(ascii_letters)
DIGITS = frozenset(digits)

_MARK = "a hidden number"
_SYMBOLS = [KEYWORDS.get(code) or character(code) for code in range(256)]
_SYMBOLS[ENTER], _SYMBOLS[NUMBER_MARK] = "an ENTER code", _MARK
_CONTEXT = 30


class Cursor:
    """A symbol is a keyword, a character, or END."""

    def __init__(self, keys: bytes) -> None:
        self._keys = keys
        self._position = 0
        self._stored = bytearray()
        self._stored_to = 0

    def stored(self) -> bytes:
        """The line with its hidden numbers."""
        return bytes(self._stored) + self._keys[self._stored_to :]

    def peek(self) -> str:
        """The next symbol, past any spaces and control codes."""
        while self._position < len(self._keys):
            code = self._keys[self._position]
            if code > ord(" ") or code in (ENTER, NUMBER_MARK):
                return _SYMBOLS[code]
            self._position += 1 + parameter_count(code)
        if self._position > len(self._keys):
            raise LineError("the line ends inside a control code; give the code its value")
        return END

    def peek_adjacent(self) -> str:
        """The next symbol, even if it is a space."""
        return _SYMBOLS[self._keys[self._position]] if self._position < len(self._keys) else END

    def comes_next(self, symbol: str) -> bool:
        """Like a peek, but it stays before any spaces."""
        position = self._position
        found = self.peek() == symbol
        self._position = position
        return found

    def take(self) -> str:
        symbol = self.peek()
        self._position += symbol != END
        return symbol

    def accept(self, *symbols: str) -> bool:
        found = self.peek() in symbols
        self._position += found
        return found

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            self.fail(symbol if len(symbol) > 1 else repr(symbol))

    def take_run(self, symbols: Container[str], *, spaced: bool) -> str:
        """Take symbols while they are among these; with `spaced`, across spaces too."""
        look = self.peek if spaced else self.peek_adjacent
        run = []
        while look() in symbols:
            run.append(self.take())
        return "".join(run)

    def take_string(self) -> None:
        """Step over the rest of a string. A doubled quote opens it again."""
        while True:
            close = self._keys.find(b'"', self._position)
            if close < 0:
                raise LineError('a string is left open; close it with "')
            if ENTER in self._keys[self._position : close]:
                raise LineError("a string cannot hold code 13; use CHR$ 13")
            self._position = close + 1
            if self.peek_adjacent() != '"':
                return
            self._position += 1

    def take_rest(self) -> None:
        self._position = len(self._keys)

    def hide(self, number: bytes) -> None:
        """Put a hidden number here, unless the source gives its own."""
        if self.peek_adjacent() == _MARK:
            self._position += 1 + NUMBER_BYTES
            return
        self._stored += self._keys[self._stored_to : self._position]
        self._stored += bytes([NUMBER_MARK]) + number
        self._stored_to = self._position

    def fail(self, expected: str) -> NoReturn:
        at_end = self.peek() == END
        found = END if at_end else repr(_as_text(self._keys[self._position :])[:_CONTEXT])
        self.refuse(f"expected {expected}, found {found}")

    def refuse(self, cause: str) -> NoReturn:
        before = _as_text(self._keys[: self._position])[-_CONTEXT:]
        raise LineError(f"after {before!r}: {cause}" if before else cause)


def _as_text(keys: bytes) -> str:
    words = (f" {KEYWORDS[code]} " if code in KEYWORDS else character(code) for code in keys)
    return " ".join("".join(words).split())
