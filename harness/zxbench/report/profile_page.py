"""A profile as an HTML page: a flame graph of the calls, and the source with its T-states."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes, split_lines
from zxbench.formats.image import SourceLine
from zxbench.machine.timing import Clock
from zxbench.observe.profile import CallTree, Profile
from zxbench.report.pages import render_page
from zxbench.report.profile import short_names, total

_NARROWEST = 0.001
"""The share of the time that a box of the flame graph needs in order to be drawn."""
_CONTEXT_LINES = 6
_MAX_SOURCE_BYTES = 16 << 20


class _Box(NamedTuple):
    name: str
    tstates: int
    left: int
    """In T-states, as its width is."""
    depth: int
    hue: int


class _Row(NamedTuple):
    number: int
    text: str
    tstates: int = 0
    hits: int | None = None
    """None for a line that calls a macro, whose time is also shown in the macro itself."""


class _File(NamedTuple):
    name: str
    tstates: int
    stretches: list[list[_Row] | int]
    """Rows, and between them the numbers of lines that are left out because they never ran."""


def profile_page(name: str, profile: Profile, clock: Clock, cases: int) -> str:
    """The profile must have its call tree."""
    assert profile.call_tree
    files = _files(profile)
    anchors = {file.name: f"f{index}" for index, file in enumerate(files)}

    def link(line: SourceLine | None) -> str | None:
        return f"#{anchors[line.file]}-{line.number}" if line and line.file in anchors else None

    boxes = list(_boxes(profile.call_tree, 0, 0, _NARROWEST * profile.tstates))
    return render_page(
        "profile.html",
        name=name,
        heading=total(profile, clock) + f", over {cases:,} cases" * (cases > 1),
        profile=profile,
        boxes=boxes,
        depth=max(box.depth for box in boxes) + 1,
        links={name: link(routine.source) for name, routine in profile.routines.items()},
        files=files,
        anchors=anchors,
        titles=short_names(anchors.keys()),
        unplaced=[line for line in profile.lines if line.source is None],
        hottest=max((line.tstates for line in profile.lines if line.source), default=1),
    )


def _boxes(tree: CallTree, left: int, depth: int, least: float) -> Iterator[_Box]:
    yield _Box(tree.name, tree.tstates, left, depth, 15 + crc32(ascii(tree.name).encode()) % 40)
    for callee in tree.callees:
        if callee.tstates >= least:
            yield from _boxes(callee, left, depth + 1, least)
        left += callee.tstates


def _files(profile: Profile) -> list[_File]:
    ran: defaultdict[str, dict[int, _Row]] = defaultdict(dict)
    for call, tstates in profile.macro_calls.items():
        ran[call.file][call.number] = _Row(call.number, call.text, tstates)
    for line in profile.lines:
        if at := line.source:
            ran[at.file][at.number] = _Row(
                at.number, at.text or line.text, line.tstates, line.passes
            )
    files = (_file(name, rows) for name, rows in ran.items())
    return sorted(files, key=lambda file: -file.tstates)


def _file(name: str, ran: dict[int, _Row]) -> _File:
    rows = {number: _Row(number, text) for number, text in enumerate(_lines(name), 1)}
    for number, row in ran.items():
        rows[number] = row._replace(text=rows.get(number, row).text)
    near = {at + step for at in ran for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
    stretches: list[list[_Row] | int] = []
    for is_shown, group in groupby(sorted(rows.values()), lambda row: row.number in near):
        stretch = list(group)
        stretches.append(stretch if is_shown or len(stretch) <= _CONTEXT_LINES else len(stretch))
    return _File(name, sum(row.tstates for row in ran.values() if row.hits is not None), stretches)


def _lines(name: str) -> list[str]:
    """A source's lines. There are none if it is not at hand, or is a tape."""
    try:
        return split_lines(decode(read_bytes(Path(name), _MAX_SOURCE_BYTES), name))
    except InputError:
        return []
