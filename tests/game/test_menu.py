from itertools import pairwise

import pytest

from zxbench import Ending
from zxbench.machine import system

CHARS, BORDCR = 23606, 23624


def test_the_language_is_asked_on_the_loading_screen(load):
    player = load()
    picture, screen = player.built.screen, player.spectrum.memory[0x4000:]

    assert player.row(23) == "F Français E English"
    assert screen[:4096] == picture[:4096]
    assert len(set(picture[6144:])) > 4

    player.press("x1 \n")
    assert player.row(23) == "F Français E English"


@pytest.mark.parametrize(
    ("keys", "texts"),
    [
        ("e", ["The numbers game", "1  Play", "2  Solve any game", "0  Leave for BASIC"]),
        ("F", ["Le jeu des chiffres", "2  Résoudre un tirage", "Français", "à 5 près : 7"]),
        ("e6", ["1  Jouer", "0  Retour au BASIC"]),
        ("f6", ["1  Play", "English"]),
    ],
)
def test_the_title_is_in_the_chosen_language(load, keys, texts):
    player = load()
    player.press(keys)
    assert [text for text in texts if not player.sees(text)] == []


@pytest.mark.parametrize(
    ("key", "row", "values"),
    [
        ("3", 13, ["random", "0", "1", "2", "3", "4", "random"]),
        ("4", 14, ["45 s", "40 s", "30 s", "45 s"]),
        ("5", 15, ["on", "off", "on"]),
        ("7", 17, ["expert", "beginner", "easy", "medium", "hard", "expert"]),
        ("8", 18, ["endless", *range(1, 11), "endless"]),
    ],
)
def test_each_setting_goes_round(player, key, row, values):
    for value in values:
        assert player.row(row).endswith(f" {value}")
        player.press(key)


def test_leaving_gives_basic_back_as_it_was(player):
    spectrum = player.spectrum
    player.press("47788")
    player.press("1")
    player.press("f")
    player.press("m")
    spectrum.type_keys("0")

    assert spectrum.run().report.startswith("0 OK")
    assert player.row(0) == "Play again: RANDOMIZE USR 45056"
    assert system.word(spectrum.memory, CHARS) == 0x3C00
    assert spectrum.engine.ports.border == spectrum.memory[BORDCR] >> 3 == 7
    assert set(spectrum.memory[0x5800:0x5B00]) == {56}
    assert spectrum.enter("CLS : PRINT SQR 1764").report == "0 OK, 0:2"
    assert player.row(0) == "42"

    again = spectrum.enter("RANDOMIZE USR 45056", stop_at=player.image.address("read_key"))
    assert again.ending is Ending.STOPPED
    assert [player.row(row) for row in (14, 17, 18)] == [
        "4 Clock 40 s",
        "7 Level easy",
        "8 Rounds 2",
    ]


def test_every_phrase_has_both_languages_and_fits_between_the_margins(game_image):
    starts = sorted((label.address, label.name) for label in game_image.labels)
    phrases = {
        name: game_image.code[start - game_image.origin : end - game_image.origin]
        for (start, name), (end, _) in pairwise(starts)
        if name.endswith("_words")
    }
    assert len(phrases) > 40
    for name, phrase in phrases.items():
        english, french, rest = phrase.split(b"\0")
        assert (english.count(b"#"), rest) == (french.count(b"#"), b""), name
        for text in (english, french):
            assert 0 < sum(code >= 32 for code in text.replace(b"#", b"100")) <= 30, name
