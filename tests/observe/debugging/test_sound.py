import wave

import numpy as np
import pytest

HERTZ = {"48k": 3_500_000, "128k": 3_546_900}
BEEP = """
        di
        xor a
flip:   xor 0x10
        out (0xFE),a
        ld b,200
wait:   djnz wait
        jr flip
"""
HALF_PERIOD = 7 + 11 + 7 + 13 * 199 + 8 + 12
AY_TONE = """
        ld hl,values
        ld de,0x0003
next:   ld bc,0xFFFD
        outi
        ld b,0xC0
        outi
        dec e
        jr nz,next
        jr go_on
values: db 0,252, 7,0x3E, 8,15
go_on:
"""
AY_PITCH = 3_546_900 / 2 / 16 / 252


def heard(path, count=1):
    """Its length in seconds, and its strongest frequencies, lowest first."""
    with wave.open(str(path)) as file:
        rate = file.getframerate()
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(float)
    padded = 1 << 18
    strength = abs(np.fft.rfft((samples - samples.mean()) * np.hanning(len(samples)), padded))
    peaks = []
    for _ in range(count):
        peaks.append(peak := strength.argmax())
        strength[max(peak - 200, 0) : peak + 200] = 0
    return len(samples) / rate, *(peak * rate / padded for peak in sorted(peaks))


@pytest.mark.parametrize(
    ("flags", "hertz"), [("", HERTZ["48k"]), ("--clock 7", 7e6), ("--machine 128k", HERTZ["128k"])]
)
def test_the_beepers_pitch(cli, put, tmp_path, flags, hertz):
    put(f_asm=BEEP)
    assert cli(f"run f.asm --limit 0.3s --wav f.wav {flags}")[::2] == (0, "")
    assert heard(tmp_path / "f.wav") == pytest.approx((0.3, hertz / HALF_PERIOD / 2), rel=0.001)


def test_basics_middle_c(cli, put, tmp_path, engine_flags):
    put(f_bas="10 BEEP .4,0")
    assert cli(f"run f.bas --wav f.wav {engine_flags}").status == 0
    assert heard(tmp_path / "f.wav")[1] == pytest.approx(261.63, rel=0.015)


def test_the_ay_and_the_beeper_are_mixed(cli, put, tmp_path):
    put(f_asm=AY_TONE + BEEP)
    assert cli("run f.asm --machine 128k --limit 0.3s --wav f.wav")[::2] == (0, "")
    expected = 0.3, AY_PITCH, HERTZ["128k"] / HALF_PERIOD / 2
    assert heard(tmp_path / "f.wav", 2) == pytest.approx(expected, rel=0.001)


def test_a_snapshot_goes_on_with_the_note_that_it_was_playing(cli, put, tmp_path):
    put(f_asm=AY_TONE + " jr go_on")
    cli("run f.asm --machine 128k --stop-at go_on --snapshot f.szx")
    assert cli("run f.szx --limit 0.3s --wav f.wav")[::2] == (0, "")
    assert heard(tmp_path / "f.wav") == pytest.approx((0.3, AY_PITCH), rel=0.001)


@pytest.mark.parametrize(
    ("source", "warning"), [(" ret", "made no sound"), (AY_TONE + " ret", "--machine 128k")]
)
def test_silence_is_explained(cli, put, source, warning):
    put(f_asm=source)
    assert warning in cli("run f.asm --wav f.wav").err


def test_a_long_sound_is_cut(cli, put, tmp_path, monkeypatch):
    monkeypatch.setattr("zxbench.observe.sound.MAX_SECONDS", 0.2)
    put(f_asm=BEEP)
    assert "cut after its first 0.2 seconds" in cli("run f.asm --limit 1s --wav f.wav").err
    assert heard(tmp_path / "f.wav")[0] == pytest.approx(0.2, rel=0.001)
