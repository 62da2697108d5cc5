import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skoolkit.snapshot import write_snapshot

from zxbench import InputError
from zxbench.formats.snapshot import read_snapshot

REGISTERS = {
    **{"af": 0x0102, "bc": 0x0304, "de": 0x0506, "hl": 0x0708, "ix": 0x090A, "iy": 0x0B0C},
    **{"alt_af": 0x1112, "alt_bc": 0x1314, "alt_de": 0x1516, "alt_hl": 0x1718},
    **{"ir": 0x21A2, "sp": 0x9002, "pc": 0x8000, "iff": 1, "im": 2},
}
RAM = bytes(0x5000) + b"\0\x80" + bytes(0x6FFE)
"""With PC on the stack, as a 48K .sna has it."""


def saved(path, is_128k=False):
    if path.suffix == ".sna":
        pairs = [REGISTERS[name] for name in "alt_hl alt_de alt_bc alt_af hl de bc iy ix".split()]  # noqa: SIM905
        path.write_bytes(
            struct.pack("<B9HBBHHBB", 0x21, *pairs, 4, 0xA2, 0x102, 0x9000, 2, 3) + RAM
        )
        return path
    pairs = [f"{name.replace('alt_', '^')}={value}" for name, value in REGISTERS.items()]
    whole = [pair for pair in pairs if not pair.lstrip("^").startswith(("af", "ir", "iff", "im"))]
    halves = ["a=1", "f=2", "^a=17", "^f=18", "i=33", "r=162"]
    ram = [[bank] * 0x4000 for bank in range(8)] if is_128k else list(RAM)
    state = ["iff=1", "im=2", "border=3", "tstates=1234", *(["7ffd=19"] if is_128k else [])]
    write_snapshot(str(path), ram, whole + halves, state, "128K" if is_128k else "48K")
    return path


@pytest.mark.parametrize("ending", ["sna", "z80", "szx"])
def test_a_48k(tmp_path, ending):
    image = read_snapshot(saved(tmp_path / f"a.{ending}"))
    assert (image.origin, image.code, image.start) == (0x4000, RAM, 0x8000)
    state = image.snapshot
    assert (state.machine, state.registers, state.border) == ("48k", REGISTERS, 3)


@pytest.mark.parametrize("ending", ["z80", "szx"])
def test_a_128k(tmp_path, ending):
    image = read_snapshot(saved(tmp_path / f"a.{ending}", is_128k=True))
    state = image.snapshot
    assert (state.machine, state.paging, state.tstates) == ("128k", 19, 1234)
    assert {one.bank: (one.address, one.data) for one in image.segments} == {
        bank: ({5: 0x4000, 2: 0x8000}.get(bank, 0xC000), bytes([bank]) * 0x4000)
        for bank in range(8)
    }


def test_another_machine_is_named_as_such(tmp_path):
    path = saved(tmp_path / "a.szx", is_128k=True)
    path.write_bytes(path.read_bytes().replace(b"ZXST\1\4\2", b"ZXST\1\4\5"))
    with pytest.raises(InputError, match="model is not supported"):
        read_snapshot(path)


@pytest.fixture(scope="module", params=["sna", "z80", "szx"])
def sample(request, tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("snapshot") / f"a.{request.param}")
    return path, path.read_bytes()


@settings(max_examples=60)
@given(st.floats(0, 1, exclude_max=True))
def test_a_truncated_one_is_refused(sample, share):
    path, content = sample
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match="the snapshot is damaged"):
        read_snapshot(path)


@settings(max_examples=100)
@given(st.integers(0, 150), st.binary(min_size=1, max_size=4))
def test_any_change_gives_a_whole_machine_or_an_input_error(sample, place, noise):
    path, content = sample
    path.write_bytes(content[:place] + noise + content[place + len(noise) :])
    try:
        image = read_snapshot(path)
    except InputError:
        return
    assert sum(len(one.data) for one in image.segments) in (0xC000, 0x20000)
    assert image.snapshot.registers["im"] in range(3)
