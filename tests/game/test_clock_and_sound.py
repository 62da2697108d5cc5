from itertools import pairwise
from statistics import median

import pytest

FAMOUS = [25, 50, 75, 100, 3, 6]
SECOND = 3_500_000
FRAME = 69_888 / SECOND


def segments(player):
    """How many are lit in the bar."""
    bar = int.from_bytes(player.spectrum.memory[0x43E0:0x4400])
    return f"{bar:b}0".count("10")


@pytest.mark.parametrize(("keys", "seconds"), [("", 45), ("4", 40), ("44", 30)])
def test_the_clock_is_true_however_busy_the_player(player, keys, seconds):
    player.press(keys)
    player.spectrum.type_keys("1")
    player.reach("start_clock")
    assert (player.gauges()[1], segments(player)) == (seconds, seconds)
    player.reach("run_clock")

    player.spectrum.type_keys("1234567890+z" * 12)
    player.wait(seconds - 3.5)
    assert (player.gauges()[1], segments(player)) == (4, 4)
    player.wait(3)
    assert (player.gauges()[1], segments(player)) == (1, 1)
    assert 0.5 <= player.reach("tick") <= 0.5 + FRAME

    player.reach("show_result")
    assert player.gauges()[1] == 0
    player.press("")
    assert player.sees("SPACE Next")


def length(sound):
    return (sound[-1] - sound[0]) / SECOND


def pitch(sound):
    return SECOND / 2 / median(later - earlier for earlier, later in pairwise(sound))


def test_it_ticks_each_second_and_higher_at_the_end(player):
    player.press("44")
    player.deal("1", FAMOUS, 952)
    speaker = player.listen()
    player.reach("show_result")

    *ticks, last_tick_and_gong = speaker.sounds()
    times = [tick[0] / SECOND for tick in ticks]
    assert [b - a for a, b in pairwise(times)] == pytest.approx([1] * 28, abs=FRAME)
    assert list(map(pitch, ticks)) == pytest.approx([1319, 988] * 12 + [1760] * 5, rel=0.02)
    assert length(last_tick_and_gong) == pytest.approx(0.04 + 0.54, rel=0.05)
    assert {value for _, value in speaker.writes} == {0, 16}


def test_a_refusal_sounds_low_and_the_target_has_its_tune(player):
    player.deal("1", FAMOUS, 450)
    speaker = player.listen()
    player.press("9")
    assert pitch(speaker.sounds()[0]) == pytest.approx(131, rel=0.02)
    player.press("75*6\n")
    assert length(speaker.sounds()[-1]) == pytest.approx(0.7, rel=0.05)


def test_sound_can_be_turned_off(player):
    player.press("5")
    speaker = player.listen()
    player.deal("1", FAMOUS, 450)
    player.press("9{pause}75*6\n")
    assert player.sees("Spot on")
    assert speaker.sounds() == []
