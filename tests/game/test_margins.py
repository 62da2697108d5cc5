"""No screen has ink in the first or last column, where it would touch the border."""

import pytest

FAMOUS = [25, 50, 75, 100, 3, 6]


@pytest.fixture(params="ef")
def player(load, request):
    player = load()
    assert player.rows_at_an_edge() == []
    player.press(request.param)
    return player


def press_each(player, *presses):
    for keys in presses:
        player.press(keys)
        assert player.rows_at_an_edge() == [], player.rows()


def test_the_menu_with_every_setting(player):
    press_each(player, "", *"3333334445577777888888888886")


def test_a_round_with_every_refusal_and_the_widest_steps(player):
    player.deal("1", FAMOUS, 952)
    press_each(player, "", "z", "+", "9", "3\n", "-6\n", "zz25/6\n", "zz", "100*75*50*25*6\n")
    press_each(player, "zzzz", "zz75*6+100+50+25+3\n", "f")
    player.deal(" ", [100, 75, 50, 25, 10, 20], 200)
    press_each(player, "100*75*50*25\n10*20\n")
    player.deal(" ", FAMOUS, 340)
    press_each(player, "f")


def test_while_the_spectrum_thinks(player):
    player.deal("1", FAMOUS, 952)
    player.spectrum.type_keys("f")
    player.reach("SOLVER")
    assert player.row(22).endswith("…")
    assert player.rows_at_an_edge() == []


@pytest.mark.parametrize(("target", "keys"), [(952, "100+6*3*75-50/25\n"), (450, "f"), (100, "")])
def test_the_end_of_a_match_whoever_wins(player, target, keys):
    player.press("77778")
    player.deal("1", FAMOUS, target)
    press_each(player, keys, " ")


def test_solving(player):
    press_each(player, "2", "100\n100\n", "99\n98\n97\n100\n", "1000", "\n", " 2\n3\n\n10\n")


def test_ink_at_an_edge_would_be_seen(player):
    player.spectrum.memory[0x4000 + 31] = player.spectrum.memory[0x57E0] = 1
    assert player.rows_at_an_edge() == [0, 23]
