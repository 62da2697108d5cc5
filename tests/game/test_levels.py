from itertools import combinations

import pytest

from compte import optimal
from compte.decks import random_draws
from compte.referee import referee
from compte.rules import Answer, Game
from zxbench import Ending, Variant, solver_workload

FAMOUS = [25, 50, 75, 100, 3, 6]
SPECTRUMS_SIDE = slice(16, None)
KEYS_FOR_TILES = {2: "7", 3: "77", 4: "777", 5: "7777", 6: "77777"}
FRAMES = 23672
CLOCK_FRAMES = 2253
CLOCK_TSTATES = CLOCK_FRAMES * 69_888


def answer_to(player, key, game):
    """The Spectrum's answer as the screen shows it, or None."""
    player.deal(key, game.tiles, game.target)
    player.press("f")
    value = player.gauges()[1]
    return value and Answer(value, player.steps(SPECTRUMS_SIDE))


def choices(game, count):
    return [Game(tiles, game.target) for tiles in combinations(game.tiles, count)]


def solver_calls(player):
    """Finish the round, and give the game and the time limit of each call as it is made."""
    solver = player.image.address("SOLVER")
    player.spectrum.type_keys("f")
    while player.spectrum.run(limit=CLOCK_TSTATES, stop_at=solver).ending is Ending.STOPPED:
        block = bytes(player.spectrum.memory[solver : solver + 15])
        target, limit = (int.from_bytes(block[at : at + 2], "little") for at in (11, 13))
        yield Game(block[5 : 5 + block[4]], target), limit


@pytest.mark.parametrize("count", KEYS_FOR_TILES)
def test_each_level_gives_the_best_answer_with_its_number_of_tiles(player, count):
    player.press(KEYS_FOR_TILES[count])
    for key, game in zip("1     ", random_draws(6, seed=count), strict=True):
        answer = answer_to(player, key, game)

        referee(game, answer)
        assert len(answer.steps) < count
        assert game.gap(answer.value) == min(map(optimal.best_gap, choices(game, count)))
        assert player.row(21) == (f"Limited to {count} tiles" if count < 6 else "")


@pytest.mark.parametrize("solver", ["classic", "descent"])
def test_a_limited_answer_is_the_solvers_own_and_its_nearest(load, solver):
    player, alone = load(solver), Variant(solver_workload(solver))
    player.press("e{pause}77")
    for key, target in zip("1  ", [451, 153, 306], strict=True):
        game = Game([3, 6, 25, 50, 75, 100], target)
        its_own = list(
            filter(None, (alone.measure(choice).answer.answer for choice in choices(game, 3)))
        )

        answer = answer_to(player, key, game)

        assert answer in its_own
        assert game.gap(answer.value) == min(game.gap(own.value) for own in its_own)


def test_no_answer_is_left_over_from_the_round_before(load):
    player = load("descent")
    player.press("e{pause}77")
    assert answer_to(player, "1", Game(FAMOUS, 450)).value == 450
    assert answer_to(player, " ", Game([1, 1, 2, 2, 3, 3], 999)) is None
    assert player.steps(SPECTRUMS_SIDE) == ()
    assert player.row(22).startswith("Nothing found")


@pytest.mark.parametrize("count", KEYS_FOR_TILES)
def test_the_solver_is_given_each_choice_of_tiles_once(player, count):
    out_of_reach = Game([1, 2, 3, 4, 5, 6], 997)
    player.press(KEYS_FOR_TILES[count])
    player.deal("1", out_of_reach.tiles, out_of_reach.target)
    given = [game for game, _ in solver_calls(player)]
    assert sorted(given, key=str) == sorted(choices(out_of_reach, count), key=str)


def test_the_search_ends_at_the_target(player):
    player.press("77")
    player.deal("1", FAMOUS, 450)
    *missed, found = (optimal.best_gap(game) for game, _ in solver_calls(player))
    assert (all(missed), found) == (True, 0)


@pytest.mark.parametrize(("frames_left", "calls"), [(500, 20), (0, 1), (-1, 1)])
def test_the_calls_share_one_clock(player, frames_left, calls):
    """A slow solver is imitated by moving the frame counter on before the second call."""
    player.press("77")
    player.deal("1", FAMOUS, 997)
    memory, rest = player.spectrum.memory, solver_calls(player)
    _, first_limit = next(rest)
    started = int.from_bytes(memory[FRAMES : FRAMES + 2], "little")
    player.reach("offer_choice")
    memory[FRAMES : FRAMES + 2] = (started + CLOCK_FRAMES - frames_left).to_bytes(2, "little")

    limits = [limit for _, limit in rest]

    assert (first_limit, 1 + len(limits)) == (CLOCK_FRAMES, calls)
    assert all(0 < limit <= frames_left for limit in limits)
    player.press("")
    assert player.row(22).startswith("Best it found")


@pytest.mark.parametrize(
    ("keys", "limit", "claim"),
    [
        ("e7", "Limited to 2 tiles", "Best it found"),
        ("e77", "Limited to 3 tiles", "Best it found"),
        ("e777", "Limited to 4 tiles", "Best it found"),
        ("f7777", "Limité à 5 plaques", "Meilleur trouvé"),
        ("e", "", "Best possible"),
    ],
)
def test_only_the_expert_claims_the_best_possible(load, keys, limit, claim):
    player = load()
    player.press(keys[0] + "{pause}" + keys[1:])
    answer_to(player, "1", Game([1, 1, 2, 2, 3, 3], 999))
    assert (player.row(21), player.row(22).split(",")[0]) == (limit, claim)


def test_the_level_does_not_limit_solve(player):
    player.press("772")
    player.press("1\n1\n2\n2\n3\n3\n999\n")
    assert (player.message(), len(player.steps())) == ("81 is 918 away", 5)
    assert player.row(21).startswith("Best possible")
