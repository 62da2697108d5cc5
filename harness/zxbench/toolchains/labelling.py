"""Gives a built program the names and the source lines that its symbol files hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.dezog import KEYWORDS, directives_in
from zxbench.formats.image import Directive, Image, Label, NamingWarning, Span
from zxbench.formats.instructions import LONGEST_ENCODING, instruction_length
from zxbench.formats.locations import BANK_SIZE, BANKS, MEMORY_SIZE, located
from zxbench.formats.symbols import read_symbols
from zxbench.formats.symbols.records import Kind, Line, Position, Symbol, Symbols
from zxbench.toolchains.pasmo.tokens import comment_of
from zxbench.toolchains.placing import Moved, placed
from zxbench.toolchains.source_files import SourceFiles
from zxbench.toolchains.start_up import started_up

_MOST_SHOWN = 4


def labelled(
    image: Image, paths: Sequence[Path], folders: Sequence[Path], *, is_as_built: bool = True
) -> Image:
    """Sources are sought in `folders`, and then near the symbol files.

    An image that `is_as_built` has not been running, so its code must be what the files say.
    """
    files = _read(paths)
    sources = SourceFiles([*folders, *(path.parent for path in paths)])
    spans: list[Span] = []
    moved: list[Moved] = []
    for path, symbols in files.items():
        in_place, elsewhere = placed(image, symbols, sources, str(path), is_as_built=is_as_built)
        spans += [*in_place, *_c_spans(image, symbols.lines, sources)]
        moved += elsewhere
        _check_comments_kept(path, symbols, sources)
    names = [symbol for symbols in files.values() for symbol in symbols.names]
    overlays = [one for one in moved if one.shares_address]
    spans += [span for one in moved if not one.shares_address for span in one.spans]
    in_overlays = {symbol.name for one in overlays for symbol in one.names}
    directives = (one for symbols in files.values() for one in _directives(symbols, sources))
    image = replace(
        _with_names(image, names),
        labels=_labels(image, [one for one in names if one.name not in in_overlays]),
        spans=_in_order(spans),
        directives=tuple(dict.fromkeys(directives)),
        displaced=tuple(one.segment for one in moved if not one.shares_address),
        overlays=tuple(_overlay(one) for one in overlays),
    )
    warnings = [*_check_belongs(image, paths[0]), *_missing(paths[0], sources.missing)]
    for path, symbols in files.items():
        if symbols.start_up:
            image = started_up(image, symbols.start_up, str(path))
    inputs = (*image.inputs, *files, *sources.found)
    return replace(image, warnings=(*image.warnings, *warnings), inputs=inputs)


def _read(paths: Sequence[Path]) -> dict[Path, Symbols]:
    files = {path: read_symbols(path) for path in paths}
    for path in paths:
        if files[path].needs_noi and not any(symbols.start_up for symbols in files.values()):
            if not (noi := path.with_suffix(".noi")).is_file():
                raise InputError(
                    f"{path}: it does not say what values the variables start with; "
                    f"give {noi.name} too, which the linker writes beside it"
                )
            files[noi] = read_symbols(noi)
    return files


def _with_names(image: Image, names: Sequence[Symbol]) -> Image:
    """The image with its symbols. Among namesakes a public one wins, and then an address."""
    namesakes = defaultdict(list)
    for symbol in names:
        namesakes[symbol.name].append(symbol)
    for name, symbols in list(namesakes.items()):
        if len({(one.value, one.bank) for one in symbols}) > 1:
            for one in (one for one in symbols if one.private_to):
                namesakes[f"{one.private_to}.{name}"].append(one)
    values, banks, refusals = {}, {}, {}
    for name, symbols in namesakes.items():
        best = symbols if len(symbols) == 1 else _best(symbols)
        told = {one.bank for one in best if one.bank is not None}
        if len(told) > 1 or len({one.value for one in best}) > 1:
            refusals[name] = _ambiguous(name, best)
            continue
        values[name] = best[0].value
        for bank in told:
            if bank in BANKS:
                banks[name] = bank
            else:
                refusals[name] = f"{name} is in bank {bank}, and a 128K has only banks 0 to 7"
    return replace(image, symbols=values, symbol_banks=banks, refusals=refusals)


def _best(symbols: Sequence[Symbol]) -> list[Symbol]:
    def rank(one: Symbol) -> tuple[bool, bool, bool]:
        return one.private_to is not None, one.kind is Kind.CONSTANT, one.kind is Kind.LOCAL

    best = min(map(rank, symbols))
    # Where one file cannot tell what kind of name it is, another may know its bank.
    values = {one.value for one in symbols if rank(one) == best}
    return [
        one for one in symbols if rank(one) == best or (one.value in values and not one.private_to)
    ]


def _ambiguous(name: str, symbols: Sequence[Symbol]) -> str:
    choices = sorted(
        {f"{one.private_to}.{name}" if one.private_to else _address(one) for one in symbols}
    )
    more = ", ..." if choices[_MOST_SHOWN:] else ""
    return f"{name} has several meanings; choose one of {', '.join(choices[:_MOST_SHOWN])}{more}"


def _address(symbol: Symbol) -> str:
    return f"{'' if symbol.bank is None else f'{symbol.bank}:'}{symbol.value:#06x}"


def _labels(image: Image, names: Sequence[Symbol]) -> tuple[Label, ...]:
    """The labels in order of address, so that each local label follows its routine's."""
    told = {symbol.name for symbol in names if symbol.kind is not Kind.UNKNOWN}
    told_with_bank = {symbol.name for symbol in names if symbol.bank is not None}
    labels = {}
    for name, value, kind, bank, *_ in names:
        if kind is Kind.UNKNOWN:
            is_label = name not in told and image.segment_in(bank, value) is not None
        else:
            is_label = kind is not Kind.CONSTANT and BANK_SIZE <= value < MEMORY_SIZE
        if is_label and (name not in told_with_bank if bank is None else bank in BANKS):
            is_local = kind is Kind.LOCAL
            short = name.rpartition(".")[2] if is_local else name
            labels[name, value, bank] = Label(short, value, is_local, bank)
    return tuple(sorted(labels.values(), key=lambda one: (*_order(one), one.is_local)))


def _order(thing: Label | Line | Span) -> tuple[int, int]:
    return -1 if thing.bank is None else thing.bank, thing.address


def _in_order(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order of address, each cut short where the next begins."""
    ordered = sorted({_order(span): span for span in spans}.values(), key=_order)
    return tuple(
        replace(one, size=after.address - one.address)
        if after and after.bank == one.bank and after.address < one.address + one.size
        else one
        for one, after in zip_longest(ordered, ordered[1:])
    )


def _c_spans(image: Image, lines: Sequence[Line], sources: SourceFiles) -> Iterator[Span]:
    # Lines that make no code share the address of the next that does, which comes last here.
    for line in sorted(lines, key=lambda line: line.position.number):
        if BANK_SIZE <= line.address < MEMORY_SIZE and (line.bank or 0) in BANKS:
            end = line.end or MEMORY_SIZE
            if line.last is not None and (segment := image.segment_in(line.bank, line.last)):
                offset = line.last - segment.address
                end = line.last + instruction_length(segment.data[offset : offset + 2])
            elif line.last is not None:
                end = line.last + LONGEST_ENCODING
            size = min(end, MEMORY_SIZE) - line.address
            yield Span(line.address, size, True, sources.line(line.position), bank=line.bank)


def _overlay(moved: Moved) -> Image:
    code = Image(moved.segment.address, moved.segment.data, bank=moved.segment.bank)
    return replace(code, labels=_labels(code, moved.names), spans=moved.spans)


def _directives(symbols: Symbols, sources: SourceFiles) -> Iterator[Directive]:
    for one in symbols.comments:
        for text in directives_in(one.comment) if (one.bank or 0) in BANKS else ():
            line, calls = sources.line_and_calls(one)
            location = located(one.address % MEMORY_SIZE, one.bank)
            yield Directive(location, line, text, expanded_from=calls)


def _check_comments_kept(path: Path, symbols: Symbols, sources: SourceFiles) -> None:
    """sjasmplus drops every comment unless it is asked not to, and an assertion would then pass."""
    dropped = [keyword for keyword in KEYWORDS if keyword not in symbols.keywords]
    for file in symbols.files if dropped else ():
        for number, text in enumerate(sources.text(file), 1):
            if any(keyword in text for keyword in dropped):
                for directive in directives_in(comment_of(text) or text.partition("//")[2]):
                    if directive.startswith(tuple(dropped)):
                        raise InputError(
                            f"{path}: it lacks the comment at "
                            f"{sources.line(Position(file, number))}, which would go unchecked; "
                            "add `SLDOPT COMMENT WPMEM, ASSERTION` to the source, and build again"
                        )


def _check_belongs(image: Image, path: Path) -> list[str]:
    parts: list[Label | Span] = [*image.labels, *image.spans]
    if image.overlays or any(image.segment_in(one.bank, one.address) for one in parts):
        return []
    cause = f"{path}: none of its labels lies in the program"
    if image.tape:
        return [f"{cause}, unless the tape's loader moves the code"]
    raise InputError(f"{cause}; check the origin, and that both come from the same build")


def _missing(path: Path, sources: Sequence[str]) -> list[str]:
    if not sources:
        return []
    more = f" and {len(sources) - 1} more" if sources[1:] else ""
    cause = f"{path}: cannot find the source {sources[0]}{more}, so lines have no text"
    return [NamingWarning(f"{cause}; name the folder with -I or include_dirs")]
