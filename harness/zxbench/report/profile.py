"""A profile as tables and as JSON."""

from collections import Counter
from collections.abc import Sequence, Set
from pathlib import Path

from zxbench.formats.image import SourceLine
from zxbench.machine.timing import Clock
from zxbench.observe.profile import Profile
from zxbench.report.terminal import duration, print_table
from zxbench.report.wording import contention

_LONGEST_TEXT = 48


def profile_record(profile: Profile, clock: Clock) -> dict[str, object]:
    return {
        "tstates": profile.tstates,
        "seconds": clock.seconds(profile.tstates),
        "contended": profile.contended,
        "routines": [
            {
                "name": routine.name,
                **_place_record(routine.source),
                "own_tstates": routine.own,
                "inclusive_tstates": routine.inclusive,
                "calls": routine.calls,
                "jumps": routine.jumps,
                "bank": routine.bank,
            }
            for routine in profile.routines.values()
        ],
        "lines": [
            {
                **_place_record(line.source),
                "text": line.text,
                "tstates": line.tstates,
                "passes": line.passes,
            }
            for line in profile.lines
        ],
        "macro_calls": [
            {**_place_record(line), "text": line.text.strip(), "tstates": tstates}
            for line, tstates in profile.macro_calls.items()
        ],
    }


def show_profile(profile: Profile, clock: Clock, cases: int, top: int) -> None:
    """The `top` slowest rows of each table, or with 0 all. One more row sums up the rest."""

    sources = [*(line.source for line in profile.lines), *profile.macro_calls]
    names = short_names({line.file for line in sources if line})

    def place(line: SourceLine | None) -> str:
        return f"{names[line.file]}:{line.number}" if line else "-"

    def cost(tstates: int) -> list[str]:
        return [f"{tstates:,}", f"{tstates / (profile.tstates or 1):.1%}"]

    def table(header: list[str], align: str, rows: Sequence[tuple[str, int, list[str]]]) -> None:
        shown = [[name, *cost(tstates), *more] for name, tstates, more in rows[: top or None]]
        if rest := rows[len(shown) :]:
            shown.append([f"{len(rest):,} more", *cost(sum(tstates for _, tstates, _ in rest))])
        if shown:
            print_table(header, shown, align=align)
            print()

    table(
        ["Routine", "Self", "%", "Inclusive", "%", "Calls", "Jumps"],
        "<",
        [
            (name, one.own, [*cost(one.inclusive), f"{one.calls:,}", f"{one.jumps:,}"])
            for name, one in profile.routines.items()
        ],
    )
    table(
        ["Line", "T-states", "%", "Hits", "Source"],
        "<>>><",
        [
            (place(line.source), line.tstates, [f"{line.passes:,}", _short(line.text)])
            for line in profile.lines
        ],
    )
    table(
        ["Macro call", "T-states", "%", "Source"],
        "<>><",
        [(place(at), tstates, [_short(at.text)]) for at, tstates in profile.macro_calls.items()],
    )
    print(f"Total: {total(profile, clock)}")
    if cases > 1:
        print(f"Mean:  {profile.tstates / cases:,.0f} T-states over {cases:,} cases")


def total(profile: Profile, clock: Clock) -> str:
    seconds = f"{duration(clock.seconds(profile.tstates))} at {clock.mhz:g} MHz"
    return f"{profile.tstates:,} T-states, or {seconds}; {contention(profile.contended)}"


def _place_record(line: SourceLine | None) -> dict[str, object]:
    return {"file": line and line.file, "line": line and line.number}


def short_names(files: Set[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others."""
    paths = {file: Path(file).parts for file in files}
    endings = Counter(parts[start:] for parts in paths.values() for start in range(len(parts)))
    names = {}
    for file, parts in paths.items():
        start = max((at for at in range(len(parts)) if endings[parts[at:]] == 1), default=0)
        names[file] = Path(*parts[start:]).as_posix()
    return names


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 3]}..."
