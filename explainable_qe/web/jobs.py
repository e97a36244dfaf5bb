"""The routes behind the Review and Compare tabs."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, unquote

from fastapi import Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response, StreamingResponse

from explainable_qe.annotation.comparison import Comparison, Entry, compare
from explainable_qe.annotation.marks import Review, Scored
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.registry import output_formats
from explainable_qe.records import Failure
from explainable_qe.review import queue, upload
from explainable_qe.review.database import MissingError
from explainable_qe.review.job import Job
from explainable_qe.review.scorer import Scorer
from explainable_qe.review.store import Store, store_folder
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import MEGABYTE
from explainable_qe.utils.storage import replacing
from explainable_qe.views.comparison import comparison_html
from explainable_qe.views.sheet import sheet_start
from explainable_qe.web.backend import Backend
from explainable_qe.web.guard import JOBS
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.routing import PRIVATE, in_page_terms, router

_RECENT = 30
_STORED_TIMES = 6  # a text is kept as a cell, as a segment and for search, in about two bytes a character
_LEFT_OUT_SHOWN = 10
_WHOLE_QUEUE, _TOP = queue.Filter(), queue.Window()


class Jobs:
    def __init__(self, backend: Backend, hosting: Hosting) -> None:
        self.backend, self.hosted, self.limits = backend, hosting.hosted, hosting.limits
        self.store = Store(store_folder(hosting.hosted), hosting.limits)
        self.scorer = Scorer(self.store, backend.score)
        self.router = router(JOBS)
        for method, path, handler in (
            ("GET", "", self.recent),
            ("POST", "", self.create),
            ("DELETE", "/{name}", self.delete),
            ("PUT", "/{name}/files", self.add_file),
            ("DELETE", "/{name}/files/{file}", self.remove_file),
            ("POST", "/{name}/preview", self.preview),
            ("POST", "/{name}/start", self.start),
            ("POST", "/{name}/scoring", self.set_scoring),
            ("POST", "/{name}/status", self.status),
            ("POST", "/{name}/view", self.view),
            ("PUT", "/{name}/segments/{n}", self.save),
            ("POST", "/{name}/segments/{n}/rescore", self.rescore),
            ("GET", "/{name}/export/{kind}", self.export),
            ("GET", "/{name}/comparison", self.comparison),
            ("GET", "/{name}/comparison/{kind}", self.export_comparison),
        ):
            self.router.add_api_route(path, handler, methods=[method], response_model=None)

    def recent(self) -> Any:
        recent = [] if self.hosted else [(job, info) for job, info in self.store.jobs() if info.state != "draft"]
        return [
            {"id": job.id, "name": info.name} | info.model_dump(include={"created", "count", "comparable"})
            for job, info in recent[:_RECENT]
        ]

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
        return {"file": path.name}

    def remove_file(self, name: str, file: str) -> Any:
        upload.remove(self.store.job(name), file)
        return {}

    def preview(self, name: str, choices: upload.Choices) -> Any:
        found = upload.preview(self.store.job(name), choices, self.limits)
        found["guesses"] = list(map(in_page_terms, found.get("guesses", ())))
        return found | {"error": in_page_terms(found.get("error", ""))}

    def start(self, name: str, choices: upload.Choices) -> Any:
        job = self.store.job(name)
        try:
            source = upload.read(job, choices, self.limits)
            self.store.check_room(self.limits.upload_mb + _STORED_TIMES * source.megabytes)
            upload.start(job, source, choices)
        except QEError as error:
            raise QEError(job.with_labels(str(error))) from error
        self.scorer.start(job)
        return {}

    def set_scoring(self, name: str, on: Annotated[bool, Body(embed=True)]) -> Any:
        (self.scorer.start if on else self.scorer.pause)(self.store.job(name))
        return {}

    def status(self, name: str, chosen: queue.Filter = _WHOLE_QUEUE, window: queue.Window = _TOP) -> Any:
        job = self.store.job(name)
        is_in_hand = self.scorer.in_hand == name  # read first: if rows land after the overview, the page asks again
        status, documents = queue.overview(job, chosen, window), job.export().documents
        if status["state"] == "draft":
            raise MissingError
        self.scorer.renew(job)
        if name in self.scorer.faults:
            status |= {"state": "paused", "message": self.scorer.faults[name]}
        speed = self.scorer.speeds.get(name)
        return status | {
            "changing": is_in_hand or status["state"] == "scoring",
            "guesses": [] if status["blind"] else list(map(in_page_terms, status["guesses"])),
            "seconds_left": speed and (status["count"] - status["scored"]) / speed,
            "formats": [
                {"name": each.name, "title": each.title, "keeps_review": each.keeps_review}
                for each in output_formats().values()
                if not each.unsupported_reason(documents)
            ],
        }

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
        if isinstance(result.row.segment, Failure) or result.post_edit is None or job.info().blind:
            return None
        [((record, marks), _)] = self.backend.score([replace(result.row.segment, translation=result.post_edit)])
        if "error" in record:
            raise QEError(record["error"])
        rescored = {"text": result.post_edit, "score": record["score"], "marks": [mark.model_dump() for mark in marks]}
        job.keep_rescored(n, rescored)
        return rescored

    def export(self, name: str, kind: str, rater: str = "") -> Response:
        job = self.store.job(name)
        export = job.export(self.backend.estimator.runner.parameters(), rater)
        if not (format := output_formats().get(kind)) or not export.documents:
            raise MissingError
        file = tempfile.TemporaryFile(dir=job.folder)  # noqa: SIM115 - it has no name, so a kill leaves nothing behind
        try:
            format.export(export, file)
        except QEError as error:
            raise QEError(job.with_labels(str(error))) from error
        file.seek(0)

        def content() -> Iterator[bytes]:
            with file:
                yield from iter(lambda: file.read(1 << 16), b"")

        info = job.info()
        stem = Path(info.labels.get(first := info.origins[0].file, first)).stem
        return _download(content(), f"{stem}-reviewed{format.suffixes[0]}")

    def comparison(self, name: str) -> Any:
        job = self.store.job(name)
        comparison, sizes, left_out = _compare(job)
        firsts = dict(zip(sizes, accumulate(sizes.values(), initial=1), strict=False))
        html = comparison_html(comparison, link=lambda system, row: f"#review={name}&n={firsts[system] + row}")
        return {"html": html, "left_out": left_out[:_LEFT_OUT_SHOWN], "failed": len(left_out)}

    def export_comparison(self, name: str, kind: Literal["html", "json"]) -> Response:
        comparison, _, _ = _compare(self.store.job(name))
        if kind == "json":
            return _download([encode(comparison.to_dict()) + b"\n"], "comparison.json")
        page = sheet_start("Comparison") + comparison_html(comparison)
        return _download([page.encode(errors="replace")], "comparison.html")


def _compare(job: Job) -> tuple[Comparison, dict[str, int], list[str]]:
    """The comparison, each system's number of rows, and a line for each row that could not be scored."""
    if not job.info().comparable:
        raise QEError("This job was made for review. Upload its files to Compare.")
    entries: dict[str, list[Entry | None]] = {}
    left_out = []
    for result in job.results():
        entries.setdefault(result.row.system, []).append(Entry.of(Scored(result.record, result.machine_marks)))
        if result.failed:
            left_out.append(f"{result.row.system}, line {result.record['line']}: {result.record['error']}")
    return compare(entries), {system: len(rows) for system, rows in entries.items()}, left_out


def _download(content: Iterable[bytes], title: str) -> Response:
    headers = PRIVATE | {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(title, errors='replace')}"}
    return StreamingResponse(content, headers=headers, media_type="application/octet-stream")
