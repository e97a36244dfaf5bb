"""The routes behind the Review and Compare tabs. They serve the page, and are not a public interface."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any
from urllib.parse import quote, unquote

import gradio as gr
from fastapi import APIRouter, Body, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response, StreamingResponse
from gradio.context import LocalContext

from explainable_qe.annotation.comparison import Entry, compare
from explainable_qe.annotation.marks import CATEGORIES, Review, Scored, marks_of
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.registry import output_formats
from explainable_qe.records import Failure
from explainable_qe.review import queue, upload
from explainable_qe.review.database import MissingError
from explainable_qe.review.job import ConflictError, Job
from explainable_qe.review.scorer import Scorer
from explainable_qe.review.store import Store, store_folder
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE
from explainable_qe.utils.storage import replacing
from explainable_qe.views.comparison import comparison_html
from explainable_qe.web.backend import Backend
from explainable_qe.web.guard import JOBS
from explainable_qe.web.hosting import Hosting

_RECENT = 30
_STORED_TIMES = 6  # a text is kept as a cell, as a segment and for search, in about two bytes a character
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class _Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return encode(content)


async def _guard(request: Request, response: Response) -> AsyncIterator[None]:
    """Gradio's login, ZeroGPU's visitor, and our errors as answers."""
    if request.app.auth is not None and await request.app.get_current_user(request) is None:
        raise HTTPException(401, "Reload the page, and log in again.")
    response.headers.update(_PRIVATE)
    LocalContext.request.set(gr.Request(request))
    try:
        yield
    except QEError as error:
        status = 404 if isinstance(error, MissingError) else 409 if isinstance(error, ConflictError) else 400
        raise HTTPException(status, str(error)) from error
    except OSError as error:
        raise HTTPException(507, f"{error.strerror}. What was saved is kept. Free some disk space.") from error


class Jobs:
    def __init__(self, backend: Backend, hosting: Hosting) -> None:
        self.backend, self.hosted, self.limits = backend, hosting.hosted, hosting.limits
        self.store = Store(store_folder(hosting.hosted), hosting.limits)
        self.scorer = Scorer(self.store, backend.score, backend.rows)
        self.router = APIRouter(prefix=JOBS, dependencies=[Depends(_guard, scope="function")], include_in_schema=False)
        for method, path, handler in (
            ("GET", "", self.home),
            ("POST", "", self.create),
            ("DELETE", "/{name}", self.delete),
            ("PUT", "/{name}/files", self.add_file),
            ("POST", "/{name}/preview", self.preview),
            ("POST", "/{name}/start", self.start),
            ("POST", "/{name}/scoring", self.set_scoring),
            ("POST", "/{name}/status", self.status),
            ("POST", "/{name}/view", self.view),
            ("PUT", "/{name}/segments/{n}", self.save),
            ("POST", "/{name}/segments/{n}/rescore", self.rescore),
            ("GET", "/{name}/export/{kind}", self.export),
            ("GET", "/{name}/comparison", self.comparison),
        ):
            self.router.add_api_route(path, handler, methods=[method], response_model=None, response_class=_Json)

    def home(self) -> Any:
        recent = [] if self.hosted else [(job, info) for job, info in self.store.jobs() if info.state != "draft"]
        listed = [
            {"id": job.id, "name": info.name} | info.model_dump(include={"created", "count", "comparable"})
            for job, info in recent[:_RECENT]
        ]
        return {"hosted": self.hosted, "limits": self.limits.model_dump(), "categories": CATEGORIES, "jobs": listed}

    def create(self) -> Any:
        return {"id": self.store.create().id}

    def delete(self, name: str) -> Any:
        job = self.store.job(name)
        self.scorer.pause(job)
        self.store.delete(job)
        return {}

    async def add_file(self, name: str, request: Request) -> Any:
        job = self.store.job(name)
        await run_in_threadpool(self.store.check_room, self.limits.upload_mb)
        path = await run_in_threadpool(upload.place_for, job, unquote(request.headers.get("x-file-name", "")))
        room = self.limits.upload_mb * MEGABYTE - sum(each.stat().st_size for each in path.parent.iterdir())
        with replacing(path) as partial, partial.open("xb") as file:
            async for chunk in request.stream():
                if (room := room - len(chunk)) < 0:
                    raise QEError(f"A job's files may have {self.limits.upload_mb:g} MB in all. Split them up.")
                file.write(chunk)
        return {}

    def preview(self, name: str, choices: upload.Choices) -> Any:
        return upload.preview(self.store.job(name), choices, self.limits)

    def start(self, name: str, choices: upload.Choices) -> Any:
        job = self.store.job(name)
        try:
            source = upload.read(job, choices, self.limits)
            self.store.check_room(self.limits.upload_mb + _STORED_TIMES * source.megabytes)
            job.fill(source, choices.compare)
        except QEError as error:
            raise QEError(job.plain(str(error))) from error
        self.scorer.start(job)
        return {}

    def set_scoring(self, name: str, on: Annotated[bool, Body(embed=True)]) -> Any:
        (self.scorer.start if on else self.scorer.pause)(self.store.job(name))
        return {}

    def status(self, name: str, chosen: queue.Filter) -> Any:
        job = self.store.job(name)
        info, overview, documents = job.info(), queue.overview(job, chosen), job.export().documents
        if info.state == "draft":
            raise MissingError
        fault = {"state": "paused", "message": self.scorer.faults[name]} if name in self.scorer.faults else {}
        speed = self.scorer.speeds.get(name)
        return (
            info.model_dump(include={"state", "message", "count", "comparable"})
            | fault
            | overview
            | {"name": info.name, "seconds_left": speed and (info.count - overview["scored"]) / speed}
            | {
                "formats": {
                    kind: each.title
                    for kind, each in output_formats().items()
                    if not each.unsupported_reason(documents)
                }
            }
        )

    def view(
        self,
        name: str,
        chosen: queue.Filter,
        n: Annotated[int | None, Body(lt=2**31)] = None,
        step: Annotated[int, Body()] = 0,
    ) -> Any:
        return queue.view(self.store.job(name), chosen, n, step)

    def save(self, name: str, n: int, review: Review, version: Annotated[int, Body()]) -> Any:
        if len(review.post_edit or "") > self.limits.characters:
            raise QEError(f"A post-edit may have {self.limits.characters:,} characters. Shorten it.")
        self.store.check_room()
        return {"version": self.store.job(name).save(n, review, version)}

    def rescore(self, name: str, n: int) -> Any:
        job = self.store.job(name)
        result = job.result(n)
        if isinstance(result.row.segment, Failure) or result.post_edit is None:
            return None
        assessment = self.backend.assess(replace(result.row.segment, translation=result.post_edit))
        marks = [mark.model_dump() for mark in marks_of(assessment)]
        job.keep_rescored(n, rescored := {"text": result.post_edit, "score": assessment.score, "marks": marks})
        return rescored

    def export(self, name: str, kind: str) -> Response:
        job = self.store.job(name)
        export = job.export(self.backend.parameters)
        if not (format := output_formats().get(kind)) or not export.documents:
            raise MissingError
        file = tempfile.TemporaryFile(dir=job.folder)  # noqa: SIM115 - it has no name, so a kill leaves nothing behind
        format.export(export, file)
        file.seek(0)

        def content() -> Iterator[bytes]:
            with file:
                yield from iter(lambda: file.read(1 << 16), b"")

        title = quote(f"{export.documents[0].path.stem}-reviewed{format.suffixes[0]}")
        headers = _PRIVATE | {"Content-Disposition": f"attachment; filename*=UTF-8''{title}"}
        return StreamingResponse(content(), headers=headers, media_type="application/octet-stream")

    def comparison(self, name: str) -> Any:
        job: Job = self.store.job(name)
        if not job.info().comparable:
            raise QEError("This job was made for review. Upload its files to Compare.")
        entries = {
            system: [Entry.of(Scored(result.record, result.machine_marks)) for result in results]
            for system, results in groupby(job.results(), lambda result: result.row.system)
        }
        return {"html": comparison_html(compare(entries))}
