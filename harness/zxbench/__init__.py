"""A cycle-exact test bench for ZX Spectrum programs. `__all__` is its whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zxbench.bench.check import Check, check_results
    from zxbench.bench.compare import Comparison, compare_variants
    from zxbench.bench.measurement import Measurement
    from zxbench.bench.options import Option, Settings
    from zxbench.bench.results import Plan, Results, plan_cases, run_plan
    from zxbench.bench.sweep import Sweep, read_sweep, run_sweep
    from zxbench.bench.variant import Variant
    from zxbench.bench.workload import Budget, Verdict, Workload
    from zxbench.errors import BenchError, BuildWarning, InputError, MissingToolError, ProgramError
    from zxbench.formats.image import BasicProgram, Image
    from zxbench.formats.tap import Block, read_tape, write_tape
    from zxbench.loader import Loader
    from zxbench.machine import Ending, Hardware, Registers, Run, Spectrum
    from zxbench.numbers_game.mirrors import solver_disagreements
    from zxbench.numbers_game.own_solver import own_solver
    from zxbench.numbers_game.workloads import solver_workload
    from zxbench.observe.frames import Frames, play_frames
    from zxbench.observe.port_log import PortWrite, logging_ports
    from zxbench.observe.profile import Profile, profiling
    from zxbench.program import Program, Result, Timing
    from zxbench.project import Project, load_project
    from zxbench.project.gate import check_project
    from zxbench.toolchains.basic import list_program, tokenise, tokenise_text
    from zxbench.toolchains.loading_tape import loading_tape
    from zxbench.toolchains.pasmo import assemble, assemble_text
    from zxbench.toolchains.sources import load_image

__all__ = [
    "BasicProgram",
    "BenchError",
    "Block",
    "Budget",
    "BuildWarning",
    "Check",
    "Comparison",
    "Ending",
    "Frames",
    "Hardware",
    "Image",
    "InputError",
    "Loader",
    "Measurement",
    "MissingToolError",
    "Option",
    "Plan",
    "PortWrite",
    "Profile",
    "Program",
    "ProgramError",
    "Project",
    "Registers",
    "Result",
    "Results",
    "Run",
    "Settings",
    "Spectrum",
    "Sweep",
    "Timing",
    "Variant",
    "Verdict",
    "Workload",
    "assemble",
    "assemble_text",
    "check_project",
    "check_results",
    "compare_variants",
    "list_program",
    "load_image",
    "load_project",
    "loading_tape",
    "logging_ports",
    "own_solver",
    "plan_cases",
    "play_frames",
    "profiling",
    "read_sweep",
    "read_tape",
    "run_plan",
    "run_sweep",
    "solver_disagreements",
    "solver_workload",
    "tokenise",
    "tokenise_text",
    "write_tape",
]

# The lightest first.
_HOMES = (
    *("errors", "formats.image", "formats.tap", "toolchains.pasmo", "toolchains.basic"),
    *("toolchains.loading_tape", "toolchains.sources", "machine", "program", "loader"),
    *("observe.port_log", "observe.profile", "observe.frames", "bench.options", "bench.workload"),
    *("bench.variant", "bench.results", "bench.check", "bench.compare", "bench.sweep", "project"),
    *("project.gate", "numbers_game.workloads", "numbers_game.own_solver", "numbers_game.mirrors"),
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that `zxbench --help` and pytest's start stay quick.
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"zxbench.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'zxbench' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
