"""A space of cases that is too large to hold."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

Item = TypeVar("Item")


class LazySequence(Sequence[Item]):
    """`length` items, each made from its index when it is asked for."""

    def __init__(self, length: int, item_at: Callable[[int], Item]) -> None:
        self._indexes, self._item_at = range(length), item_at

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self._item_at(one) for one in self._indexes[index]]
        return self._item_at(self._indexes[index])
