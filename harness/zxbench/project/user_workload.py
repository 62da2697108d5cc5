"""A workload from a user's Python, made fit to send to another process."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from inspect import getattr_static, isfunction, signature
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, SupportsFloat

from zxbench.bench.declared import SETTINGS, declared, definition_of
from zxbench.bench.definition import Definition
from zxbench.bench.lazy import LazySequence
from zxbench.bench.options import Option, Settings
from zxbench.bench.workload import Budget, Verdict, Workload
from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Image
from zxbench.program import Program
from zxbench.project.building import Building
from zxbench.project.user_code import UserObject

_SETTABLE = ("name", "options", "budget", "default_cases", "contended", "kempston", "unit", "proof")


class UserWorkload(Workload[Any, Any]):
    """Passes each call on. It pickles as the recipe, so the user's own object need not."""

    def __init__(
        self,
        maker: UserObject,
        arguments: Mapping[str, Any],
        folder: Path,
        building: Building | None = None,
    ) -> None:
        """`building` takes the place of the workload's own `source`, `build` and `options`."""
        self._maker, self._arguments = maker, arguments
        self._folder, self._building = folder, building
        self.inner = inner = _make(maker, arguments, folder)
        if building:
            inner.source, inner.options = building.source, building.options
        elif getattr(inner, "source", None) is None and type(inner).build is Workload.build:
            raise InputError(f"{maker} needs a `source`, or a `build` method")
        for name in _SETTABLE:
            setattr(self, name, maker.call(getattr, inner, name))
        for name in SETTINGS:
            setattr(self, name, maker.call(getattr, inner, name, None))
        if getattr(inner, "source", None) is not None:
            self.source = inner.source
        self._refuse_mistakes()

    def _refuse_mistakes(self) -> None:
        maker, inner = self._maker, self.inner
        if not isinstance(self.budget, Budget):
            raise InputError(f"{maker}: its `budget` must be a zxbench.Budget")
        if not isinstance(self.options, Sequence) or not all(
            isinstance(option, Option) for option in self.options
        ):
            raise InputError(f"{maker}: its `options` must be a list of zxbench.Option")
        if not isinstance(self.default_cases, int):
            raise InputError(f"{maker}: its `default_cases` must be a whole number")
        if not callable(inner.random_cases):
            raise InputError(f"{maker}: `random_cases` is a method; set `default_cases` to a count")
        if inner.budget is Workload.budget:
            for name in dir(inner):
                if name != "budget" and isinstance(getattr_static(inner, name, None), Budget):
                    raise InputError(f"{maker}: its Budget is named `{name}`; call it `budget`")

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {name: value for name in _SETTABLE if not callable(value := getattr(self, name))}
        settings |= {name: declared(self, name) for name in SETTINGS}
        return type(self), (self._maker, self._arguments, self._folder, self._building), settings

    def build(self, settings: Settings) -> Image | BasicProgram:
        if self._building:
            built = self._building.build(settings)
        else:
            built = self._maker.call(self.inner.build, settings)
        if not isinstance(built, Image | BasicProgram):
            raise InputError(f"{self._maker}: `build` must return what assemble or tokenise gives")
        return built

    def defines(self, settings: Settings) -> dict[str, int]:
        return self._maker.call(self.inner.defines, settings)

    def fixed_cases(self) -> Sequence[Any]:
        return self._maker.call(lambda: list(self.inner.fixed_cases()))

    def space(self) -> Sequence[Any]:
        call = self._maker.call
        space = call(self.inner.space)
        return LazySequence(call(len, space), lambda place: call(lambda: space[place]))

    def random_cases(self, count: int, seed: int) -> Iterable[Any]:
        return self._maker.call(lambda: list(islice(self.inner.random_cases(count, seed), count)))

    def play(self, program: Program, case: Any) -> Any:
        try:
            return self._maker.call(self.inner.play, program, case)
        except InputError as error:
            raise self._blamed(case, error) from error

    def judge(self, case: Any, answer: Any) -> Verdict:
        try:
            verdict = self._maker.call(self.inner.judge, case, answer)
        except InputError as error:
            raise self._blamed(case, error) from error
        if not isinstance(verdict, Verdict):
            raise InputError(f"{self._maker}: `judge` must return a Verdict, not {verdict!r:.40}")
        is_number = isinstance(verdict.loss, SupportsFloat) and math.isfinite(verdict.loss)
        if not is_number or not isinstance(verdict.fault, str | None):
            raise InputError(
                f"{self._maker}: a Verdict's fault must be text, and its loss a finite number"
            )
        if verdict.fault == "" or (verdict.fault is None and verdict.loss < 0):
            rule = "a right answer has None for its fault, and a loss from 0 up"
            raise self._blamed(case, f"{self._maker}: `judge` gave {verdict}, but {rule}")
        # Reports format a loss as they do a float, which a Fraction does not allow.
        is_plain = isinstance(verdict.loss, int | float)
        return verdict if is_plain else replace(verdict, loss=float(verdict.loss))

    def size(self, program: Program) -> int:
        return self._maker.call(lambda: int(self.inner.size(program)))

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        return self._maker.call(
            lambda: {
                str(name): list(map(int, at)) for name, at in self.inner.counters(image).items()
            }
        )

    def definition(self) -> Definition:
        """A bundled solver has the same one, however it is reached."""
        inner, sources = definition_of(self.inner), self._maker.sources
        arguments = {name: value for name, value in self._arguments.items() if name != "budget"}
        return inner.plus(Definition(sources, {"arguments": arguments})) if sources else inner

    def format_case(self, case: Any) -> str:
        return str(self._maker.call(self.inner.format_case, case))

    def parse_case(self, text: str) -> Any:
        return self._maker.call(self.inner.parse_case, text)

    def _blamed(self, case: Any, cause: object) -> InputError:
        return InputError(f"case {self.format_case(case)}: {cause}")


def _make(maker: UserObject, arguments: Mapping[str, Any], folder: Path) -> Workload[Any, Any]:
    """From a class, a function or an instance. Its `source` and `proof` lie beside its file."""
    found = maker.load()
    if isfunction(found) and "project_folder" in signature(found).parameters:
        arguments = {"project_folder": folder, **arguments}
    workload = maker.call(found, **arguments) if callable(found) else found
    if not isinstance(workload, Workload):
        raise InputError(f"{maker} is not a zxbench.Workload, and does not make one")
    if not isinstance(maker.home, Path):
        return workload
    for name in ("source", "proof"):
        if (file := getattr(workload, name, None)) is not None:
            if not isinstance(file, str | PathLike):
                raise InputError(f"{maker}: its `{name}` must be a file name, not {file!r:.40}")
            setattr(workload, name, maker.home.parent / file)
    return workload
