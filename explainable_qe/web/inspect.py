"""The route behind the Inspect tab: one pair's verdict, then its fix, then LIME as it sharpens."""

import time
from collections.abc import AsyncIterator, Generator
from contextlib import closing
from typing import Any

import anyio
from fastapi import HTTPException, Request
from fastapi.concurrency import iterate_in_threadpool, run_in_threadpool
from fastapi.responses import StreamingResponse

from explainable_qe.formats.jsonl import encode
from explainable_qe.records import Assessment, Segment
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.settings import Settings
from explainable_qe.views.components import components_html
from explainable_qe.views.fix import fix_html
from explainable_qe.views.matrix import matrix_figure
from explainable_qe.views.text import direction
from explainable_qe.views.verdict import verdict_html
from explainable_qe.web.backend import Backend
from explainable_qe.web.routing import PRIVATE, router

_AT_ONCE = 4
_SECONDS_BETWEEN_FRAMES = 0.4

Frame = dict[str, Any]
"""The parts of the result that have changed."""


class CheckRequest(Settings):
    source: str
    translation: str
    source_language: str = ""
    target_language: str = ""
    previous_score: float | None = None  # of another translation of the same source


class Inspect:
    def __init__(self, backend: Backend, most_waiting: int) -> None:
        self.backend, self.most_waiting = backend, most_waiting
        # Apart, so that a verdict never waits for a place that someone's LIME holds.
        self._verdicts, self._details = anyio.Semaphore(_AT_ONCE), anyio.Semaphore(_AT_ONCE)
        self.router = router("/qe")
        self.router.add_api_route("/check", self.check, methods=["POST"])

    async def check(self, asked: CheckRequest, request: Request) -> StreamingResponse:
        """A frame on each line. The work ends when the browser hangs up, as it does for a newer request."""
        if self._verdicts.statistics().tasks_waiting >= self.most_waiting:
            raise HTTPException(503, "The server is busy. Try again in a moment.")
        segment = Segment(asked.source, asked.translation, "1", asked.source_language, asked.target_language)
        async with self._verdicts:
            assessment = await run_in_threadpool(self.backend.assess, segment)

        async def lines() -> AsyncIterator[bytes]:
            yield encode(await run_in_threadpool(self._verdict, assessment, asked.previous_score)) + b"\n"
            async with self._details:
                with closing(self._later_frames(assessment)) as frames:
                    async for frame in iterate_in_threadpool(frames):
                        if await request.is_disconnected():
                            return
                        if frame:
                            yield encode(frame) + b"\n"

        return StreamingResponse(lines(), headers=PRIVATE | {"X-Accel-Buffering": "no"}, media_type="text/event-stream")

    def _verdict(self, assessment: Assessment, previous_score: float | None) -> Frame:
        source, translation = assessment.pair
        return {
            "score": assessment.score,
            "directions": {"source": direction(source.raw), "translation": direction(translation.raw)},
            "verdict": verdict_html(assessment, previous_score),
            "seeks_fix": self.backend.estimator.can_fix and bool(assessment.errors),
            "components": components_html(assessment, lime_done=0.0 if self.backend.explains else None),
            "matrix": matrix_figure(assessment),
        }

    def _later_frames(self, assessment: Assessment) -> Generator[Frame, None, None]:
        """An empty one after each step that is not worth drawing, so that the work can be stopped there."""
        latest, drawn, last = assessment, time.monotonic(), Frame(finished=True)
        yield {}
        try:
            for latest, done in self.backend.details(assessment, self.backend.explains, self.backend.estimator.can_fix):
                if not done:
                    yield {"fix": fix_html(latest)}
                elif done < 1 and time.monotonic() - drawn > _SECONDS_BETWEEN_FRAMES:
                    yield {"components": components_html(latest, done), "matrix": matrix_figure(latest)}
                    drawn = time.monotonic()
                else:
                    yield {}
        except QEError as error:
            last["problem"] = str(error)
        yield last | {"components": components_html(latest), "matrix": matrix_figure(latest)}
