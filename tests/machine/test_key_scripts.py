import pytest

from zxbench import InputError, Spectrum
from zxbench.machine.keyboard import NO_KEYS, chord, port_values


def frames_of(text, count):
    """What the ports read in each frame, from the first interrupt on."""
    spectrum, seen = Spectrum(), []
    spectrum.memory[0x8000:0x8002] = b"\x18\xfe"  # JR to itself.
    spectrum.type_keys(text)
    spectrum.call(0x8000, limit=1000)
    for _ in range(count):
        spectrum.run(limit=spectrum.clock.frame)
        seen.append(port_values(spectrum.engine.ports.pressed))
    return seen


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        ("ab", "a a a a - - - - - b b b b -"),
        ("{wait 2}{hold p}{wait 3}{release p}", "- - p p p - -"),
        ("{HOLD P}", "p p p"),
        ("{hold p}{release p}", "p - -"),
        ("{hold p}{wait 1}{release p}{hold o}{wait 0}", "p o o"),
        ("{hold q space}{wait 1}{release q}{wait 1}{release}", "q+space space -"),
        ("{hold left up}{wait 1}{release left}", "caps+5+7 caps+7"),
        ("{hold q+p}{wait 1}{release q}", "q+p p"),
        ("{hold p}m", "p+m p+m p+m p+m p p"),
        ("{hold p}{pause}{release p}", "p " * 50 + "-"),
    ],
)
def test_the_keys_of_each_frame(text, frames):
    wanted = [port_values(NO_KEYS if keys == "-" else chord(keys)) for keys in frames.split()]
    assert frames_of(text, len(wanted)) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{hold}", "names no key"),
        ("{hold jump}", "no key types 'jump'"),
        ("{wait}", "needs a number of frames"),
        ("{wait -1}", "needs a number of frames"),
        ("{wait 1.5s}", "needs a number of frames"),
        ("{wait 99999999}", "below ten million"),
    ],
)
def test_a_bad_script_types_nothing(spectrum, text, cause):
    with pytest.raises(InputError, match=cause):
        spectrum.type_keys("a" + text)
    assert not spectrum.script
