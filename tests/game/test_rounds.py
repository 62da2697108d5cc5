import pytest

from compte import optimal
from compte.referee import referee
from compte.rules import Answer, Step

FAMOUS = [25, 50, 75, 100, 3, 6]
LEFT, RIGHT = slice(16), slice(16, None)


def keys_for(steps):
    return "".join(f"{step.a}{step.operator}{step.b}\n" for step in steps)


@pytest.mark.parametrize(
    ("language", "header", "exact", "found"),
    [
        ("e", "Round {} You {} ZX {}", "Spot on: le compte est bon!", "Found in "),
        ("f", "Manche {} Vous {} ZX {}", "Le compte est bon !", "Trouvé en "),
    ],
)
def test_whole_rounds_as_they_are_dealt(load, language, header, exact, found):
    player = load(contended=language == "f")
    player.press(language + "{pause}33")
    score, exact_rounds = 0, 0
    for number, key in enumerate("1   ", 1):
        player.press(key)
        game = player.game()
        best = optimal.solve(game)
        gap = game.gap(best.value)
        assert player.row(0) == header.format(number, score, score)

        player.press(keys_for(best.steps) + ("f" if gap else ""))

        score += 10 if gap == 0 else 7 if gap <= 5 else 5 if gap <= 10 else 0
        assert player.row(0) == header.format(number, score, score)
        mine, its = player.gauges()
        referee(game, Answer(mine, player.steps(LEFT)))
        referee(game, Answer(its, player.steps(RIGHT)))
        assert game.gap(mine) == game.gap(its) == gap
        assert (player.message() == exact) == player.sees(found) == (gap == 0)
        exact_rounds += gap == 0
    assert exact_rounds


def test_points_go_by_the_gap_and_add_up(player):
    total = 0
    points = {450: 10, 451: 7, 445: 7, 455: 7, 444: 5, 456: 5, 440: 5, 460: 5, 461: 0, 706: 0}
    for key, (target, won) in zip("1" + " " * 9, points.items(), strict=True):
        player.deal(key, FAMOUS, target)
        player.press("75*6\nf")
        total += won
        assert player.row(15).startswith(f"You +{won} Spectrum")
        assert f"You {total} ZX" in player.row(0)
    assert player.message() == "450 is 256 away"

    player.press("m")
    player.press("1")
    assert player.row(0) == "Round 1 You 0 ZX 0"


def test_a_score_goes_past_255(player):
    player.deal("1", [100, 1, 2, 3, 4, 5], 100)
    player.spectrum.memory[player.image.address("player_score")] = 250
    player.deal(" ", [100, 1, 2, 3, 4, 5], 100)
    assert player.row(0) == "Round 2 You 260 ZX 20"


def test_a_tile_that_is_the_target_wins_at_once(player):
    player.deal("1", FAMOUS, 100)
    assert (player.row(15), player.row(16)) == ("You +10 Spectrum +10", "100 100")


def test_the_nearest_value_outlasts_an_undo(player):
    player.deal("1", FAMOUS, 952)
    player.press("100+6*3\n")
    player.press("zz25+50\n")
    assert player.gauges()[0] == 318
    player.press("f")
    assert player.steps(LEFT) == (Step(100, "+", 6, 106), Step(106, "*", 3, 318))


@pytest.mark.parametrize("ending", ["f", ""])
def test_a_step_that_lacks_only_enter_counts(player, ending):
    player.press("44")
    player.deal("1", FAMOUS, 450)
    player.press("75*6" + ending)
    player.wait(0 if ending else 33)
    assert player.row(15) == "You +10 Spectrum +10"


def test_late_typing_does_not_sweep_the_result_away(player):
    player.deal("1", FAMOUS, 952)
    player.press("f25+50\nzf1")
    assert player.sees("SPACE Next")


def test_wide_steps_are_shortened_and_never_cut(player):
    player.deal("1", [100, 75, 50, 25, 10, 20], 200)
    player.press("100*75*50*25\n10*20\n")
    assert [row[:15].strip() for row in player.rows()[16:20]] == [
        "100*75 = 7500",
        "7500*50=375000",
        "…=9375000",
        "10 * 20 = 200",
    ]


def test_the_results_stand_in_a_column(player):
    player.deal("1", FAMOUS, 550)
    player.press("6*75\n+100\n")
    assert [row[:15] for row in player.rows()[16:18]] == ["   6 * 75 = 450", "  450+100 = 550"]


def test_a_solver_with_no_answer_scores_nothing(load):
    player = load("descent")
    player.press("e")
    player.deal("1", [1, 1, 2, 2, 3, 3], 999)
    player.press("f")
    assert player.row(15) == "You +0 Spectrum +0"
    assert player.row(22).startswith("Nothing found in ")
    assert player.gauges() == (3, None)
