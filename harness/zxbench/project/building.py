"""How a program of zxbench.toml is built, whatever is then done with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from zxbench.formats.table import Table, suggestion
from zxbench.project.options import check_equate, read_options
from zxbench.toolchains.sources import (
    ASSEMBLY_ENDINGS,
    CALLABLE_ORIGIN,
    BuildFlags,
    Built,
    open_program,
)
from zxbench.workload.options import Option, Settings, equates

BUILD_KEYS = ("source", "include_dirs", "defines", "auto_local", "options")


@dataclass(frozen=True)
class Building:
    source: Path
    flags: BuildFlags
    options: Sequence[Option]

    def build(self, settings: Settings) -> Built:
        defines = {**self.flags.defines, **equates(self.options, settings)}
        return open_program(self.source, replace(self.flags, defines=defines))


def read_building(table: Table) -> Building:
    flags = _flags(table)
    return Building(_source(table), flags, read_options(table.table("options"), flags.defines))


def _source(table: Table) -> Path:
    source = table.near(table.get("source", str) or "")
    if source.suffix.lower() not in ASSEMBLY_ENDINGS:
        raise table.error("source", "name an .asm file; anything else needs a `workload`")
    if not source.is_file():
        others = [path.name for path in source.parent.glob(f"*{source.suffix}")]
        hint = f"; {suggestion(source.name, others)}" if others else ""
        raise table.error("source", f"there is no file {source}{hint}")
    return source.absolute()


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
    )
