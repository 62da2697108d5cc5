"""A solver, in Z80 or in BASIC, as a workload like any user's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from compte import decks
from compte.rules import Answer, Game, Step
from zxbench.bench.options import Option, Settings
from zxbench.bench.workload import Budget, LazySequence, Verdict, Workload
from zxbench.errors import InputError, ProgramError
from zxbench.formats.files import read_text
from zxbench.formats.image import BasicProgram, Image
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game import block
from zxbench.numbers_game.block import Outcome, Status
from zxbench.numbers_game.games_file import parse_game, read_games
from zxbench.numbers_game.judging import REVISION, judge, judge_with_steps
from zxbench.numbers_game.solvers import SOURCES, Solver, find_solver
from zxbench.program import Program
from zxbench.toolchains.basic import tokenise, tokenise_text
from zxbench.toolchains.sources import assemble_in_place

TIME_LIMIT = 45.0
"""Seconds on the programme's clock."""
ARITHMETIC = Option("arithmetic", {"own": 0, "rom": 1}, "own")
"""BASIC only: whether the ROM multiplies and divides."""

_HARD_GAMES = Path(__file__).with_name("hard_games.txt")
_SWITCHES_LINE = 9990
_OPERATION_LABEL = "attempt_"
# Beyond these a solver is taken to have hung.
_LATE_FRAMES = 1000
_UNTIMED_Z80, _UNTIMED_BASIC = 10**11, 10**14

_tstates = Clock().tstates
BUDGETS = {
    "classic": Budget(worst_tstates=_tstates(45), bytes=2048, optimal_rate=0.99),
    "fast": Budget(
        worst_tstates=_tstates(1.7), mean_tstates=_tstates(0.145), bytes=8192, optimal_rate=1
    ),
    "tiny": Budget(
        worst_tstates=_tstates(22), mean_tstates=_tstates(1), bytes=1536, optimal_rate=1
    ),
}
"""What `zxbench check` holds each Z80 solver to. Means and rates are over random draws."""
DRAWS = 500
"""Enough that a rate of 99% is not decided by a game or two."""


class SolverWorkload(Workload[Game, Outcome]):
    """The games and their judging, whatever runs the solver."""

    def __init__(self, solver: Solver, time_limit: float | None) -> None:
        self.solver, self.name, self.options = solver, solver.name, solver.options
        self.limit_frames = 0 if time_limit is None else _frames(time_limit)

    def fixed_cases(self) -> Sequence[Game]:
        own = _HARD_GAMES.with_name(f"{self.solver.name}_hard_games.txt")
        return read_games(own if own.exists() else _HARD_GAMES)

    def space(self) -> Sequence[Game]:
        return every_target(_tile_sets())

    def random_cases(self, count: int, seed: int) -> Iterable[Game]:
        return decks.random_draws(count, seed)

    def judge(self, case: Game, answer: Outcome) -> Verdict:
        return (judge_with_steps if self.solver.is_complete else judge)(case, answer)

    def judging_settings(self) -> Mapping[str, object]:
        return {**super().judging_settings(), "solver_revision": REVISION}

    def format_case(self, case: Game) -> str:
        return " ".join(map(str, (*case.tiles, case.target)))

    def parse_case(self, text: str) -> Game:
        return parse_game(text, place=repr(text))

    def _hang_limit(self, program: Program, untimed: int) -> int:
        if not self.limit_frames:
            return untimed
        return (self.limit_frames + _LATE_FRAMES) * program.spectrum.engine.frame


class Z80Solver(SolverWorkload):
    def __init__(
        self, solver: Solver, time_limit: float | None = TIME_LIMIT, origin: int | None = None
    ) -> None:
        super().__init__(solver, time_limit)
        if self.limit_frames > block.LONGEST_LIMIT:
            longest = Clock().seconds(block.LONGEST_LIMIT * STOCK_FRAME)
            raise InputError(f"a Z80 solver's time limit is at most {longest:.0f} s, or none")
        self.source, self.origin = SOURCES / "asm" / "solvers" / f"{solver.name}.asm", origin
        self.budget = BUDGETS.get(solver.name, Budget(worst_tstates=_tstates(TIME_LIMIT)))
        self.default_cases = DRAWS
        if solver.is_swept:
            self.proof = Path(__file__).with_name(f"{solver.name}.sweep.json")

    def build(self, settings: Settings) -> Image:
        if self.solver.own:
            return self.solver.own.build(settings)
        placed = {} if self.origin is None else {"ORIGIN": self.origin}
        return assemble_in_place(self.source, defines=self.defines(settings) | placed)

    def play(self, program: Program, case: Game) -> Outcome:
        origin = program.image.origin
        program.write(origin + block.INPUTS, block.pack_inputs(case, self.limit_frames))
        entry = "solver" if program.image.symbols.get("solver") == origin else origin
        program.call(entry, limit=self._hang_limit(program, _UNTIMED_Z80))
        return block.unpack_outputs(program.read(origin + block.OUTPUTS, block.OUTPUTS_SIZE))

    def size(self, program: Program) -> int:
        """Code, tables, work areas and the deepest stack so far."""
        image = program.image
        further = sum(len(one.data) for one in image.further_segments)
        return solver_end(image) - image.origin + further + (program.stack_depth or 0)

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        marks = [at for name, at in image.symbols.items() if name.startswith(_OPERATION_LABEL)]
        return {"operations": marks} if marks else {}


def solver_end(image: Image) -> int:
    """The first address after a solver's bytes and its work areas, whichever come last."""
    return max(image.symbols.get("solver_end", 0), image.end)


def solver_workload(name: str) -> Z80Solver:
    """A bundled solver, for --solver and for a zxbench.toml."""
    return Z80Solver(find_solver(name))


class BasicSolver(SolverWorkload):
    def __init__(self, solver: Solver, time_limit: float | None = None) -> None:
        if not solver.listing:
            raise InputError(f"the {solver.name} solver has no BASIC prototype")
        super().__init__(solver, time_limit)
        self.options = tuple(one for one in (*solver.options, ARITHMETIC) if self._has_switch(one))

    def build(self, settings: Settings) -> BasicProgram:
        """The listing, its last line setting each switch that is not at its default."""
        listing = tokenise(*self.solver.listing)
        switches = "".join(
            f"LET {_variable(option)}={option.number(settings[option.name])}: "
            for option in self.options
            if settings[option.name] != option.default or self.solver.own
        )
        plain, switched = (tokenise_text(f"{_SWITCHES_LINE} {s}RETURN") for s in ("", switches))
        if not listing.code.endswith(plain.code):
            last = self.solver.listing[-1]
            raise InputError(f"{last}: the BASIC must end with the line `{_SWITCHES_LINE} RETURN`")
        return replace(listing, code=listing.code.removesuffix(plain.code) + switched.code)

    def _has_switch(self, option: Option) -> bool:
        """A project's BASIC need not mirror each option of its assembly."""
        if not self.solver.own:
            return True
        assignment = re.compile(rf"(?im)^ *\d.*\bLET +{re.escape(_variable(option))} *=")
        return any(assignment.search(read_text(file)) for file in self.solver.listing)

    def play(self, program: Program, case: Game) -> Outcome:
        tiles = "".join(f"LET t({n})={tile}: " for n, tile in enumerate(case.tiles, 1))
        with program.spectrum.off_the_record():  # Setting up is no part of the count.
            program.spectrum.enter(
                f"GO SUB 9900: DIM t(6): {tiles}LET count={len(case.tiles)}: "
                f"LET target={case.target}: LET limit={self.limit_frames}"
            )
        program.enter("GO SUB 7000", limit=self._hang_limit(program, _UNTIMED_BASIC))
        found = program.spectrum.variables()
        rows = found["s()"][: int(found["steps"])]
        steps = tuple(Step(_whole(a), chr(int(o)), _whole(b), _whole(r)) for a, o, b, r in rows)
        answer = Answer(_whole(found["value"]), steps) if found["value"] else None
        return Outcome(answer, found["status"] != Status.TIMED_OUT, _whole(found["ops"]))


def _variable(option: Option) -> str:
    return option.name.replace("_", "")  # BASIC's names have no underscores.


def _whole(number: float) -> int:
    if number != int(number):
        raise ProgramError(f"BASIC gave {number}, which is not a whole number")
    return int(number)


def _frames(seconds: float) -> int:
    """Whole frames, rounded down so that the limit is never passed."""
    frames = _tstates(seconds) // STOCK_FRAME
    if frames < 1:
        raise InputError(f"a time limit of {seconds:g} s is less than one frame, which is 0.02 s")
    return frames


def every_target(tile_sets: Sequence[tuple[int, ...]]) -> Sequence[Game]:
    """Each tile set with each target that can be dealt."""

    def game(index: int) -> Game:
        tile_set, target = divmod(index, len(decks.DEALT_TARGETS))
        return Game(tile_sets[tile_set], decks.DEALT_TARGETS[target])

    return LazySequence(len(tile_sets) * len(decks.DEALT_TARGETS), game)


_tile_sets = cache(decks.tile_sets)
