"""Solves games on the Z80, in BASIC and with the model, and holds the three to one another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from compte import optimal
from compte.model import Search
from compte.rules import Game as Game  # The command line names it, and may not import compte.
from zxbench.bench.options import Option, Settings, off_value, settle
from zxbench.bench.variant import Variant
from zxbench.errors import InputError
from zxbench.machine import Hardware
from zxbench.machine.observers import Ticker
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.judging import judge
from zxbench.numbers_game.solvers import Solver
from zxbench.numbers_game.workloads import (
    ARITHMETIC,
    TIME_LIMIT,
    BasicSolver,
    Z80Solver,
)

Z80, BASIC, PYTHON = PLATFORMS = ("z80", "basic", "python")


@dataclass(frozen=True)
class Solved:
    """One game on one platform."""

    game: Game
    solver: str
    on: str
    outcome: Outcome
    fault: str | None
    """Why the answer is illegal or differs from the model's, or how the program failed."""
    tstates: int | None = None
    hardware: Hardware | None = None

    @property
    def gap(self) -> int | None:
        return self.game.gap(self.outcome.answer.value) if self.outcome.answer else None

    @property
    def best_gap(self) -> int:
        return optimal.best_gap(self.game)

    @property
    def seconds(self) -> float | None:
        if self.tstates is None or self.hardware is None:
            return None
        return self.hardware.clock.seconds(self.tstates)

    def as_dict(self) -> dict[str, Any]:
        answer = self.outcome.answer
        return {
            "tiles": list(self.game.tiles),
            "target": self.game.target,
            "solver": self.solver,
            "on": self.on,
            "value": answer.value if answer else None,
            "gap": self.gap,
            "steps": [list(step) for step in answer.steps] if answer else None,
            "best_gap": self.best_gap,
            "optimal": self.fault is None and self.gap == self.best_gap,
            "finished": self.outcome.finished,
            "tstates": self.tstates,
            "seconds": self.seconds,
            "contended": self.hardware.contended if self.hardware else None,
            "operations": self.outcome.operations,
            "fault": self.fault,
        }


@dataclass(frozen=True)
class TimeLimits:
    """Time limits in seconds; None lets a solver run to the end."""

    z80: float | None = TIME_LIMIT
    basic: float | None = None


class Solving:
    """A solver with its options, built for some platforms."""

    def __init__(
        self,
        solver: Solver,
        platforms: Sequence[str],
        chosen: Settings,
        limits: TimeLimits,
        hardware: Hardware,
    ) -> None:
        self.solver, self.platforms = solver, platforms
        if ARITHMETIC.name in chosen and BASIC not in platforms:
            raise InputError(f"option {ARITHMETIC.name} is BASIC's alone; add --on basic")
        self.settings = _shared_settings(solver, chosen)
        for platform in platforms:
            if gap := why_not_mirrored(solver, platform, chosen):
                raise InputError(gap)
        self.variants: dict[str, Variant[Game, Outcome]] = {}
        if Z80 in platforms:
            self.variants[Z80] = Variant(Z80Solver(solver, limits.z80), self.settings, hardware)
        if BASIC in platforms:
            prototype, given = BasicSolver(solver, limits.basic), {**chosen, **self.settings}
            mirrored = {one.name: given[one.name] for one in prototype.options if one.name in given}
            self.variants[BASIC] = Variant(prototype, mirrored, hardware)
        self.can_model = why_not_mirrored(solver, PYTHON, chosen) is None
        self._modelled: tuple[Game, Search] | None = None
        self._on_z80: Solved | None = None

    def model(self, game: Game) -> Search:
        assert self.solver.model
        if self._modelled is None or self._modelled[0] != game:
            names = mirrored_options(self.solver, PYTHON)
            settings = {name: value for name, value in self.settings.items() if name in names}
            self._modelled = game, self.solver.model(game, settings)
        return self._modelled[1]

    def solve(self, game: Game, on: str, tick: Callable[[int], None] | None = None) -> Solved:
        """`tick` is told the T-states so far, now and then."""
        if on == PYTHON:
            search = self.model(game)
            outcome = Outcome(search.answer, operations=search.operations)
            return Solved(game, self.solver.name, on, outcome, judge(game, outcome).fault)
        variant = self.variants[on]
        measure = (
            variant.measure_counting if len(self.platforms) > 1 and on == Z80 else variant.measure
        )
        with variant.program.spectrum.observing(*([Ticker(tick)] if tick else [])):
            measured = measure(game)
        outcome = measured.answer or Outcome(None)
        if measured.counts:
            outcome = replace(outcome, operations=measured.counts["operations"])
        fault = measured.verdict.fault
        if PYTHON in self.platforms and not fault:
            fault = disagreement(outcome, self.model(game))
        elif on == BASIC and self._on_z80 and self._on_z80.game == game and not fault:
            fault = _difference_from_z80(outcome, self._on_z80.outcome)
        solved = Solved(
            game, self.solver.name, on, outcome, fault, measured.tstates, variant.hardware
        )
        self._on_z80 = solved if on == Z80 else self._on_z80
        return solved


def mirrored_options(solver: Solver, platform: str) -> set[str]:
    if platform == PYTHON:
        return {one.name for one in solver.model_options}
    return {one.name for one in (BasicSolver(solver) if platform == BASIC else solver).options}


def why_not_mirrored(solver: Solver, platform: str, chosen: Settings) -> str | None:
    """A project's model and BASIC may lack a rule of its assembly, which must then be off."""
    form = {Z80: "assembly", BASIC: "BASIC prototype", PYTHON: "Python model"}[platform]
    if not {Z80: True, BASIC: solver.listing, PYTHON: solver.model}[platform]:
        return f"the {solver.name} solver has no {form}"
    settings, mirrored = _shared_settings(solver, chosen), mirrored_options(solver, platform)
    for option in solver.options:
        wanted = unmirrored_value(option)
        if option.name not in mirrored and settings[option.name] != wanted:
            needed = f"--option {option.name}={wanted}"
            return f"the {form} has no option {option.name}, so it needs {needed}"
    return None


def unmirrored_value(option: Option) -> str | int:
    """What a model or prototype that lacks an option is taken to do."""
    return option.default if (off := off_value(option)) is None else off


def _shared_settings(solver: Solver, chosen: Settings) -> dict[str, str | int]:
    shared = {name: value for name, value in chosen.items() if name != ARITHMETIC.name}
    return settle(solver.options, shared)


def _difference_from_z80(outcome: Outcome, on_z80: Outcome) -> str | None:
    if not (outcome.finished and on_z80.finished):
        return None
    return _difference(outcome, on_z80, "Z80")


def disagreement(outcome: Outcome, model: Search) -> str | None:
    """How an emulated solver's outcome departs from its model's, if it does."""
    if not outcome.finished:
        if outcome.answer is None or outcome.answer in model.improvements:
            return None
        return "the clock stopped it on an answer that the model never passes through"
    return _difference(outcome, model, "model")


def _difference(outcome: Outcome, other: Outcome | Search, name: str) -> str | None:
    if outcome.answer != other.answer:
        return f"its steps differ from the {name}'s"
    made, expected = outcome.operations, other.operations
    if None not in (made, expected) and made != expected:
        return f"it made {made:,} operations, and the {name} {expected:,}"
    return None
