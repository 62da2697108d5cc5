import pytest

FAMOUS = [25, 50, 75, 100, 3, 6]
WINNER_ROW, FIRST_POINTS_ROW, FOOTER_ROW = 10, 12, 23

# A target and the player's keys. At the easy level the Spectrum gets 950 for 952.
WON_10_TO_7 = 952, "100+6*3*75-50/25\n"
LOST_0_TO_10 = 450, "f"
LOST_7_TO_10 = 453, "75*6\nf"
DRAWN_AT_10 = 100, ""


def play(player, first_key, rounds):
    for number, (target, keys) in enumerate(rounds):
        player.deal(" " if number else first_key, FAMOUS, target)
        player.press(keys)


def points(player):
    return list(filter(None, map(player.row, range(FIRST_POINTS_ROW, FOOTER_ROW))))


@pytest.mark.parametrize(
    ("language", "rounds", "totals", "winner"),
    [
        ("e", [WON_10_TO_7], (10, 7), "You win the match!"),
        ("e", [LOST_0_TO_10], (0, 10), "The Spectrum wins the match"),
        ("e", [WON_10_TO_7, LOST_7_TO_10], (17, 17), "The match is a draw"),
        ("e", [WON_10_TO_7, WON_10_TO_7, LOST_0_TO_10], (20, 24), "The Spectrum wins the match"),
        ("f", [DRAWN_AT_10, WON_10_TO_7], (20, 17), "Vous gagnez la partie !"),
        ("f", [LOST_7_TO_10], (7, 10), "Le Spectrum gagne la partie"),
        ("f", [DRAWN_AT_10], (10, 10), "Match nul"),
    ],
)
def test_the_higher_total_wins(load, language, rounds, totals, winner):
    player = load()
    player.press(language + "{pause}77" + "8" * len(rounds))
    play(player, "1", rounds)
    player.press(" ")
    assert (player.totals(), player.row(WINNER_ROW)) == (totals, winner)


def test_the_last_answers_are_shown_before_the_final_score(player):
    player.press("7788")
    play(player, "1", [WON_10_TO_7])
    assert (player.row(0), player.row(FOOTER_ROW)) == ("Round 1/2 You 10 ZX 7", "SPACE Next M Menu")
    play(player, " ", [LOST_0_TO_10])
    assert player.row(0) == "Round 2/2 You 10 ZX 17"
    assert (player.gauges(), player.row(FOOTER_ROW)) == ((100, 450), "SPACE Final score M Menu")

    player.press(" ")

    assert player.row(0) == "Final score, level: easy"
    assert points(player) == ["10 Round 1 7", "0 Round 2 10"]


def test_the_longest_match_fits_the_screen(load):
    player = load()
    player.press("f{pause}7777" + "8" * 10)
    play(player, "1", [DRAWN_AT_10] * 10)
    assert player.row(0) == "Manche 10/10 Vous 100 ZX 100"
    assert player.rows_at_an_edge() == []
    player.press(" ")
    assert (player.row(0), player.totals()) == ("Score final, niveau difficile", (100, 100))
    assert points(player) == [f"10 Manche {number} 10" for number in range(1, 11)]


def test_other_keys_do_nothing_at_the_end_and_space_starts_afresh(player):
    player.press("778")
    play(player, "1", [WON_10_TO_7])
    for _ in ("the answers", "the final score"):
        screen = player.rows()
        player.press("0178fz+\n{delete}")
        assert player.rows() == screen
        player.press(" ")
    assert player.row(0) == "Round 1/1 You 0 ZX 0"


def test_a_match_keeps_nothing_of_the_one_before(player):
    player.press("7788")
    play(player, "1", [WON_10_TO_7, WON_10_TO_7])
    player.press(" ")
    player.press("m" + "{pause}" + "8" * 10)
    play(player, "1", [LOST_0_TO_10])
    player.press(" ")
    assert (player.totals(), points(player)) == ((0, 10), ["0 Round 1 10"])


@pytest.mark.parametrize("rounds_played", [1, 2])
def test_a_match_can_be_left_after_any_round(player, rounds_played):
    player.press("88")
    play(player, "1", [DRAWN_AT_10] * rounds_played)
    player.press("m")
    assert player.sees("1  Play")
    player.deal("1", FAMOUS, 952)
    assert player.row(0) == "Round 1/2 You 0 ZX 0"


def test_by_default_the_rounds_never_end(player):
    play(player, "1", [DRAWN_AT_10])
    player.spectrum.memory[player.image.address("round_number")] = 254
    play(player, " ", [DRAWN_AT_10] * 3)
    assert (player.row(0), player.row(FOOTER_ROW)) == (
        "Round 257 You 40 ZX 40",
        "SPACE Next M Menu",
    )
