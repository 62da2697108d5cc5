"""The command line. Only the command that is named is imported, so that it starts quickly."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated

import typer

from zxbench.bench.user_code import user_errors
from zxbench.errors import BenchError
from zxbench.formats.files import forget_inputs
from zxbench.report.wording import visible

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141
_COMMANDS = {
    "solve": "Solve numbers games on an emulated Spectrum, and referee the answers.",
    "build": "Build a tape or a binary. With no SOURCE, build the numbers game's tape.",
    "list": "List the BASIC on a tape, as text that builds back to the same bytes.",
    "run": "Run a program once, and show its T-states, registers and screen.",
    "profile": "Show where the T-states go, by routine and by source line.",
    "frames": "Play a program, and show whether each pass of its main loop fits in a frame.",
    "test": "Run unit tests that are written in assembly for DeZog: the UT_ labels.",
    "init": "Start a project: a routine or a solver, its tests, its budget and a GitHub workflow.",
    "check": "Test each program's answers, enforce its budget, and look for regressions.",
    "compare": "Compare the speed and size of programs, or of one program's build options.",
    "sweep": "Run and judge every case of a program. It can be stopped and resumed.",
}
"""What --help says of each. The module of that name holds it, as the function `command`."""


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_zxbench)
    named = next((word for word in arguments if not word.startswith("-")), None)
    for name, summary in _COMMANDS.items():
        command = resolve_name(f"{__name__}.{name}:command") if name == named else lambda: None
        app.command(name, help=summary)(command)
    return app


def _zxbench(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A cycle-exact test bench for ZX Spectrum programs."""
    if version:
        from importlib.metadata import version as installed_version

        print(f"zxbench {installed_version('zxbench')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(_BAD_INPUT)
    forget_inputs()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if sys.stdout is None:
        return _fail("stdout is closed; send it to a file instead", _BAD_INPUT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has the block graphics.
    try:
        with user_errors():
            status = _app(arguments)(arguments, prog_name="zxbench", standalone_mode=False)
        sys.stdout.flush()
    except BenchError as error:
        return _fail(str(error), error.exit_status)
    except typer.TyperException as error:
        return _fail(f"{error.format_message().rstrip('.')}; see --help", _BAD_INPUT)
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except (BrokenPipeError, SystemExit) as error:
        # Typer turns a closed pipe into exit status 1, which would mean a failed check.
        if isinstance(error, SystemExit) and not isinstance(error.__context__, BrokenPipeError):
            raise
        _abandon_stdout()
        return _BROKEN_PIPE
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        _abandon_stdout()
        return _fail(f"cannot write {error.filename or 'the output'}: {error.strerror}", _BAD_INPUT)
    return status if isinstance(status, int) else 0


def _abandon_stdout() -> None:
    """Or Python would complain again as it closes it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    print(f"error: {visible(message)}", file=sys.stderr)
    return status
