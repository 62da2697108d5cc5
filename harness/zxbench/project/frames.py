"""A program of zxbench.toml that is played under keys. Its cases are the passes of its loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from zxbench.bench.gates import Failure
from zxbench.bench.measurement import Crash, Measurement, Unchecked
from zxbench.bench.options import Option, Settings
from zxbench.bench.plans import Plan
from zxbench.bench.results import Played, Playthrough, Results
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
from zxbench.observe.frames.scenario import MOST_PASSES, USUAL_COUNT
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.project.building import read_building
from zxbench.project.keys import FRAME_BUDGETS, FRAME_KEYS, GAME_KEYS

_FITS, _PLAY = Verdict(), "play"


@dataclass(kw_only=True, eq=False)
class FramesWorkload(Workload[int, Frames], Played):
    source: Path
    builder: Callable[[Settings], Build]
    scenario: Scenario
    routine: str | None = None
    options: Sequence[Option] = ()
    contended: bool = True
    machine: str | None = None

    def build(self, settings: Settings) -> Build:
        built = self.builder(settings)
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
        return self._frames(self.builder(settings), hardware)

    def play(self, program: Program, case: int) -> Frames:
        """Every pass, whichever is asked for, since each depends on those before it."""
        return self._frames(program.built, program.spectrum.hardware)

    def results(self, variant: Variant[Any, Any], plan: Plan) -> Results:
        scenario = self.scenario
        conditions: dict[str, object] = {
            "loop": scenario.loop,
            "idle": list(scenario.idle),
            "keys": scenario.keys,
        }
        conditions |= {"skip": scenario.skip} if scenario.skip else {}
        try:
            frames = self.play(variant.program, 0)
        except ProgramError as error:
            measured = [_unplayed(str(error), case) for case in plan.cases]
            failed = Playthrough(conditions, {_PLAY: [Failure(str(error), self.format_case(0))]})
            return Results(variant, plan, measured, variant.size, None, failed)
        # The keys may have made the play longer than was planned.
        cases = plan.cases + ([] if plan.is_hand_picked else [*range(self._count, frames.count)])
        gates = {
            _PLAY: list(self._play_failures(frames, max(self._count, max(cases) + 1))),
            "overruns": list(self._overruns(frames, cases, is_hand_picked=plan.is_hand_picked)),
        }
        figures = {"overruns": frames.overruns, "dropped_frames": frames.dropped_frames}
        if frames.torn is not None:
            gates["torn"], figures["torn"] = list(self._tears(frames)), len(frames.torn)
        playthrough = Playthrough(conditions, gates, figures, frames.warnings, frames)
        measured = [self._measure(frames, case) for case in cases]
        return Results(variant, plan, measured, variant.size, frames.stack_depth, playthrough)

    def judge(self, case: int, answer: Frames) -> Verdict:
        is_fault = answer.has_too_many_overruns and answer.is_overrun(case)
        return Verdict(f"an overrun: {answer.verdict(case)}") if is_fault else _FITS

    def fixed_cases(self) -> Sequence[int]:
        return range(self._count)

    def format_case(self, case: int) -> str:
        return f"pass {case}"

    def parse_case(self, text: str) -> int:
        index = whole_number(text.strip().removeprefix("pass").strip())
        last = MOST_PASSES if self.scenario.keys and not self.scenario.count else self._count - 1
        if index is None or not 0 <= index <= last:
            raise InputError(f"{text!r} is not a case of {self.name}: give a pass from 0 to {last}")
        return index

    @property
    def _count(self) -> int:
        return self.scenario.count or USUAL_COUNT

    def _frames(self, built: Build, hardware: Hardware) -> Frames:
        if hardware.contended is False:
            raise InputError(f"{self.name}: frames are always timed with contention")
        is_chosen = self.machine or Unchecked.NOT_PAGED in self.accept or hardware.model.has_paging
        program = Program(
            built,
            hardware=hardware if is_chosen else replace(hardware, machine=None),
            from_tape=self.routine is None,
            stack=self.stack,
            writable=self.writable,
            readonly=self.readonly,
        )
        return play_scenario(program, Launch(routine=self.routine), self.scenario, self.source.name)

    def _play_failures(self, frames: Frames, wanted: int) -> Iterator[Failure]:
        case = self.format_case(min(frames.count, wanted - 1))
        yield from (Failure(failure, case) for failure in frames.failures)
        if frames.count < wanted and not frames.failures:
            ended = f"the program ended after {frames.count:,} of {wanted:,} passes"
            yield Failure(f"{ended}; if that is meant, set `count`", case)

    def _overruns(
        self, frames: Frames, cases: Sequence[int], *, is_hand_picked: bool
    ) -> Iterator[Failure]:
        if not frames.has_too_many_overruns:
            return
        picked = [case for case in cases if case < frames.count and frames.is_overrun(case)]
        shown = picked if is_hand_picked else frames.trouble_spots
        for index in shown:
            case, fault = self.format_case(index), self.judge(index, frames).fault
            yield Failure(f"{case}: {fault}\n  most self time: {frames.culprits(index)}", case)
        if not is_hand_picked and (frames.overruns > len(shown) or self.scenario.most_overruns):
            yield Failure(
                f"{frames.overruns:,} of {frames.count:,} passes overrun in all, and "
                f"`budget.overruns` allows {self.scenario.most_overruns:,}"
            )

    def _tears(self, frames: Frames) -> Iterator[Failure]:
        if frames.torn and frames.has_too_many_torn:
            first = frames.torn[0]
            yield Failure(
                f"{len(frames.torn):,} of {frames.count:,} passes tear, and `budget.torn` allows "
                f"{self.scenario.most_torn:,}; in pass {first}, {frames.tear_culprit(first)}",
                self.format_case(first),
            )

    def _measure(self, frames: Frames, case: int) -> Measurement:
        if case >= frames.count:
            return _unplayed(frames.failure or "the play ended before this pass", case)
        work = frames.tstates[case]
        return Measurement(case, work, work, self.judge(case, frames))


def read_frames(table: Table) -> FramesWorkload:
    for key in table:
        if key not in GAME_KEYS:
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
    skip, budget = table.whole("skip", least=0) or 0, table.table("budget")
    overruns, torn = (budget.whole(key, least=0) for key in FRAME_BUDGETS)
    with table.blaming(None):
        return Scenario(
            loop=loop,
            idle=idle,
            per=1 if per is None else per,
            count=count,
            keys=keys,
            skip=skip,
            most_overruns=overruns or 0,
            most_torn=torn,
        )


def _place(table: Table, key: str, value: object) -> str | int:
    if not isinstance(value, str | int) or isinstance(value, bool) or value == "":
        raise table.error(key, f"{shown(value)} is not a label or an address")
    return value


def _unplayed(cause: str, case: int) -> Measurement:
    return Measurement(case, None, 0, Crash(cause))
