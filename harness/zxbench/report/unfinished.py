"""The reports of a command that does not finish. Or else CI would show an earlier run's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from zxbench.bench.user_code import user_errors
from zxbench.errors import BenchError, InputError
from zxbench.report.junit import JunitCase, JunitSuite, junit
from zxbench.report.outputs import Outputs
from zxbench.report.tables import markdown_code


@contextmanager
def reporting_errors(outputs: Outputs, command: str) -> Iterator[None]:
    try:
        with user_errors():
            yield
    except BaseException as error:
        message = str(error) if isinstance(error, BenchError) else f"stopped by {error!r}"
        _save(outputs, command, message, outputs.is_file)
        raise


def withdraw_earlier_reports(outputs: Outputs, command: str) -> None:
    """Do this before the long work, since a process that is killed can write nothing."""
    _save(outputs, command, "it is still running, or was killed", outputs.is_saved_already)


def _save(outputs: Outputs, command: str, message: str, is_wanted: Callable[[str], bool]) -> None:
    heading = f"## zxbench {command}\n\n**Failed: the {command} did not finish**"
    suite = JunitSuite("zxbench", [JunitCase(command, message, is_error=True)])
    reports = {
        "--junit": lambda: junit([suite]),
        "--markdown": lambda: f"{heading}\n\n{markdown_code(message)}\n",
    }
    for flag in filter(is_wanted, reports):
        with suppress(InputError):  # The first error is the one to show.
            outputs.save(flag, reports[flag])
