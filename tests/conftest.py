import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import textwrap
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from compte import decks
from compte.rules import Game
from zxbench import Spectrum
from zxbench.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TILE_POOLS = [
    decks.DECK_28,
    range(1, 101),
    range(85, 101),
    (1, 1, 2, 3, 50, 99, 100),
    (1, 2, 3, 4),
]


@pytest.fixture(scope="session", autouse=True)
def private_build_cache(tmp_path_factory):
    os.environ["ZXBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def spectrum():
    return Spectrum()


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a zxbench command line in tmp_path."""
    monkeypatch.chdir(tmp_path)

    def run(command_line):
        status = main(shlex.split(command_line))
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def edit():
    def replace(file, old, new):
        text = Path(file).read_text()
        assert old in text
        Path(file).write_text(text.replace(old, new, 1))

    return replace


@pytest.fixture
def put(tmp_path):
    """Writes files into tmp_path: `put(f_asm="ret")` is f.asm."""

    def write(**files):
        for name, text in files.items():
            (tmp_path / ".".join(name.rsplit("_", 1))).write_text(textwrap.dedent(text))

    return write


@pytest.fixture
def routine(put):
    """Writes a project of one program, `f`, from its assembly and the lines of its table."""

    def write(source, *lines, reference=None):
        table = ["version = 1", "[programs.f]", 'source = "f.asm"']
        if reference:
            table.append('reference = "reference.py:f"')
            put(reference_py=reference)
        put(f_asm=source, zxbench_toml="\n".join([*table, *lines]))

    return write


@pytest.fixture
def installed(monkeypatch):
    """Finds a program. Without it the test is skipped, but in CI it fails."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def find(program, package):
        if found := shutil.which(program):
            return found
        reason = f"{program} is not installed ({package})"
        return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)

    return find


@pytest.fixture
def fuse(tmp_path, installed):
    """Opens a tape or a snapshot in Fuse under a debugger script; gives the numbers printed."""
    program = installed("fuse-sdl", "Debian: fuse-emulator-sdl")
    home = tmp_path / "fuse"
    home.mkdir()
    # Naming the ROMs by flag would turn auto-load off.
    for rom in ("48.rom", "128-0.rom", "128-1.rom"):
        (home / rom).write_bytes((files("skoolkit") / "resources" / rom).read_bytes())

    def run(file, script, machine="48", flags=""):
        flags = f"--machine {machine} --no-sound --speed 100000 --auto-load {flags}".split()
        is_tape = Path(file).suffix not in (".szx", ".z80")
        # On a timeout this sends SIGKILL, which is the only signal that Fuse obeys.
        done = subprocess.run(
            [
                program,
                *flags,
                "--tape" if is_tape else "--snapshot",
                file,
                "--debugger-command",
                "\n".join(script),
            ],
            cwd=home,
            env={"HOME": str(home), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"},
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        )
        return [int(line, 16) for line in done.stdout.splitlines() if line.startswith("0x")]

    return run


@pytest.fixture
def odd_games():
    """Draws games of any size: free tiles, large ones, repeats, small targets."""

    def draw_games(count, seed, sizes=(2, 3, 4, 5, 5, 6, 6, 6)):
        draw = random.Random(seed)
        for _ in range(count):
            tiles = draw.choices(draw.choice(TILE_POOLS), k=draw.choice(sizes))
            yield Game(tiles, draw.randint(1, draw.choice([100, 1000, 1000, 1000])))

    return draw_games
