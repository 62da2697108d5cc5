"""Every solution to a game, each in one normal form."""

from functools import lru_cache
from typing import NamedTuple

from compte._tables import Tiles, subsets, ways
from compte.optimal import nearest_values
from compte.rules import Game

__all__ = ["all_solutions"]

_SUM, _PRODUCT = "+-", "*/"
_RUN_OF = {operator: run for run in (_SUM, _PRODUCT) for operator in run}


class _Form(NamedTuple):
    """A tile, or a flattened run of + and - or of * and /. Equal forms have equal text."""

    value: int
    text: str
    run: str = ""
    direct: tuple["_Form", ...] = ()
    """The terms that are added, or the factors."""
    inverse: tuple["_Form", ...] = ()
    """The terms that are subtracted, or the divisors."""


def all_solutions(game: Game) -> list[str]:
    """Every optimal answer as an expression, those with the fewest tiles first."""
    tiles = tuple(sorted(game.tiles))
    nearest = nearest_values(game)
    listed: list[str] = []
    for size in range(1, len(tiles) + 1):
        for value in nearest:
            texts = [form.text for part in subsets(tiles, size) for form in _forms(part, value)]
            listed += sorted(texts, key=lambda text: (len(text), text))
    return listed


@lru_cache(maxsize=8192)
def _forms(tiles: Tiles, value: int) -> tuple[_Form, ...]:
    """The distinct forms that make the value from all of the tiles."""
    if len(tiles) == 1:
        return (_Form(value, str(value)),) if value in tiles else ()
    joined = (
        _join(a, step.operator, b, value)
        for step, a_tiles, b_tiles in ways(tiles, value)
        for a in _forms(a_tiles, step.a)
        for b in _forms(b_tiles, step.b)
    )
    return tuple({form.text: form for form in joined}.values())


def _join(a: _Form, operator: str, b: _Form, value: int) -> _Form:
    run = _RUN_OF[operator]
    a_direct, a_inverse = _terms(a, run)
    b_direct, b_inverse = _terms(b, run)
    if operator == run[1]:
        b_direct, b_inverse = b_inverse, b_direct
    direct = tuple(sorted(a_direct + b_direct, reverse=True))
    inverse = tuple(sorted(a_inverse + b_inverse, reverse=True))
    return _Form(value, _write(run, direct, inverse), run, direct, inverse)


def _terms(form: _Form, run: str) -> tuple[tuple[_Form, ...], tuple[_Form, ...]]:
    return (form.direct, form.inverse) if form.run == run else ((form,), ())


def _write(run: str, direct: tuple[_Form, ...], inverse: tuple[_Form, ...]) -> str:
    """With subtractions and divisions last, every result on the way is positive and whole."""
    head = f" {run[0]} ".join(map(_as_term, direct))
    return f" {run[1]} ".join([head, *map(_as_term, inverse)])


def _as_term(form: _Form) -> str:
    # Runs alternate, so a sum can only be a term of a product.
    return f"({form.text})" if form.run == _SUM else form.text
