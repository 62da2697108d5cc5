"""How a program of zxbench.toml is built, whatever is then done with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from zxbench.bench.options import Option, Settings, equates
from zxbench.formats.image import Build
from zxbench.formats.table import Table, suggestion
from zxbench.project.command import Command, read_command
from zxbench.project.options import check_equate, read_options
from zxbench.toolchains.command import freshly_built
from zxbench.toolchains.outputs import OUTPUT_ENDINGS
from zxbench.toolchains.sources import (
    ASSEMBLY_ENDINGS,
    CALLABLE_ORIGIN,
    LISTING_ENDINGS,
    BuildFlags,
    is_assembly,
    open_program,
)


@dataclass(frozen=True)
class Building:
    source: Path
    flags: BuildFlags
    options: Sequence[Option]
    command: Command | None = None
    """It makes the source and the symbol files, and the options go to it alone."""

    def build(self, settings: Settings) -> Build:
        flags, command = self.flags, self.command
        if command is None:
            defines = {**flags.defines, **equates(self.options, settings)}
            return open_program(self.source, replace(flags, defines=defines))
        outputs = [self.source, *flags.symbols]
        with freshly_built(
            command.arguments(settings), flags.working_dir, outputs, command.seconds
        ):
            return open_program(self.source, replace(flags, defines={}, is_fresh=True))


def read_building(table: Table) -> Building:
    flags = _flags(table)
    options = read_options(table.table("options"), flags.defines)
    source, command = _source(table, flags), read_command(table, options, flags.defines)
    if command is None:
        _check_exists(table, "source", source)
        for name in table.texts("symbols"):
            _check_exists(table, "symbols", table.near(name))
        for key in ("options", "defines"):
            if table.content.get(key) and not is_assembly(source):
                raise table.error(key, f"{source.name} is built already; add a `command` for it")
    return Building(source.absolute(), flags, options, command)


def _source(table: Table, flags: BuildFlags) -> Path:
    source = table.near(table.get("source", str) or "")
    ending = source.suffix.lower()
    if ending == ".bin":
        table.require("origin", "give the binary's load address, as in origin = 32768")
    if ending in (*LISTING_ENDINGS, ".c") or (
        ending not in (*ASSEMBLY_ENDINGS, *OUTPUT_ENDINGS) and flags.origin is None
    ):
        raise table.error(
            "source",
            f"name an .asm file, or what your `command` builds ({' '.join(OUTPUT_ENDINGS)}); "
            "Sinclair BASIC needs a `workload`",
        )
    return source


def _check_exists(table: Table, key: str, path: Path) -> None:
    if not path.is_file():
        if not str(path).isprintable():  # TOML took the \t of "src\tiles.asm" for a tab.
            advice = "in double quotes a backslash starts an escape, so put / between folders"
            raise table.error(key, f"there is no file {str(path)!r}; {advice}")
        others = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        hint = f"; {suggestion(path.name, others)}" if others else ""
        raise table.error(key, f"there is no file {path}{hint}")


def _flags(table: Table) -> BuildFlags:
    defines = table.table("defines")
    numbers = {name: defines.whole(name) or 0 for name in defines}
    for name, number in numbers.items():
        with defines.blaming(name):
            check_equate(name, number)
    folders = [table.near(name) for name in table.texts("include_dirs")]
    for folder in folders:
        if not folder.is_dir():
            raise table.error("include_dirs", f"there is no folder {folder}")
    return BuildFlags(
        defines=numbers,
        include_dirs=[folder.absolute() for folder in folders],
        auto_local=bool(table.get("auto_local", bool)),
        default_origin=CALLABLE_ORIGIN,
        working_dir=table.file.parent.absolute(),
        origin=table.whole("origin", least=0),
        symbols=[table.near(name).absolute() for name in table.texts("symbols")],
        machine=table.get("machine", str),
    )
