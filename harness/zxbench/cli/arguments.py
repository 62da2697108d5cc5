"""The flags that several commands share."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

from typer import Option

from zxbench.errors import InputError
from zxbench.formats.numbers import whole_number

AsJson = Annotated[bool, Option("--json", help="Print only JSON, one object on each line.")]
Clock = Annotated[
    float,
    Option(
        "--clock",
        metavar="MHZ",
        help="The CPU's speed. Another than its own implies --no-contended.",
    ),
]
Contended = Annotated[
    bool | None,
    Option(
        "--contended/--no-contended",
        help="Model the ULA's memory contention, as is the default. Without it a bulk run is "
        "quicker, but its counts may be too low.",
    ),
]
Rom = Annotated[
    Path | None,
    Option("--rom", metavar="FILE", help="Use this ROM image instead of the standard one."),
]
Machine = Annotated[
    str | None,
    Option(
        "--machine",
        metavar="48k|128k",
        help="The model to emulate. Default: a snapshot's own model, or else 48k.",
    ),
]
Origin = Annotated[
    str | None, Option("--origin", metavar="ADDRESS", help="The load address of a binary file.")
]
Symbols = Annotated[
    list[Path] | None,
    Option(
        "--symbols",
        metavar="FILE",
        help="A symbol or map file from another toolchain. May be repeated.",
    ),
]
Config = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help="Use this project file. Default: ./zxbench.toml."),
]
ProgramName = Annotated[
    list[str] | None, Option("--program", metavar="NAME", help="Use this program of the project.")
]
"""A list, or else all but the last would be dropped without a word."""
SolverName = Annotated[
    str | None, Option("--solver", metavar="NAME", help="Use this bundled numbers-game solver.")
]
Options = Annotated[
    list[str] | None,
    Option("--option", metavar="NAME=VALUE", help="Set a build option. May be repeated."),
]
IncludeDirs = Annotated[
    list[Path] | None,
    Option("-I", metavar="DIR", help="Also look for included files in this folder."),
]
Equates = Annotated[
    list[str] | None, Option("--equ", metavar="NAME=VALUE", help="Define an assembler symbol.")
]
AutoLocal = Annotated[bool, Option("--alocal", help="Treat labels that start with _ as local.")]
Braces = Annotated[bool, Option("--braces", help="Read bas2tap's {...} escapes in BASIC.")]
Top = Annotated[
    int, Option("--top", metavar="N", min=0, help="How many rows each table shows; 0 shows all.")
]
JUnit = Annotated[
    Path | None,
    Option("--junit", metavar="FILE", help="Write a JUnit XML report. Use - for stdout."),
]

STOCK_CLOCK = 3.5
_LONGEST_SECONDS = 1e9
_BARE_EQUATE = "0xFFFF"
"""What pasmo gives a symbol that is defined with no value."""


def refuse(reason: str, flags: Mapping[str, object]) -> None:
    """Name the first of these flags that was given, with the reason why it cannot be."""
    for flag, value in flags.items():
        if value is not None and value is not False and value != "":
            raise InputError(f"{flag} {reason}")


def assignments(flag: str, given: Iterable[str] | None) -> dict[str, str]:
    """Each NAME=VALUE of a repeated flag."""
    values: dict[str, str] = {}
    for assignment in given or ():
        name, _, value = map(str.strip, assignment.partition("="))
        if not name or not value:
            raise InputError(f"{flag} {assignment}: write it as NAME=VALUE")
        if values.setdefault(name, value) != value:
            raise InputError(f"{flag} {name} is given as both {values[name]} and {value}")
    return values


def number(flag: str, text: str) -> int:
    value = whole_number(text)
    if value is None:
        raise InputError(f"{flag}: {text!r} is not a whole number, such as 32768 or 0x8000")
    return value


def equates(given: Iterable[str] | None) -> dict[str, int]:
    with_values = (text if "=" in text else f"{text}={_BARE_EQUATE}" for text in given or ())
    return {
        name: number(f"--equ {name}", value)
        for name, value in assignments("--equ", with_values).items()
    }


def seconds(flag: str, text: str) -> float:
    try:
        value = float(text.removesuffix("s"))
    except ValueError:
        value = math.nan
    if not 0 < value <= _LONGEST_SECONDS:
        raise InputError(
            f"{flag} {text}: give seconds above 0, and at most {_LONGEST_SECONDS:,.0f}"
        )
    return value
