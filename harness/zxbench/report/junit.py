"""JUnit's XML, which CI services show."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from zxbench.report.wording import visible


class JunitCase(NamedTuple):
    name: str
    failure: str | None = None
    is_error: bool = False
    """Whether the failure kept it from being run."""
    output: str | None = None


class JunitSuite(NamedTuple):
    name: str
    cases: Sequence[JunitCase]
    output: str | None = None


def junit(suites: Sequence[JunitSuite]) -> str:
    cases = [case for suite in suites for case in suite.cases]
    root = ElementTree.Element("testsuites", _totals(cases), name="zxbench")
    for suite in suites:
        name = visible(suite.name)
        parent = ElementTree.SubElement(root, "testsuite", _totals(suite.cases), name=name)
        for case in suite.cases:
            _add_case(parent, name, case)
        _add_output(parent, suite.output)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_case(parent: ElementTree.Element, suite: str, case: JunitCase) -> None:
    test = ElementTree.SubElement(parent, "testcase", classname=suite, name=visible(case.name))
    if case.failure is not None:
        headline = visible(case.failure.partition("\n")[0])
        kind = "error" if case.is_error else "failure"
        ElementTree.SubElement(test, kind, message=headline).text = visible(case.failure)
    _add_output(test, case.output)


def _add_output(parent: ElementTree.Element, text: str | None) -> None:
    if text is not None:
        ElementTree.SubElement(parent, "system-out").text = visible(text)


def _totals(cases: Sequence[JunitCase]) -> dict[str, str]:
    errors = sum(case.is_error for case in cases)
    failures = sum(case.failure is not None for case in cases) - errors
    return {"tests": str(len(cases)), "failures": str(failures), "errors": str(errors)}
