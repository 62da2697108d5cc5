"""Runs unit tests that are written in assembly, in DeZog's manner."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from zxbench.errors import BenchError, InputError, ProgramError
from zxbench.formats.image import Image, Label
from zxbench.formats.locations import address_of, bank_of, located
from zxbench.machine import Registers
from zxbench.machine.engine import Engine
from zxbench.machine.observers import Observer
from zxbench.program import Program
from zxbench.program.watchpoints import Watchpoint

_TEST = re.compile(r"(^|\.)UT_\w*$")
# The labels that DeZog's UNITTEST_INITIALIZE defines.
_START, _END = "UNITTEST_START", "UNITTEST_TEST_READY_SUCCESS"
_WRAPPER, _CALL = "UNITTEST_TEST_WRAPPER", "UNITTEST_CALL_ADDR"
_STACK_BOTTOM, _STACK = "UNITTEST_STACK_BOTTOM", "UNITTEST_STACK"
_CALL_SIZE = 3
_INHERITED = [name for name in Registers._fields if name not in ("pc", "sp", "iff")]


class Outcome(NamedTuple):
    name: str
    tstates: int | None
    """The time from its first instruction through its last, if it passed."""
    failure: str | None = None


def find_tests(image: Image, patterns: Sequence[str] = ()) -> list[Label]:
    """The UT_ labels, in source order. With patterns, those whose names contain any of them."""
    tests = [label for label in image.landmarks if _TEST.search(label.name)]
    if not tests:
        advice = "" if image.landmarks else "; give the SLD file with --symbols"
        raise InputError(f"there is no test, since no label starts with UT_{advice}")
    if not image.directives:
        raise InputError(
            "there is no ASSERTION or WPMEM comment, so the tests would check nothing; "
            "they are read from pasmo source, or from the SLD file given with --symbols"
        )
    for pattern in patterns:
        if not any(_matches(test, [pattern]) for test in tests):
            raise InputError(f"no test's name contains {pattern!r}")
    return [test for test in tests if not patterns or _matches(test, patterns)]


def _matches(test: Label, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(test.name, f"*{pattern}*") for pattern in patterns)


class Suite:
    """The initialisation is run once, and each test starts from the machine that it leaves."""

    def __init__(self, program: Program) -> None:
        self._program, symbols = program, program.image.symbols
        program.interrupts = False
        self._has_wrapper = _WRAPPER in symbols
        self._ends = [program.entry(_END)] if _END in symbols else []
        self._registers: dict[str, int] = {}
        if self._has_wrapper:
            self._prepare_wrapper()
        self._failure = None
        if _START in symbols:
            try:
                _, left = self._call(program.entry(_START), _START)
                self._registers |= {name: getattr(left, name) for name in _INHERITED}
            except BenchError as error:
                self._failure = f"the initialisation failed: {error}"
        self._initialised = program.spectrum.save()

    def run(self, test: Label) -> Outcome:
        program = self._program
        if self._failure:
            return Outcome(test.name, None, self._failure)
        program.spectrum.restore(self._initialised)
        program.spectrum.engine.ports.paging_writes = 0
        try:
            is_global = test.name in program.image.symbols
            location = program.entry(test.name) if is_global else located(test.address, test.bank)
            return Outcome(test.name, self._call(location, test.name)[0])
        except BenchError as error:
            return Outcome(test.name, None, str(error).removeprefix(f"{test.name}: "))

    def _prepare_wrapper(self) -> None:
        program = self._program
        for label in (_START, _END):
            program.entry(label)  # It must be there.
        self._ends.append(program.entry(_CALL) + _CALL_SIZE)
        self._registers["sp"] = program.address(_STACK)
        program.add_watchpoints(
            Watchpoint(range(at := program.entry(label), at + 2), "rw", f"{side} the tests' stack")
            for label, side in ((_STACK_BOTTOM, "below"), (_STACK, "above"))
        )

    def _call(self, location: int, name: str) -> tuple[int, Registers]:
        """The T-states of a routine, without those of the wrapper, and the registers after it."""
        program, spectrum, first = self._program, self._program.spectrum, location
        if self._has_wrapper:
            first = program.entry(_WRAPPER)
            operand = program.entry(_CALL) + 1
            program.poke(address_of(operand), address_of(location), 2, bank=bank_of(operand))
            if bank_of(location) is not None:
                spectrum.page_in(location, self._registers["sp"])
        arrival = _Arrival(spectrum.locations(location))
        with spectrum.observing(arrival):
            run = program.try_call(first, self._registers, program.limit, stop_at=self._ends)
        if program.fault:
            raise program.failure(name, " (--limit sets another)" * (run.ending == "limit"))
        if program.ignored_paging:
            raise ProgramError(f"{name}: {program.ignored_paging}")
        if arrival.time is None:
            raise ProgramError(f"{name}: it was never called; check the code at {_WRAPPER}")
        return spectrum.engine.now - arrival.time, run.registers


class _Arrival(Observer):
    def __init__(self, locations: frozenset[int]) -> None:
        self.addresses = locations
        self.time: int | None = None

    def before(self, engine: Engine, address: int) -> None:
        self.addresses, self.time = frozenset(), engine.now
