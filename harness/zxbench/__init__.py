"""A cycle-exact test bench for ZX Spectrum programs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zxbench.build.assembler import assemble, assemble_text
    from zxbench.build.basic import list_program, tokenise, tokenise_text
    from zxbench.build.image import BasicProgram, Image
    from zxbench.errors import BenchError, InputError, MissingToolError, ProgramError
    from zxbench.machine import Ending, Registers, Run, Spectrum
    from zxbench.profile import Profile, profiling
    from zxbench.program import Program, Result, Timing
    from zxbench.workload import (
        Budget,
        Hardware,
        Measurement,
        Option,
        Settings,
        Variant,
        Verdict,
        Workload,
    )
    from zxbench.workload.config import load_project

__all__ = [
    "BasicProgram",
    "BenchError",
    "Budget",
    "Ending",
    "Hardware",
    "Image",
    "InputError",
    "Measurement",
    "MissingToolError",
    "Option",
    "Profile",
    "Program",
    "ProgramError",
    "Registers",
    "Result",
    "Run",
    "Settings",
    "Spectrum",
    "Timing",
    "Variant",
    "Verdict",
    "Workload",
    "assemble",
    "assemble_text",
    "list_program",
    "load_project",
    "profiling",
    "tokenise",
    "tokenise_text",
]

_HOMES = (
    "errors",
    "build.image",
    "build.assembler",
    "build.basic",
    "machine",
    "program",
    "workload",
    "workload.config",
    "profile",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that `zxbench --help` and pytest's start stay quick.
        for home in _HOMES if name in __all__ else ():
            if hasattr(module := import_module(f"zxbench.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'zxbench' has no attribute {name!r}")
