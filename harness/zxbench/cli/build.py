"""`zxbench build`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zxbench.cli import arguments
from zxbench.errors import InputError
from zxbench.formats.files import protect_inputs, read_bytes, write_whole
from zxbench.formats.image import Image
from zxbench.formats.symbols.sld import write
from zxbench.formats.tap import MAX_TAPE_BYTES, tape_bytes
from zxbench.report.outputs import Outputs
from zxbench.report.terminal import warn
from zxbench.toolchains.loading_tape import loading_tape
from zxbench.toolchains.sources import BuildFlags, TapeParts, build_sources

_TAPE, _BINARY = ".tap", ".bin"


def command(
    sources: Annotated[
        list[Path] | None,
        Argument(
            metavar="[SOURCE]...",
            help="Any .asm and .bas files, and at most one .bin or .ihx file.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option("-o", "--out", help="The .tap or .bin file to write.")
    ] = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    braces: arguments.Braces = False,
    screen: Annotated[
        Path | None, Option(metavar="FILE", help="Add this .scr file as the loading screen.")
    ] = None,
    start: Annotated[
        str | None,
        Option(
            metavar="LABEL|none",
            help="What the loader calls. Default: the label after END, or else the ORG.",
        ),
    ] = None,
    solver: arguments.SolverName = None,
    config: arguments.Config = None,
    program: arguments.ProgramName = None,
    options: arguments.Options = None,
    part: Annotated[
        str | None,
        Option(
            metavar="game|solver|basic",
            help="With no SOURCE, the part of the numbers game to build.",
        ),
    ] = None,
    origin: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="The load address of a .bin file, or of --part solver."),
    ] = None,
    symbols: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A binary's symbol file, so that --start can name a label."),
    ] = None,
    sld: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Save the labels and source lines as an SLD file, for --symbols or DeZog.",
        ),
    ] = None,
) -> None:
    out = out or Path(f"{sources[0].stem if sources else 'compte'}{_TAPE}")
    is_tape = out.suffix.lower() == _TAPE
    if not is_tape and out.suffix.lower() != _BINARY:
        raise InputError(f"-o {out}: the file extension must be {_TAPE} or {_BINARY}")
    for_sources = {"-I": include_dirs, "--equ": equates, "--alocal": auto_local, "--braces": braces}
    for_game: dict[str, object] = {"--solver": solver, "--option": options, "--part": part}
    for_game |= {"--config": config, "--program": program}
    address = None if origin is None else arguments.number("--origin", origin)
    if sources:
        arguments.refuse("is for the bundled game; leave out SOURCE, or use --equ", for_game)
        flags = BuildFlags(arguments.equates(equates), include_dirs or (), auto_local, braces)
        built = build_sources(sources, replace(flags, origin=address, symbols=symbols or ()))
    else:
        # Only the numbers game needs these, which are slow to import.
        from zxbench.cli.project import select_program
        from zxbench.numbers_game.own_solver import solver_of
        from zxbench.numbers_game.tape import game_part

        arguments.refuse("needs a SOURCE", for_sources | {"--start": start, "--symbols": symbols})
        built = game_part(
            part or ("game" if is_tape and origin is None else "solver"),
            solver_of(select_program(config, solver, program)[0]) if config or program else solver,
            arguments.assignments("--option", options),
            address,
        )
    warn(*built.warnings)
    if is_tape:
        content = _tape(built, out.stem, screen, start)
    else:
        arguments.refuse(f"needs a {_TAPE}", {"--screen": screen, "--start": start})
        content = _binary(built, out, drop_basic=not sources)
    debug_data = _debug_data(built, sld, out) if sld else ""
    protect_inputs("-o", out)
    write_whole(out, content)
    if sld:
        write_whole(sld, debug_data)
    print(f"{out}: {len(content):,} bytes; {_summary(built, is_tape)}")


def _tape(built: TapeParts, name: str, screen: Path | None, start: str | None) -> bytes:
    if start is not None and built.program:
        raise InputError("--start has no use with a BASIC program, which runs in its place")
    if start is None:
        entry = built.start
    else:
        entry = None if start.lower() == "none" else built.address(start)
    picture = read_bytes(screen, MAX_TAPE_BYTES) if screen else built.screen
    parts = [Image(one.address, one.data) for image in built.images for one in image.segments]
    blocks = loading_tape(name, parts, start=entry, screen=picture, program=built.program)
    return tape_bytes(blocks)


def _binary(built: TapeParts, out: Path, *, drop_basic: bool) -> bytes:
    if len(built.images) != 1 or (built.program and not drop_basic):
        raise InputError(f"-o {out}: a {_BINARY} holds one assembly source; build a {_TAPE}")
    (image,) = built.images
    end = max(segment.end for segment in image.segments)
    return bytes(image.byte_at(address) or 0 for address in range(image.origin, end))


def _debug_data(built: TapeParts, sld: Path, out: Path) -> str:
    if not any(image.spans for image in built.images):
        raise InputError("--sld needs an assembly source, whose labels and lines it saves")
    if sld.absolute() == out.absolute() or str(sld) == "-":
        raise InputError(f"--sld {sld}: name a file of its own, such as {out.stem}.sld")
    Outputs({"--sld": sld}).protect_inputs()
    return write(built.images)


def _summary(built: TapeParts, is_tape: bool) -> str:
    segments = [segment for image in built.images for segment in image.segments]
    parts = [f"{len(segment.data):,} of code at {segment.address}" for segment in segments]
    if built.program and is_tape:
        parts.insert(0, f"{len(built.program.code):,} of BASIC")
    return ", ".join(parts)
