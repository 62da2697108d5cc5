"""A space of cases that is too large to hold."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Item = TypeVar("Item")


class LazySequence(Sequence[Item]):
    """`length` items, each made from its place when it is asked for."""

    def __init__(self, length: int, item_at: Callable[[int], Item]) -> None:
        self._places, self._item_at = range(length), item_at

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, place: int) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> list[Item]: ...
    def __getitem__(self, place: int | slice) -> Item | list[Item]:
        if isinstance(place, slice):
            return [self._item_at(one) for one in self._places[place]]
        return self._item_at(self._places[place])
