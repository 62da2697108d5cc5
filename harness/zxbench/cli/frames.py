"""`zxbench frames`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from zxbench.bench.options import settle
from zxbench.cli import arguments, project, starting
from zxbench.errors import InputError, ProgramError
from zxbench.machine import Hardware
from zxbench.observe.frames import Scenario, play_scenario
from zxbench.project import FILE_NAME
from zxbench.project.frames import FramesWorkload
from zxbench.report.frames import frames_record, show_frames
from zxbench.report.outputs import Outputs
from zxbench.report.terminal import print_json, warn

Loop = Annotated[
    str | None,
    Option(
        metavar="LABEL",
        help="The label at the top of the main loop. Default: each interrupt starts a pass.",
    ),
]
Idle = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL",
        help="A routine or loop that only waits, so its time is not work. May be repeated.",
    ),
]
Per = Annotated[
    float | None, Option(metavar="FRAMES", help="How many frames a pass may last. Default: 1.")
]
Count = Annotated[
    int | None,
    Option(metavar="N", min=1, help="How many passes. Default: 500, or more for the keys."),
]
Skip = Annotated[
    int | None, Option(metavar="N", min=0, help="Play this many passes first, and leave them out.")
]
Tearing = Annotated[
    bool, Option("--tearing", help="Find the passes whose drawing the beam catches half done.")
]
Pass = Annotated[
    int | None,
    Option(
        "--pass",
        metavar="N",
        min=0,
        help="Profile this pass instead of the worst. The first is pass 0.",
    ),
]


def command(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]",
            help="Any file that `run` takes. Default: the program in zxbench.toml.",
        ),
    ] = None,
    loop: Loop = None,
    idle: Idle = None,
    per: Per = None,
    count: Count = None,
    skip: Skip = None,
    tearing: Tearing = False,
    keys: starting.Keys = "",
    chosen: Pass = None,
    call: starting.Call = None,
    registers: starting.Registers = None,
    limit: starting.Limit = None,
    stack: starting.Stack = None,
    writable: starting.Writable = None,
    readonly: starting.Readonly = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    braces: arguments.Braces = False,
    origin: arguments.Origin = None,
    symbols: arguments.Symbols = None,
    config: arguments.Config = None,
    program: arguments.ProgramName = None,
    options: arguments.Options = None,
    machine: arguments.Machine = None,
    rom: arguments.Rom = None,
    top: arguments.Top = 10,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write an HTML report, with a chart and screenshots."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    outputs = Outputs({"--html": html}, as_json=as_json)
    hardware = Hardware(rom=rom, machine=machine)
    script = keys.replace("\\n", "\n") or None
    given: dict[str, Any] = {"loop": loop, "idle": idle, "per": per, "count": count, "keys": script}
    given |= {"skip": skip, "tearing": tearing or None}
    guards = starting.read_guards(stack, writable, readonly)
    given = {name: value for name, value in given.items() if value is not None}
    if file:
        project_flags = {"--config": config, "--program": program, "--option": options}
        arguments.refuse("is for a project, not for a FILE", project_flags)
        scenario, name = Scenario(**given), file.name
        flags = starting.build_flags(equates, include_dirs, auto_local, braces, origin, symbols)
        loaded = starting.load(file, flags, hardware, call, **guards)
        launch = starting.read_launch(loaded, call, registers, limit)
        outputs.protect_inputs()
        found = play_scenario(loaded, launch, scenario, str(file))
    else:
        arguments.refuse(
            "needs a FILE to play",
            {"--call": call, "--set": registers, "--limit": limit, "-I": include_dirs}
            | {"--equ": equates, "--alocal": auto_local, "--braces": braces}
            | {"--origin": origin, "--symbols": symbols},
        )
        workload = _played_program(config, program)
        workload.scenario, name = replace(workload.scenario, **given), workload.name
        for key in filter(guards.get, guards):
            setattr(workload, key, guards[key])
        settings = settle(workload.options, arguments.assignments("--option", options))
        found = workload.frames(settings, hardware)
    warn(*found.warnings)
    index = found.worst if chosen is None else found.checked_pass(chosen)
    if as_json:
        print_json(frames_record(found, index))
    elif outputs.is_stdout_free:
        show_frames(found, index, top)
    if html:
        from zxbench.report.frames_page import frames_page

        outputs.save("--html", lambda: frames_page(name, found, chosen))
    if found.failure:
        raise ProgramError(found.failure)
    if not found.passed:
        raise Exit(ProgramError.exit_status)


def _played_program(config: Path | None, names: list[str] | None) -> FramesWorkload:
    if config is None and not Path(FILE_NAME).exists():
        raise InputError(f"give a FILE to play, since there is no {FILE_NAME} here")
    workloads = project.select_project(config, None, names).workloads
    played = [one for one in workloads if isinstance(one, FramesWorkload)]
    if not played:
        listed = ", ".join(one.name for one in workloads)
        raise InputError(f"there is no `loop`, `keys` or `count` in {listed}; give a FILE to play")
    if len(played) > 1:
        raise InputError(f"pick {' or '.join(one.name for one in played)} with one --program")
    return played[0]
