"""Finds in a program the instructions that an SLD file lists.

The file gives only where each is to run. Code that was assembled under DISP is stored somewhere
else, and if the file is of another build, the instructions are not there at all. The distances
between the addresses tell, since they must be the lengths of the instructions.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.formats.image import Image, Segment, Span
from zxbench.formats.instructions import LONGEST_ENCODING, instruction_length, is_for_the_next
from zxbench.formats.locations import BANK_SIZE, BANKS, MEMORY_SIZE, format_location, located
from zxbench.formats.symbols.records import NEXT_REFUSAL, Statement, Symbol, Symbols
from zxbench.toolchains.source_files import SourceFiles

_DISP = re.compile(
    r"^(?:[\w.@]*[ \t]|[^;\n]*:)[ \t]*\.?(?:disp|phase|textarea)[ \t]", re.IGNORECASE | re.MULTILINE
)
_PREFIXES = (b"\xcb", b"\xdd", b"\xed", b"\xfd")
_TELLING = 24
"""This many instructions in a row do not have the right lengths by chance."""


class Moved(NamedTuple):
    """Code that is copied to its address before it runs."""

    segment: Segment
    spans: tuple[Span, ...]
    names: tuple[Symbol, ...]
    shares_address: bool


@dataclass
class _Block:
    """Instructions that follow one another."""

    first: int
    """Its index among the file's instructions."""
    statements: list[Statement]
    code: bytes = b""
    """What is found of it, with anything up to the longest that its last instruction can be."""
    shift: int = 0
    """How far from its address it is stored."""
    shares_address: bool = False

    @property
    def start(self) -> int:
        return self.statements[0].address

    @property
    def last(self) -> int:
        return self.statements[-1].address

    @property
    def bank(self) -> int | None:
        return self.statements[0].bank

    @cached_property
    def lengths(self) -> list[tuple[int, int]]:
        """The least and the most for each instruction but the last. Data may lie between two."""
        return [
            (gap if _is_next_line(one, after) else 1, gap)
            for one, after in pairwise(self.statements)
            for gap in [after.address - one.address]
        ]

    def read(self, segment: Segment | None, address: int) -> bytes:
        start = address - segment.address if segment else 0
        size = self.last - self.start + LONGEST_ENCODING
        return bytes(segment.data[start : start + size]) if segment else b""

    def code_of(self, statement: Statement) -> bytes:
        offset = statement.address - self.start
        return self.code[offset : offset + LONGEST_ENCODING]

    def agreement(self) -> list[bool]:
        """Whether each instruction that is in the program has a length that is possible."""
        return [
            least <= instruction_length(code) <= most
            for statement, (least, most) in zip(self.statements, self.lengths, strict=False)
            if (code := self.code_of(statement))
        ]

    @property
    def is_found(self) -> bool:
        return any(self.code[: self.last - self.start + 1]) and all(self.agreement())


def placed(
    image: Image, symbols: Symbols, sources: SourceFiles, name: str, *, is_as_built: bool
) -> tuple[list[Span], list[Moved]]:
    """The spans of the code that lies where it runs, and the code that does not.

    If the image `is_as_built`, it has not been running, and must have the file's instructions.
    """
    blocks = list(_blocks(symbols.instructions))
    for block in blocks:
        block.code = block.read(image.segment_in(block.bank, block.start), block.start)
    _mark_shared(blocks)
    absent = [block for block in blocks if not block.is_found]
    if absent:
        has_disp = _DISP.search("\n".join(chain(*map(sources.text, symbols.files))))
        if is_as_built and not has_disp and _holds_only(image, blocks):
            _check(absent, sources, name)
        if has_disp or sources.missing:
            _find_stored(image, blocks, symbols.names)
    for block in blocks:
        if block.is_found and (block.lengths or (is_as_built and not absent)):
            _check_processor(block, name)
    spans, moved = [], []
    for parts in _stored_together(one for one in blocks if one.is_found or not one.shares_address):
        found = [span for block in parts for span in _spans(block, sources)]
        if parts[0].shift:
            moved.append(_moved(parts, found, symbols.names))
        else:
            spans += found
    return spans, moved


def _blocks(instructions: Sequence[Statement]) -> Iterator[_Block]:
    block = None
    for index, one in enumerate(instructions):
        if not BANK_SIZE <= one.address < MEMORY_SIZE or (one.bank or 0) not in BANKS:
            continue
        if block and block.bank == one.bank and 0 < one.address - block.last <= LONGEST_ENCODING:
            block.statements.append(one)
        else:
            block = _Block(index, [one])
            yield block


def _is_next_line(one: Statement, after: Statement) -> bool:
    """Whether there is no room in the source for data between two instructions."""
    following = one.position._replace(number=one.position.number + 1)
    is_adjacent = (after.position, after.macro_call) == (following, one.macro_call)
    # With SLDOPT swapon these could be two calls of one macro, which has data too.
    is_swapped = one.macro_call is not None and one.macro_call.number < one.position.number
    return is_adjacent and one.is_whole_line and after.is_whole_line and not is_swapped


def _mark_shared(blocks: Sequence[_Block]) -> None:
    furthest = None
    for block in sorted(blocks, key=lambda one: located(one.start, one.bank)):
        if furthest and located(block.start, block.bank) <= located(furthest.last, furthest.bank):
            block.shares_address = furthest.shares_address = True
            if block.last <= furthest.last:
                continue
        furthest = block


def _holds_only(image: Image, blocks: Sequence[_Block]) -> bool:
    """Whether the bytes at an instruction's address can be nothing but that instruction."""
    has_banks = any(segment.bank is not None for segment in image.segments)
    if len({block.bank for block in blocks} - {None}) > 1 and not has_banks:
        return False
    if image.tape and sum(len(block.statements) for block in blocks) > 4 * _TELLING:
        # Its loader may unpack the code, or move it.
        run = b"\1" * _TELLING
        if not any(run in bytes(block.agreement()) for block in blocks if any(block.code)):
            return False
    return not any(block.shares_address for block in blocks)


def _check(blocks: Sequence[_Block], sources: SourceFiles, name: str) -> None:
    for block in blocks:
        # A snapshot has zeros where there is nothing.
        if any(block.code[: block.last - block.start + 1]):
            _check_processor(block, name)
            statement = block.statements[block.agreement().index(False)]
            at = format_location(located(statement.address, statement.bank))
            advice = "; if that is under DISP, name the sources' folder with -I or include_dirs"
            raise InputError(
                f"{name}: the instruction of {sources.line(statement.position)} is not at {at} "
                "in the program; check the origin, and build both files again"
                + (advice if sources.missing else "")
            )


def _check_processor(block: _Block, name: str) -> None:
    if b"\xed" not in block.code:
        return
    for statement, agrees in zip(block.statements, [*block.agreement(), True], strict=False):
        if is_for_the_next(block.code_of(statement)):
            file, number = statement.position
            raise InputError(f"{name}: {file}:{number} has a Z80N instruction, so {NEXT_REFUSAL}")
        if not agrees:
            return


def _find_stored(image: Image, blocks: Sequence[_Block], names: Sequence[Symbol]) -> None:
    """Code under DISP is stored after what was assembled before it."""
    lengths = {one: _length_at_each_byte(one.data) for one in image.segments if any(one.data)}
    names_before: dict[int, list[Symbol]] = {}
    for symbol in names:
        names_before.setdefault(symbol.instructions_before, []).append(symbol)
    previous, taken = None, set()
    for block in blocks:
        # Of several blocks at one address, only one can lie there.
        if not block.is_found or (block.start, block.bank) in taken:
            starts = list(_likely_starts(block, previous, names_before.get(block.first, ())))
            _search(block, starts, lengths)
        if block.is_found:
            previous = block
            taken |= set() if block.shift else {(block.start, block.bank)}


def _likely_starts(
    block: _Block, previous: _Block | None, names: Sequence[Symbol]
) -> Iterator[tuple[int, int | None]]:
    """Where the block may be stored, as addresses with their banks, the likeliest first."""
    if previous and previous.shift and block.start > previous.last:
        yield block.start + previous.shift, None
    yield from ((one.value, one.bank) for one in reversed(names) if one.value != block.start)
    if previous:
        size = instruction_length(previous.code_of(previous.statements[-1]))
        yield previous.last + previous.shift + size, None if previous.shift else previous.bank


def _search(
    block: _Block,
    starts: Sequence[tuple[int, int | None]],
    lengths: dict[Segment, bytes],
) -> None:
    """Seek the block at each likely start, then after the last of them, and then everywhere."""
    pattern = re.compile(
        b"".join(b"[%c-%c].{%d}" % (least, most, most - 1) for least, most in block.lengths[:64]),
        re.DOTALL,
    )
    places = [
        (segment, address - segment.address)
        for address, bank in starts
        for segment in lengths
        if segment.address <= address < segment.end and bank in (None, segment.bank)
    ]
    anywhere = [(segment, 0) for segment in lengths if len(block.lengths) >= _TELLING]
    searches = [(pattern.match, *place) for place in places]
    searches += [(pattern.search, *place) for place in [*places[-1:], *anywhere]]
    for find, segment, offset in searches:
        if found := find(lengths[segment], offset):
            address = segment.address + found.start()
            trial = replace(block, code=block.read(segment, address))
            if trial.is_found and trial.code_of(block.statements[-1]):
                block.code, block.shift = trial.code, address - block.start
                return


def _length_at_each_byte(data: bytes) -> bytes:
    return bytes(instruction_length(data[at : at + 2]) for at in range(len(data)))


def _stored_together(blocks: Iterable[_Block]) -> list[list[_Block]]:
    """The blocks in groups, with only data between those of a group."""
    groups: list[list[_Block]] = []
    for one in blocks:
        last = groups[-1][-1] if groups else None
        if last and (last.shift, last.bank) == (one.shift, one.bank) and last.last < one.start:
            groups[-1].append(one)
        else:
            groups.append([one])
    return groups


def _spans(block: _Block, sources: SourceFiles) -> Iterator[Span]:
    """A line that makes several instructions is listed as a line that DUP repeats is.

    Only the code tells them apart: each repeat starts with the same opcode.
    """
    is_found, previous, first_opcode = block.is_found, None, b""
    limits = [*(most for _, most in block.lengths), MEMORY_SIZE - block.last]
    for statement, most in zip(block.statements, limits, strict=True):
        code = block.code_of(statement)
        is_known = code and (is_found or len(block.statements) == 1)
        size = min(most, instruction_length(code) if is_known else LONGEST_ENCODING)
        opcode = code[: 2 if code[:1] in _PREFIXES else 1]
        place = sources.line_and_calls(statement)
        if place != previous:
            first_opcode = opcode
        yield Span(statement.address, size, True, *place, statement.bank, opcode != first_opcode)
        previous = place


def _moved(blocks: Sequence[_Block], spans: Sequence[Span], names: Sequence[Symbol]) -> Moved:
    start, end = spans[0].address, spans[-1].address + spans[-1].size
    code = bytearray(end - start)
    for block in blocks:
        offset = block.start - start
        code[offset : offset + len(block.code)] = block.code
    indices = range(blocks[0].first, blocks[-1].first + len(blocks[-1].statements))
    own = (one for one in names if one.instructions_before in indices and start <= one.value < end)
    return Moved(
        Segment(start, bytes(code[: end - start]), blocks[0].bank),
        tuple(spans),
        tuple(own),
        any(block.shares_address for block in blocks),
    )
