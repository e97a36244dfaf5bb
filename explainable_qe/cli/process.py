"""Making a command independent of its standard error, and tidy when it is told to stop."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Lossy(io.FileIO):
    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError:
            return len(content)


def ignore_lost_messages() -> None:
    """Standard error may be closed, full, or a pipe whose reader has left. None of that should cost the results."""
    stream = sys.stderr
    if stream is None:
        sys.stderr = io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    elif sys.stderr is sys.__stderr__ and not stream.isatty():
        raw = _Lossy(stream.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(raw, stream.encoding, "backslashreplace", write_through=True)


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """SIGTERM ends the block as an exception would, so that its scratch files are removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
