"""Each screen of the game's tape, against its stored picture."""

import pytest

FAMOUS = [25, 50, 75, 100, 3, 6]
SOLVERS_TIME = 22, range(32)


def test_the_choice_of_language(zx, load):
    zx.assert_screen(load().spectrum, "screens/language.png")


@pytest.mark.parametrize(("key", "language"), [("e", "english"), ("f", "french")])
def test_a_match(zx, load, key, language):
    player = load()
    player.press(key)
    zx.assert_screen(player.spectrum, f"screens/{language}-menu.png")
    player.press("778")
    player.deal("1", FAMOUS, 952)
    player.press("100+6*3")
    zx.assert_screen(player.spectrum, f"screens/{language}-round.png")
    player.press("*75-50/25\n")
    zx.assert_screen(player.spectrum, f"screens/{language}-result.png", ignore=[SOLVERS_TIME])
    player.press(" ")
    zx.assert_screen(player.spectrum, f"screens/{language}-score.png")
