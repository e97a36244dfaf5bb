"""Progress on standard error: a bar in a terminal, and an occasional line in a log."""

import sys
from collections.abc import Iterable
from typing import TypeVar

import regex
from tqdm import tqdm

T = TypeVar("T")

DOWNLOADS: dict[str, tuple[float, float]] = {}
"""For each model that is being downloaded, the bytes so far and in all. The page shows them."""


def track(items: Iterable[T], title: str, total: int | None = None, done: int = 0) -> Iterable[T]:
    live = sys.stderr.isatty()
    return tqdm(
        items, title, total, initial=done, delay=1 if live else 30, mininterval=0.2 if live else 30, smoothing=0.05
    )


def printable(text: str) -> str:
    """A file's text cannot send a terminal commands."""
    return regex.sub(r"[^\P{Cc}\n\t]", "\ufffd", text)


def note(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)
