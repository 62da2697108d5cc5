"""Checks that a project's Python model and BASIC prototype do what its assembly does."""

from collections.abc import Iterable, Iterator
from typing import Any

from compte.rules import Game
from zxbench.bench.options import Settings
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.machine import Hardware
from zxbench.numbers_game.own_solver import solver_of
from zxbench.numbers_game.solvers import Solver
from zxbench.numbers_game.solving import (
    BASIC,
    PYTHON,
    Z80,
    Solving,
    TimeLimits,
    mirrored_options,
    unmirrored_value,
)


def solver_disagreements(
    workload: Workload[Any, Any], games: Iterable[Game], *, on: str
) -> list[str]:
    """How the form `on`, "python" or "basic", departs from the Z80 in its steps or operations.

    Each option that it mirrors is tried at each of its named values. The others are left off.
    """
    if on not in (PYTHON, BASIC):
        raise InputError(f'on={on!r}: use "{PYTHON}" or "{BASIC}"')
    solver, games, found = solver_of(workload), list(games), []
    for label, settings in _settings_to_try(solver, on):
        solving = Solving(solver, [Z80, on], settings, TimeLimits(), Hardware())
        results = (solving.solve(game, platform) for game in games for platform in (Z80, on))
        found += [f"{one.game}, on {one.on}{label}: {one.fault}" for one in results if one.fault]
    return found


def _settings_to_try(solver: Solver, on: str) -> Iterator[tuple[str, Settings]]:
    mirrored = mirrored_options(solver, on)
    base = {one.name: unmirrored_value(one) for one in solver.options if one.name not in mirrored}
    yield "", base
    for option in solver.options:
        if option.name in mirrored and not isinstance(option.values, range):
            for value in (one for one in option.values if one != option.default):
                yield f" with {option.name}={value}", base | {option.name: value}
