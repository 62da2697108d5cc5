import pytest

from zxbench import Spectrum, load_image

SUM = """\
start:  ld b,2
again:  inc a
        djnz again
        ret
"""
LOST = """\
start:  ld hl,0x9000
        push hl
        ret
"""
# It adds up what it finds in registers, in memory and in the sound chip, over several frames.
MIXER = """
start:  di
        ld hl,0xBD00
        ld de,0xBD01
        ld bc,256
        ld (hl),0xBE
        ldir
        ld a,0xC3
        ld (0xBEBE),a
        ld hl,handler
        ld (0xBEBF),hl
        ld sp,0xBC00
        ld a,0xBD
        ld i,a
        im 2
        ld bc,0x7FFD
        ld a,0x13
        out (c),a
        ld b,0xFF
        ld a,2
        out (c),a
        ld b,0xBF
        ld a,77
        out (c),a
        ld a,5
        ld (0xC000),a
        ld ix,0x1234
        ld iy,0x4321
        ld hl,0x0102
        ld de,3000
        exx
        ld hl,0
        ld de,0x0305
        ei
        halt
saved:  exx
count:  dec de
        ld a,d
        or e
        jr nz,count
        add hl,hl
        push hl
        exx
        pop bc
        add hl,bc
        ld a,(0xC000)
        ld e,a
        add hl,de
        ld bc,0xFFFD
        in a,(c)
done:   jr done
handler:
        inc ix
        ei
        ret
"""
COMPARED = ("hl", "de", "ix", "iy", "sp", "i", "r", "im")


def rows(path):
    return [row.split() for row in path.read_text().splitlines()[1:]]


def test_a_trace_has_each_instruction_with_its_time_registers_and_line(
    cli, put, tmp_path, engine_flags
):
    put(f_asm=SUM)
    assert cli(f"run f.asm --set af=0 --trace trace.txt {engine_flags}").status == 0
    assert [(row[0], row[1], row[2][:6], *row[8:]) for row in rows(tmp_path / "trace.txt")] == [
        ("0", "af=$0000", "bc=$80", "8000", "start:", "ld", "b,2", "f.asm:1"),
        ("7", "af=$0000", "bc=$02", "8002", "again:", "inc", "a", "f.asm:2"),
        ("11", "af=$0100", "bc=$02", "8003", "djnz", "again", "f.asm:3"),
        ("24", "af=$0100", "bc=$01", "8002", "again:", "inc", "a", "f.asm:2"),
        ("28", "af=$0200", "bc=$01", "8003", "djnz", "again", "f.asm:3"),
        ("36", "af=$0200", "bc=$00", "8005", "ret", "f.asm:4"),
    ]


def test_a_halt_is_one_row_and_so_is_its_interrupt(cli, put, tmp_path, engine_flags):
    put(f_asm=" ei\n halt\n ret")
    (record,) = cli(f"run f.asm --trace trace.txt --json {engine_flags}").records
    _, halt, interrupt, handler, *_, last = rows(tmp_path / "trace.txt")
    frame = 70_908 if "128k" in engine_flags else 69_888
    assert (halt[0], halt[9], interrupt[0], interrupt[-1]) == ("4", "halt", str(frame), "interrupt")
    assert (int(handler[0]), handler[8]) == (frame + 13, "0038")
    assert (int(last[0]) + 10, last[9]) == (record["tstates"], "ret")


def test_a_trace_and_a_snapshot_end_at_the_fault(cli, put, tmp_path, engine_flags):
    put(f_asm=LOST)
    ran = cli(f"run f.asm --trace trace.txt --snapshot f.szx {engine_flags}")
    assert ran.status == 1
    assert [row[-1] for row in rows(tmp_path / "trace.txt")] == ["f.asm:1", "f.asm:2", "f.asm:3"]
    assert load_image(tmp_path / "f.szx").snapshot.registers["pc"] == 0x9000


def test_a_long_trace_keeps_its_start_and_its_end(cli, put, tmp_path, monkeypatch, engine_flags):
    put(f_bas="10 PRINT 1")
    command = f"run f.bas --limit 9000 --json {engine_flags} --trace"
    assert not any("cut" in one for one in cli(f"{command} whole.txt").records[0]["warnings"])
    monkeypatch.setattr("zxbench.observe.trace.FIRST_ROWS", 10)
    monkeypatch.setattr("zxbench.observe.trace.LAST_TSTATES", 1000)
    (record,) = cli(f"{command} cut.txt").records
    whole, cut = rows(tmp_path / "whole.txt"), rows(tmp_path / "cut.txt")
    ending = [row for row in whole if int(row[0]) >= record["tstates"] - 1000]
    assert cut == [*whole[:10], ["#", *record["warnings"][-1].split()], *ending]
    assert "the trace is cut" in record["warnings"][-1]


@pytest.mark.parametrize("extension", ["szx", "z80"])
@pytest.mark.parametrize("machine", ["48", "128"])
def test_a_snapshot_opens_in_fuse_and_runs_on(cli, put, fuse, tmp_path, machine, extension):
    put(f_asm=MIXER)
    command = f"run f.asm --machine {machine}k --contended --json"
    assert cli(f"{command} --stop-at saved --snapshot f.{extension}").status == 0
    (whole,) = cli(f"{command} --stop-at done").records
    registers = whole["registers"]
    shown = [*COMPARED, "a"] if machine == "128" else COMPARED
    script = [f"break {registers['pc']}", "commands 1", "print ula:tstates"]
    script += [*(f"print z80:{name}" for name in shown), "exit 0", "end"]

    # Fuse starts as the other machine, so the snapshot has to choose its own.
    printed = fuse(tmp_path / f"f.{extension}", script, "48" if machine == "128" else "128")

    frame = 70_908 if machine == "128" else 69_888
    assert printed == [whole["tstates"] % frame, *(registers[name] for name in shown)]
    assert (registers["hl"], registers["ix"]) == (0x0204 + 0x0305, 0x1234 + 2)
    assert machine == "48" or registers["a"] == 77


@pytest.mark.parametrize("extension", ["szx", "z80"])
def test_a_snapshot_holds_the_whole_machine(cli, put, zx, tmp_path, extension):
    put(f_asm=MIXER)
    cli(f"run f.asm --stop-at start --snapshot f.{extension}")  # For the next one to replace.
    assert cli(f"run f.asm --machine 128k --stop-at saved --snapshot f.{extension}").status == 0
    program, loaded = zx.load(tmp_path / "f.asm", machine="128k"), Spectrum(machine="128k")
    program.call(stop_at="saved")
    loaded.load(load_image(tmp_path / f"f.{extension}"))
    assert loaded.snapshot() == program.spectrum.snapshot()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--trace table.dat", "is not an earlier trace"),
        ("--ports table.dat", "is not an earlier log"),
        ("--trace f.asm", "cannot be a .asm file"),
        ("--snapshot other.z80", "is not a snapshot"),
        ("--snapshot f.sna", "must end in .szx or .z80"),
        ("--wav f.mp3", "must end in .wav"),
        ("--trace log --ports log", "would both write"),
        ("--trace - --json", "would both write"),
    ],
)
def test_no_output_replaces_an_input_or_another(cli, put, tmp_path, flags, cause):
    put(f_asm=' ret\n incbin "table.dat"', table_dat="1234", other_z80=" ret")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, error = cli(f"run f.asm {flags}")
    assert (status, cause in error) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("extension", ["szx", "z80"])
def test_a_snapshot_does_not_replace_the_one_that_it_came_from(cli, put, extension):
    put(f_asm=SUM)
    cli(f"run f.asm --stop-at again --snapshot f.{extension}")
    assert "the build reads" in cli(f"run f.{extension} --snapshot f.{extension}").err
