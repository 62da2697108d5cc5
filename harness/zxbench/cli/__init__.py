"""The command line. Each command imports what it needs when it runs, so --help is quick."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from zxbench.bench.user_code import user_errors
from zxbench.cli.build import build
from zxbench.cli.check import check
from zxbench.cli.compare import compare
from zxbench.cli.frames import frames
from zxbench.cli.init import init
from zxbench.cli.listing import list_basic
from zxbench.cli.profile import profile
from zxbench.cli.run import run
from zxbench.cli.solve import solve
from zxbench.cli.sweep import sweep
from zxbench.cli.test import run_tests
from zxbench.errors import BenchError

_BAD_INPUT, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(solve)
app.command()(build)
app.command("list")(list_basic)
app.command()(run)
app.command()(profile)
app.command()(frames)
app.command("test")(run_tests)
app.command()(init)
app.command()(check)
app.command()(compare)
app.command()(sweep)


@app.callback(invoke_without_command=True)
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
    from zxbench.formats.files import forget_inputs

    forget_inputs()


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    if sys.stdout is None:
        return _fail("stdout is closed; send it to a file instead", _BAD_INPUT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has the block graphics.
    try:
        with user_errors():
            status = app(arguments, prog_name="zxbench", standalone_mode=False)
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
    from zxbench.report.wording import visible

    print(f"error: {visible(message)}", file=sys.stderr)
    return status
