"""Copies a git revision into a scratch folder. The repository itself is only read."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from zxbench.bench.user_code import is_installed
from zxbench.errors import InputError, MissingToolError
from zxbench.formats.files import read_text

_ONLY_READ = ("core.splitIndex=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}")
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
"""git sets these for a hook, and they would mislead a git that runs in another folder."""
_SUBMODULE_MODE = "160000"
_NOT_SOURCES = (
    *(".md", ".html", ".log", ".json", ".xml", ".toml", ".yml", ".yaml"),
    *(".lst", ".lis", ".map", ".sld", ".sym", ".cdb"),
)
"""Documents, settings and listings often hold an absolute path that no build follows."""
_VARIABLE = re.compile(r"\$[({]?(\w+)[)}]?")
_ABSOLUTE_PATH = re.compile(
    r"""
    (?: (?<![\w.)}/\\~]) | (?<=-[A-Za-z]) )                  # at a word's start, or after -I
    (?= (?: / | ~/ | [A-Za-z]:[/\\] ) [\w.] )
    (?= ([^\s"';,>]+) ) (?= ([^\r\n"';,>]+) )
    """,
    re.VERBOSE,
)


class Checkout(NamedTuple):
    commit: str
    working_tree: Path
    copy: Path
    sources: Sequence[Path]
    """The files of the copy that a build may follow, as they were before any build ran."""

    def twin(self, path: Path) -> Path:
        """Where a folder of the working tree is in the copy."""
        return self.copy / path.resolve().relative_to(self.working_tree)

    def refuse_todays(self, path: Path, named_in: str = "") -> None:
        """An earlier build must not read the working tree, which would always agree with itself."""
        real, python = Path(os.path.realpath(path)), Path(sys.prefix).resolve()
        is_in_virtualenv = self.working_tree in python.parents and python in real.parents
        is_todays = real.is_relative_to(self.working_tree) and not real.is_relative_to(self.copy)
        if is_todays and not (is_installed(real) or is_in_virtualenv):
            where = f", which {named_in} names" if named_in else ""
            raise InputError(f"it would use today's {real}{where}; give that a relative path")

    def refuse_todays_paths(self, command: Sequence[str]) -> None:
        """What a command will read cannot be seen, so it and every file beside it are searched."""
        for path in _absolute_paths("\n".join(command)):
            self.refuse_todays(path, "its `command`")
        for file in self.sources:
            for path in _absolute_paths(_text_in(file)):
                self.refuse_todays(path, str(file))


@contextmanager
def checked_out(folder: Path, revision: str) -> Iterator[Checkout]:
    """The whole repository that holds `folder`, since a build may reach outside its project."""
    top = Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
    commit = _commit(top, revision)
    with TemporaryDirectory(prefix="zxbench-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        _copy(top, commit, scratch / "tree", scratch / "index")
        files = sorted((scratch / "tree").rglob("*"))
        sources = [one for one in files if one.suffix.lower() not in _NOT_SOURCES]
        yield Checkout(commit, top, scratch / "tree", sources)


def _text_in(file: Path) -> str:
    """A link counts as the path that it holds, and a file that is not text as empty."""
    if file.is_symlink():
        return str(file.readlink())
    try:
        return read_text(file)
    except InputError:
        return ""


def _absolute_paths(text: str) -> set[Path]:
    """A path may or may not go on beyond a space, so it is read in both ways."""
    matches = _ABSOLUTE_PATH.finditer(_VARIABLE.sub(_value_of, text))
    return {Path(path).expanduser() for match in matches for path in match.groups()}


def _value_of(variable: re.Match[str]) -> str:
    """A build gets a PWD of its own, and a list of folders such as PATH names only tools."""
    name, value = variable[1], os.environ.get(variable[1], "")
    return value if value and not name.endswith("PWD") and os.pathsep not in value else variable[0]


def _commit(top: Path, revision: str) -> str:
    verify = "rev-parse", "--verify", "--quiet", "--end-of-options"
    try:
        # In two steps, since a suffix would become part of a search such as `:/faster`.
        return _git(top, *verify, _git(top, *verify, revision) + "^{commit}")
    except InputError:
        if _git(top, "rev-parse", "--is-shallow-repository") == "true":
            raise InputError(
                "this shallow clone does not have that commit; run `git fetch --unshallow`, "
                "or give actions/checkout `fetch-depth: 0`"
            ) from None
        raise InputError("git knows no such commit; name a branch, a tag or a hash") from None


def _copy(repository: Path, commit: str, copy: Path, index: Path) -> None:
    """Through an index of its own, since `git archive` would leave out what is not for export."""
    copy.mkdir(exist_ok=True)
    index.unlink(missing_ok=True)
    _git(repository, "read-tree", "--no-recurse-submodules", commit, index=index)
    _git(repository, f"--work-tree={copy}", "checkout-index", "--all", index=index)
    for entry in _git(repository, "ls-files", "--stage", "-z", index=index).split("\0"):
        if entry.startswith(_SUBMODULE_MODE):
            details, _, path = entry.partition("\t")
            if (repository / path / ".git").exists():
                _copy(repository / path, details.split()[1], copy / path, index)


def _git(folder: Path, *arguments: str, index: Path | None = None) -> str:
    settings = [word for one in _ONLY_READ for word in ("-c", one)]
    environment = {name: text for name, text in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        done = subprocess.run(
            ["git", *settings, *arguments],
            cwd=folder,
            env=environment | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError as error:
        raise MissingToolError("git was not found; install it, or put it on PATH") from error
    if done.returncode:
        raise InputError(f"git: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")
