"""What a build is asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class BuildFlags:
    defines: Mapping[str, int] = field(default_factory=dict)
    include_dirs: Sequence[Path] = ()
    auto_local: bool = False
    braces: bool = False
    default_origin: int = 0
    working_dir: Path = Path()
    origin: int | None = None
    """Where a binary lies."""
    symbols: Sequence[Path] = ()
    """Files that name the addresses of a program that another toolchain built."""
    is_fresh: bool = False
    """The output and the symbol files are known to come from one build."""
    machine: str | None = None
    """`48k` or `128k`: what a tape with a loader of its own is loaded on."""
