"""Shows solved games to a person."""

from collections.abc import Callable, Sequence

from zxbench.numbers_game.solving import BASIC, PYTHON, Z80, Solved
from zxbench.numbers_game.workloads import TIME_LIMIT
from zxbench.report.terminal import duration, print_table
from zxbench.report.wording import contention

PLATFORM_NAMES = {Z80: "Z80", BASIC: "BASIC", PYTHON: "Python"}


def show_game(results: Sequence[Solved]) -> None:
    """The platforms side by side."""
    first = results[0]
    print(f"{first.game}, by the {first.solver} solver\n")
    cells: dict[str, Callable[[Solved], str]] = {
        "Steps": lambda solved: "\n".join(_steps(solved)),
        "Result": _result,
        "Verdict": _verdict,
        "Operations": lambda solved: _count(solved.outcome.operations),
        "T-states": lambda solved: _count(solved.tstates),
        "Time": lambda solved: "" if solved.seconds is None else duration(solved.seconds),
        f"Of {TIME_LIMIT:g} s": _share_of_budget,
    }
    rows = ([title, *map(cell, results)] for title, cell in cells.items())
    header = ["", *(PLATFORM_NAMES[solved.on] for solved in results)]
    print_table(header, (row for row in rows if any(row[1:])), align="<" * len(header))
    print()
    if len(results) > 1 and not any(solved.fault for solved in results):
        print(_agreement(results))
    if hardware := next((solved.hardware for solved in results if solved.hardware), None):
        print(f"48K Spectrum at {hardware.clock_mhz:g} MHz, {contention(hardware.contended)}.")


def show_row(solved: Solved) -> None:
    """One line, for a list of games."""
    parts = [", ".join(_steps(solved)), _result(solved), _verdict(solved)]
    if solved.seconds is not None and solved.hardware:
        timing = "contended" if solved.hardware.contended else "uncontended"
        parts.append(f"{solved.tstates:,} T {timing}, {duration(solved.seconds)}")
    line = "; ".join(filter(None, parts))
    print(f"{solved.game} ({PLATFORM_NAMES[solved.on]}): {line}", flush=True)


def _steps(solved: Solved) -> list[str]:
    answer = solved.outcome.answer
    return [] if answer is None else list(map(str, answer.steps)) or ["none: it is a tile"]


def _result(solved: Solved) -> str:
    if solved.outcome.answer is None:
        return "no answer"
    return f"{solved.outcome.answer.value}, {f'{solved.gap} away' if solved.gap else 'exact'}"


def _verdict(solved: Solved) -> str:
    if solved.fault:
        return "FAILED"
    best = f"{solved.best_gap} away" if solved.best_gap else "exact"
    verdict = "optimal" if solved.gap == solved.best_gap else f"not optimal: the best is {best}"
    return verdict if solved.outcome.finished else f"{verdict} (stopped by the clock)"


def _agreement(results: Sequence[Solved]) -> str:
    if results[-1].on != PYTHON:
        is_whole = all(solved.outcome.finished for solved in results)
        return (
            "BASIC: in agreement with the Z80."
            if is_whole
            else "The clock stopped one, so they were not compared."
        )
    names = " and ".join(PLATFORM_NAMES[solved.on] for solved in results if solved.on != PYTHON)
    if not all(solved.outcome.finished for solved in results):
        return f"{names}: in agreement with the Python model, as far as the clock let them go."
    is_counted = all(solved.outcome.operations is not None for solved in results)
    what = "the steps and the number of operations" if is_counted else "the steps"
    return f"{names}: in agreement with the Python model on {what}."


def _count(number: int | None) -> str:
    return "" if number is None else f"{number:,}"


def _share_of_budget(solved: Solved) -> str:
    if solved.seconds is None:
        return ""
    share = solved.seconds / TIME_LIMIT
    return f"{share:.2%}" if share <= 1 else f"{share:,.1f} times over"
