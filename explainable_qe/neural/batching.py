"""Batches counted in tokens."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def by_tokens(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Runs of items that fit the budget. Batches are packed, not padded, so a batch costs the sum of its sizes."""
    batch: list[T] = []
    total = 0
    for item in items:
        tokens = size(item)
        if batch and total + tokens > budget:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += tokens
    if batch:
        yield batch


def map_sorted(
    work: Callable[[list[T]], Iterable[R]], items: list[T], size: Callable[[T], int], budget: int
) -> list[R]:
    """Apply `work` to batches of like-sized items, and give the results in the items' own order."""
    sizes = [size(item) for item in items]
    results: dict[int, R] = {}
    for batch in by_tokens(sorted(range(len(items)), key=sizes.__getitem__), sizes.__getitem__, budget):
        results.update(zip(batch, work([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]
