"""Scoring jobs in the background, a few rows of each in turn."""

import contextvars
import logging
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress

from explainable_qe.modeling.batching import by_tokens
from explainable_qe.records import Failure, Segment
from explainable_qe.review.forecast import Prediction
from explainable_qe.review.job import Job
from explainable_qe.review.store import Store
from explainable_qe.utils.errors import QEError

Score = Callable[[Sequence[Segment | Failure]], list[Prediction]]

_EXPIRY_SECONDS = 300
_CHARACTERS_A_ROW = 300


def log_fault(error: Exception) -> None:
    """Its message could quote a visitor's text, so only its type and place are logged."""
    logging.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


class Scorer:
    """A job that was being scored when the server stopped goes on."""

    def __init__(self, store: Store, score: Score) -> None:
        self.store, self.score = store, score
        self.in_hand: str | None = None  # the job whose rows are with the models, even if it was just paused
        self.faults: dict[str, str] = {}  # also here, since a full disk cannot record its own
        self.speeds: dict[str, float] = {}  # rows a second
        self._active = {job.id for job, info in store.jobs() if info.state == "scoring"}
        self._contexts: dict[str, contextvars.Context] = {}
        self._wake, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def run(self, rows: int) -> None:
        """Begin, once the models are there. `rows` go to `score` at a time."""
        self.rows = rows
        self._thread.start()

    def start(self, job: Job) -> None:
        """It runs in the caller's context, where ZeroGPU looks for the visitor to charge."""
        job.set_state("scoring")
        self.faults.pop(job.id, None)
        self._contexts[job.id] = contextvars.copy_context()
        self._active.add(job.id)
        self._wake.set()

    def renew(self, job: Job) -> None:
        """Go on in the caller's context, since a visitor's ZeroGPU token expires within minutes."""
        if job.id in self._active:
            self._contexts[job.id] = contextvars.copy_context()

    def pause(self, job: Job, message: str = "") -> None:
        self._forget(job)
        try:
            job.set_state("paused", message)
        except QEError:
            if job.folder.exists():
                self.faults[job.id] = message

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join()

    def _forget(self, job: Job) -> None:
        self._active.discard(job.id)
        self._contexts.pop(job.id, None)
        self.speeds.pop(job.id, None)

    def _run(self) -> None:
        expired = -float(_EXPIRY_SECONDS)
        while not self._stopping:
            self._wake.clear()
            if time.monotonic() - expired >= _EXPIRY_SECONDS:
                expired = time.monotonic()
                with suppress(OSError):
                    self.store.expire()
            for name in list(self._active):
                job, self.in_hand = Job(self.store.folder / name), name
                try:
                    self._contexts.get(name, contextvars.Context()).run(self._step, job)
                except (QEError, OSError) as error:
                    self.pause(job, getattr(error, "strerror", None) or str(error))
                except Exception as error:  # one job must not stop the only thread
                    log_fault(error)
                    self.pause(job, "Scoring failed. Press Resume to try again. The server's log has the place.")
                self.in_hand = None
            if not (self._active or self._stopping):
                self._wake.wait(_EXPIRY_SECONDS)

    def _step(self, job: Job) -> None:
        began, waiting = time.monotonic(), job.unscored(self.rows)
        if job.id not in self._active:  # it was paused while others had their turn
            return
        if not waiting:
            self._forget(job)
            return
        self.store.check_room(self.store.limits.upload_mb / 2)  # the rest is for reviews

        def size(n: int) -> int:
            row = waiting[n]
            return 0 if isinstance(row, Failure) else len(row.source) + len(row.translation)

        chunk = next(by_tokens(waiting, size, self.rows * _CHARACTERS_A_ROW))
        job.add_scores(dict(zip(chunk, self.score([waiting[n] for n in chunk]), strict=True)))
        speed = len(chunk) / (time.monotonic() - began) / max(len(self._active), 1)
        self.speeds[job.id] = 0.8 * self.speeds.get(job.id, speed) + 0.2 * speed
