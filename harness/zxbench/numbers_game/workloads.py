"""A solver, in Z80 or in BASIC, as a workload like any user's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from compte import decks, optimal
from compte.referee import IllegalAnswerError, referee
from compte.rules import TARGETS, Answer, Game, Step
from zxbench.errors import InputError, ProgramError
from zxbench.image import BasicProgram, Image
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game import block
from zxbench.numbers_game.block import Outcome, Status
from zxbench.numbers_game.budgets import BUDGETS, DRAWS
from zxbench.numbers_game.games_file import parse_game, read_games
from zxbench.numbers_game.solvers import SOURCES, Solver, find_solver
from zxbench.program import Program
from zxbench.toolchains.basic import tokenise, tokenise_text
from zxbench.toolchains.sources import assemble_in_place
from zxbench.workload import Budget, Option, Settings, Verdict, Workload
from zxbench.workload.definition import Definition
from zxbench.workload.imports import Sources, read_source
from zxbench.workload.lazy import LazySequence

TIME_LIMIT = 45.0
"""Seconds on the programme's clock."""
ARITHMETIC = Option("arithmetic", {"own": 0, "rom": 1}, "own")
"""BASIC only: whether the ROM multiplies and divides."""
LOSS_PER_STEP = 0.1
"""For each step too many. Five of them are still a smaller loss than a gap that is 1 too wide."""

_HARD_GAMES = Path(__file__).with_name("hard_games.txt")
_SWITCHES_LINE = 9990
_OPERATION_LABEL = "attempt_"
# Beyond these a solver is taken to have hung.
_LATE_FRAMES = 1000
_UNTIMED_Z80, _UNTIMED_BASIC = 10**11, 10**14


def judge(game: Game, outcome: Outcome) -> Verdict:
    """The loss is how much wider the gap is than it need be. No answer counts as reaching 0."""
    if outcome.answer is None:
        return Verdict(loss=max(game.target - optimal.best_gap(game), 1))
    try:
        referee(game, outcome.answer)
    except IllegalAnswerError as error:
        return Verdict(fault=f"illegal answer: {error}")
    return Verdict(loss=game.gap(outcome.answer.value) - optimal.best_gap(game))


def _spare_steps(game: Game, answer: Answer) -> int:
    """How much longer an answer with the best gap is than the shortest."""
    return len(answer.steps) - _fewest_steps(game.tiles)[game.target - TARGETS[0]]


@lru_cache(maxsize=256)
def _fewest_steps(tiles: tuple[int, ...]) -> list[int]:
    """For every target at once, because a sweep plays them all with the same tiles."""
    fewest: list[int] = optimal.fewest_steps(tiles, targets=TARGETS).tolist()
    return fewest


class SolverWorkload(Workload[Game, Outcome]):
    """The games and their judging, whatever runs the solver."""

    def __init__(self, solver: Solver, time_limit: float | None) -> None:
        self.solver, self.name, self.options = solver, solver.name, solver.options
        self.limit_frames = 0 if time_limit is None else _frames(time_limit)

    def fixed_cases(self) -> Sequence[Game]:
        return read_games(_HARD_GAMES)

    def space(self) -> Sequence[Game]:
        return every_target(_tile_sets())

    def random_cases(self, count: int, seed: int) -> Iterable[Game]:
        return decks.random_draws(count, seed)

    def judge(self, case: Game, answer: Outcome) -> Verdict:
        verdict = judge(case, answer)
        if not (self.solver.is_complete and verdict.is_optimal and answer.answer):
            return verdict
        spare = _spare_steps(case, answer.answer)
        return Verdict(loss=round(spare * LOSS_PER_STEP, 1)) if spare else verdict

    def definition(self) -> Definition:
        return super().definition().plus(Definition(_judges()))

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
        self.budget = BUDGETS.get(solver.name, Budget(worst_tstates=Clock().tstates(TIME_LIMIT)))
        self.default_cases = DRAWS
        if solver.is_swept:
            self.proof = Path(__file__).with_name(f"{solver.name}.sweep.json")

    def build(self, settings: Settings) -> Image:
        placed = {} if self.origin is None else {"ORIGIN": self.origin}
        return assemble_in_place(self.source, defines=self.defines(settings) | placed)

    def play(self, program: Program, case: Game) -> Outcome:
        origin = program.image.origin
        program.write(origin + block.INPUTS, block.pack_inputs(case, self.limit_frames))
        program.call("solver", limit=self._hang_limit(program, _UNTIMED_Z80))
        return block.unpack_outputs(program.read(origin + block.OUTPUTS, block.OUTPUTS_SIZE))

    def size(self, program: Program) -> int:
        """Code, tables, work areas and the deepest stack so far."""
        return program.address("solver_end") - program.image.origin + (program.stack_depth or 0)

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        marks = [at for name, at in image.symbols.items() if name.startswith(_OPERATION_LABEL)]
        return {"operations": marks} if marks else {}


def solver_workload(name: str) -> Z80Solver:
    """A bundled solver, for --solver and for a zxbench.toml."""
    return Z80Solver(find_solver(name))


class BasicSolver(SolverWorkload):
    def __init__(self, solver: Solver, time_limit: float | None = None) -> None:
        if solver.basic_tstates_per_operation is None:
            raise InputError(f"the {solver.name} solver has no BASIC prototype")
        super().__init__(solver, time_limit)
        self.options = (*solver.options, ARITHMETIC)

    def build(self, settings: Settings) -> BasicProgram:
        """The listing, its last line setting each switch that is not at its default."""
        folder = SOURCES / "basic"
        parts = (folder / f"{part}.bas" for part in (self.solver.name, "arithmetic", "console"))
        listing = tokenise(*parts)
        switches = "".join(
            f"LET {option.name}={option.number(settings[option.name])}: "
            for option in self.options
            if settings[option.name] != option.default
        )
        plain, switched = (tokenise_text(f"{_SWITCHES_LINE} {s}RETURN") for s in ("", switches))
        return replace(listing, code=listing.code.removesuffix(plain.code) + switched.code)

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


@cache
def _judges() -> Sources:
    folder = Path(optimal.__file__).parent
    files = (folder / f"{name}.py" for name in ("rules", "referee", "optimal", "_tables"))
    return {file: read_source(file) for file in files}


def _whole(number: float) -> int:
    if number != int(number):
        raise ProgramError(f"BASIC gave {number}, which is not a whole number")
    return int(number)


def _frames(seconds: float) -> int:
    """Whole frames, rounded down so that the limit is never passed."""
    frames = Clock().tstates(seconds) // STOCK_FRAME
    if frames < 1:
        raise InputError(f"a time limit of {seconds:g} s is less than one frame, which is 0.02 s")
    return frames


def every_target(tile_sets: Sequence[tuple[int, ...]]) -> Sequence[Game]:
    """Each tile set with each target that can be dealt."""

    def game(place: int) -> Game:
        tile_set, target = divmod(place, len(decks.DEALT_TARGETS))
        return Game(tile_sets[tile_set], decks.DEALT_TARGETS[target])

    return LazySequence(len(tile_sets) * len(decks.DEALT_TARGETS), game)


_tile_sets = cache(decks.tile_sets)
