"""Assembles a listing to a checked result that names no path, so that it can be cached."""

from collections.abc import Set
from itertools import pairwise
from typing import TypedDict

from zxbench.errors import InputError, MissingToolError, nearest_name
from zxbench.toolchains.pasmo import failure, process, traps
from zxbench.toolchains.pasmo.options import Options, UnreadOptionError
from zxbench.toolchains.pasmo.replay import Replay, Step
from zxbench.toolchains.pasmo.source import Listing
from zxbench.toolchains.pasmo.tokens import BLOCK_OPENERS, RESERVED, is_name, parse, tokenise

FORMAT = 4
"""Raise it when an outcome's shape, or what is checked, changes: that retires old cache entries."""


_Warning = tuple[int, tuple[int, ...], str]


class Outcome(TypedDict):
    """Lines and macro calls are given by their index in the listing."""

    origin: int
    code: str
    entry: int | None
    symbols: dict[str, int]
    labels: list[tuple[str, int, bool]]
    spans: list[tuple[int, int, bool, int, tuple[int, ...]]]
    directives: list[tuple[int, int, tuple[int, ...]]]
    warnings: list[_Warning]


def produce(listing: Listing, options: Options) -> Outcome:
    run = process.run(listing, options, traced=True)
    if run.status != 0:
        raise failure.explain(run, listing, options)
    replay = Replay(run.trace, listing, options)
    filled = [step for step in replay.steps if step.size]
    names_read = _names_read(listing, replay.steps)
    _check_defines(listing, options, names_read)
    _check_layout(listing, filled)
    # pasmo's output covers what any pass filled.
    written = _extent([step for steps in replay.passes for step in steps])
    if len(written) == 0x10000 and not run.code:
        raise InputError(
            f"{listing.name}: the output runs from address 0 to 65535, for which pasmo 0.5.5 "
            "writes nothing; check each ORG, and define its names before it"
        )
    # Where there are no bytes, 0.5.5 writes two.
    if (written and len(written) != len(run.code)) or process.PASS_MARKER not in run.trace:
        raise MissingToolError(
            f"{listing.name}: cannot follow what {process.find()} did; "
            "name pasmo 0.5.3, 0.5.4.beta2 or 0.5.5 in $PASMO"
        )
    warnings = _warnings(listing, replay.steps, names_read)
    if not filled:
        cause = f"\n{listing.message(*warnings[0])}" if warnings else ""
        raise InputError(
            f"{listing.name}: the source makes no bytes; "
            f"check that its code is not all under a false IF, in a macro or after END{cause}"
        )
    if written != _extent(filled):
        warnings.append(_leftovers(replay))
    plain = process.run(listing, options, traced=False)
    if plain.status != 0 or plain.code != run.code:
        warnings.append(_misread_block(listing, replay.steps))
    labels = [step.label for step in replay.steps if step.label]
    return Outcome(
        origin=written.start,
        code=run.code.hex(),
        entry=replay.entry,
        symbols=replay.global_values(),
        labels=[(label.name, label.address, label.is_local) for label in labels],
        spans=[
            (step.address, step.size, bool(step.instruction), step.index, step.calls)
            for step in filled
        ],
        directives=[
            (step.address & 0xFFFF, step.index, step.calls)
            for step in replay.steps
            if step.index in listing.directives
        ],
        warnings=warnings,
    )


def _extent(steps: list[Step]) -> range:
    start = min((step.address & 0xFFFF for step in steps if step.size), default=0)
    ends = [(step.address & 0xFFFF) + step.size for step in steps if step.size]
    end = max(ends, default=0)
    return range(start, end) if end <= 0x10000 else range(0x10000)


def _names_read(listing: Listing, steps: list[Step]) -> set[str]:
    """Lines under a false IF count too, since another variant assembles them."""
    statements = {parse(tokenise(code)) for code in listing.code}
    statements.update(step.statement for step in steps)
    tokens = {token for _, keyword, rest in statements if keyword != "LOCAL" for token in rest}
    return {token for token in tokens if is_name(token) and token.upper() not in RESERVED}


def _check_defines(listing: Listing, options: Options, names_read: Set[str]) -> None:
    for name in options.defines:
        if name not in names_read:
            near = nearest_name(name, sorted(names_read))
            advice = f"did you mean {near!r}?" if near else "check its spelling, or drop it"
            message = f"{listing.name}: the source never reads the option {name}; {advice}"
            raise UnreadOptionError(message, name)


def _check_layout(listing: Listing, filled: list[Step]) -> None:
    for step in filled:
        if (last := step.address + step.size - 1) > 0xFFFF:
            cause = f"this runs past the end of memory, 0xFFFF, to 0x{last:X}"
            advice = "lower the ORG or shorten the program"
            if step.statement.keyword in ("DS", "DEFS") and step.size >= 0x8000:
                advice = f"check the size, which may be {step.size - 0x10000}"
            raise InputError(listing.message(step.index, step.calls, f"{cause}; {advice}"))
    by_address = sorted(enumerate(filled), key=lambda numbered: numbered[1].address)
    for lower, upper in pairwise(by_address):
        if upper[1].address < lower[1].address + lower[1].size:
            (_, first), (_, second) = sorted((lower, upper))
            message = (
                f"this overwrites 0x{upper[1].address:04X}, which {listing.lines[first.index]} "
                "filled; move one of the ORGs"
            )
            raise InputError(listing.message(second.index, second.calls, message))


def _warnings(listing: Listing, steps: list[Step], names_read: Set[str]) -> list[_Warning]:
    # A line in a loop gets one warning of a kind, not one a round.
    first: dict[tuple[int, tuple[int, ...], str], str] = {}
    for step in steps:
        for kind, message in traps.warnings(step, listing, names_read):
            first.setdefault((step.index, step.calls[:1], kind), message)
    return [(index, calls, message) for (index, calls, _), message in first.items()]


def _leftovers(replay: Replay) -> _Warning:
    pairs = (pair for steps in replay.passes for pair in zip(steps, replay.steps, strict=False))
    moved = (
        second
        for first, second in pairs
        if (first.index, first.address, first.size) != (second.index, second.address, second.size)
    )
    step = next(moved, replay.steps[-1])
    message = (
        "this line moved between pasmo's passes, so the output keeps stray bytes from the "
        "first; make each ORG, DS, IF and REPT depend only on names defined before it"
    )
    return step.index, step.calls, message


def _misread_block(listing: Listing, steps: list[Step]) -> _Warning:
    """Under a false IF, pasmo overlooks a block's first line. In our run that is a marker."""
    assembled = {step.index for step in steps}
    keywords = [
        (index, parse(tokens).keyword)
        for index, code in enumerate(listing.code)
        if (tokens := tokenise(code))
    ]
    suspects = (
        index
        for (_, before), (index, keyword) in pairwise(keywords)
        if before in BLOCK_OPENERS and keyword in {*BLOCK_OPENERS, "ENDM"}
        if index not in assembled
    )
    message = (
        "pasmo run by itself would not give these bytes: under a false IF it overlooks the first "
        "line of a MACRO, REPT or IRP; start the block with a line such as DS 0"
    )
    return next(suspects, 0), (), message
