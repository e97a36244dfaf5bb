"""Batches counted in tokens."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

from explainable_qe.utils.errors import QEError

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


def ahead(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, with the next item in the works on another thread while the caller uses this one."""
    with ThreadPoolExecutor(1) as pool:
        pending: list[Future[R]] = []
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 1:
                yield pending.pop(0).result()
        yield from (each.result() for each in pending)


def map_sorted(
    work: Callable[[list[T]], Iterable[R]], items: list[T], size: Callable[[T], int], budget: int
) -> list[R]:
    """Apply `work` to batches of like-sized items, and give the results in the items' own order.

    When a GPU runs out of memory, the rest goes in batches of half the size.
    """
    sizes = [size(item) for item in items]
    results: dict[int, R] = {}
    order = sorted(range(len(items)), key=sizes.__getitem__)
    while len(results) < len(items):
        for batch in by_tokens(order[len(results) :], sizes.__getitem__, budget):
            try:
                results.update(zip(batch, list(work([items[index] for index in batch])), strict=True))
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise QEError("The GPU has no memory left for one pair. Free it, or use --device cpu.") from error
                budget = sum(sizes[index] for index in batch) // 2
                break
    return [results[index] for index in range(len(items))]
