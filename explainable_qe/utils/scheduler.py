"""Sharing the cores between callers, one batch at a time."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 2.0  # seconds


class InferenceScheduler:
    """Single pairs go first. Other work waits for them, but gets one batch every few seconds so that it ends."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._urgent: list[int] = []  # the threads that have a single pair, in order of arrival
        self._queue: list[int] = []
        self._busy, self._last_slow = False, 0.0

    @contextmanager
    def priority(self) -> Iterator[None]:
        """Everything that this thread does inside the block comes before other work."""
        with self._changed:
            if not self._urgent:
                self._last_slow = time.monotonic()
            self._urgent.append(threading.get_ident())
        try:
            yield
        finally:
            with self._changed:
                self._urgent.remove(threading.get_ident())
                self._changed.notify_all()

    @contextmanager
    def take(self) -> Iterator[None]:
        me = threading.get_ident()
        with self._changed:
            self._queue.append(me)
            try:
                # Whose turn it is also changes with the clock, which notifies nobody.
                while not self._changed.wait_for(lambda: not self._busy and self._next() == me, _PATIENCE / 20):
                    pass
            finally:
                self._queue.remove(me)
            self._busy = True
        try:
            yield
        finally:
            with self._changed:
                self._busy = False
                if me not in self._urgent:
                    self._last_slow = time.monotonic()
                self._changed.notify_all()

    def _next(self) -> int | None:
        slow = [each for each in self._queue if each not in self._urgent]
        if slow and (not self._urgent or time.monotonic() - self._last_slow > _PATIENCE):
            return slow[0]
        return next((each for each in self._queue if each in self._urgent), None)
