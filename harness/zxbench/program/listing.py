"""Instructions and registers as text, for a failure's message and for a trace."""

import re
from functools import cache
from typing import NamedTuple

from zxbench.formats.image import Image
from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.formats.locations import address_of, format_location, located
from zxbench.machine import Registers, Spectrum
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.paging import BANK_BITS
from zxbench.machine.z80_engine import disassemble
from zxbench.program.places import instruction_starts, location_of, name_of

_MAIN_PAIRS = ("af", "bc", "de", "hl", "ix", "iy", "sp")
_OTHER_PAIRS = ("alt_af", "alt_bc", "alt_de", "alt_hl", "ir")
_POINTERS = ("bc", "de", "hl", "ix", "iy", "sp", "pc")
_ADDRESS = re.compile(r"\b(?:([0-7]):)?(0x[0-9a-f]{4})\b")
"""A location as `format_location` writes it."""


class Step(NamedTuple):
    location: int
    code: bytes
    """The instruction there, and maybe some bytes after it."""


def next_step(engine: Engine) -> Step:
    return Step(engine.location, bytes(engine.memory[engine.pc : engine.pc + LONGEST_ENCODING]))


def instruction_row(image: Image, step: Step) -> str:
    """Its address, its text, and its source line or else its label."""
    span, where = image.span_at(step.location), format_location(step.location).replace("0x", "")
    if span is None or not span.is_code:
        name = name_of(image, step.location) or ""
        return f"{where}  {disassemble(step.code):<32}  {name}".rstrip()
    text = " ".join(span.line.text.split())
    is_patched = not step.code.startswith(image.bytes_at(step.location, span.size))
    if len(instruction_starts(image, span)) > 1 or (text and is_patched):
        return f"{where}  {disassemble(step.code):<32}  {span.line}  {text}".rstrip()
    return f"{where}  {text or disassemble(step.code):<32}  {span.line}"


def in_hex(registers: Registers, pairs: tuple[str, ...] = _MAIN_PAIRS) -> str:
    return _template(pairs).format(registers)


def state_rows(spectrum: Spectrum, message: str = "") -> list[str]:
    """The registers, and the labels of the addresses that they and the message hold."""
    engine, registers = spectrum.engine, spectrum.engine.registers()
    state = f"im {registers.im}, interrupts {'enabled' if registers.iff else 'disabled'}"
    if engine.has_paging:
        state += f", bank {engine.ports.paging & BANK_BITS}"
    locations = {
        found[0]: located(int(found[2], 16), int(found[1]) if found[1] else None)
        for found in _ADDRESS.finditer(message)
    }
    for pair in _POINTERS:
        locations[pair] = location_of(engine, getattr(registers, pair))
    names = {what: _data_name(spectrum.image, at) for what, at in locations.items()}
    labels = ", ".join(f"{what} is {name}" for what, name in names.items() if name)
    return [
        f"  Registers: {in_hex(registers, (*_MAIN_PAIRS, 'pc'))}",
        f"             {in_hex(registers, _OTHER_PAIRS)} {state}",
        *([f"  Labels:    {labels}"] if labels else []),
    ]


def _data_name(image: Image, location: int) -> str | None:
    """Data often lies outside the image, at an equate. A small equate is more likely a count."""
    address = address_of(location)
    if name := name_of(image, location):
        return name
    labels = {label.name for label in image.labels}
    equates = (name for name, value in image.symbols.items() if value == address >= ROM_SIZE)
    return next((one for one in equates if one not in labels), None)


@cache
def _template(pairs: tuple[str, ...]) -> str:
    return " ".join(f"{_as_written(pair)}=${{0.{pair}:04X}}" for pair in pairs)


def _as_written(pair: str) -> str:
    return f"{pair.removeprefix('alt_')}'" if pair.startswith("alt_") else pair
