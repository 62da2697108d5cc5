"""The bundled solvers, and where their sources are."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compte import classic, descent, fast, model, tiny
from compte.rules import Game
from zxbench.bench.options import Option, Settings
from zxbench.errors import InputError
from zxbench.formats.image import Image

_PACKAGE = Path(__file__).parent
SOURCES = _PACKAGE if (_PACKAGE / "asm").is_dir() else _PACKAGE.parents[2]
"""The folder that holds asm/ and basic/: this package in a wheel, the top of a checkout."""


@dataclass(frozen=True)
class OwnParts:
    """What a project's solver has in place of a bundled one's files."""

    options: tuple[Option, ...]
    build: Callable[[Settings], Image]
    listing: tuple[Path, ...]


@dataclass(frozen=True)
class Solver:
    name: str
    model_options: tuple[model.Option, ...]
    model: Callable[[Game, model.Settings], model.Search] | None
    basic_tstates_per_operation: int | None
    """Roughly, to warn of a long wait. None if there is no BASIC prototype."""
    is_complete: bool = False
    """Whether it promises the best gap in the fewest steps, whatever its options."""
    is_swept: bool = False
    """Whether a sweep of every game is kept beside this file, as NAME.sweep.json."""

    own: "OwnParts | None" = None

    @property
    def options(self) -> tuple[Option, ...]:
        return self.own.options if self.own else tuple(map(_bench_option, self.model_options))

    @property
    def listing(self) -> tuple[Path, ...]:
        """The files of its BASIC prototype."""
        if self.own or self.basic_tstates_per_operation is None:
            return self.own.listing if self.own else ()
        return tuple(
            SOURCES / "basic" / f"{part}.bas" for part in (self.name, "arithmetic", "console")
        )


SOLVERS = {
    solver.name: solver
    for solver in [
        Solver("fast", fast.OPTIONS, fast.search, 30_000_000, is_complete=True, is_swept=True),
        Solver("tiny", tiny.OPTIONS, tiny.search, 15_000_000, is_complete=True),
        Solver("classic", classic.OPTIONS, classic.search, 830_000),
        Solver("descent", descent.OPTIONS, descent.search, None),
    ]
}
DEFAULT_SOLVER = "fast"


def find_solver(name: str | None) -> Solver:
    if name is not None and name not in SOLVERS:
        raise InputError(f"there is no solver {name!r}; use {' or '.join(SOLVERS)}")
    return SOLVERS[name or DEFAULT_SOLVER]


def _bench_option(option: model.Option) -> Option:
    values = option.values
    numbered = values if isinstance(values, range) else {v: option.number(v) for v in values}
    return Option(option.name, numbered, option.default, symbol=f"OPT_{option.name.upper()}")
