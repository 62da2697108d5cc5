"""A profile in callgrind's format, for KCachegrind, callgrind_annotate and their kind."""

from collections.abc import Iterator
from pathlib import Path

from zxbench.bench.user_code import short_path
from zxbench.formats.image import SourceLine
from zxbench.observe.profile import Profile, Routine

_NO_FILE = "???"


def callgrind_text(profile: Profile) -> str:
    """Jumps between routines and interrupts are written as calls."""
    rows = [
        "# callgrind format",
        "version: 1",
        "creator: zxbench",
        "positions: line",
        "events: Tstates",
        f"summary: {profile.tstates}",
    ]
    for routine in profile.routines.values():
        rows += ["", f"fl={_file(routine.source)}", f"fn={routine.name}"]
        rows += _costs(routine, profile)
    return "".join(f"{row}\n" for row in rows)


def _costs(routine: Routine, profile: Profile) -> Iterator[str]:
    entries = [(line, [f"{_number(line)} {own}"]) for line, own in routine.own_by_line.items()]
    for call in routine.callees:
        target = profile.routines[call.callee].source
        head = [f"cfi={_file(target)}", f"cfn={call.callee}"]
        cost = [f"calls={call.count} {_number(target)}", f"{_number(call.site)} {call.tstates}"]
        entries.append((call.site, head + cost))
    file = _file(routine.source)
    for line, rows in entries:
        if _file(line or routine.source) != file:
            file = _file(line or routine.source)
            yield f"fi={file}"
        yield from rows


def _file(line: SourceLine | None) -> str:
    if line is None:
        return _NO_FILE
    # callgrind_annotate takes a full path below the current folder for two different files.
    return str(short_path(Path(line.file).absolute()))


def _number(line: SourceLine | None) -> int:
    return line.number if line else 0
