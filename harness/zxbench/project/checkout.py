"""Copies a git revision into a scratch folder. The repository itself is only read."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from zxbench.errors import InputError, MissingToolError

_ONLY_READ = ("core.splitIndex=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}")
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
"""git sets these for a hook, and they would mislead a git that runs in another folder."""
_SUBMODULE_MODE = "160000"


class Checkout(NamedTuple):
    commit: str
    working_tree: Path
    copy: Path

    def twin(self, path: Path) -> Path:
        """Where a folder of the working tree is in the copy."""
        return self.copy / path.resolve().relative_to(self.working_tree)


@contextmanager
def checked_out(folder: Path, revision: str) -> Iterator[Checkout]:
    """The whole repository that holds `folder`, since a build may reach outside its project."""
    top = Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
    commit = _commit(top, revision)
    with TemporaryDirectory(prefix="zxbench-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        _copy(top, commit, scratch / "tree", scratch / "index")
        yield Checkout(commit, top, scratch / "tree")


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
