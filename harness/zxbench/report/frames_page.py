"""A play as one HTML page that needs no other file, script or network."""

import html
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from zxbench.observe.frames import Frames
from zxbench.observe.profile import Profile
from zxbench.report.frames import heading, outcome, share
from zxbench.report.frames_chart import work_by_pass
from zxbench.report.wording import visible

_ROUTINES, _LINES = 8, 12


def frames_page(name: str, frames: Frames, chosen: int | None = None) -> str:
    """It shows the dearest passes, after the `chosen` one."""
    template = Template((files(__package__) / "frames_page.html").read_text("utf-8"))
    first = [] if chosen is None else [chosen]
    shown = list(dict.fromkeys([*first, *frames.dearest]))
    problems = [*filter(None, [frames.failure]), *frames.warnings]
    return template.substitute(
        name=_text(name),
        heading=_text(heading(frames)),
        scenario=_scenario(frames),
        state="fits" if frames.passed else "over",
        outcome=_text(outcome(frames)),
        problems="\n".join(f'<p class="problem">{_text(text)}</p>' for text in problems),
        tiles="\n".join(_tiles(frames)),
        chart=work_by_pass(frames, shown),
        passes="\n".join(_pass(frames, index) for index in shown),
    )


def _scenario(frames: Frames) -> str:
    scenario = frames.scenario
    facts = {
        "Idle": ", ".join(map(str, scenario.idle)),
        "Keys": scenario.keys.replace("\n", "{enter}"),
    }
    return "".join(
        f"<br>{name}: <code>{_text(text)}</code>" for name, text in facts.items() if text
    )


def _tiles(frames: Frames) -> list[str]:
    mean, most = frames.mean_tstates, frames.max_tstates
    tiles = [
        ("Budget", f"{frames.budget_tstates:,} T", frames.scenario.per_in_words),
        ("Mean work", f"{mean:,.0f} T", f"{share(frames, mean)} of the budget"),
        (f"Worst: pass {frames.worst}", f"{most:,} T", f"{share(frames, most)} of the budget"),
        ("Overruns", f"{frames.overruns:,}", f"{frames.overruns / frames.count:.1%} of the passes"),
    ]
    return [
        f'<div><span class="note">{title}</span><b>{value}</b>'
        f'<span class="note">{note}</span></div>'
        for title, value, note in tiles
    ]


def _pass(frames: Frames, index: int) -> str:
    profile, picture = frames.profile(index), b64encode(frames.screen_png(index, 1)).decode()
    state = "over" if frames.tstates[index] > frames.budget_tstates else "fits"
    waits = {"halted": frames.halted_tstates[index], "idle": frames.idle_tstates[index]}
    waiting = " and ".join(f"{tstates:,} {kind}" for kind, tstates in waits.items() if tstates)
    return f"""<section id="pass-{index}" class="{state}">
<h3>Pass {index}</h3>
<p>{frames.verdict(index)}. <span class="note">Waiting: {waiting or "none"}.</span></p>
<div class="pass">
<img alt="The screen at the end of pass {index}" src="data:image/png;base64,{picture}">
<div>
{_routines(profile)}
<details><summary>The lines with the most T-states</summary>
{_lines(profile)}
</details>
</div>
</div>
</section>"""


def _routines(profile: Profile) -> str:
    def row(name: str, own: int, *more: str) -> list[str]:
        part = own / (profile.tstates or 1)
        bar = f'<span class="bar"><i style="width: {part:.1%}"></i></span>'
        return [_text(name), f"{own:,}", f"{part:.1%}{bar}", *more]

    routines = list(profile.routines.values())
    rows = [
        row(one.name, one.own, f"{one.inclusive:,}", f"{one.calls + one.jumps:,}")
        for one in routines[:_ROUTINES]
    ]
    if rest := routines[_ROUTINES:]:
        rows.append(row(f"{len(rest):,} more", sum(one.own for one in rest), "", ""))
    return _table(["Routine", "Self time", "Share of the work", "Inclusive", "Entries"], rows)


def _lines(profile: Profile) -> str:
    rows = [
        [
            f"<code>{_text(line.text)}</code>",
            f"{line.tstates:,}",
            f"{line.passes:,}",
            _text(str(line.source or "")),
        ]
        for line in profile.lines[:_LINES]
    ]
    return _table(["Instruction", "T-states", "Hit count", "Source"], rows)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are HTML."""
    lines = [f"<tr><th>{'</th><th>'.join(header)}</th></tr>"]
    lines += [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows]
    body = "\n".join(lines)
    return f'<div class="scroll"><table>\n{body}\n</table></div>'


def _text(text: str) -> str:
    return html.escape(visible(text))
