"""A program of zxbench.toml that is played under keys. Its cases are the passes of its loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from pathlib import Path
from typing import Any

from zxbench.bench.gates import Failure
from zxbench.bench.measurement import Crash, Measurement
from zxbench.bench.options import Option, Settings
from zxbench.bench.results import Plan, Played, Playthrough, Results
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Verdict, Workload
from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import Build, Image
from zxbench.formats.numbers import whole_number
from zxbench.formats.table import Table, shown
from zxbench.machine import Hardware
from zxbench.machine.key_script import key_script
from zxbench.machine.labels import code_location
from zxbench.machine.spectrum import NO_CODE
from zxbench.observe.frames import Frames, Scenario, play_scenario
from zxbench.observe.frames.scenario import USUAL_COUNT
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.project.building import BUILD_KEYS, read_building

FRAME_KEYS = ("loop", "idle", "per", "keys", "count")

_OTHER_KEYS = (
    *BUILD_KEYS,
    "routine",
    "budget",
    "settings",
    "machine",
    "contended",
    "kempston",
    "accept",
)
_FITS = Verdict()
_SHOWN_OVERRUNS = 5


@dataclass(kw_only=True, eq=False)
class FramesWorkload(Workload[int, Frames], Played):
    source: Path
    builder: Callable[[Settings], Build]
    scenario: Scenario
    routine: str | None = None
    options: Sequence[Option] = ()
    contended: bool = True
    machine: str | None = None

    _builds: dict[tuple[tuple[str, str | int], ...], Build] = field(default_factory=dict)
    """A user's build command may be slow."""

    def build(self, settings: Settings) -> Build:
        built = self._built(settings)
        scenario = self.scenario
        for key, places in {"loop": [scenario.loop], "idle": scenario.idle}.items():
            try:
                for place in filter(None, places):
                    code_location(built if isinstance(built, Image) else NO_CODE, place)
            except InputError as error:
                raise InputError(f"{self.name}: {key}: {error}") from error
        return built

    def frames(self, settings: Settings, hardware: Hardware) -> Frames:
        hardware = hardware.with_defaults(machine=self.machine, kempston=self.kempston)
        return self._frames(self._built(settings), hardware)

    def play(self, program: Program, case: int) -> Frames:
        """Every pass, whichever is asked for, since each depends on those before it."""
        return self._frames(program.built, program.spectrum.hardware)

    def results(self, variant: Variant[Any, Any], plan: Plan) -> Results:
        try:
            frames = self.play(variant.program, self._count - 1)
        except ProgramError as error:
            measured, warnings = [_unplayed(str(error), case) for case in plan.cases], []
        else:
            measured = [self._measure(frames, case) for case in plan.cases]
            warnings = list(frames.warnings)
        scenario = self.scenario
        playthrough = Playthrough(
            conditions={"loop": scenario.loop, "idle": list(scenario.idle), "keys": scenario.keys},
            gates={"overruns": list(self._overruns(measured))},
            warnings=warnings,
        )
        return Results(variant, plan, measured, variant.size, None, playthrough)

    def judge(self, case: int, answer: Frames) -> Verdict:
        if not answer.is_overrun(case):
            return _FITS
        fault = f"an overrun: {answer.verdict(case)}"
        if case in answer.trouble_spots:
            fault += f"\n  most self time: {answer.culprits(case)}"
        return Verdict(fault)

    def fixed_cases(self) -> Sequence[int]:
        return range(self._count)

    def format_case(self, case: int) -> str:
        return f"pass {case}"

    def parse_case(self, text: str) -> int:
        index = whole_number(text.strip().removeprefix("pass").strip())
        if index is None or index not in self.fixed_cases():
            raise InputError(
                f"{text!r} is not a case of {self.name}: give a pass from 0 to {self._count - 1}"
            )
        return index

    @property
    def _count(self) -> int:
        return self.scenario.count or USUAL_COUNT

    def _built(self, settings: Settings) -> Build:
        key = tuple(sorted(settings.items()))
        if key not in self._builds:
            self._builds[key] = self.builder(settings)
        return self._builds[key]

    def _frames(self, built: Build, hardware: Hardware) -> Frames:
        if hardware.contended is False:
            raise InputError(f"{self.name}: frames are always timed with contention")
        program = Program(built, hardware=hardware, from_tape=self.routine is None)
        scenario = replace(self.scenario, count=self._count)
        return play_scenario(program, Launch(routine=self.routine), scenario, str(self.source))

    def _overruns(self, measured: Sequence[Measurement]) -> Iterator[Failure]:
        """The first pass that was not played, since the rest share its cause, and the worst."""
        for one in [one for one in measured if one.crashed][:1]:
            yield Failure(str(one.verdict.fault), self.format_case(one.case))
        overruns = [one for one in measured if one.verdict.fault and not one.crashed]
        for one in nlargest(_SHOWN_OVERRUNS, overruns, key=lambda one: one.tstates):
            case = self.format_case(one.case)
            yield Failure(f"{case}: {one.verdict.fault}", case)
        if len(overruns) > _SHOWN_OVERRUNS:
            yield Failure(f"{len(overruns):,} of {len(measured):,} passes overrun in all")

    def _measure(self, frames: Frames, case: int) -> Measurement:
        if case >= frames.count:
            return _unplayed(str(frames.failure), case)
        work = frames.tstates[case]
        return Measurement(case, work, work, self.judge(case, frames))


def read_frames(table: Table) -> FramesWorkload:
    for key in table:
        if key not in FRAME_KEYS + _OTHER_KEYS:
            trigger = next(one for one in FRAME_KEYS if one in table)
            raise table.error(key, f"a program with `{trigger}` is played, and does not take this")
    if table.get("contended", bool) is False:
        raise table.error("contended", "frames are always timed with contention; remove it")
    table.require("source", "name the file to play")
    building = read_building(table)
    return FramesWorkload(
        source=building.source,
        builder=building.build,
        scenario=_scenario(table),
        routine=table.get("routine", str),
        options=building.options,
    )


def _scenario(table: Table) -> Scenario:
    keys = (table.get("keys", str) or "").replace("\\n", "\n")
    with table.blaming("keys"):
        key_script(keys)
    loop = _place(table, "loop", table.content["loop"]) if "loop" in table else None
    given = table.content.get("idle", [])
    idle = [_place(table, "idle", one) for one in (given if isinstance(given, list) else [given])]
    per, count = table.amount("per"), table.whole("count", least=1)
    with table.blaming(None):
        return Scenario(loop=loop, idle=idle, per=1 if per is None else per, count=count, keys=keys)


def _place(table: Table, key: str, value: object) -> str | int:
    if not isinstance(value, str | int) or isinstance(value, bool) or value == "":
        raise table.error(key, f"{shown(value)} is not a label or an address")
    return value


def _unplayed(cause: str, case: int) -> Measurement:
    return Measurement(case, None, 0, Crash(cause))
