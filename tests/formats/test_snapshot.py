import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skoolkit.snapshot import Snapshot, write_snapshot

from zxbench import InputError, Spectrum, assemble_text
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


@pytest.mark.parametrize(
    ("ending", "offset", "value", "cause"),
    [
        ("szx", 6, 0, "model is not supported"),
        ("z80", 37, 0x80, "model is not supported"),
        ("z80", 36, 0xFF, "the Interface 1's ROM in use"),
        ("sna", 24, 0x10, "damaged"),
    ],
)
def test_a_16k_another_rom_and_a_stack_in_the_rom(tmp_path, ending, offset, value, cause):
    path = saved(tmp_path / f"a.{ending}")
    content = bytearray(path.read_bytes())
    content[offset] = value
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_snapshot(path)


def test_blocks_of_an_szx_about_add_ons_and_its_writer(tmp_path):
    path = saved(tmp_path / "a.szx")
    plain = path.read_bytes()

    def with_block(kind, body):
        path.write_bytes(plain + kind + struct.pack("<I", len(body)) + body)
        return read_snapshot(path).snapshot.registers["af"]

    assert with_block(b"B128", b"\1\0\0\0") == with_block(b"CRTR", b"libspectrum: 0.5.01") == 0x102
    assert with_block(b"CRTR", bytes(36) + b"libspectrum: 0.5.0") == 0x201
    with pytest.raises(InputError, match="TR-DOS in use"):
        with_block(b"B128", b"\5\0\0\0")


# The handler of IM 2 counts in E. Each program starts at `go` as the interrupt is due.
HANDLER = "org $90FF\n dw count\ncount: inc e\n ret\n org $8000\n"


@pytest.mark.parametrize("contended", [False, True])
@pytest.mark.parametrize(
    ("source", "registers", "expected"),
    [
        ("go: halt\ndone:", {34: 2}, {"e": 1}),
        ("halt\ngo:\ndone:", {34: 2}, {"e": 1}),
        ("ei\ngo: ld d,e\n nop\ndone:", {34: 1}, {"d": 0, "e": 1}),
        ("ei\ngo: ld d,e\ndone:", {}, {"d": 1}),
        ("go: ld a,i\ndone:", {26: 0}, {"overflow": 1, "e": 0, "iff": 0}),
        ("go: call back\n halt\ndone: nop\nback: retn", {26: 0, 30: 1}, {"e": 1}),
        ("go: in a,(254)\ndone:", {26: 0, 27: 0}, {"a": 0xFF}),
    ],
)
def test_an_szx_resumes_in_a_halt_after_ei_or_in_an_nmi(
    tmp_path, contended, source, registers, expected
):
    """`registers` changes bytes of that block: IFF1 is at 26, the time at 29, the flags at 34."""
    image, path = assemble_text(HANDLER + source), tmp_path / "a.szx"
    ram = list(bytes(0x4000) + image.code.ljust(0x8000, b"\0"))
    start = [f"pc={image.address('go')}", "sp=0xBF00", "i=0x90"]
    write_snapshot(str(path), ram, start, ["iff=1", "im=2", "tstates=2", "fe=16"])
    file = Snapshot.get(str(path))
    for offset, value in registers.items():
        file.blocks[b"Z80R"][offset] = value
    file.write(str(path))
    spectrum = Spectrum(contended=contended)
    spectrum.load(read_snapshot(path))
    found = spectrum.run(limit=100_000, stop_at=image.address("done")).registers
    assert {name: getattr(found, name) for name in expected} == expected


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
