"""One run as terminal text and as JSON."""

from zxbench.machine import Run, Spectrum
from zxbench.program.starts import Start
from zxbench.report.terminal import duration
from zxbench.report.wording import contention

_SHOWN_REGISTERS = ("a", "f", "bc", "de", "hl", "ix", "iy", "sp", "pc")


def run_record(spectrum: Spectrum, result: Run) -> dict[str, object]:
    return {
        "tstates": result.tstates,
        "seconds": spectrum.clock.seconds(result.tstates),
        "contended": spectrum.contended,
        "machine": spectrum.hardware.model.machine,
        "ending": result.ending,
        "registers": result.registers.as_dict(),
        "screen": spectrum.screen_text(),
        "report": result.report,
    }


def show_run(
    spectrum: Spectrum, result: Run, stop: str | None, worst: Start | None, stack: int | None
) -> None:
    rows = spectrum.screen_text()
    while rows and not rows[-1].strip():
        rows.pop()
    if rows:
        edge = f"+{'-' * len(rows[0])}+"
        print(edge, *(f"|{row}|" for row in rows), edge, sep="\n")
    print(f"Ended:     {result.report or result.ending}" + (f" at {stop}" if stop else ""))
    print(
        f"T-states:  {result.tstates:,}, or {duration(spectrum.clock.seconds(result.tstates))} at "
        f"{spectrum.clock.mhz:g} MHz; {contention(spectrum.contended)}"
    )
    if worst:
        print(
            f"Worst:     {worst.tstates:,}, from a later start in the frame: --phase {worst.phase}"
        )
    if stack:
        print(f"Stack:     {stack:,} bytes at its deepest")
    if result.report is None:
        values = ((name, getattr(result.registers, name)) for name in _SHOWN_REGISTERS)
        print("Registers:", *(f"{name}=${value:0{2 * len(name)}X}" for name, value in values))
