"""Assembles the bundled default builds into the cache entries that ship with the package.

With a folder as its argument it writes them there instead.
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.tape import game_part
from zxbench.toolchains import cache


def main(destination: Path) -> None:
    with TemporaryDirectory() as fresh:
        # Both caches are empty, so pasmo has to assemble everything.
        os.environ["ZXBENCH_CACHE"], cache.PREBUILT = fresh, Path(fresh)
        for solver in SOLVERS:
            game_part("game", solver, {}, None)
        destination.mkdir(exist_ok=True)
        for old in destination.glob("*.json"):
            old.unlink()
        for entry in Path(fresh).iterdir():
            key = entry.name.partition(".")[0]  # Without pasmo's version, which follows it.
            shutil.copyfile(entry, destination / f"{key}.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else cache.PREBUILT)
